"""Names for RDF identifiers, given by the user."""

import os
from collections.abc import Mapping
from pathlib import Path

from graphwriter.data.readers.base import InputFile, open_source
from graphwriter.data.readers.json_records import json_values
from graphwriter.data.readers.tables import split_rows
from graphwriter.data.validation import as_label
from graphwriter.errors import DataError


def read_label_map(labels: Mapping[str, str] | str | os.PathLike[str] | None) -> dict[str, str]:
    """From a mapping, a JSON object, or a table whose two columns are identifier and name."""
    if labels is None or isinstance(labels, Mapping):
        rows = [("labels", list(pair)) for pair in (labels or {}).items()]
    else:
        with open_source(Path(labels).expanduser()) as source:
            rows = _json_rows(source) if source.head.startswith("{") else split_rows(source, "\t,;|", width=2)
    names = {}
    for origin, cells in rows:
        if len(cells) < 2 or any(cells[2:]):
            raise DataError(f"{origin}: expected two columns, an identifier and its name")
        names[as_label(cells[0], "identifier", origin).strip("<>")] = as_label(cells[1], "name", origin)
    return names


def _json_rows(source: InputFile) -> list[tuple[str, list[str]]]:
    rows = []
    for origin, value in json_values(source):
        if not isinstance(value, Mapping):
            raise DataError(f'{origin}: expected {{"identifier": "name"}}')
        rows += [(f"{origin}, key {key!r}", [key, name]) for key, name in value.items()]
    return rows
