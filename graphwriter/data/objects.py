"""Examples from Python objects, and back to networkx."""

import dataclasses
import itertools
import os
import reprlib
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from graphwriter.arguments import Data, Graph
from graphwriter.data.example import Example, Triple
from graphwriter.data.readers import rows, stream
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.graph import Node
from graphwriter.data.readers.headers import are_values
from graphwriter.data.readers.native import native_example
from graphwriter.data.readers.nodes import fact_columns, name_columns, properties, row_name
from graphwriter.data.readers.rdf.description import describe
from graphwriter.data.readers.rdf.parsing import statements_of
from graphwriter.data.readers.roles import CLEAR_PREDICATES, NAMES, positions, triple_columns
from graphwriter.data.readers.selection import without_reverse_edges
from graphwriter.data.readers.table import WORDS, Table, columns_of, frame_table, records_table
from graphwriter.data.readers.webnlg import is_webnlg_row
from graphwriter.data.validation import as_label, as_text, is_scalar, is_triple, make_example, numbered
from graphwriter.errors import DataError

if TYPE_CHECKING:
    import networkx

_GRAPH_CLASSES = {"pandas": "DataFrame", "networkx": "Graph", "rdflib": "Graph", "dgl": "DGLGraph"}
_DGL_RELATION_FIELDS = ("etype", "_TYPE")  # The second is `dgl.ETYPE`.


def as_example(graph: Graph) -> Example:
    """One graph, checked against the limits.

    Args:
        graph: An `Example`, a triple, a list of triples, a dict in the native format, a pandas frame,
            or a networkx, rdflib or DGL graph. docs/data.md says how each holds its names.
    """
    return _one_graph(graph, "the graph", ReadOptions())


def as_examples(data: Data) -> Iterator[Example]:
    """Many graphs, lazily: a source that `stream` takes, a frame with graph ids, or an iterable of graphs."""
    yield from stream(data)


def graphs_in(data: Any, options: ReadOptions) -> Iterator[Example]:
    """The graphs that a Python object holds."""
    if is_scalar(data) or isinstance(data, Mapping) or _library(data):
        yield from _graphs(data, "the graph", options)
    else:
        items = iter(data)
        first = list(itertools.islice(items, 1))
        if first and (
            _is_one_triple(first[0])
            or isinstance(first[0], str)
            or (options.is_for_tables and isinstance(first[0], Mapping))
        ):
            yield from _graphs(data if isinstance(data, Set) else [*first, *items], "the graph", options)
        else:
            for number, graph in enumerate(itertools.chain(first, items), 1):
                yield _one_graph(graph, f"graph {number}", options)


def to_networkx(graph: Graph) -> "networkx.MultiDiGraph":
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
    if type(value) in (list, tuple, Example):
        return None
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


def _graphs(graph: Any, origin: str, options: ReadOptions) -> list[Example]:
    if _library(graph) == "rdflib":
        # The caller selects entities, as it does from every other object.
        options = dataclasses.replace(options, entity=None, per_entity=False)
    examples = [without_reverse_edges(example, options) for example in _convert(graph, origin, options)]
    options.report(origin)
    return examples


def _convert(graph: Any, origin: str, options: ReadOptions) -> Iterable[Example]:
    """Rows can have graph ids; everything else is one graph."""
    if isinstance(graph, Example):
        return [make_example(**{**vars(graph), "origin": graph.origin or origin})]
    library = _library(graph)
    if library == "pandas":
        return _from_frame(graph, origin, options)
    if library == "networkx":
        return [_from_networkx(graph, origin, options)]
    if library == "rdflib":
        return [describe(statements_of(graph), origin, options)]
    if library == "dgl":
        return [_from_dgl(graph, origin, options)]
    if isinstance(graph, Mapping) and not rows.is_row(graph):
        return [native_example(graph, origin, options)]
    if is_scalar(graph):
        hint = ". To read a file or a corpus, use read()" if isinstance(graph, str | os.PathLike) else ""
        raise DataError(f"{origin}: expected triples or a graph, not {reprlib.repr(graph)}{hint}")
    triples = [graph] if _is_one_triple(graph) else list(graph)
    if triples and (rows.is_row(triples[0]) or options.is_for_tables):
        return rows.examples_from_records(numbered(triples, "triple", origin), origin, options)
    # A set's order changes from run to run, and the text would change with it.
    return [make_example(origin, sorted(triples, key=str) if isinstance(graph, Set) else triples)]


def _from_frame(frame: Any, origin: str, options: ReadOptions) -> Iterable[Example]:
    table = frame_table(origin, frame)
    labels = [column.label for column in table.header]
    if table.rows and not options.is_for_tables and is_webnlg_row(dict(zip(labels, table.rows[0][1], strict=True))):
        return [native_example(dict(zip(labels, cells, strict=True)), place, options) for place, cells in table.rows]
    if len(labels) == 3 and not options.is_for_tables and _is_in_order(table):
        table.header = columns_of(Triple._fields)
    return rows.examples_from_table(table, options)


def _is_in_order(table: Table) -> bool:
    """Whether three columns that no family names can be taken for subject, predicate and object."""
    header = table.header
    if triple_columns(header):
        return False
    if any(n != place for place, role in enumerate(Triple._fields) for n in positions(header, NAMES[role])):
        return False
    if header[1].key in CLEAR_PREDICATES or header[1].key.isdigit():
        return True
    return not (positions(header, WORDS["name"]) or are_values(str(cells[1]) for _, cells in table.rows))


