"""Rel2Text's JSON: one triple and one sentence a record."""

import re
from collections.abc import Iterator

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.json_records import JSON_SUFFIXES, json_values, records_of, required
from graphwriter.data.validation import as_list, make_example
from graphwriter.errors import DataError

_TRIPLE = re.compile(r"(?s)<head>(.*?)<rel>(.*?)<tail>(.*)")


@file_format("rel2text", *JSON_SUFFIXES, signature=r'(?s)\{\s*"data"\s*:.*"in"\s*:\s*"<head>')
def read_rel2text(source: InputFile) -> Iterator[Example]:
    for start, content in json_values(source):
        for origin, record in records_of(start, as_list(required(content, "data", start), "data", start)):
            triple = _TRIPLE.fullmatch(str(required(record, "in", origin)))
            if triple is None:
                raise DataError(f"{origin}: expected '<head> subject <rel> predicate <tail> object' under 'in'")
            yield make_example(origin, [triple.groups()], references=[record.get("out")], benchmark="rel2text")
