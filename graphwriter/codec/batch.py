"""Encoded examples as padded tensors, and their grouping by length."""

import dataclasses
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from graphwriter._dgl import dgl
from graphwriter.codec.codec import Codec, EncodedGraph
from graphwriter.codec.graph import join_structures
from graphwriter.codec.predicates import label_of
from graphwriter.codec.vocabulary import END, PAD, START, UNKNOWN
from graphwriter.device import send


class Pair(NamedTuple):
    source: EncodedGraph
    target: np.ndarray


@dataclass(frozen=True)
class Batch:
    """B graphs with N nodes in all. Integer tensors are padded with PAD, which is 0.

    Attributes:
        graph: The batched DGLGraph. It stays on the CPU; `nn.messages.on_device` moves it.
        phrases: [distinct phrases, words], and `node_phrases` [N], each node's row in it.
        kinds, symbols, must_copy, features: [N, ...], as in `EncodedGraph`. `graph.ndata["feat"]` has any features too.
        labels: [N] each node's name or predicate in plain words, for a model with `label_embeddings`.
        nodes: [B, most nodes] the rows of each graph's nodes, with `node_mask`, and `roots` [B].
        anchors: [B, most nodes] each node's partner for `track_copies`. For a relation node it is the entity that it
            points to, for an object the first forward relation that points to it, and for any other node itself.
        triples: [B, most triples, 3] the rows of subject, forward relation and object, in linear order.
        pointers: [B, most pointers, 3] position in the encoder's first bank, `MentionKind` and slot.
        unwritable: [B, V + slots] True for ids that a search must not write, such as PAD and unused slots.
        targets: [B, longest text] ids ending in END. It has no columns when there are no texts.
    """

    graph: dgl.DGLGraph
    phrases: Tensor
    node_phrases: Tensor
    kinds: Tensor
    symbols: Tensor
    must_copy: Tensor
    features: Tensor
    labels: list[str]
    nodes: Tensor
    node_mask: Tensor
    roots: Tensor
    anchors: Tensor
    triples: Tensor
    triple_mask: Tensor
    sequence: Tensor
    sequence_nodes: Tensor
    title: Tensor
    pointers: Tensor
    pointer_mask: Tensor
    slot_words: Tensor
    unwritable: Tensor
    targets: Tensor
    # Packing an LSTM's input takes its lengths on the CPU.
    phrase_lengths: list[int]
    sequence_lengths: list[int]
    title_lengths: list[int]

    def __len__(self) -> int:
        return len(self.roots)

    def to(self, device: torch.device | str) -> "Batch":
        tensors = {name: part for name, part in vars(self).items() if isinstance(part, Tensor)}
        moved: dict[str, Any] = {name: send(part, device) for name, part in tensors.items()}
        return dataclasses.replace(self, **moved)


def collate(codec: Codec, sources: Sequence[EncodedGraph], targets: Sequence[np.ndarray] = ()) -> Batch:
    sizes = np.array([source.structure.size for source in sources])
    offsets = sizes.cumsum() - sizes
    rows: dict[tuple[int, ...], int] = {}
    node_phrases = [rows.setdefault(phrase, len(rows)) for source in sources for phrase in source.phrases]
    node_mask = _mask(sizes)
    pointer_columns = [1 if codec.reads_sequence else 0, 2, 3]
    slot_words = pad([source.slot_words for source in sources])
    graph = join_structures([source.structure for source in sources])
    features = torch.from_numpy(np.concatenate([source.features for source in sources]))
    if features.shape[1]:
        graph.ndata["feat"] = features
    return Batch(
        graph=graph,
        features=features,
        labels=[label for source in sources for label in _labels(source)] if codec.config.label_embeddings else [],
        phrases=pad(list(rows)),
        phrase_lengths=[len(phrase) for phrase in rows],
        node_phrases=torch.tensor(node_phrases),
        kinds=torch.from_numpy(np.concatenate([source.kinds for source in sources])),
        symbols=torch.from_numpy(np.concatenate([source.symbols for source in sources])),
        must_copy=torch.from_numpy(np.concatenate([source.must_copy for source in sources])),
        nodes=(torch.from_numpy(offsets)[:, None] + torch.arange(node_mask.shape[1])) * node_mask,
        node_mask=node_mask,
        roots=torch.from_numpy(offsets + sizes - 1),
        anchors=pad([_anchors(source) for source in sources]),
        triples=pad([_triple_rows(*place) for place in zip(sources, offsets.tolist(), strict=True)], width=3),
        triple_mask=_mask([len(source.preprocessed.triples) for source in sources]),
        sequence=pad([source.sequence for source in sources]),
        sequence_nodes=pad([source.sequence_nodes for source in sources]),
        sequence_lengths=[len(source.sequence) for source in sources],
        title=pad([source.title for source in sources]),
        title_lengths=[len(source.title) for source in sources],
        pointers=pad([source.pointers[:, pointer_columns] for source in sources], width=3),
        pointer_mask=_mask([len(source.pointers) for source in sources]),
        slot_words=slot_words,
        unwritable=_unwritable(codec, sources, 0 if codec.config.copy == "none" else slot_words.shape[1]),
        targets=pad(targets) if len(targets) else torch.zeros(len(sources), 0, dtype=torch.long),
    )


