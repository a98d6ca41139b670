"""Dates: recognising them as typed, and spelling them."""

import datetime
from typing import NamedTuple

import regex

from graphwriter.english import amounts

MONTHS = "January February March April May June July August September October November December".split()
DATE_FORMATS = ("day-first", "month-first", "as-typed")
YEAR = regex.compile(r"1[0-9]{3}|20[0-9]{2}")
ISO_DATE = regex.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")
_MONTH = rf"(?P<month>{'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in MONTHS)})\.?"
_DAY = r"(?P<day>[0-9][0-9]?)(?:st|nd|rd|th)?"
WRITTEN_DATE = regex.compile(rf"(?:{_DAY} {_MONTH}|{_MONTH} {_DAY})(?:,? (?P<year>[0-9]{{4}}))?")
# How every date opens. It spares a name from being tried as each form in turn.
_OPENING = regex.compile(rf"[+0-9]|AD |(?i:{'|'.join(month[:3] for month in MONTHS)})")
_YEAR_FIRST = regex.compile(rf"^({YEAR.pattern})/([0-9]{{2}})/([0-9]{{2}})$")
_LOOSE_DATE = regex.compile(rf"({'|'.join(MONTHS)}) ?([0-9][0-9]?)(?: ?, ?([0-9]{{4}}))?", regex.IGNORECASE)
_SEASON = regex.compile(r"(1[89][0-9]{2}|20[0-9]{2}) ?[-–/] ?(?:([0-9]{4})|[0-9]{2})")
_MIDNIGHT = regex.compile(r"^\+|[T ]00:00:00(?:\.0+)?(?:Z|\+00:00)?$")
_MONTH_OF_YEAR = regex.compile(rf"{_MONTH},? (?P<year>[0-9]{{4}})")
# "2011-12" may be a season, so it stays as typed.
_PERIOD = regex.compile(
    r"(?P<year>[0-9]{4})-(?:0[1-9]|1[0-2])|(?P<bc>[0-9]{1,4}) BCE?|[0-9]{1,4} (?:AD|CE)|AD [0-9]{1,4}"
)
# Which number is the day is unknown, so it stays as typed.
_NUMERIC_DATE = regex.compile(r"[0-3]?[0-9]([-/.])[0-3]?[0-9]\1(?P<year>[0-9]{4})")
DECADE = regex.compile(r"(?:(?:early|mid|late)[ -])?(?:1[0-9]|20)[0-9]0s")
_LOOSE_YEAR = regex.compile(
    r"(?i:(?:ca?\.|circa|about|around|early|mid|late|spring|summer|autumn|fall|winter)[ -]?)?"
    rf"(?:{YEAR.pattern})(?: ?[-–/] ?[0-9]{{2}}(?:[0-9]{{2}})?)*\??(?: \(.+\))?"
)


class Date(NamedTuple):
    """year: 0 if it is not given, and below 0 for BC. exact: The day, where it is beyond doubt."""

    year: int
    is_day: bool
    exact: datetime.date | None = None


def parse_date(text: str) -> datetime.date | None:
    """The date, if its order of day and month is beyond doubt: ISO, or with the month in words."""
    if iso := ISO_DATE.fullmatch(text):
        year, month, day = map(int, iso.groups())
    elif (written := WRITTEN_DATE.fullmatch(text)) and written["year"]:
        month = 1 + [month[:3] for month in MONTHS].index(written["month"][:3])
        year, day = int(written["year"]), int(written["day"])
    else:
        return None
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None


def _tidied(text: str) -> str:
    """With the capital and the spaces that a table may have lost: "march 27,1997"."""
    match = _LOOSE_DATE.fullmatch(text)
    return f"{match[1].title()} {match[2]}" + f", {match[3]}" * bool(match[3]) if match else text


def read_date(text: str) -> Date | None:
    """A day, a month or a year."""
    if not _OPENING.match(text):
        return None
    text = _tidied(text)
    if exact := parse_date(_YEAR_FIRST.sub(r"\1-\2-\3", _MIDNIGHT.sub("", text))):
        return Date(exact.year, True, exact)
    if YEAR.fullmatch(text):
        return Date(int(text), False)
    for pattern, is_day in ((WRITTEN_DATE, True), (_NUMERIC_DATE, True), (_MONTH_OF_YEAR, False), (_PERIOD, False)):
        if match := pattern.fullmatch(text):
            return Date(int(match["year"] or 0) or -int(match.groupdict().get("bc") or 0), is_day)
    return None


def loose_year(text: str) -> int:
    """The latest year of "c. 1900", "1904/1946", "2013 (1888)" or "1950s". 0 for any other text."""
    is_decade = DECADE.fullmatch(text) is not None
    return max(map(int, YEAR.findall(text))) + 9 * is_decade if is_decade or _LOOSE_YEAR.fullmatch(text) else 0


def is_time(text: str) -> bool:
    """Whether it is a date, a year or a season such as "1996-97"."""
    return bool(read_date(text) or _SEASON.fullmatch(text))


def last_year(time: str) -> int:
    """0 if it gives none."""
    season, date = _SEASON.fullmatch(time), read_date(time)
    return int(season[2] or int(season[1]) + 1) if season else date.year if date else 0


def spell_date(date: datetime.date, *, month_first: bool = False, ordinal: bool = False) -> str:
    month, day = MONTHS[date.month - 1], amounts.ordinal(date.day) if ordinal else date.day
    return f"{month} {day}, {date.year}" if month_first else f"{day} {month} {date.year}"


def in_format(text: str, date_format: str) -> str:
    """A date in one of `DATE_FORMATS`, or as typed if its day is in doubt."""
    date = read_date(text)
    if date is None or date.exact is None or date_format == "as-typed":
        return text if date_format == "as-typed" else _tidied(text)
    return spell_date(date.exact, month_first=date_format == "month-first")
