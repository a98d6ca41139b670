"""Graphs from tables: rows of one triple each, with or without a table of nodes, or rows of one entity each."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from graphwriter.data.collector import collector_paused
from graphwriter.data.example import NEGATION, Example, Triple
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.cells import FLAGS, read_time, typed_value
from graphwriter.data.readers.graph import NAMELESS, NODE_ID, Graph, Names, Node
from graphwriter.data.readers.nodes import entity_examples, name_columns, node_id, read_nodes
from graphwriter.data.readers.roles import (
    CLEAR_PREDICATES,
    NAMES,
    STATUS_EFFECTS,
    Roles,
    column_roles,
    names_a_triple,
    positions,
    triple_columns,
)
from graphwriter.data.readers.table import WORDS, Table, plain, records_table
from graphwriter.data.typed import Date, Period, Quantity
from graphwriter.data.validation import as_text, as_triple
from graphwriter.data.values import NUMBER
from graphwriter.english.reading import LINK
from graphwriter.english.wordlists import NULL_MARKERS
from graphwriter.errors import DataError

_NUMBERED_TEXT = re.compile(rf"(?:{'|'.join(NAMES['text'])})\d+")
# What a column of flags makes of its row, and on which value.
_FLAG_EFFECTS = {
    "negated": (True, "negated"),
    "holds": (False, "unasserted"),
    "withdrawn": (True, "unasserted"),
    "current": (False, "ended"),
    "ended": (True, "ended"),
}
_FLAGS = FLAGS | dict.fromkeys(WORDS["yes"], True) | dict.fromkeys(WORDS["no"], False)
_SIGNS = _FLAGS | dict.fromkeys(WORDS["positive"], True) | dict.fromkeys(WORDS["negative"], False)
_YEARS = re.compile(r"(\d{4}) ?[-–—] ?(\d{4}|[a-z]*)")
_YEAR_AND_MORE = re.compile(r"\d\d(\d\d)[-/](\d\d)")
# A number, a range or a bound: 1.2e3, 5-7, <0.5, 12 000.
_AMOUNT = re.compile(r"[\W\d]*\d(?:[eE][-+]?\d+)?")
_QUALIFIERS = frozenset([*_FLAG_EFFECTS, "status", "start", "end", "when"])


def as_row(record: Any) -> Any:
    """A named tuple whose fields name a triple as a dict, and anything else as it is."""
    is_named = type(record) is not Triple and isinstance(record, tuple) and hasattr(record, "_asdict")
    return record._asdict() if is_named and names_a_triple(record._fields) else record


def is_row(record: object) -> bool:
    """Whether this is one triple as an object, `{"subject": ..., "predicate": ..., "object": ...}`."""
    record = as_row(record)
    return isinstance(record, Mapping) and "triples" not in record and names_a_triple(record)


def table_of_records(records: Iterable[tuple[str, Any]], name: str, options: ReadOptions) -> Table:
    """From rows that are objects, named tuples or plain triples."""
    mappings = []
    for origin, record in records:
        row = as_row(record)
        mappings.append((origin, row if isinstance(row, Mapping) else as_triple(row, origin)._asdict()))
        if not (options.is_for_tables or is_row(mappings[-1][1])):
            raise DataError(f"{origin}: expected a subject, a predicate and an object, like the first record")
    return records_table(name, mappings)


def examples_from_records(records: Iterable[tuple[str, Any]], name: str, options: ReadOptions) -> Iterable[Example]:
    return examples_from_table(table_of_records(records, name, options), options)


def examples_from_table(table: Table, options: ReadOptions) -> Iterable[Example]:
    """The graphs of a table of any kind."""
    header, nodes = table.header, options.nodes
    if positions(header, [":labels"]) and (first := positions(header, [":start"])):
        # APOC exports the nodes and the edges as one table, side by side.
        split = first[0]
        nodes = [Table(table.name, header[:split], [(at, row[:split]) for at, row in table.rows if not row[split]])]
        table = Table(table.name, header[split:], [(at, row[split:]) for at, row in table.rows if row[split]])
    elif not nodes and not options.columns:
        # A name beside a predicate is more likely a triple's subject, under a header that needs --columns.
        has_triples = positions(header, CLEAR_PREDICATES) or triple_columns(header)
        if options.name_column or (positions(header, WORDS["name"]) and not has_triples):
            return entity_examples(table, options)
    elif not nodes and options.name_column and name_columns(header, options.name_column):
        raise DataError(
            f"{table.name}: --columns is for a triple in each row and --name-column for an entity. Give one"
        )
    return property_graph(nodes, table, options) if nodes else triple_examples(table, options)


@collector_paused()
def property_graph(node_tables: Sequence[Table], edges: Table, options: ReadOptions) -> list[Example]:
    """One graph, in which ids have become names and the nodes' properties facts."""
    rows = TripleRows(edges, options, is_one_graph=True)
    return [rows.with_nodes(read_nodes(node_tables, rows.ids("subject") | rows.ids("object"), options))]


