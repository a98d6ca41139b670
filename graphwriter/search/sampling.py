"""Greedy search and sampling over any `Decodable`, a batch at a time."""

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

# The lowest temperature used. It is already greedy, and dividing by a much lower one would overflow fp32.
_COLDEST = 1e-20


class _Texts(NamedTuple):
    """last: [rows]; draws, ids: [rows, most steps]; step: [1], on the device so that a step can be replayed."""

    state: Any
    step: Tensor
    last: Tensor
    draws: Tensor
    ids: Tensor


def _has_ended(last: Tensor) -> Tensor:
    return (last == END) | (last == PAD)


def _draw(log_probs: Tensor, uniform: Tensor) -> Tensor:
    """Draw one id for each row by inverse transform sampling, which needs only one random number a row."""
    cumulative = log_probs.softmax(-1).cumsum(-1)
    # The margin keeps rounding from stepping past the last id that has any probability.
    return torch.searchsorted(cumulative, uniform * cumulative[:, -1:] * (1 - 1e-6), right=True)[:, 0]


def _extend_texts(model: Decodable, temperature: float, texts: _Texts) -> _Texts:
    prediction, state = model.advance(texts.state, texts.last[:, None])
    log_probs = prediction.log_probs[:, 0]
    if temperature:
        last = _draw(log_probs / max(temperature, _COLDEST), texts.draws.index_select(1, texts.step))
    else:
        last = log_probs.argmax(-1)
    last = last.masked_fill(_has_ended(texts.last), PAD)
    texts.ids.index_copy_(1, texts.step, last[:, None])
    return _Texts(state, texts.step + 1, last, texts.draws, texts.ids)


@torch.no_grad()
def continue_texts(
    model: Decodable,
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
        if not is_check(step, device):
            continue
        keep = (~_has_ended(texts.last)).nonzero()[:, 0]
        if not len(keep):
            break
        # Dropping rows copies the memory, which pays only when enough of them go.
        if drops_rows(device) and len(keep) <= 0.75 * len(live):
            found[live], live = texts.ids, live[keep]
            texts = _Texts(model.select(texts.state, keep, keep), texts.step, *(part[keep] for part in texts[2:]))
    found[live] = texts.ids
    return found[:, : step + 1]


@torch.no_grad()
def sample(
    model: Decodable,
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
