"""What a table's cell says beyond its string."""

import datetime
import numbers
import re
from functools import lru_cache
from typing import Any

from graphwriter.data.readers.table import Column
from graphwriter.data.typed import Date, Flag, Quantity, TypedValue, Verbatim, calendar_date
from graphwriter.data.values import NUMBER
from graphwriter.english import frames
from graphwriter.english.reading import date_parts
from graphwriter.english.wordlists import BITS, NULL_MARKERS, TRUTH_VALUES

FLAGS = TRUTH_VALUES | BITS
_NUMBER_TYPES = ("int", "long", "short", "byte", "float", "double")
_CODE = re.compile(r"0[0-9]+")
_TIME = r"(?:[T ,]+\d\d?:\d\d.*)?"
_YEAR_FIRST = re.compile(rf"\+?(-?\d{{3,4}})(?:\.0|[-/.](\d\d?)(?:[-/.](\d\d?){_TIME})?)?")
_YEAR_LAST = re.compile(rf"(?:(\d\d?)[-/.])?(\d\d?)[-/.](\d{{4}}){_TIME}")
_TIME_OF_DAY = re.compile(r"[T ](?!00:00(?::00(?:\.0+)?)?(?:Z|\+00:00)?$)\d")


class Declared(str):
    """A spreadsheet's cell, with a type that Neo4j or GraphML would declare for a whole column."""

    type: str

    def __new__(cls, text: str, type: str) -> "Declared":
        cell = super().__new__(cls, text)
        cell.type = type
        return cell


def typed_value(cell: Any, text: str, column: Column, predicate: str) -> TypedValue | None:
    """The type of a cell that prints as `text`, where its source gives one that the text alone may not show."""
    declared = column.type if type(cell) is str else _type_of(cell)
    if declared in ("bool", "boolean") and text.lower() in FLAGS:
        return Flag(FLAGS[text.lower()])
    if "date" in declared and not _TIME_OF_DAY.search(text):
        return read_time(text)
    if _CODE.fullmatch(text):
        return Verbatim()
    # A whole number may be a year or a code.
    if declared in _NUMBER_TYPES and NUMBER.fullmatch(text):
        return Quantity(text) if "." in text.removesuffix(".0") or _counts(predicate) else None
    # NO and NA are the codes of Norway and Namibia.
    is_code = len(text) == 2 and text.isupper() and (text.lower() in TRUTH_VALUES or text.lower() in NULL_MARKERS)
    return Verbatim() if declared == "string" and (is_code or NUMBER.fullmatch(text)) else None


def _type_of(cell: Any) -> str:
    if isinstance(cell, Declared):
        return cell.type
    numpy_kind = getattr(getattr(cell, "dtype", None), "kind", "")
    if isinstance(cell, bool) or numpy_kind == "b":
        return "boolean"
    if isinstance(cell, datetime.date) or numpy_kind == "M":
        return "date"
    return "double" if isinstance(cell, numbers.Real) else ""


@lru_cache(maxsize=1 << 12)
def _counts(predicate: str) -> bool:
    return frames.names_amount(frames.label_words(predicate))


@lru_cache(maxsize=1 << 14)
def read_time(text: str) -> Date | None:
    """A day, month or year. Only the year of 01/02/2024 is certain, so that is what it gives."""
    if parts := date_parts(text):
        return calendar_date(*parts)
    if match := _YEAR_FIRST.fullmatch(text):
        return calendar_date(*(int(part or 0) for part in match.groups()))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = (int(part or 0) for part in match.groups())
        readings = {calendar_date(year, second, first), calendar_date(year, first, second) if first else None} - {None}
        return Date(year, precision="year") if len(readings) > 1 else next(iter(readings), None)
    return None
