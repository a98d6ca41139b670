"""Greedy search, sampling and beam search over any `TextModel`, a batch at a time."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from graphwriter.data.batch import Batch
from graphwriter.data.vocabulary import END, PAD, START
from graphwriter.text_model import TextModel

# Asking the device which rows have finished makes the host wait for it, so a GPU is asked seldom.
_GPU_STEPS_BETWEEN_CHECKS = 8


class Hypotheses(NamedTuple):
    """ids: [graphs, n, steps], padded after END; scores: [graphs, n], best first, -inf where there is none."""

    ids: Tensor
    scores: Tensor


def _is_check(step: int, device: torch.device) -> bool:
    return device.type == "cpu" or (step + 1) % _GPU_STEPS_BETWEEN_CHECKS == 0


def _draw(log_probs: Tensor, generator: torch.Generator | None) -> Tensor:
    """One id per row, by inverting the distribution: a random number a row, not one for every id."""
    cumulative = log_probs.softmax(-1).cumsum(-1)
    uniform = torch.rand(len(log_probs), 1, device=log_probs.device, generator=generator)
    # The margin keeps rounding from stepping past the last id that has any probability.
    return torch.searchsorted(cumulative, uniform * cumulative[:, -1:] * (1 - 1e-6), right=True)[:, 0]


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
    """[rows, steps] ids that follow `last` [rows], one row per graph. Temperature 0 is greedy."""
    texts = last.new_full((len(last), max_length), PAD)
    live = torch.arange(len(last), device=last.device)
    ended = (last == END) | (last == PAD)
    for step in range(max_length):
        prediction, state = model.advance(state, last[:, None])
        log_probs = prediction.log_probs[:, 0]
        last = _draw(log_probs / temperature, generator) if temperature else log_probs.argmax(-1)
        texts[live, step] = last = last.masked_fill(ended, PAD)
        ended = (last == END) | (last == PAD)
        if _is_check(step, last.device):
            keep = (~ended).nonzero()[:, 0]
            if not len(keep):
                return texts[:, : step + 1]
            # Dropping rows copies the memory, which pays only when enough of them go.
            if len(keep) <= 0.75 * len(live):
                state, live, last, ended = (
                    model.select(state, keep, keep),
                    live[keep],
                    last[keep],
                    ended[keep],
                )
    return texts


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
    state, device = model.start(batch), batch.roots.device
    graphs = len(batch)
    lengths = [max_length] * graphs if isinstance(max_length, int) else max_length
    limits, longest = torch.tensor(lengths, device=device), max(lengths)
    best = Hypotheses(
        torch.full((graphs, beam_size, longest), PAD, device=device),
        torch.full((graphs, beam_size), -torch.inf, device=device),
    )
    live = torch.arange(graphs, device=device)
    done = torch.zeros(graphs, dtype=torch.bool, device=device)
    texts = torch.full((graphs, 1, 1), START, device=device)
    totals = torch.zeros(graphs, 1, device=device)
    for step in range(longest):
        prediction, state = model.advance(state, texts[:, :, -1].reshape(-1, 1))
        width = totals.shape[1]
        # Each open text can end once, so twice the beam always leaves a full beam of open texts.
        log_probs, ids = prediction.log_probs[:, 0].topk(min(2 * beam_size, prediction.log_probs.shape[-1]))
        candidates = (totals.reshape(-1, 1) + log_probs).view(len(live), -1)
        totals, picks = candidates.topk(min(2 * beam_size, candidates.shape[1]))
        parents, ids = picks // ids.shape[1], ids.view(len(live), -1).gather(1, picks)
        texts = torch.cat([_gather(texts, parents), ids[..., None]], dim=2)
        divisor = (step + 1) ** length_penalty

        at_limit = limits[live] == step + 1
        ends = (ids == END) | at_limit[:, None]
        ends[:, beam_size:] = False
        scores = (totals / divisor).masked_fill(~ends | done[:, None], -torch.inf)
        scores, ranks = torch.cat([best.scores[live], scores], dim=1).topk(beam_size)
        best.scores[live] = scores
        best.ids[live, :, : step + 1] = _gather(torch.cat([best.ids[live, :, : step + 1], texts[:, :, 1:]], 1), ranks)

        totals, ranks = totals.masked_fill(ids == END, -torch.inf).topk(min(beam_size, totals.shape[1]))
        texts = _gather(texts, ranks)
        rows = parents.gather(1, ranks) + width * torch.arange(len(live), device=device)[:, None]
        done = done | at_limit | (totals[:, 0] / divisor <= scores[:, -1])
        keep = None
        if _is_check(step, device) and done.any():
            keep = (~done).nonzero()[:, 0]
            if not len(keep):
                break
            live, done, texts, totals, rows = live[keep], done[keep], texts[keep], totals[keep], rows[keep]
        state = model.select(state, rows.flatten(), keep)
    return Hypotheses(best.ids[:, :, : step + 1], best.scores)


def _gather(texts: Tensor, ranks: Tensor) -> Tensor:
    return texts.gather(1, ranks[..., None].expand(-1, -1, texts.shape[2]))