def _from_networkx(graph: Any, origin: str, options: ReadOptions) -> Example:
    if not graph.is_directed() and graph.number_of_edges():
        raise DataError(
            f"{origin}: an undirected graph does not say which end of an edge is the subject. "
            "Build a networkx.DiGraph or MultiDiGraph"
        )
    ids = {node: f"node:{n}" for n, node in enumerate(graph)}
    nodes = dict(zip(ids.values(), _networkx_nodes(graph, origin, options), strict=True))
    edges = []
    for subject, object_, *key, data in graph.edges(data=True, **({"keys": True} if graph.is_multigraph() else {})):
        place, own = f"{origin}, edge {subject!r} -> {object_!r}", dict(data)
        chosen = options.columns.get("predicate")
        column = _predicate_attribute(tuple(own)) if chosen is None else chosen
        if column not in own and not (key and isinstance(key[0], str)):
            raise DataError(f"{origin}: the edge {subject!r} -> {object_!r} has no 'predicate' attribute")
        predicate = own.pop(column) if column in own else key[0]
        edges.append((place, {"_start": ids[subject], "_type": predicate, "_end": ids[object_], **own}))
    roles = {**options.columns, "subject": "_start", "predicate": "_type", "object": "_end"}
    table = rows.TripleRows(
        records_table(origin, edges), dataclasses.replace(options, columns=roles), is_one_graph=True
    )
    about = {key: graph.graph.get(key) for key in ("id", "title", "text", "references")}
    heading = native_example(about | {"entities": [node.name for node in nodes.values()][:1]}, origin, options)
    example = table.with_nodes(nodes) if nodes else heading
    keys = {str(node): example.node_ids[identifier] for node, identifier in ids.items()}
    return dataclasses.replace(
        example, id=heading.id, title=heading.title, references=heading.references, node_ids=keys
    )


@lru_cache(maxsize=1 << 8)
def _predicate_attribute(attributes: tuple[Any, ...]) -> Any:
    return next((attributes[n] for n in positions(columns_of(attributes), NAMES["predicate"])), None)


def _networkx_nodes(graph: Any, origin: str, options: ReadOptions) -> Iterator[Node]:
    table = records_table(origin, [(f"{origin}, node {node!r}", data) for node, data in graph.nodes(data=True)])
    labels = [column.label for column in table.header]
    chosen = name_columns(table.header, options.name_column) if options.name_column else []
    if options.name_column and not chosen:
        raise DataError(f"{origin}: no node has the attribute {options.name_column!r}")
    columns = fact_columns(
        table, [*chosen, *(n for n, label in enumerate(labels) if label in ("name", "type"))], options, of_nodes=True
    )
    for (node, data), (place, cells) in zip(graph.nodes(data=True), table.rows, strict=True):
        usual = data.get("name", data.get("label", node))
        name = row_name(cells, chosen, place) or as_label(usual, "name of a node", origin)
        own = [each for each in properties(table.header, cells, columns, place, options) if each[:2] != ("label", name)]
        yield Node(name, as_text(data.get("type"), "type", place), own)


def _from_dgl(graph: Any, origin: str, options: ReadOptions) -> Example:
    given = getattr(graph, "entity_names", None)
    by_type = given if isinstance(given, Mapping) else {graph.ntypes[0]: given}
    nodes = {}
    for kind in graph.ntypes:
        listed = by_type.get(kind)
        if listed is None or len(listed) != graph.num_nodes(kind):
            raise DataError(
                f"{origin}: a DGL graph holds only numbers. Set graph.entity_names to a list with a name "
                f"for each of its {graph.num_nodes(kind)} nodes, or to a dict of such lists by node type"
            )
        # "_N" and "_E" are DGL's names for nodes and edges that have no type.
        for n, name in enumerate(listed):
            nodes[f"{kind}:{n}"] = Node(as_label(name, "name of a node", origin), "" if kind == "_N" else kind)
    edges = []
    for relation in graph.canonical_etypes:
        subjects, objects = (ends.tolist() for ends in graph.edges(etype=relation))
        for s, predicate, o in zip(subjects, _dgl_predicates(graph, relation, origin), objects, strict=True):
            edges.append((origin, (f"{relation[0]}:{s}", predicate, f"{relation[2]}:{o}")))
    table = Table(origin, columns_of(Triple._fields), edges)
    example = rows.TripleRows(table, options, is_one_graph=True).with_nodes(nodes)
    keys = example.node_ids
    triples = [Triple(keys.get(s, s), predicate, keys.get(o, o)) for _, (s, predicate, o) in edges]
    of_nodes = _dgl_features([(graph.nodes[kind].data, graph.num_nodes(kind)) for kind in graph.ntypes])
    of_edges = _dgl_features([(graph.edges[kind].data, graph.num_edges(kind)) for kind in graph.canonical_etypes])
    features: dict[str | Triple, Sequence[float]] = {}
    features.update(zip((keys.get(node, node) for node in nodes), of_nodes, strict=False))
    features.update(zip(triples, of_edges, strict=False))
    return dataclasses.replace(example, features=features)


def _dgl_features(groups: list[tuple[Any, int]]) -> list[list[float]]:
    """The `feat` of each member of each type, padded with zeros to the widest. Nothing if no type has any."""
    vectors = [
        vector
        for fields, count in groups
        for vector in (fields["feat"].reshape(count, -1).tolist() if count and "feat" in fields else [[]] * count)
    ]
    width = max(map(len, vectors), default=0)
    return [vector + [0.0] * (width - len(vector)) for vector in vectors] if width else []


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
