"""All that training, objectives, search, metrics and checked text know of a model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.codec.vocabulary import PAD, START
from graphwriter.config import Config
from graphwriter.device import tune_cpu_memory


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


class Decodable(Protocol):
    """What a search needs. A state has the same number of rows for every graph, and a graph's rows are adjacent.

    No method changes the state that it is given.
    """

    @property
    def replayable(self) -> bool:
        """Whether `advance` and `select` meet the conditions of `nn.replay.Replayed`."""

    def start(self, batch: Batch) -> Any:
        """The state before START, with one row per graph."""

    def advance(self, state: Any, ids: Tensor) -> tuple[Prediction, Any]:
        """Read ids [rows, steps], and predict the id after each."""

    def select(self, state: Any, rows: Tensor, graphs: Tensor | None = None) -> Any:
        """The state of these rows. `graphs` lists the graphs that remain, if some are dropped."""


class TextModel(nn.Module, ABC):
    """A `Decodable` network, with the codec that holds its settings and turns graphs and texts into its ids.

    Attributes:
        wordings: Those learned from the training texts, as the entries of a table. None if the model was saved in
            format 1 or 2: `verbalize.probing` then derives them, with `predicate_cues`.
        predicate_cues: For each predicate of such a model, its `ValueKind`s and the words that its texts may have.
        width: Of its hidden states, which decides whether bf16 is quicker.
    """

    def __init__(self, codec: Codec, *, width: int) -> None:
        super().__init__()
        tune_cpu_memory()
        self.codec, self.config, self.width = codec, codec.config, width
        self.wordings: list[Mapping[str, Any]] | None = []
        self.predicate_cues: dict[str, tuple[list[int], frozenset[str]]] = {}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def replayable(self) -> bool:
        return False

    @abstractmethod
    def start(self, batch: Batch) -> Any: ...

    @abstractmethod
    def advance(self, state: Any, ids: Tensor) -> tuple[Prediction, Any]: ...

    @abstractmethod
    def select(self, state: Any, rows: Tensor, graphs: Tensor | None = None) -> Any: ...

    @abstractmethod
    def sibling(self, config: Config) -> "TextModel":
        """A new model with these settings that reads and writes the same ids. Only pretrained weights carry over."""


def teacher_force(model: Decodable, batch: Batch, texts: Tensor | None = None) -> Prediction:
    """Predictions along whole texts, by default the batch's references."""
    texts = batch.targets if texts is None else texts
    return model.advance(model.start(batch), shift_right(texts))[0]


def shift_right(texts: Tensor) -> Tensor:
    return torch.cat([torch.full_like(texts[:, :1], START), texts[:, :-1]], dim=1)


def chosen_log_probs(log_probs: Tensor, texts: Tensor) -> Tensor:
    """[rows, steps] the log-probability of each id of `texts`; 0 on padding."""
    return log_probs.gather(2, texts[..., None]).squeeze(2).masked_fill(texts == PAD, 0.0)
