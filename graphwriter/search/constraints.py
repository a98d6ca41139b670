"""Wrappers of a `Decodable` that forbid some ids. Each is advanced a step at a time."""

from typing import Any

import torch
from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.codec.vocabulary import END, PAD, REPEAT_IDS
from graphwriter.nn.attention import by_graph
from graphwriter.text_model import Decodable, Prediction

# It is finite, so that a search always has a way on.
_REPEAT_COST = 1000.0


class Writable:
    """Writes no `unwritable` id, and does not end before `min_length`."""

    def __init__(self, model: Decodable, *, min_length: int) -> None:
        self.model, self.min_length, self.replayable = model, min_length, model.replayable

    def start(self, batch: Batch) -> tuple[Any, Tensor, Tensor]:
        penalties = torch.where(batch.unwritable, -torch.inf, 0.0)[:, None]
        return self.model.start(batch), penalties, batch.roots.new_zeros(())

    def advance(self, state: tuple[Any, Tensor, Tensor], ids: Tensor) -> tuple[Prediction, Any]:
        inner, penalties, length = state
        prediction, inner = self.model.advance(inner, ids)
        log_probs = by_graph(prediction.log_probs, len(penalties)).add_(penalties).view_as(prediction.log_probs)
        log_probs[..., END].masked_fill_(length < self.min_length, -torch.inf)
        return prediction._replace(log_probs=log_probs), (inner, penalties, length + 1)

    def select(self, state: tuple[Any, Tensor, Tensor], rows: Tensor, graphs: Tensor | None = None) -> Any:
        inner, penalties, length = state
        return self.model.select(inner, rows, graphs), penalties if graphs is None else penalties[graphs], length


class WithoutRepeats:
    """Writes no run of `REPEAT_IDS` ids twice in a text of up to `max_length`, unless nothing else can be written."""

    def __init__(self, model: Decodable, *, max_length: int) -> None:
        self.model, self.max_length, self.replayable = model, max_length, model.replayable

    def start(self, batch: Batch) -> tuple[Any, Tensor]:
        return self.model.start(batch), batch.roots.new_full((len(batch), self.max_length + REPEAT_IDS), PAD)

    def advance(self, state: tuple[Any, Tensor], ids: Tensor) -> tuple[Prediction, Any]:
        prediction, inner = self.model.advance(state[0], ids)
        history = torch.cat([state[1][:, 1:], ids], dim=1)
        runs = history.unfold(1, REPEAT_IDS, 1)
        would_repeat = (runs[..., :-1] == history[:, None, 1 - REPEAT_IDS :]).all(-1)
        prediction.log_probs[:, 0].scatter_add_(1, runs[..., -1], -_REPEAT_COST * would_repeat)
        return prediction, (inner, history)

    def select(self, state: tuple[Any, Tensor], rows: Tensor, graphs: Tensor | None = None) -> Any:
        return self.model.select(state[0], rows, graphs), state[1].index_select(0, rows)
