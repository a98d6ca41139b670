"""Greedy search, sampling and beam search over any `TextModel`, a batch at a time."""

from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor

from graphwriter.data.batch import Batch
from graphwriter.data.vocabulary import END, PAD, START
from graphwriter.device import send
from graphwriter.nn.replay import Replayed
from graphwriter.text_model import TextModel

# Asking the device which rows have finished makes the host wait for it, so a GPU is asked seldom.
_GPU_STEPS_BETWEEN_CHECKS = 8


class Hypotheses(NamedTuple):
    """ids: [graphs, n, steps], padded after END; scores: [graphs, n], best first, -inf where there is none."""

    ids: Tensor
    scores: Tensor


class _Texts(NamedTuple):
    """last: [rows]; draws, ids: [rows, most steps]; step: [1], on the device so that a step can be replayed."""

    state: Any
    step: Tensor
    last: Tensor
    draws: Tensor
    ids: Tensor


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


def _drops_rows(device: torch.device) -> bool:
    """Finished rows cost a CPU time. A GPU runs them along, since it replays steps of one shape."""
    return device.type == "cpu"


def _is_check(step: int, device: torch.device) -> bool:
    return _drops_rows(device) or (step + 1) % _GPU_STEPS_BETWEEN_CHECKS == 0


def _has_ended(last: Tensor) -> Tensor:
    return (last == END) | (last == PAD)


def _draw(log_probs: Tensor, uniform: Tensor) -> Tensor:
    """One id per row, by inverting the distribution: a random number a row, not one for every id."""
    cumulative = log_probs.softmax(-1).cumsum(-1)
    # The margin keeps rounding from stepping past the last id that has any probability.
    return torch.searchsorted(cumulative, uniform * cumulative[:, -1:] * (1 - 1e-6), right=True)[:, 0]


def _extend_texts(model: TextModel, temperature: float, texts: _Texts) -> _Texts:
    prediction, state = model.advance(texts.state, texts.last[:, None])
    log_probs = prediction.log_probs[:, 0]
    if temperature:
        last = _draw(log_probs / temperature, texts.draws.index_select(1, texts.step))
    else:
        last = log_probs.argmax(-1)
    last = last.masked_fill(_has_ended(texts.last), PAD)
    texts.ids.index_copy_(1, texts.step, last[:, None])
    return _Texts(state, texts.step + 1, last, texts.draws, texts.ids)


@torch.no_grad()
def continue_texts(
    model: TextModel,
    state: Any,
    last: Tensor,
    *,
    max_length: int,
    temperature: float = 1.0,
    generator: torch.Generator | None = None,
) -> Tensor:
    """[rows, steps] ids that follow `last` [rows], one row per graph. Temperature 0 is greedy.

    `generator` is a CPU's, so that a seed draws the same numbers on every device.
    """
    device, found = last.device, last.new_full((len(last), max_length), PAD)
    draws = send(torch.rand(len(last), max_length if temperature else 0, generator=generator), device)
    texts, live = _Texts(state, last.new_zeros(1), last, draws, found.clone()), torch.arange(len(last), device=device)
    extend = Replayed(partial(_extend_texts, model, temperature), device, enabled=model.replayable)
    for step in range(max_length):
        texts = extend(texts)
        if not _is_check(step, device):
            continue
        keep = (~_has_ended(texts.last)).nonzero()[:, 0]
        if not len(keep):
            break
        # Dropping rows copies the memory, which pays only when enough of them go.
        if _drops_rows(device) and len(keep) <= 0.75 * len(live):
            found[live], live = texts.ids, live[keep]
            texts = _Texts(model.select(texts.state, keep, keep), texts.step, *(part[keep] for part in texts[2:]))
    found[live] = texts.ids
    return found[:, : step + 1]


@torch.no_grad()
def sample(
    model: TextModel,
    batch: Batch,
    *,
    max_length: int,
    temperature: float = 1.0,
    generator: torch.Generator | None = None,
) -> Tensor:
    """[graphs, steps] one text per graph, padded after END."""
    start = torch.full_like(batch.roots, START)
    state = model.start(batch)
    return continue_texts(model, state, start, max_length=max_length, temperature=temperature, generator=generator)


def greedy(model: TextModel, batch: Batch, *, max_length: int) -> Tensor:
    return sample(model, batch, max_length=max_length, temperature=0.0)


@torch.no_grad()
def beam_search(
    model: TextModel,
    batch: Batch,
    *,
    beam_size: int,
    max_length: int | list[int],
    length_penalty: float = 1.0,
) -> Hypotheses:
    """The `beam_size` best texts by log-probability / length ** length_penalty.

    A graph is done when its beam is full of ended texts, and its best open text, scored at its
    present length, beats none of them. At `max_length`, which can be given for each graph, open texts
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
        if not _is_check(step, device):
            continue
        keep = (~beams.done).nonzero()[:, 0]
        if not len(keep):
            break
        if _drops_rows(device) and len(keep) <= 0.9 * len(live):
            found.ids[live], found.scores[live] = beams.best_ids, beams.best_scores
            rows = torch.arange(beams.totals.numel()).view_as(beams.totals)[keep].flatten()
            beams = _Beams(model.select(beams.state, rows, keep), beams.step, *(part[keep] for part in beams[2:]))
            live = live[keep]
    found.ids[live], found.scores[live] = beams.best_ids, beams.best_scores
    return Hypotheses(found.ids[:, :, : step + 1], found.scores)


def _extend_beams(model: TextModel, length_penalty: float, beams: _Beams) -> _Beams:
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
