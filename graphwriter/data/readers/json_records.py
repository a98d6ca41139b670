"""The records of a JSON file or of JSON Lines, whatever its suffix says."""

import json
import re
import reprlib
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from graphwriter.data.limits import check_nesting, too_deep
from graphwriter.data.readers.base import InputFile
from graphwriter.data.validation import numbered
from graphwriter.errors import DataError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

_GAP = re.compile(r"\s*")


def has_key(*keys: str) -> str:
    """The signature of JSON records that have one of these keys and are not in the native format."""
    return rf'(?s)(?=[\[{{])(?!.*"triples"\s*:).*"(?:{"|".join(keys)})"\s*:'


def json_values(source: InputFile) -> Iterator[tuple[str, Any]]:
    """The origin and value of each top-level JSON value. Numbers stay as they are spelt."""
    # Language models put JSON in a Markdown fence.
    lines = ("\n" if line.strip() in ("```", "```json", "```jsonl") else line for line in source.lines())
    one_a_line = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            values = list(_decode(line.rstrip(), source, number))
        except DataError:
            if one_a_line:
                raise
            yield from _decode(line + "".join(lines), source, number)
            return
        one_a_line = True
        yield from values


def json_records(source: InputFile) -> Iterator[tuple[str, Any]]:
    """As `json_values`, with each top-level list taken apart."""
    for origin, value in json_values(source):
        yield from records_of(origin, value)


def records_of(origin: str, value: Any) -> list[tuple[str, Any]]:
    if not isinstance(value, list):
        return [(origin, value)]
    return list(numbered(value, "record", origin.removesuffix(", line 1")))


def required(record: object, key: str, origin: str) -> Any:
    if not isinstance(record, Mapping) or key not in record:
        raise DataError(f"{origin}: expected an object with the key {key!r}, not {reprlib.repr(record)}")
    return record[key]


def _decode(text: str, source: InputFile, first_line: int) -> Iterator[tuple[str, Any]]:
    line, start, end = first_line, 0, 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start, origin = gap.end(), source.at(line)
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            place = f"line {first_line + error.lineno - 1}, column {error.colno}"
            raise DataError(f"{origin}: not valid JSON: {error.msg.removesuffix(' at')} at {place}") from None
        except RecursionError:
            raise too_deep(origin) from None
        except DataError as error:
            raise DataError(f"{origin}: {error}") from None
        check_nesting(value, origin)
        yield origin, value


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise DataError(f"the key {key!r} is given twice in one object")
    return record


_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=_without_repeated_keys, strict=False)
