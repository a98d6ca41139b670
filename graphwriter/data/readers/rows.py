"""Graphs from rows of one triple each: spreadsheets, data frames and lists of objects."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from graphwriter.data.example import Example, Triple
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.validation import as_text, as_triple, make_example
from graphwriter.errors import DataError

# Where a table has several names of one role, the earliest here has the role.
COLUMN_NAMES = {
    "subject": ("subject", "subj", "sub", "s", "head", "h", "headentity", "entity1", "e1", "node1")
    + ("source", "src", "from", "entity"),
    "predicate": ("predicate", "pred", "p", "relation", "rel", "r", "relationship", "relationtype")
    + ("property", "attribute", "edge", "verb", "label", "type"),
    "object": ("object", "obj", "o", "tail", "t", "tailentity", "entity2", "e2", "node2")
    + ("target", "dst", "destination", "to", "value"),
    "id": ("graphid", "graph", "exampleid", "docid", "documentid", "group", "groupid", "eid", "id"),
    "text": ("text", "reference", "ref", "sentence", "targettext", "lex", "description"),
    "title": ("title",),
    "subject_type": ("subjecttype", "headtype"),
    "object_type": ("objecttype", "tailtype"),
}
_NUMBERED_TEXT = re.compile(rf"(?:{'|'.join(COLUMN_NAMES['text'])})\d+")


def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name)).lower()


def column_roles(names: Sequence[object]) -> dict[str, int]:
    """The position of each role that these column names provide."""
    plain = [_plain(name) for name in names]
    roles = {}
    for role, choices in COLUMN_NAMES.items():
        if chosen := next((name for name in choices if name in plain), None):
            roles[role] = plain.index(chosen)
    return roles


def names_a_triple(names: Sequence[object]) -> bool:
    return column_roles(names).keys() >= set(Triple._fields)


def is_row(record: object) -> bool:
    """Whether this is one triple as an object, `{"subject": ..., "predicate": ..., "object": ...}`."""
    return isinstance(record, Mapping) and "triples" not in record and names_a_triple(list(record))


@dataclass
class _Graph:
    origin: str
    triples: list[Triple] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)
    texts: dict[str, None] = field(default_factory=dict)
    title: str = ""


def examples_from_rows(
    header: Sequence[object], rows: Iterable[tuple[str, Sequence[Any]]], name: str, options: ReadOptions
) -> Iterator[Example]:
    """One graph for each id, in the order of their first rows. Each row comes with its origin."""
    roles, text_columns = _used_columns(header, name, options)
    grouping = roles.get("id", roles.get("text"))
    graphs: dict[str, _Graph] = {}
    key = ""
    for origin, row in rows:
        cells = {role: as_text(row[column], role, origin) for role, column in roles.items()}
        texts = [text for column in text_columns if (text := as_text(row[column], "text", origin))]
        if not texts and not any(cells.values()):
            continue
        if grouping is not None:
            # Merged cells, and people, give a graph's id or text on its first row only.
            key = cells.get("id", cells.get("text")) or key
            if not key and "id" in roles:
                raise DataError(f"{origin}: the {header[grouping]} column is empty")
        graph = graphs.setdefault(key, _Graph(origin))
        graph.texts.update(dict.fromkeys(texts))
        _add_row(graph, cells, origin, may_lack_triple=bool(texts or cells.get("title")))
    if "id" not in roles and len(graphs) > 1:
        options.notice(name, "there is no id column, so the rows that share a text are one graph")
    for key, graph in graphs.items():
        yield make_example(
            graph.origin,
            graph.triples,
            types=graph.types,
            title=graph.title,
            references=graph.texts,
            id=key if "id" in roles else None,
        )


def examples_from_records(records: Iterable[tuple[str, Any]], name: str, options: ReadOptions) -> Iterator[Example]:
    """As `examples_from_rows`, for rows that are objects or plain triples."""
    mappings = [
        (origin, record if isinstance(record, Mapping) else as_triple(record, origin)._asdict())
        for origin, record in records
    ]
    for origin, mapping in mappings:
        if not is_row(mapping):
            raise DataError(f"{origin}: expected a subject, a predicate and an object, like the first record")
    header = list(dict.fromkeys(key for _, mapping in mappings for key in mapping))
    rows = ((origin, [mapping.get(key) for key in header]) for origin, mapping in mappings)
    return examples_from_rows(header, rows, name, options)


def _used_columns(header: Sequence[object], name: str, options: ReadOptions) -> tuple[dict[str, int], list[int]]:
    roles = column_roles(header)
    if missing := [role for role in Triple._fields if role not in roles]:
        raise DataError(f"{name}: no {missing[0]} column among {', '.join(map(str, header))}")
    plain = [_plain(column) for column in header]
    for role, column in roles.items():
        if role != "text" and plain.count(plain[column]) > 1:
            raise DataError(f"{name}: more than one column is named {header[column]!r}")
    first_text = plain[roles["text"]] if "text" in roles else None
    texts = [n for n, column in enumerate(plain) if column == first_text or _NUMBERED_TEXT.fullmatch(column)]
    if texts:
        roles["text"] = texts[0]
    used = {*roles.values(), *texts}
    if unused := [repr(column) for n, column in enumerate(header) if n not in used]:
        options.notice(name, f"these columns are not used: {', '.join(unused)}")
    return roles, texts


def _add_row(graph: _Graph, cells: Mapping[str, str], origin: str, may_lack_triple: bool) -> None:
    if title := cells.get("title"):
        if graph.title not in ("", title):
            raise DataError(f"{origin}: a second title for one graph. Give each graph its own id")
        graph.title = title
    parts = [cells[role] for role in Triple._fields]
    if any(parts) or not may_lack_triple:
        graph.triples.append(as_triple(parts, origin))
        for role in ("subject", "object"):
            if kind := cells.get(f"{role}_type"):
                graph.types.setdefault(cells[role], kind)
