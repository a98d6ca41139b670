"""Rows that each describe one thing: a table of entities, or the nodes of a property graph."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from graphwriter.data.example import Example, Triple
from graphwriter.data.limits import MAX_LABEL_CHARACTERS
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.cells import typed_value
from graphwriter.data.readers.graph import NODE_ID, Graph, Node, Property
from graphwriter.data.readers.roles import UnclearTable, positions
from graphwriter.data.readers.table import WORDS, Column, Table, find_column, listed, plain
from graphwriter.data.typed import Flag
from graphwriter.data.validation import as_text, is_scalar
from graphwriter.data.values import NUMBER
from graphwriter.english import nouns
from graphwriter.english.labels import predicate_words
from graphwriter.errors import DataError


def name_columns(header: Sequence[Column], name: str) -> list[int]:
    """The columns that `name_column` means: one, or several with + between. Empty if the header lacks one."""
    for parts in ([name], name.split("+")):
        found = [n for part in parts if (n := find_column(header, part)) is not None]
        if len(found) == len(parts):
            return found
    return []


def row_name(cells: Sequence[Any], columns: Sequence[int], origin: str) -> str:
    parts = (as_text(cells[n], "name", origin) for n in columns)
    return " ".join(part for part in parts if part and part.lower() not in WORDS["absent"])


def _no_names(table: Table, options: ReadOptions) -> DataError:
    problem = f"no column {options.name_column!r}" if options.name_column else "no column of names"
    return UnclearTable(f"{table.name}: {problem} among {listed(table.header)}. Choose one with --name-column")


def fact_columns(table: Table, used: Collection[int], options: ReadOptions, *, of_nodes: bool) -> list[int]:
    """The columns that state facts. A warning names those that only keep the books."""
    others = {*WORDS["bookkeeping"], *(WORDS["layout"] if of_nodes else ())}
    if of_nodes and positions(table.header, ["x", "pos", "viz"]):
        others.update(WORDS["drawing"])

    def is_fact(column: Column) -> bool:
        is_id = predicate_words(column.label)[-1].lower() in WORDS["id"]
        is_unnamed = re.fullmatch(r"(?:unnamed\d+)?|:ignore", column.key)
        return not is_unnamed and (options.keep_all or not (is_id or column.key in others))

    free = [n for n in range(len(table.header)) if n not in used]
    if left := [repr(table.header[n].label) for n in free if not is_fact(table.header[n])]:
        message = f"left out {len(left)} of the columns as bookkeeping, which --keep-all keeps: {', '.join(left)}"
        options.notice(table.name, message)
    return [n for n in free if is_fact(table.header[n])]


def properties(
    header: Sequence[Column], cells: Sequence[Any], columns: Sequence[int], origin: str, options: ReadOptions
) -> Iterator[Property]:
    for n in columns:
        column = header[n]
        for item in _items(cells[n], column):
            try:
                text = as_text(item, column.label, origin)
            except DataError:
                if isinstance(item, str):
                    raise
                options.leave_out(f"values of {column.label!r} that are vectors or objects")
                continue
            if len(text) > MAX_LABEL_CHARACTERS:
                options.leave_out(f"values over the limit of {MAX_LABEL_CHARACTERS:,} characters")
            elif text.lower() in WORDS["absent"]:
                options.leave_out("values that mark a gap, such as NULL")
            elif text:
                value = typed_value(item, text, column, column.label)
                yield column.label, str(value.holds).lower() if isinstance(value, Flag) else text, value


def _items(cell: Any, column: Column) -> Sequence[Any]:
    """The values of a cell. A list of fractions is a position or a vector, and stays whole."""
    if isinstance(cell, str) and column.is_list:
        cell = cell.split(";")
    elif isinstance(cell, str) and cell.startswith('["'):
        # APOC writes a list as JSON.
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    if is_scalar(cell) or isinstance(cell, Mapping):
        return [cell]
    items = sorted(cell, key=str) if isinstance(cell, set) else list(cell)
    return [cell] if any(re.fullmatch(r"-?\d+\.\d+(?:e.*)?", str(item)) for item in items) else items


def entity_examples(table: Table, options: ReadOptions) -> Iterator[Example]:
    """One example for each row."""
    header = table.header
    named = name_columns(header, options.name_column) if options.name_column else positions(header, WORDS["name"])[:1]
    if not named:
        raise _no_names(table, options)
    texts = positions(header, WORDS["references"])
    columns = fact_columns(table, [*named, *texts], options, of_nodes=False)
    for origin, cells in table.rows:
        name, graph = row_name(cells, named, origin), Graph(origin)
        own = list(properties(header, cells, columns, origin, options))
        is_total = plain(name) in WORDS["total"] and all(NUMBER.search(text) for _, text, _ in own)
        if not name or not own or is_total:
            options.leave_out("rows of totals" if own and name else "rows with no name or no facts")
            continue
        for predicate, text, value in own:
            graph.add(Triple(name, predicate, text), value)
        graph.references = dict.fromkeys(
            as_text(text, "text", origin) for n in texts for text in _items(cells[n], header[n])
        )
        yield graph.example(id=name)


def node_id(text: str, column: Column) -> str:
    """An id as it is matched. pandas writes 7.0 for 7 in a column that has gaps."""
    text = text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text
    return f"{column.space}:{text}" if column.space else text


def read_nodes(tables: Sequence[Table], ends: Collection[str], options: ReadOptions) -> dict[str, Node]:
    """The nodes by id. `ends` are the ids that the edges use, which show the column that holds them."""
    if options.name_column and not any(name_columns(table.header, options.name_column) for table in tables):
        raise _no_names(tables[0], options)
    nodes: dict[str, Node] = {}
    for table in (table for table in tables if table.header):
        is_named = False
        for origin, identifier, node in _nodes(table, _id_column(table, ends), options):
            first = nodes.setdefault(identifier, node)
            if first.name != node.name:
                raise DataError(f"{origin}: the id {identifier!r} is given to both {first.name!r} and {node.name!r}")
            first.properties += node.properties if first is not node else []
            is_named = is_named or bool(node.name)
        if table.rows and not (is_named or options.labels or options.keep_all):
            raise _no_names(table, options)
    if ends and nodes.keys().isdisjoint(ends):
        raise DataError(f"{tables[0].name}: no node has an id that the edges use, such as {max(ends)!r}")
    return nodes


def _id_column(table: Table, ends: Collection[str]) -> int:
    header = table.header
    candidates = positions(header, WORDS["node id"])
    candidates += [n for n, column in enumerate(header) if column.key.endswith("id")]
    candidates += [0, *positions(header, WORDS["name"] + WORDS["caption"])]
    in_use = (n for n in candidates if any(node_id(text, header[n]) in ends for text in table.texts(n)))
    return next(in_use, candidates[0])


def _nodes(table: Table, id_column: int, options: ReadOptions) -> Iterator[tuple[str, str, Node]]:
    header = table.header
    kind_columns = positions(header, WORDS["kind"])
    kind_columns += [n for n in positions(header, ["category"]) if any("biolink:" in text for text in table.texts(n))]
    # Beside a name, a `label` of common nouns gives kinds.
    if not kind_columns and positions(header, [*WORDS["name"], "title"]):
        kind_columns = [n for n in positions(header, ["label"]) if all(map(_is_kind, table.texts(n)))]
    columns = fact_columns(table, [id_column, *kind_columns], options, of_nodes=True)
    kinds = [tuple(kind for n in kind_columns for kind in _kinds(cells[n], header[n])) for _, cells in table.rows]
    # One table may hold people, who have a name, and films, which have a title.
    alike = defaultdict(list)
    for own, row in zip(kinds, table.rows, strict=True):
        alike[own].append(row)
    naming = {
        own: _naming_columns(Table(table.name, header, rows), kind_columns, options) for own, rows in alike.items()
    }
    for own, (origin, cells) in zip(kinds, table.rows, strict=True):
        identifier = as_text(cells[id_column], "id", origin)
        if not identifier:
            raise DataError(f"{origin}: the {header[id_column].label} column is empty")
        named = naming[own]
        # Where others have names, an id stands in for one only if it is written like one.
        is_readable = not NODE_ID.fullmatch(identifier) and (not named or re.match("[A-Z][a-z]{2}", identifier))
        name = row_name(cells, named, origin) or (identifier if is_readable else "")
        if name == identifier and ":" in name and NODE_ID.fullmatch(name) and not options.name_column:
            name = ""  # Exports fill a missing name with the id.
        node = Node(name, next(iter(own), ""), [("type", kind, None) for kind in own])
        for predicate, text, value in properties(
            header, cells, [n for n in columns if n not in named], origin, options
        ):
            key = plain(predicate)
            repeats_kind = key in ("type", "label") and plain(text) in map(plain, own)
            if not (repeats_kind or (text == name and key in WORDS["caption"])):
                node.properties.append((predicate, text, value))
                node.kind = node.kind or (text if key == "type" else "")
        yield origin, node_id(identifier, header[id_column]), node


def _is_kind(text: str) -> bool:
    noun = predicate_words(text)[-1].lower()
    return bool(nouns.class_of(noun)) or nouns.is_countable(noun)


def _kinds(cell: Any, column: Column) -> list[str]:
    """`:Person:FilmDirector` and `biolink:Gene|biolink:NamedThing` as common nouns."""
    text = ";".join(str(item or "") for item in _items(cell, column)).replace("biolink:", "")
    kinds = [kind for kind in re.split(r"[;:|]", text) if plain(kind) not in ("", *WORDS["any kind"])]
    return [" ".join(predicate_words(kind.strip())) for kind in kinds]


def _naming_columns(table: Table, kind_columns: Collection[int], options: ReadOptions) -> list[int]:
    header = table.header
    chosen = name_columns(header, options.name_column) if options.name_column else []
    if any(map(table.texts, chosen)):
        return chosen
    usual = [n for name in WORDS["name"] + WORDS["caption"] for n, c in enumerate(header) if plain(c.label) == name]
    usual = [n for n in usual if n not in kind_columns and table.texts(n)]
    if not usual:
        parts = positions(header, WORDS["given name"])[:1] + positions(header, WORDS["family name"])[:1]
        others = [n for n, column in enumerate(header) if column.key.endswith("name") and table.texts(n)]
        return parts or (others if len(others) == 1 else [])
    # A `label` that many nodes share is their kind, so a `title` beside it is the name.
    return sorted(usual, key=lambda n: header[n].key == "label" and 2 * len(table.texts(n)) <= len(table.rows))[:1]
