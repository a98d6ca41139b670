"""Examples from Python objects, and back to networkx."""

import itertools
import os
import reprlib
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any

from graphwriter.data.example import Example, Triple
from graphwriter.data.readers import rows, stream
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.native import native_example
from graphwriter.data.readers.rdf.description import describe
from graphwriter.data.readers.rdf.parsing import statements_of
from graphwriter.data.validation import as_label, is_scalar, is_triple, make_example
from graphwriter.errors import DataError

if TYPE_CHECKING:
    import networkx

_GRAPH_CLASSES = {"pandas": "DataFrame", "networkx": "Graph", "rdflib": "Graph", "dgl": "DGLGraph"}
_DGL_RELATION_FIELDS = ("etype", "_TYPE")  # The second is `dgl.ETYPE`.


def as_example(graph: Any) -> Example:
    """One graph, checked against the limits.

    Args:
        graph: An `Example`, a triple, a list of triples, a dict in the native format, a pandas frame,
            or a networkx, rdflib or DGL graph. docs/data.md says how each holds its names.
    """
    return _one_graph(graph, "the graph", ReadOptions())


def as_examples(data: Any) -> Iterator[Example]:
    """Many graphs, lazily: a source that `stream` takes, a frame with graph ids, or an iterable of graphs."""
    options = ReadOptions()
    if isinstance(data, str | os.PathLike):
        yield from stream(data)
    elif is_scalar(data) or isinstance(data, Mapping) or _library(data):
        yield from _graphs(data, "the graph", options)
    else:
        items = iter(data)
        first = list(itertools.islice(items, 1))
        if first and (_is_one_triple(first[0]) or isinstance(first[0], str)):
            yield from _graphs(data if isinstance(data, Set) else [*first, *items], "the graph", options)
        else:
            for number, graph in enumerate(itertools.chain(first, items), 1):
                yield _one_graph(graph, f"graph {number}", options)


def to_networkx(graph: Any) -> "networkx.MultiDiGraph":
    """A node for each entity, with its `type`, and an edge for each triple, with its `predicate`."""
    import networkx

    example = as_example(graph)
    attributes = {"id": example.id, "title": example.title, "references": list(example.references)}
    exported = networkx.MultiDiGraph(**{key: value for key, value in attributes.items() if value})
    exported.add_nodes_from(example.entities)
    networkx.set_node_attributes(exported, dict(example.types), "type")
    exported.add_edges_from((s, o, {"predicate": predicate}) for s, predicate, o in example.triples)
    return exported


def _library(value: object) -> str | None:
    """The library whose graph this is. Nothing is imported: a library that is not loaded has no objects."""
    for module, name in _GRAPH_CLASSES.items():
        if isinstance(value, getattr(sys.modules.get(module), name, ())):
            return module
    return None


def _is_one_triple(value: object) -> bool:
    return is_triple(value) or rows.is_row(value) or (not _library(value) and getattr(value, "ndim", 0) == 1)


def _one_graph(graph: Any, origin: str, options: ReadOptions) -> Example:
    examples = list(_graphs(graph, origin, options))
    if len(examples) != 1:
        hint = ". Pass them to a method for many graphs, such as generate_many" if examples else ""
        raise DataError(f"{origin}: expected one graph, but these rows hold {len(examples)}{hint}")
    return examples[0]


def _graphs(graph: Any, origin: str, options: ReadOptions) -> Iterable[Example]:
    """Rows can have graph ids; everything else is one graph."""
    if isinstance(graph, Example):
        return [make_example(**{**vars(graph), "origin": graph.origin or origin})]
    library = _library(graph)
    if library == "pandas":
        return _from_frame(graph, origin, options)
    if library == "networkx":
        return [_from_networkx(graph, origin)]
    if library == "rdflib":
        return [describe(statements_of(graph), origin, options)]
    if library == "dgl":
        return [_from_dgl(graph, origin)]
    if isinstance(graph, Mapping) and not rows.is_row(graph):
        return [native_example(graph, origin, options)]
    if is_scalar(graph):
        hint = ". To read a file or a corpus, use read()" if isinstance(graph, str | os.PathLike) else ""
        raise DataError(f"{origin}: expected triples or a graph, not {reprlib.repr(graph)}{hint}")
    triples = [graph] if _is_one_triple(graph) else list(graph)
    if triples and rows.is_row(triples[0]):
        numbered = ((f"{origin}, triple {n}", row) for n, row in enumerate(triples, 1))
        return rows.examples_from_records(numbered, origin, options)
    # A set's order changes from run to run, and the text would change with it.
    return [make_example(origin, sorted(triples, key=str) if isinstance(graph, Set) else triples)]