def collate_pairs(codec: Codec, pairs: Sequence[Pair]) -> Batch:
    return collate(codec, [pair.source for pair in pairs], [pair.target for pair in pairs])


def pad(rows: Sequence[Sequence[int] | np.ndarray], *, width: int | None = None) -> Tensor:
    """At least one column, so that no layer meets an empty tensor."""
    shape = (len(rows), max(1, *map(len, rows)))
    padded = np.full(shape if width is None else (*shape, width), PAD, dtype=np.int64)
    for index, row in enumerate(rows):
        if len(row):
            padded[index, : len(row)] = row
    return torch.from_numpy(padded)


def _mask(lengths: Sequence[int] | np.ndarray) -> Tensor:
    return torch.arange(max(1, *lengths)) < torch.as_tensor(lengths)[:, None]


def _labels(source: EncodedGraph) -> list[str]:
    example = source.preprocessed.example
    return [*example.entities, *(label_of(triple).text for triple in example.triples for _ in "><"), ""]


def _anchors(source: EncodedGraph) -> np.ndarray:
    anchors = np.arange(source.structure.size)
    entities, arguments = len(source.preprocessed.example.entities), source.structure.arguments
    anchors[entities:-1] = arguments[:, ::-1].ravel()
    objects, first_triples = np.unique(arguments[:, 1], return_index=True)
    anchors[objects] = entities + 2 * first_triples
    return anchors


def _triple_rows(source: EncodedGraph, offset: int) -> np.ndarray:
    example = source.preprocessed.example
    index_of = {triple: index for index, triple in enumerate(example.triples)}
    order = np.array([index_of[triple] for triple in source.preprocessed.triples], dtype=np.int64)
    subjects, objects = source.structure.arguments[order].T
    return np.array([subjects, len(example.entities) + 2 * order, objects]).T + offset


def _unwritable(codec: Codec, sources: Sequence[EncodedGraph], slots: int) -> Tensor:
    size = len(codec.words)
    unwritable = np.zeros((len(sources), size + slots), dtype=bool)
    unwritable[:, [PAD, UNKNOWN, START, *codec.placeholder_ids.values()]] = True
    for row, source in zip(unwritable, sources, strict=True):
        row[size + len(source.slots) :] = True
        stand_ins = source.preprocessed.placeholders.values()
        row[[codec.placeholder_ids.get(stand_in, END) for stand_in in stand_ins]] = False
    return torch.from_numpy(unwritable)


def length_buckets(
    lengths: Sequence[tuple[int, ...]], *, max_tokens: int, max_size: int, rng: random.Random | None = None
) -> list[list[int]]:
    """Group indices by length, so that a batch's size times its longest first length fits `max_tokens`."""
    order = list(range(len(lengths)))
    if rng:
        rng.shuffle(order)
    order.sort(key=lengths.__getitem__)
    batches: list[list[int]] = []
    for index in order:
        if not batches or len(batches[-1]) >= min(max_size, max_tokens // lengths[index][0]):
            batches.append([])
        batches[-1].append(index)
    if rng:
        rng.shuffle(batches)
    return batches
