"""A graph as it is gathered from rows, and the names of its nodes."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import chain

from graphwriter.data.example import Example, Triple
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.namesakes import Namesakes
from graphwriter.data.typed import Period, TypedValue
from graphwriter.data.validation import make_example
from graphwriter.data.values import ValueKind, value_kind

# HGNC:10848, or a UUID: an id wherever it stands.
_GLOBAL_ID = re.compile(r"[A-Za-z][\w.]*:[A-Za-z_-]*\d[\w.:-]*|[\da-f]{8}(?:-?[\da-f]{4}){4}[\da-f]{8}")
# 7, n7, Q42 or an address: an id where a node is expected.
NODE_ID = re.compile(rf"{_GLOBAL_ID.pattern}|(?:[A-Za-z]{{1,2}}|[A-Za-z]+[_-]|node)?\d+|\w+://\S+")
NAMELESS = "facts about an id that has no name (give names with --nodes, --name-column or --labels)"

Property = tuple[str, str, TypedValue | None]
"""A predicate, its object and the object's type."""


@dataclass
class Node:
    """name: Empty if it has none."""

    name: str
    kind: str = ""
    properties: list[Property] = field(default_factory=list)


@dataclass
class Graph:
    """An example that is being gathered."""

    origin: str
    triples: list[Triple] = field(default_factory=list)
    entities: list[str] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)
    values: dict[Triple, TypedValue] = field(default_factory=dict)
    periods: dict[Triple, tuple[Period, ...]] = field(default_factory=dict)
    references: dict[str, None] = field(default_factory=dict)
    title: str = ""

    def add(self, triple: Triple, value: TypedValue | None = None, period: Period | None = None) -> None:
        self.triples.append(triple)
        if value:
            self.values[triple] = value
        if period and period not in self.periods.get(triple, ()):
            self.periods[triple] = (*self.periods.get(triple, ()), period)

    def example(self, names: "Names | None" = None, id: str | None = None) -> Example:
        namesakes, keys = (names.namesakes, names.keys) if names else ({}, {})
        own = (
            {key: namesakes[key] for key in chain(self.entities, *self.triples) if key in namesakes}
            if namesakes
            else {}
        )
        return make_example(**vars(self), id=id, names=own, node_ids=keys)


class Names:
    """The string that stands for each node in the triples. Namesakes get "Paris" and "Paris (2)"."""

    def __init__(self, nodes: Mapping[str, Node], subjects: Collection[str], options: ReadOptions) -> None:
        self.keys: dict[str, str] = {}
        self._nodes, self._options = nodes, options
        self._namesakes = Namesakes(reserved={*(node.name for node in nodes.values()), *options.labels.values()})
        self.namesakes = self._namesakes.names
        self._shapes = {_shape(identifier) for identifier, node in nodes.items() if node.name != identifier}
        self._label_shapes = {
            _digits_blurred(identifier) for identifier in options.labels if NODE_ID.fullmatch(identifier)
        }
        for identifier, node in nodes.items():
            if name := options.labels.get(identifier) or node.name or (identifier if options.keep_all else ""):
                # Two nodes that only hold the number 5 are no namesakes.
                is_leaf = not node.properties and identifier not in subjects
                is_value = is_leaf and value_kind(name) not in (ValueKind.NAME, ValueKind.TERM)
                self.keys[identifier] = name if is_value else self._namesakes.key(name, identifier)

    def end(self, text: str) -> str | None:
        """The key of an edge's end, which may be a plain value. None for an id that has no name."""
        if text in self.keys or text in self._nodes:
            return self.keys.get(text)
        if text in self._options.labels:
            return self.keys.setdefault(text, self._namesakes.key(self._options.labels[text], text))
        is_id = self._nodes and (_shape(text) in self._shapes or (NODE_ID.fullmatch(text) and not text.isdigit()))
        return None if is_id and not self._options.keep_all else self.label(text)

    def label(self, text: str) -> str | None:
        """A predicate's or a value's own words. None for an id that has no name."""
        is_id = _GLOBAL_ID.fullmatch(text) or _digits_blurred(text) in self._label_shapes
        return self._options.labels.get(text) or (None if is_id and not self._options.keep_all else text)

    def add_nodes(self, graph: Graph) -> None:
        """Put each node in the graph, with its properties as facts."""
        for identifier, node in self._nodes.items():
            key = self.keys.get(identifier)
            if key:
                graph.entities.append(key)
                graph.types[key] = node.kind
            else:
                self._options.leave_out("nodes that have no name")
            for predicate, text, value in node.properties:
                object_ = self.end(text) if _GLOBAL_ID.fullmatch(text) else self._value(text)
                if key and object_:
                    graph.add(Triple(key, predicate, object_), value)
                else:
                    self._options.leave_out(NAMELESS)

    def _value(self, text: str) -> str:
        """A value that is spelt like several nodes may mean any of them, so it gets a key of its own."""
        # No id holds a NUL, so this is no node's.
        return self._namesakes.key(text, f"\0{text}") if text in self.namesakes else text


def _digits_blurred(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _shape(text: str) -> str:
    """The same for `p1` and `node_23`, and for `ATL` and `JFK`."""
    return re.sub(r"[A-Z]+", "A", re.sub(r"[a-z][a-z_-]*", "a", _digits_blurred(text)))
