"""The native format: one JSON object a graph, `{"triples": [[s, p, o], ...]}`, as JSON Lines or a list."""

import itertools
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from graphwriter.data.example import Example, Triple
from graphwriter.data.readers.base import InputFile, ReadOptions, file_format
from graphwriter.data.readers.json_records import JSON_SUFFIXES, json_values, records_of
from graphwriter.data.readers.rows import column_roles, examples_from_records, is_row
from graphwriter.data.validation import as_label, as_list, is_scalar, is_triple, make_example
from graphwriter.errors import DataError

_KEYS = ("triples", "id", "title", "entities", "types", "text", "references", "category")


@file_format("jsonl", *JSON_SUFFIXES)
@file_format("json", *JSON_SUFFIXES, signature=r'\{|\[\s*[\[{"\]]', priority=-1)
def read_native(source: InputFile) -> Iterator[Example]:
    values = json_values(source)
    for origin, value in values:
        if is_triple(value) or is_row(value):
            rows = itertools.chain([(origin, value)], values)
            yield from examples_from_records(rows, source.name, source.options)
        elif isinstance(value, list) and value and (is_triple(value[0]) or is_row(value[0])):
            rows_of_list = ((f"{origin}, triple {n}", row) for n, row in enumerate(value, 1))
            yield from examples_from_records(rows_of_list, source.name, source.options)
        else:
            for place, record in records_of(origin, value):
                yield native_example(record, place, source.options)


def native_example(record: Any, origin: str, options: ReadOptions) -> Example:
    """One graph from an object in the native format, or from a bare list of triples."""
    if isinstance(record, list):
        record = {"triples": record}
    if not isinstance(record, Mapping) or not record.keys() & {"triples", "entities", "title"}:
        raise DataError(f'{origin}: expected {{"triples": [[s, p, o], ...]}}, not {reprlib.repr(record)}')
    if unused := [repr(key) for key in record if key not in _KEYS]:
        if "triples" not in record:
            raise DataError(f"{origin}: no 'triples', and these keys are unknown: {', '.join(unused)}")
        for key in unused:
            options.notice(origin, f"the key {key} is not used. The keys are {', '.join(_KEYS)}")
    entities, types = _entities_and_types(record, origin)
    triples = as_list(record.get("triples"), "triples", origin)
    return make_example(
        origin,
        [triples] if is_triple(triples) and len(triples) == 3 else map(_positional, triples),
        entities=entities,
        types=types,
        title=record.get("title"),
        references=[text for key in ("text", "references") for text in _one_or_many(record, key, origin)],
        id=record.get("id"),
        category=record.get("category"),
    )


def _positional(triple: Any) -> Any:
    if not is_row(triple):
        return triple
    roles, values = column_roles(list(triple)), list(triple.values())
    return [values[roles[role]] for role in Triple._fields]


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
