"""What kind of value an entity's name is."""

import datetime
from enum import IntEnum
from functools import lru_cache

import regex

from graphwriter.english import MONTHS

NUMBER = regex.compile(r"[-+−]?\d+(?:[.,]\d+)*")
_YEAR = regex.compile(r"1[0-9]{3}|20[0-9]{2}")
_ISO_DATE = regex.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")
_MONTH = rf"(?P<month>{'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in MONTHS)})\.?"
_DAY = r"(?P<day>[0-9][0-9]?)(?:st|nd|rd|th)?"
_WRITTEN_DATE = regex.compile(rf"(?:{_DAY} {_MONTH}|{_MONTH} {_DAY})(?:,? (?P<year>[0-9]{{4}}))?")


class ValueKind(IntEnum):
    NAME = 0
    TERM = 1  # in lower case, such as "bay leaf"
    NUMBER = 2
    MEASURE = 3  # a number and more, such as "4200 kg"
    YEAR = 4
    DATE = 5
    BOOLEAN = 6


TIME_PREPOSITION = {ValueKind.YEAR: "in", ValueKind.DATE: "on"}


def parse_date(name: str) -> datetime.date | None:
    """The date, if its order of day and month is beyond doubt: ISO, or with the month in words."""
    if iso := _ISO_DATE.fullmatch(name):
        year, month, day = map(int, iso.groups())
    elif (written := _WRITTEN_DATE.fullmatch(name)) and written["year"]:
        month = 1 + [month[:3] for month in MONTHS].index(written["month"][:3])
        year, day = int(written["year"]), int(written["day"])
    else:
        return None
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None


@lru_cache(maxsize=1 << 14)
def value_kind(name: str) -> ValueKind:
    if _YEAR.fullmatch(name):
        return ValueKind.YEAR
    if _ISO_DATE.fullmatch(name) or _WRITTEN_DATE.fullmatch(name):
        return ValueKind.DATE
    if number := NUMBER.match(name):
        rest = name[number.end() :]
        if not rest:
            return ValueKind.NUMBER
        if not rest.strip(" (")[:1].isupper():
            return ValueKind.MEASURE
    if name.lower() in ("true", "false", "yes", "no"):
        return ValueKind.BOOLEAN
    return ValueKind.TERM if name.islower() else ValueKind.NAME


def may_be_person(name: str) -> bool:
    """False only where the spelling rules it out: a digit, an abbreviation, an article or many words."""
    parts = name.partition(" (")[0].split()
    is_thing = any(
        part.lower() in ("the", "a") or (part.isalpha() and part.isupper() and len(part) > 3) for part in parts
    )
    return len(parts) <= 5 and not is_thing and not any(map(str.isdigit, "".join(parts)))
