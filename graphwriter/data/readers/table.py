"""A table, whether it came from text, a spreadsheet, a data frame, GraphML or a list of objects."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from graphwriter.data.limits import check_padding

COLUMNS = json.loads((Path(__file__).parents[1] / "columns.json").read_text(encoding="utf-8"))
WORDS: dict[str, tuple[str, ...]] = {tag: tuple(words.split()) for tag, words in COLUMNS["words"].items()}

Row = tuple[str, Sequence[Any]]
"""A row's origin and its cells."""

# As Neo4j and Gremlin write them: `born:int`, `tags:string[]`, `personId:ID(Person)`. `dc:date` is a plain name.
_TYPED_NAME = re.compile(
    r"(?!(?:dc|dct|dcterms|schema):)(?P<label>[^:]*):(?:(?P<role>(?:START_|END_)?ID|LABEL|TYPE|IGNORE)|(?P<type>(?i:"
    r"int|long|short|byte|float|double|bool|boolean|char|string|point|duration|(?:local)?(?:date|time|datetime))))"
    r"(?:\((?P<space>[^()]*)\))?(?P<list>\[\])?(?:\{.*\})?"
)
_RESERVED_NAME = re.compile(r"(?i)[~_:](?:id|key|rev|labels?|type|from|to|start|end|(?:start|end)_id)")


class Column(NamedTuple):
    """
    Attributes:
        label: Its name without a declared type.
        key: Its name as columns.json spells it.
        type: The declared type, in lower case.
        space: The group of nodes within which its ids are unique.
    """

    label: str
    key: str
    type: str = ""
    is_list: bool = False
    space: str = ""


def plain(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name)).casefold()


@lru_cache(maxsize=1 << 12)
def column_of(name: str) -> Column:
    name = name.strip()
    if typed := _TYPED_NAME.fullmatch(name):
        key = f":{plain(typed['role'])}" if typed["role"] else plain(typed["label"])
        return Column(
            typed["label"] or name, key, (typed["type"] or "").lower(), bool(typed["list"]), typed["space"] or ""
        )
    return Column(name, ":" * bool(_RESERVED_NAME.fullmatch(name)) + plain(name))


def columns_of(names: Iterable[object]) -> tuple[Column, ...]:
    return tuple(column_of(str(name)) for name in names)


def find_column(header: Sequence[Column], name: str) -> int | None:
    """The position of the column that a user names."""
    wanted = column_of(name)
    alike = [n for n, column in enumerate(header) if wanted.key and wanted.key in (column.key, plain(column.label))]
    return next(iter([n for n, column in enumerate(header) if column.label == wanted.label] or alike), None)


def listed(header: Sequence[Column]) -> str:
    return ", ".join(column.label[:40] for column in header[:30] if column.label)


@dataclass
class Table:
    """Every row has a cell for each column. An empty cell is None or the empty string."""

    name: str
    header: tuple[Column, ...]
    rows: Sequence[Row]

    def texts(self, column: int) -> set[str]:
        """The different values of a column."""
        return {str(cells[column]).strip() for _, cells in self.rows if cells[column] is not None} - {""}


def records_table(
    name: str, records: Sequence[tuple[str, Mapping[Any, Any]]], declared: Mapping[Any, Column] | None = None
) -> Table:
    """A column for each key that a record has. Those that are declared come first, in their own order."""
    used = dict.fromkeys(key for _, record in records for key in record)
    columns = {key: column for key, column in (declared or {}).items() if key in used}
    columns |= {key: column_of(str(key)) for key in used if key not in columns}
    check_padding(name, len(columns) * len(records), sum(len(record) for _, record in records))
    rows = [(origin, [record.get(key) for key in columns]) for origin, record in records]
    return Table(name, tuple(columns.values()), rows)


def frame_table(name: str, frame: Any) -> Table:
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    # Column by column, so that a column of whole numbers is not turned into floats by its neighbours.
    columns = []
    for _, column in frame.items():
        # A gap turns a column of whole numbers into floats too.
        column = column.convert_dtypes() if column.dtype.kind == "f" and column.hasnans else column
        columns.append([None if gap else value for value, gap in zip(column.array, column.isna(), strict=True)])
    rows = [(f"{name}, row {n}", cells) for n, cells in enumerate(zip(*columns, strict=True), 1)]
    return Table(name, columns_of(frame.columns), rows)
