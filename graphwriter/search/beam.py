"""Beam search over any `Decodable`, a batch at a time."""

from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.codec.vocabulary import END, PAD, START
from graphwriter.device import send
from graphwriter.nn.replay import Replayed
from graphwriter.search.stopping import drops_rows, is_check
from graphwriter.text_model import Decodable


class Hypotheses(NamedTuple):
    """ids: [graphs, n, steps], padded after END; scores: [graphs, n], best first, -inf where there is none."""

    ids: Tensor
    scores: Tensor


class _Beams(NamedTuple):
    """ids: [graphs, width, most steps] of the open texts, with `last` and `totals`; done, limits: [graphs]."""

    state: Any
    step: Tensor
    last: Tensor
    totals: Tensor
    ids: Tensor
    best_ids: Tensor
    best_scores: Tensor
    done: Tensor
    limits: Tensor


@torch.no_grad()
def beam_search(
    model: Decodable,
    batch: Batch,
    *,
    beam_size: int,
    max_length: int | list[int],
    length_penalty: float = 1.0,
) -> Hypotheses:
    """The `beam_size` best texts by log-probability / length ** length_penalty.

    A text is open until it writes END. A graph is done when it has `beam_size` ended texts, and its best open text,
    scored at its present length, beats none of them. At `max_length`, which can be given for each graph, open texts
    are cut off without END.
    """
    graphs, device = len(batch), batch.roots.device
    lengths = [max_length] * graphs if isinstance(max_length, int) else max_length
    found = Hypotheses(
        torch.full((graphs, beam_size, max(lengths)), PAD, device=device),
        torch.full((graphs, beam_size), -torch.inf, device=device),
    )
    beams = _Beams(
        model.start(batch),
        step=batch.roots.new_zeros(1),
        last=torch.full((graphs, 1), START, device=device),
        totals=torch.zeros(graphs, 1, device=device),
        ids=found.ids[:, :1],
        best_ids=found.ids,
        best_scores=found.scores,
        done=torch.zeros(graphs, dtype=torch.bool, device=device),
        limits=send(torch.tensor(lengths), device),
    )
    live = torch.arange(graphs, device=device)
    extend = Replayed(partial(_extend_beams, model, length_penalty), device, enabled=model.replayable)
    for step in range(max(lengths)):
        beams = extend(beams)
        if not is_check(step, device):
            continue
        keep = (~beams.done).nonzero()[:, 0]
        if not len(keep):
            break
        if drops_rows(device) and len(keep) <= 0.9 * len(live):
            found.ids[live], found.scores[live] = beams.best_ids, beams.best_scores
            rows = torch.arange(beams.totals.numel()).view_as(beams.totals)[keep].flatten()
            beams = _Beams(model.select(beams.state, rows, keep), beams.step, *(part[keep] for part in beams[2:]))
            live = live[keep]
    found.ids[live], found.scores[live] = beams.best_ids, beams.best_scores
    return Hypotheses(found.ids[:, :, : step + 1], found.scores)


def _extend_beams(model: Decodable, length_penalty: float, beams: _Beams) -> _Beams:
    prediction, state = model.advance(beams.state, beams.last.reshape(-1, 1))
    (graphs, width), size, length = beams.totals.shape, beams.best_scores.shape[1], beams.step + 1
    graph = torch.arange(graphs, device=length.device)[:, None]
    # Each open text can end once, so twice the beam always leaves a full beam of open texts.
    log_probs, last = prediction.log_probs[:, 0].topk(min(2 * size, prediction.log_probs.shape[-1]))
    candidates = (beams.totals.reshape(-1, 1) + log_probs).view(graphs, -1)
    totals, picks = candidates.topk(min(2 * size, candidates.shape[1]))
    parents, last = picks // last.shape[1], last.view(graphs, -1).gather(1, picks)
    ids = beams.ids[graph, parents].index_copy_(2, beams.step, last[..., None])

    divisor, at_limit, ends = length.float() ** length_penalty, beams.limits == length, last == END
    is_new_text = (ends[:, :size] | at_limit[:, None]) & ~beams.done[:, None]
    scores = (totals[:, :size] / divisor).masked_fill(~is_new_text, -torch.inf)
    best_scores, ranks = torch.cat([beams.best_scores, scores], dim=1).topk(size)
    best_ids = torch.cat([beams.best_ids, ids[:, :size]], dim=1)[graph, ranks]

    totals, ranks = totals.masked_fill(ends, -torch.inf).topk(min(size, totals.shape[1]))
    done = beams.done | at_limit | (totals[:, 0] / divisor <= best_scores[:, -1])
    state = model.select(state, (parents.gather(1, ranks) + width * graph).flatten())
    last, ids = last.gather(1, ranks), ids[graph, ranks]
    return _Beams(state, length, last, totals, ids, best_ids, best_scores, done, beams.limits)
