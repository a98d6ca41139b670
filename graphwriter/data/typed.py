"""What a source says of a value or a fact beyond its string. An `Example` holds these beside its triples."""

import datetime
from dataclasses import dataclass
from typing import Literal

Precision = Literal["day", "month", "year", "decade", "century", "millennium"]


@dataclass(frozen=True)
class Date:
    """Only the parts within `precision` mean anything.

    Attributes:
        year: As people count it: -428 is 428 BC, and there is no year 0.
        calendar: Its name, such as "Julian", if a text must give it.
    """

    year: int
    month: int = 0
    day: int = 0
    precision: Precision = "day"
    calendar: str = ""


def calendar_date(year: int, month: int = 0, day: int = 0) -> Date | None:
    """A day, or a month or a year where the later parts are 0. None if the Gregorian calendar has no such date."""
    try:
        datetime.date(abs(year), month or 1, day or 1)
    except ValueError:
        return None
    return Date(year, month, day, "day" if month and day else "month" if month else "year")


@dataclass(frozen=True)
class Quantity:
    """A number that counts or measures, and so is no year or code. `unit` is a singular noun or a symbol."""

    amount: str
    unit: str = ""


@dataclass(frozen=True)
class Flag:
    holds: bool


@dataclass(frozen=True)
class Verbatim:
    """Text that is written as it stands, even where it looks like a date, a number or a null marker."""


@dataclass(frozen=True)
class Alternatives:
    """One of these values holds, and the source does not say which."""

    items: tuple[str, ...]


@dataclass(frozen=True)
class Series:
    """One value made of several, whose order and repeats count."""

    items: tuple[str, ...]


TypedValue = Date | Quantity | Flag | Verbatim | Alternatives | Series


@dataclass(frozen=True)
class Period:
    """When a fact holds. `has_ended` marks one that is over though its `end` is unknown."""

    start: Date | None = None
    end: Date | None = None
    has_ended: bool = False