def _from_frame(frame: Any, origin: str, options: ReadOptions) -> Iterator[Example]:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    header = list(frame.columns)
    if len(header) == 3 and not rows.names_a_triple(header):
        known = rows.column_roles(header)
        if all(Triple._fields[column] == role for role, column in known.items()):
            header = list(Triple._fields)
    # Column by column, so that a column of whole numbers is not turned into floats by its neighbours.
    columns = [
        [None if missing else value for value, missing in zip(column.array, column.isna(), strict=True)]
        for _, column in frame.items()
    ]
    numbered = ((f"{origin}, row {n}", row) for n, row in enumerate(zip(*columns, strict=True), 1))
    return rows.examples_from_rows(header, numbered, origin, options)


def _from_networkx(graph: Any, origin: str) -> Example:
    if not graph.is_directed() and graph.number_of_edges():
        raise DataError(
            f"{origin}: an undirected graph does not say which end of an edge is the subject. "
            "Build a networkx.DiGraph or MultiDiGraph"
        )
    names = {
        node: as_label(data.get("name", data.get("label", node)), "name of a node", origin)
        for node, data in graph.nodes(data=True)
    }
    triples = []
    for subject, object_, *key, data in graph.edges(data=True, **({"keys": True} if graph.is_multigraph() else {})):
        column = rows.column_roles(list(data)).get("predicate")
        if column is None and not (key and isinstance(key[0], str)):
            raise DataError(f"{origin}: the edge {subject!r} -> {object_!r} has no 'predicate' attribute")
        triples.append((names[subject], key[0] if column is None else list(data.values())[column], names[object_]))
    record = {key: graph.graph.get(key) for key in ("id", "title", "text", "references")}
    types = {names[node]: kind for node, kind in graph.nodes(data="type")}
    record |= {"triples": triples, "entities": list(names.values()), "types": types}
    return native_example(record, origin, ReadOptions())


def _from_dgl(graph: Any, origin: str) -> Example:
    given = getattr(graph, "entity_names", None)
    by_type = given if isinstance(given, Mapping) else {graph.ntypes[0]: given}
    names: dict[str, list[str]] = {}
    for kind in graph.ntypes:
        listed = by_type.get(kind)
        if listed is None or len(listed) != graph.num_nodes(kind):
            raise DataError(
                f"{origin}: a DGL graph holds only numbers. Set graph.entity_names to a list with a name "
                f"for each of its {graph.num_nodes(kind)} nodes, or to a dict of such lists by node type"
            )
        names[kind] = [as_label(name, "name of a node", origin) for name in listed]
    triples = []
    for relation in graph.canonical_etypes:
        subjects, objects = (ends.tolist() for ends in graph.edges(etype=relation))
        for s, predicate, o in zip(subjects, _dgl_predicates(graph, relation, origin), objects, strict=True):
            triples.append((names[relation[0]][s], predicate, names[relation[2]][o]))
    entities = [name for listed in names.values() for name in listed]
    # "_N" and "_E" are DGL's names for nodes and edges that have no type.
    types = {name: kind for kind, listed in names.items() for name in listed if kind != "_N"}
    return make_example(origin, triples, entities=entities, types=types)


def _dgl_predicates(graph: Any, relation: tuple[str, str, str], origin: str) -> Sequence[str]:
    count = graph.num_edges(relation)
    if relation[1] != "_E" or not count:
        return [relation[1]] * count
    fields = graph.edges[relation].data
    present = [fields[name] for name in _DGL_RELATION_FIELDS if name in fields]
    ids: list[int] = present[0].flatten().tolist() if present else []
    names = dict(enumerate(getattr(graph, "relation_names", ())))
    if len(ids) != count or not names.keys() >= set(ids):
        raise DataError(
            f"{origin}: the edges have no predicates. Use dgl.heterograph, or put relation ids in "
            "graph.edata['etype'] and a name for each id in graph.relation_names"
        )
    return [names[number] for number in ids]
