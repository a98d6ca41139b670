"""The native format: one JSON object a graph, `{"triples": [[s, p, o], ...]}`, as JSON Lines or a list."""

import itertools
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, ReadOptions, file_format
from graphwriter.data.readers.graph import Graph
from graphwriter.data.readers.json_records import JSON_SUFFIXES, json_values, records_of
from graphwriter.data.readers.node_link import is_apoc, is_node_link, read_apoc, read_node_link
from graphwriter.data.readers.rows import TripleRows, examples_from_records, is_row, table_of_records
from graphwriter.data.readers.webnlg import is_webnlg_row, webnlg_row
from graphwriter.data.validation import as_label, as_list, is_scalar, is_triple, make_example, numbered
from graphwriter.errors import DataError

# Not a list in Python's quotes or in none, nor triples one to a line with commas between.
_SIGNATURE = r'```json|\{|\[\s*(?:[{\]]|\[\s*[-\d"\[\]{]|"(?!.*\],\s*\n))'
_KEYS = ("triples", "id", "title", "entities", "types", "text", "references", "category")


@file_format("jsonl", *JSON_SUFFIXES, reads_tables=True)
@file_format("json", *JSON_SUFFIXES, signature=_SIGNATURE, priority=-1, reads_tables=True)
def read_native(source: InputFile) -> Iterator[Example]:
    values, options = json_values(source), source.options
    for origin, value in values:
        # GEM's own files hold their rows under one key.
        if isinstance(value, Mapping) and list(value) == ["values"]:
            value = value["values"]
        first = value[0] if isinstance(value, list) and value else None
        if is_node_link(value):
            yield from read_node_link(value, origin, options)
        elif is_apoc(value) or is_apoc(first):
            yield from read_apoc(records_of(origin, value) + list(values), source.name, options)
        elif _is_table_row(first, options):
            yield from examples_from_records(numbered(value, "triple", origin), source.name, options)
        elif _is_table_row(value, options):
            yield from examples_from_records(itertools.chain([(origin, value)], values), source.name, options)
        else:
            for place, record in records_of(origin, value):
                yield native_example(record, place, options)


def _is_table_row(value: Any, options: ReadOptions) -> bool:
    return (
        (is_triple(value) and not _are_joined(value))
        or is_row(value)
        or (options.is_for_tables and isinstance(value, Mapping))
    )


def _are_joined(triples: Any) -> bool:
    """Whether each triple is one string, `"subject | predicate | object"`."""
    return all(isinstance(triple, str) and triple.count("|") == 2 for triple in triples)


def native_example(record: Any, origin: str, options: ReadOptions) -> Example:
    """One graph from an object in the native format, a row of WebNLG, or a bare list of triples."""
    if isinstance(record, list):
        record = {"triples": record}
    if is_webnlg_row(record):
        return webnlg_row(record, origin, options)
    if not isinstance(record, Mapping) or not record.keys() & {"triples", "entities", "title"}:
        raise DataError(f'{origin}: expected {{"triples": [[s, p, o], ...]}}, not {reprlib.repr(record)}')
    if unused := [repr(key) for key in record if key not in _KEYS]:
        if "triples" not in record:
            raise DataError(f"{origin}: no 'triples', and these keys are unknown: {', '.join(unused)}")
        for key in unused:
            options.notice(origin, f"the key {key} is not used. The keys are {', '.join(_KEYS)}")
    entities, types = _entities_and_types(record, origin)
    triples = as_list(record.get("triples"), "triples", origin)
    graph = Graph(origin)
    if _are_joined(triples):
        triples = [triple.split("|") for triple in triples]
    elif is_triple(triples) and len(triples) == 3:
        triples = [triples]
    elif any(map(is_row, triples)):
        records = numbered(triples, "triple", origin)
        for _, alike in itertools.groupby(records, key=lambda pair: isinstance(pair[1], Mapping) and list(pair[1])):
            rows = TripleRows(table_of_records(alike, origin, options), options, is_one_graph=True)
            for place, cells in rows.table.rows:
                rows.add(graph, cells, place, None)
        triples, types = graph.triples, graph.types | types
    return make_example(
        origin,
        triples,
        values=graph.values,
        periods=graph.periods,
        entities=entities,
        types=types,
        title=record.get("title"),
        references=[text for key in ("text", "references") for text in _one_or_many(record, key, origin)],
        id=record.get("id"),
        category=record.get("category"),
    )


def _one_or_many(record: Mapping[str, Any], key: str, origin: str) -> list[Any]:
    value = record.get(key)
    return [value] if is_scalar(value) else as_list(value, key, origin)


def _entities_and_types(record: Mapping[str, Any], origin: str) -> tuple[list[Any], dict[Any, Any]]:
    given = record.get("types") or {}
    if not isinstance(given, Mapping):
        raise DataError(f'{origin}: types must be {{"entity": "type"}}, not {reprlib.repr(given)}')
    types = dict(given)
    entities = record.get("entities")
    if isinstance(entities, Mapping):
        return list(entities), {**entities, **types}
    names = []
    for entity in as_list(entities, "entities", origin):
        is_typed = isinstance(entity, Mapping)
        names.append(as_label(entity.get("name") if is_typed else entity, "entity's name", origin))
        if is_typed:
            types.setdefault(names[-1], entity.get("type"))
    return names, types
