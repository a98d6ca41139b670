"""All that search, objectives and likelihood metrics know of a model."""

from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.codec.vocabulary import PAD, START


class Prediction(NamedTuple):
    """Attributes:
    log_probs: [rows, steps, V + slots] for the next id, in fp32; about -1e9 on padded slots.
    attention: [rows, steps, heads, positions] over the encoder's first bank.
    copy_log_prob: [rows, steps]
    slot_probs: [rows, steps, slots] given that the model copies.
    penalty: [rows, steps] that the model adds to its likelihood loss.
    """

    log_probs: Tensor
    attention: Tensor | None = None
    copy_log_prob: Tensor | None = None
    slot_probs: Tensor | None = None
    penalty: Tensor | None = None


class TextModel(Protocol):
    """A state has the same number of rows for every graph, and a graph's rows are adjacent."""

    @property
    def replayable(self) -> bool:
        """Whether `advance` and `select` meet the conditions of `nn.replay.Replayed`."""

    def start(self, batch: Batch) -> Any:
        """The state before START, with one row per graph."""

    def advance(self, state: Any, ids: Tensor) -> tuple[Prediction, Any]:
        """Read ids [rows, steps], and predict the id after each."""

    def select(self, state: Any, rows: Tensor, graphs: Tensor | None = None) -> Any:
        """The state of these rows. `graphs` lists the graphs that remain, if some are dropped."""


def teacher_force(model: TextModel, batch: Batch, texts: Tensor | None = None) -> Prediction:
    """Predictions along whole texts, by default the batch's references."""
    texts = batch.targets if texts is None else texts
    return model.advance(model.start(batch), shift_right(texts))[0]


def shift_right(texts: Tensor) -> Tensor:
    return torch.cat([torch.full_like(texts[:, :1], START), texts[:, :-1]], dim=1)


def chosen_log_probs(log_probs: Tensor, texts: Tensor) -> Tensor:
    """[rows, steps] the log-probability of each id of `texts`; 0 on padding."""
    return log_probs.gather(2, texts[..., None]).squeeze(2).masked_fill(texts == PAD, 0.0)
