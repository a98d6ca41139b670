"""Property graphs as JSON: the node-link form of networkx, D3 and KGX, and the records that APOC exports."""

from collections.abc import Mapping, Sequence
from typing import Any

from graphwriter.data.example import Example
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.json_records import required
from graphwriter.data.readers.rows import property_graph, refuse_undirected
from graphwriter.data.readers.table import Table, records_table
from graphwriter.data.validation import as_list, numbered
from graphwriter.errors import DataError


def objects_table(name: str, records: Sequence[tuple[str, Any]]) -> Table:
    for origin, record in records:
        if not isinstance(record, Mapping):
            raise DataError(f"{origin}: expected an object")
    return records_table(name, records)


def is_node_link(value: object) -> bool:
    return isinstance(value, Mapping) and "nodes" in value and "triples" not in value


def read_node_link(graph: Mapping[str, Any], origin: str, options: ReadOptions) -> list[Example]:
    links = next((key for key in ("links", "relationships") if key in graph), "edges")
    nodes, edges = (
        objects_table(origin, list(numbered(as_list(graph.get(key), key, origin), key, origin)))
        for key in ("nodes", links)
    )
    if graph.get("directed") is False:
        refuse_undirected(edges, options)
    return property_graph([nodes], edges, options)


def is_apoc(value: object) -> bool:
    return isinstance(value, Mapping) and value.get("type") in ("node", "relationship") and "id" in value


def read_apoc(records: Sequence[tuple[str, Any]], name: str, options: ReadOptions) -> list[Example]:
    nodes, edges = [], []
    for origin, record in records:
        is_node = required(record, "type", origin) == "node"
        own = record.get("properties") if isinstance(record.get("properties"), Mapping) else {}
        if is_node:
            nodes.append((origin, {"_id": record.get("id"), "_labels": record.get("labels"), **own}))
        else:
            ends = {f"_{end}": required(required(record, end, origin), "id", origin) for end in ("start", "end")}
            edges.append((origin, {**ends, "_type": record.get("label"), **own}))
    return property_graph([records_table(name, nodes)], records_table(name, edges), options)