def refuse_undirected(edges: Table, options: ReadOptions) -> None:
    """Edges with no direction can be read only if they have no predicates."""
    if edges.rows and "predicate" in column_roles(edges, options.columns):
        raise DataError(
            f"{edges.name}: an undirected edge does not say which end is the subject. "
            "If each source is, mark the graph as directed in the file"
        )


@collector_paused()
def triple_examples(table: Table, options: ReadOptions) -> list[Example]:
    """One graph for each id, in the order of their first rows."""
    rows = TripleRows(table, options)
    nodes = rows.named_ends()
    names = Names(nodes, rows.ids("subject"), options) if nodes or options.labels else None
    subjects = (str(cells[rows.roles["subject"]]) for _, cells in table.rows)
    if table.rows and not names and all(map(NODE_ID.fullmatch, subjects)):
        options.notice(table.name, "the subjects look like ids. Give their names with --nodes or --labels")
    grouping = rows.roles.get("id", rows.roles.get("text"))
    graphs: dict[str, Graph] = {}
    key = ""
    for origin, cells in rows.filled():
        if grouping is not None:
            # Merged cells, and people, give a graph's id or text on its first row only.
            key = as_text(cells[grouping], "id", origin) or key
            if not key and "id" in rows.roles:
                raise DataError(f"{origin}: the {table.header[grouping].label} column is empty")
        rows.add(graphs.get(key) or graphs.setdefault(key, Graph(origin)), cells, origin, names)
    if "id" not in rows.roles and len(graphs) > 1:
        options.notice(table.name, "there is no id column, so the rows that share a text are one graph")
    return [
        graph.example(names, id=key if "id" in rows.roles else None)
        for key, graph in graphs.items()
        if graph.triples or graph.title or not rows.has_left_out
    ]


def _may_be_years(text: str) -> bool:
    """Whether it may be a season or a term, as 2011-12 and 2005/09 may."""
    match = _YEAR_AND_MORE.fullmatch(text)
    return match is not None and int(match[2]) > int(match[1])


