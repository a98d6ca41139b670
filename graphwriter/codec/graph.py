"""The graph that the encoder sees.

Nodes are the entities, then a forward and an inverse relation node for each triple, then the root.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain

import numpy as np
import torch

from graphwriter._dgl import dgl
from graphwriter.data.example import Example


class EdgeRole(IntEnum):
    """The type of an edge, held in `edata["role"]`. Saved models index an embedding by these values."""

    SELF = 0
    ROOT_TO_ENTITY = 1
    ENTITY_TO_ROOT = 2
    SUBJECT_TO_FORWARD = 3
    FORWARD_TO_OBJECT = 4
    OBJECT_TO_INVERSE = 5
    INVERSE_TO_SUBJECT = 6
    # Shortcuts, with which one layer carries a whole triple to each of its nodes
    OBJECT_TO_FORWARD = 7
    SUBJECT_TO_INVERSE = 8
    SUBJECT_TO_OBJECT = 9
    OBJECT_TO_SUBJECT = 10
    ROOT_TO_FORWARD = 11
    FORWARD_TO_ROOT = 12


@dataclass(frozen=True)
class Structure:
    """Attributes:
    edges: [3, edges] sender, receiver and role.
    arguments: [triples, 2] the nodes of each subject and object.
    """

    size: int
    edges: np.ndarray
    arguments: np.ndarray


def build_structure(example: Example, *, shortcut_edges: bool) -> Structure:
    node_of = {name: node for node, name in enumerate(example.entities)}
    arguments = [node_of[name] for subject, _, object_ in example.triples for name in (subject, object_)]
    size = len(node_of) + len(arguments) + 1
    numbers = np.array([*range(max(size, len(EdgeRole))), *arguments], dtype=np.int32)
    edges = numbers[_edge_pattern(len(node_of), len(example.triples), shortcut_edges)]
    return Structure(size, edges, numbers[len(numbers) - len(arguments) :].reshape(-1, 2))


@lru_cache(maxsize=1 << 10)
def _edge_pattern(entities: int, triples: int, shortcut_edges: bool) -> np.ndarray:
    """[3, edges] the edges shared by every graph of this size, for `build_structure` to fill in.

    A negative node is a placeholder: an index from the end of the list of each triple's subject and object.
    """
    root = entities + 2 * triples
    edges = [(node, node, EdgeRole.SELF) for node in range(root + 1)]
    for entity in range(entities):
        edges += [(root, entity, EdgeRole.ROOT_TO_ENTITY), (entity, root, EdgeRole.ENTITY_TO_ROOT)]
    for index in range(triples):
        subject, forward = 2 * (index - triples), entities + 2 * index
        object_, inverse = subject + 1, forward + 1
        edges += [
            (subject, forward, EdgeRole.SUBJECT_TO_FORWARD),
            (forward, object_, EdgeRole.FORWARD_TO_OBJECT),
            (object_, inverse, EdgeRole.OBJECT_TO_INVERSE),
            (inverse, subject, EdgeRole.INVERSE_TO_SUBJECT),
        ]
        if shortcut_edges:
            edges += [
                (object_, forward, EdgeRole.OBJECT_TO_FORWARD),
                (subject, inverse, EdgeRole.SUBJECT_TO_INVERSE),
                (subject, object_, EdgeRole.SUBJECT_TO_OBJECT),
                (object_, subject, EdgeRole.OBJECT_TO_SUBJECT),
                (root, forward, EdgeRole.ROOT_TO_FORWARD),
                (forward, root, EdgeRole.FORWARD_TO_ROOT),
            ]
    return np.fromiter(chain.from_iterable(edges), dtype=np.intp).reshape(-1, 3).T


def join_structures(structures: list[Structure]) -> dgl.DGLGraph:
    """One batched DGLGraph. Joining edge lists is some twenty times quicker than `dgl.batch`."""
    nodes = np.array([structure.size for structure in structures])
    edge_counts = np.array([structure.edges.shape[1] for structure in structures])
    edges = np.concatenate([structure.edges for structure in structures], axis=1).astype(np.int64, order="C")
    edges[:2] += np.repeat(nodes.cumsum() - nodes, edge_counts)
    senders, receivers, roles = torch.from_numpy(edges)
    graph = dgl.graph((senders, receivers), num_nodes=int(nodes.sum()))
    graph.edata["role"] = roles
    graph.set_batch_num_nodes(torch.from_numpy(nodes))
    graph.set_batch_num_edges(torch.from_numpy(edge_counts))
    return graph


def node_labels(example: Example) -> list[str]:
    relations = [label for triple in example.triples for label in (triple.predicate, f"{triple.predicate} (inverse)")]
    return [*example.entities, *relations, "(root)"]
