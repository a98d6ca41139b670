"""GraphML, as networkx, igraph, Gephi, yEd, TinkerPop and Neo4j write it."""

import sys
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.rows import property_graph, refuse_undirected
from graphwriter.data.readers.table import Column, Table, column_of, records_table
from graphwriter.data.readers.xml_document import parse_xml
from graphwriter.data.validation import numbered

# The XML attributes of each element, with the reserved names that tables give them. The labels are Neo4j's.
_ATTRIBUTES = {
    "node": {"id": "_id", "labels": "_labels"},
    "edge": {"source": "_start", "target": "_end", "label": "_type"},
}


@file_format("graphml", ".graphml", ".xml", signature=r"(?s)<(?:.*<)?graphml[\s>]", priority=1, reads_tables=True)
def read_graphml(source: InputFile) -> Iterator[Example]:
    root = parse_xml(source.data(), source.name)
    for graph in root.iterfind("{*}graph"):
        source.options.leave_out("hyperedges", len(graph.findall(".//{*}hyperedge")))
        default = "false" if graph.get("edgedefault") == "undirected" else "true"
        is_undirected = any(edge.get("directed", default) == "false" for edge in graph.iterfind(".//{*}edge"))
        nodes, edges = (_table(root, graph, tag, source.name) for tag in _ATTRIBUTES)
        if is_undirected:
            refuse_undirected(edges, source.options)
        yield from property_graph([nodes], edges, source.options)


def _table(root: Element, graph: Element, tag: str, name: str) -> Table:
    """A row for each node or edge, and a column for each key that one of them has a value for."""
    columns: dict[str, Column] = {f"@{own}": column_of(label) for own, label in _ATTRIBUTES[tag].items()}
    defaults = {}
    for key in root.iterfind("{*}key"):
        if key.get("for", "all") in (tag, "all"):
            # yEd keeps an element's label inside its drawing.
            label = key.get("attr.name") or ("label" if key.get("yfiles.type") else key.get("id", ""))
            columns[key.get("id", "")] = column_of(label)._replace(type=key.get("attr.type", ""))
            if default := key.findtext("{*}default"):
                defaults[key.get("id", "")] = default
    records = []
    for element in graph.iterfind(f".//{{*}}{tag}"):
        record = defaults | {f"@{own}": element.get(own, "") for own in _ATTRIBUTES[tag]}
        for data in element.iterfind("{*}data"):
            text = data.findtext(f".//{{*}}{tag.title()}Label") if len(data) else data.text
            record[data.get("key", "")] = text or ""
        records.append({key: sys.intern(text) for key, text in record.items() if text.strip()})
        if tag == "edge":
            element.clear()  # The tree takes more memory than the table.
    return records_table(name, list(numbered(records, tag, name)), columns)
