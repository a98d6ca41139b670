"""The network: an encoder, a decoder and a copy head, behind the `TextModel` interface."""

import dataclasses
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.config import Config
from graphwriter.decoders import DECODERS
from graphwriter.encoders import ENCODERS, encoder_class
from graphwriter.errors import ConfigError
from graphwriter.hub import fetch_network
from graphwriter.nn.attention import Keys, by_graph, look_up
from graphwriter.nn.blocks import Dropout, embedding
from graphwriter.nn.copy import CopyHead, Slots
from graphwriter.nn.nested import map_leaves
from graphwriter.nn.products import Linear, linear
from graphwriter.text_model import Prediction, TextModel

# With `track_copies`, attention sees whether each node was copied, and whether its anchor (`Batch.anchors`) was. That
# ties a value to its predicate even when the words of both are unknown.
_PROGRESS_FEATURES = 2
_LABEL_NETWORK = "encoder.labels.network"


class CoverageMemory(NamedTuple):
    """What `track_copies` needs to tell the decoder which nodes are still unsaid.

    contents: [graphs, positions, word_dim] a vector for each node; anchors: [graphs, positions], as in `Batch`.
    """

    contents: Tensor
    anchors: Tensor


class Memory(NamedTuple):
    """The encoder's results, which all rows of a graph share. Every tensor has its graphs first."""

    keys: list[list[Keys]]
    slots: Slots | None
    coverage: CoverageMemory | None


class State(NamedTuple):
    """copied: [rows, positions] 1 where a position has been copied."""

    memory: Memory
    carry: tuple[Tensor, ...]
    copied: Tensor | None


class GraphWriter(TextModel):
    def __init__(self, codec: Codec) -> None:
        config = codec.config
        super().__init__(codec, width=config.dim)
        encoder = encoder_class(ENCODERS[config.encoder])
        check_encoder(config)
        features = _PROGRESS_FEATURES if config.track_copies else 0
        self.encoder = encoder(codec)
        self.decoder = DECODERS[config.decoder](config, banks=encoder.has_bank + config.title, features=features)
        self.words = embedding(len(codec.words), config.word_dim, std=config.word_dim**-0.5)
        self.output = None if config.tie_embeddings else embedding(len(codec.words), config.dim, std=0.02)
        self.output_bias = nn.Parameter(torch.zeros(len(codec.words)))
        self.copy_head = (
            CopyHead(config.dim, config.word_dim, features=features, shares_words=config.copy == "words")
            if config.copy != "none"
            else None
        )
        self.unsaid = Linear(config.dim, config.word_dim, bias=False) if features else None
        self.dropout = Dropout(config.dropout)

    def load_pretrained(self) -> None:
        if self.config.label_embeddings:
            network = fetch_network(self.config.label_embeddings, "AutoModel")
            self.get_submodule(_LABEL_NETWORK).load_state_dict(network.state_dict())

    def sibling(self, config: Config) -> "GraphWriter":
        model = GraphWriter(dataclasses.replace(self.codec, config=config))
        if config.label_embeddings:
            model.get_submodule(_LABEL_NETWORK).load_state_dict(self.get_submodule(_LABEL_NETWORK).state_dict())
        return model

    @property
    def replayable(self) -> bool:
        return self.decoder.replayable and not self.decoder.training

    def start(self, batch: Batch) -> State:
        banks, summary = self.encoder(batch)
        slots = None if self.copy_head is None else self.copy_head.prepare(banks[0], batch)
        coverage = copied = None
        if self.unsaid is not None:
            states, mask = banks[0]
            positions = torch.arange(mask.shape[1], device=mask.device).expand_as(mask)
            anchors = positions if self.encoder.reads_sequence else batch.anchors
            coverage = CoverageMemory(self.unsaid(states) * mask[..., None] / 4, anchors)
            copied = torch.zeros_like(mask, dtype=torch.float32)
        return State(Memory(self.decoder.prepare(banks), slots, coverage), self.decoder.start(summary), copied)

    def advance(self, state: State, ids: Tensor) -> tuple[Prediction, State]:
        """Read ids [rows, steps]: a whole text or one step. A copied slot is read as its node's state."""
        memory, copied, progress = state.memory, state.copied, None
        size = len(self.output_bias)
        inputs = self.words(ids.clamp(max=size - 1)) * self.config.word_dim**0.5
        if memory.slots is not None:
            is_copy = (ids >= size)[..., None]
            slot = (ids - size).clamp(min=0)
            inputs = torch.where(is_copy, 2 * look_up(memory.slots.inputs, slot), inputs)
            if memory.coverage is not None and copied is not None:
                history = (look_up(memory.slots.covers, slot) * is_copy).cumsum(1) + copied[:, None]
                copied = history[:, -1]
                progress, unsaid = _progress(history.clamp(max=1), memory.coverage)
                inputs = inputs + unsaid
        decoded = self.decoder(self.dropout(inputs), state.carry, memory.keys, progress)
        table = self.words if self.output is None else self.output
        logits = linear(decoded.outputs, table.weight, self.output_bias)
        log_probs, gate, slot_probs = logits.log_softmax(-1, dtype=torch.float32), None, None
        if self.copy_head is not None:
            log_probs, gate, slot_probs = self.copy_head(decoded.outputs, log_probs, memory.slots, progress)
        prediction = Prediction(log_probs, decoded.attention, gate, slot_probs, decoded.penalty)
        return prediction, State(memory, decoded.carry, copied)

    def select(self, state: State, rows: Tensor, graphs: Tensor | None = None) -> State:
        memory = state.memory if graphs is None else _take_rows(state.memory, graphs)
        return State(memory, *_take_rows((state.carry, state.copied), rows))


def _take_rows(tree: Any, rows: Tensor) -> Any:
    """Index the first dimension of every tensor in nested tuples and lists."""
    return map_leaves(lambda leaf: leaf.index_select(0, rows) if isinstance(leaf, Tensor) else leaf, tree)


def _progress(copied: Tensor, coverage: CoverageMemory) -> tuple[Tensor, Tensor]:
    """Each position's features [rows, steps, positions, 2], and the sum of all that is still unsaid."""
    own = by_graph(copied, len(coverage.anchors))
    anchor = own.gather(2, coverage.anchors[:, None].expand_as(own))
    # An entity is said when it is copied, and a relation when its entity is. Entities come first.
    is_relation = coverage.anchors < torch.arange(own.shape[-1], device=own.device)
    unsaid = (1 - torch.where(is_relation[:, None], anchor, own)) @ coverage.contents
    return torch.stack([own, anchor], dim=-1).reshape(*copied.shape, -1), unsaid.reshape(*copied.shape[:2], -1)


def check_encoder(config: Config) -> None:
    """Refuse settings that ask of the encoder what it does not have."""
    name, copy, encoder = config.encoder, config.copy, encoder_class(ENCODERS[config.encoder])
    if copy != "none" and not encoder.has_bank:
        raise ConfigError(
            f"the {name} encoder gives one vector, with nothing to copy from: use the neural-wikipedian preset"
        )
    given = config.label_embeddings or config.node_features or config.edge_features
    if given and encoder.reads_sequence:
        raise ConfigError(f"label_embeddings and features start the nodes of a graph, and the {name} encoder has none")
    if copy == "words" and not encoder.reads_sequence:
        raise ConfigError(f"copy=words needs the lstm or transformer encoder; {name} has nodes, not words")
