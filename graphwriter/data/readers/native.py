"""The native format: one JSON object a graph, `{"triples": [[s, p, o], ...]}`."""

from collections.abc import Iterator, Mapping
from typing import Any

from graphwriter.data.example import Example
from graphwriter.data.readers.formats import file_format
from graphwriter.data.readers.json_records import JSON_SUFFIXES, json_records, required
from graphwriter.data.readers.source import Source
from graphwriter.data.validation import as_list, make_example


@file_format("json", *JSON_SUFFIXES, signature=r"[\[{]", general=True)
def read_native(source: Source) -> Iterator[Example]:
    for origin, record in json_records(source):
        yield native_example(record, origin)


def native_example(record: Mapping[str, Any], origin: str) -> Example:
    return make_example(
        origin,
        as_list(required(record, "triples", origin), "triples", origin),
        entities=as_list(record.get("entities"), "entities", origin),
        types=record.get("types"),
        title=record.get("title"),
        references=[record.get("text"), *as_list(record.get("references"), "references", origin)],
        id=record.get("id"),
    )