class TripleRows:
    """Reads a table that has one triple in each row."""

    def __init__(self, table: Table, options: ReadOptions, *, is_one_graph: bool = False) -> None:
        self.table, self.options = table, options
        self.has_left_out = False
        self.roles: Roles = column_roles(table, options.columns) if table.header else {}
        self._has_spaces = is_one_graph
        if is_one_graph or options.per_entity or options.entity:
            # Here a text is a note on an edge, and an id that never repeats is the edge's own.
            is_edge_id = is_one_graph or ("id" in self.roles and len(table.texts(self.roles["id"])) == len(table.rows))
            for role in {"text", "title", *(["id"] if is_edge_id else [])} - options.columns.keys():
                self.roles.pop(role, None)
        keys = [column.key for column in table.header]
        first_text = keys[self.roles["text"]] if "text" in self.roles else None
        self._texts = [n for n, key in enumerate(keys) if key == first_text or _NUMBERED_TEXT.fullmatch(key)]
        if self._texts and not is_one_graph:
            self.roles["text"] = self._texts[0]
        self._names = {role: column for role in Triple._fields if (column := self._name_column(role)) is not None}
        if not self._names.keys() >= {"subject", "object"}:
            self._names = {}
        self._is_qualified = not _QUALIFIERS.isdisjoint(self.roles)
        self._may_be_bare = "predicate" not in self.roles or keys[self.roles["predicate"]] == "label"
        used = {*self.roles.values(), *self._texts, *self._names.values()}
        if table.rows and (unused := [repr(column.label) for n, column in enumerate(table.header) if n not in used]):
            options.notice(table.name, f"left out {len(unused)} of the columns as not used: {', '.join(unused)}")

    def _name_column(self, role: str) -> int | None:
        """As `subject_label` is beside `subject`, or `x_name` beside `x_index`."""
        if role not in self.roles:
            return None
        stem = re.sub("(?:id|index)$", "", self.table.header[self.roles[role]].key)
        beside = positions(self.table.header, [f"{stem}label", f"{stem}name"])
        return next((n for n in beside if n not in self.roles.values()), None)

    def ids(self, role: str) -> set[str]:
        return {self._id(cells, role, origin) for origin, cells in self.table.rows}

    def _id(self, cells: Sequence[Any], role: str, origin: str) -> str:
        text = as_text(cells[self.roles[role]], role, origin)
        return node_id(text, self.table.header[self.roles[role]]) if self._has_spaces and text else text

    def named_ends(self) -> dict[str, Node]:
        """The nodes that the rows themselves name."""
        return {
            self._id(cells, role, origin): Node(name)
            for origin, cells in (self.table.rows if self._names else ())
            for role in ("subject", "object")
            if (name := as_text(cells[self._names[role]], "name", origin))
        }

    def filled(self) -> Iterator[tuple[str, Sequence[Any]]]:
        used = [*self.roles.values(), *self._texts]
        for origin, cells in self.table.rows:
            if any(str(cells[n]).strip() for n in used if cells[n] is not None):
                yield origin, cells

    def with_nodes(self, nodes: Mapping[str, Node]) -> Example:
        """One graph of these nodes and the table's edges."""
        graph, names = Graph(self.table.name), Names(nodes, self.ids("subject"), self.options)
        names.add_nodes(graph)
        for origin, cells in self.filled():
            self.add(graph, cells, origin, names)
        return graph.example(names)

    def add(self, graph: Graph, cells: Sequence[Any], origin: str, names: Names | None) -> None:
        """Put a row's triple, text and title in the graph."""
        row = {role: as_text(cells[column], role, origin) for role, column in self.roles.items()}
        texts = [text for column in self._texts if (text := as_text(cells[column], "text", origin))]
        graph.references.update(dict.fromkeys(texts))
        if title := row.get("title"):
            if graph.title not in ("", title):
                raise DataError(f"{origin}: a second title for one graph. Give each graph its own id")
            graph.title = title
        if (texts or title) and not any(map(row.get, Triple._fields)):
            return None
        predicate = row.get("predicate") or (LINK if self._may_be_bare else "")
        if "predicate" in self._names:
            predicate = as_text(cells[self._names["predicate"]], "predicate", origin) or predicate
        triple = as_triple(Triple(row["subject"], predicate, row["object"]), origin)
        effects = self._effects(row, origin) if self._is_qualified else ()
        if "unasserted" in effects:
            return self._leave_out("rows that are marked as false, withdrawn or uncertain")
        column = self.roles["object"]
        value = typed_value(cells[column], triple.object, self.table.header[column], predicate)
        if names:
            subject, object_ = (names.end(self._id(cells, role, origin)) for role in ("subject", "object"))
            if not (subject and object_ and (predicate := names.label(predicate) or "")):
                return self._leave_out(NAMELESS)
            triple, value = Triple(subject, predicate, object_), value if object_ == triple.object else None
        if (unit := row.get("unit")) and unit != "NA" and unit.lower() not in WORDS["absent"]:  # nA is a unit.
            if _AMOUNT.fullmatch(triple.object):
                value = Quantity(triple.object, unit) if NUMBER.fullmatch(triple.object) else None
                triple = triple._replace(object=f"{triple.object} {unit}")
            else:
                self.options.leave_out("units of values that are no numbers")
        if "negated" in effects:
            triple = triple._replace(predicate=NEGATION + triple.predicate)
        graph.add(triple, value, self._period(row, origin, "ended" in effects) if self._is_qualified else None)
        for entity, role in ((triple.subject, "subject_type"), (triple.object, "object_type")):
            if row.get(role) and not graph.types.get(entity):
                graph.types[entity] = row[role]
        return None

    def _leave_out(self, what: str) -> None:
        self.has_left_out = True
        self.options.leave_out(what)

    def _effects(self, row: Mapping[str, str], origin: str) -> set[str | None]:
        effects = {STATUS_EFFECTS.get(plain(row.get("status", "")))}
        for role, (trigger, effect) in _FLAG_EFFECTS.items():
            text = row.get(role, "").lower().removesuffix(".0")
            flag = (_SIGNS if role == "holds" else _FLAGS).get(text)
            if flag is None and text and text not in WORDS["absent"]:
                if text != self.table.header[self.roles[role]].key:
                    raise self._unreadable(row[role], role, "true or false", origin)
                flag = True  # The cell repeats the column's name.
            effects.add(effect if flag == trigger else None)
        return effects

    def _period(self, row: Mapping[str, str], origin: str, has_ended: bool) -> Period | None:
        start, end = (self._time(row.get(role, ""), role, origin) for role in ("start", "end"))
        if (when := row.get("when")) and not (start or end):
            if _may_be_years(when) and not self._has_months:
                expected = "clearly years, such as 2005-2009, or a month, such as September 2005"
                raise self._unreadable(when, "when", expected, origin)
            years = _YEARS.fullmatch(when.lower())
            start, end = (self._time(text, "when", origin) for text in (years.groups() if years else (when, when)))
        return Period(start, end, has_ended and not end) if start or end or has_ended else None

    @cached_property
    def _has_months(self) -> bool:
        """Whether the `when` column has a value such as 2011-03, which can only be a month."""
        return any(_YEAR_AND_MORE.fullmatch(t) and not _may_be_years(t) for t in self.table.texts(self.roles["when"]))

    def _time(self, text: str, role: str, origin: str) -> Date | None:
        if not text or text.lower() in NULL_MARKERS or text.lower() in WORDS["open end"]:
            return None
        date = read_time(text)
        if date is None:
            raise self._unreadable(text, role, "a date such as 1999 or 1999-12-31", origin)
        if date.precision == "year" and len(re.findall(r"\d+", text)) > 2:
            self.options.leave_out("the day and month of dates such as 01/02/2024, whose order is unclear")
        # Databases write the year 9999 for "no end".
        return date if date.year < 9999 else None

    def _unreadable(self, text: str, role: str, expected: str, origin: str) -> DataError:
        return DataError(
            f"{origin}: the column {self.table.header[self.roles[role]].label!r} says whether or when a fact holds, "
            f"but {text[:40]!r} is not {expected}. If it means something else, give --columns {role}="
        )
