"""Dates from XML Schema's and Wikidata's forms, and as the strings of triples."""

import re
from dataclasses import astuple

from graphwriter.data.readers.rdf.terms import XSD, Literal
from graphwriter.data.typed import Date, Precision, calendar_date
from graphwriter.english.reading import bare_time, phrase

# How many of year, month and day each datatype has.
DATE_PARTS = {XSD + "gYear": 1, XSD + "gYearMonth": 2, XSD + "date": 3, XSD + "dateTime": 3, XSD + "dateTimeStamp": 3}
_DATE = re.compile(r"\+?(\d{4})(?:-(\d\d)(?!:))?(?:-(\d\d)(?!:))?(?:T([\d:.]+))?(Z|[+-]\d\d:\d\d)?")
_TIMESTAMP = re.compile(r"([+-]?\d{1,16})-(\d\d)-(\d\d)T")
_PRECISIONS: dict[int, Precision] = {6: "millennium", 7: "century", 8: "decade", 9: "year", 10: "month", 11: "day"}
_JULIAN = "Q1985786"
_FIRST_GREGORIAN_DAY = (1582, 10, 15)


def date_of(literal: Literal) -> Date | None:
    """None for a year before 1, which XML Schema 1.0 and 1.1 count differently, and for what is no date."""
    match = _DATE.fullmatch(literal.value.strip())
    if not match:
        return None
    parts = [int(part) for part in match.groups()[: DATE_PARTS.get(literal.datatype, 3)] if part]
    return calendar_date(*parts) if all(parts) else None


def time_of_day(literal: Literal) -> str:
    """Such as "09:30 UTC". Empty for midnight, which data sets write when they know only the day."""
    match = _DATE.fullmatch(literal.value.strip())
    time, zone = match.groups()[3:] if match else (None, None)
    if not time or not time.strip("0:."):
        return ""
    offset = "" if not zone else " UTC" if zone in ("Z", "+00:00") else f" UTC{zone}"
    return re.sub(r"(?<=:\d\d)(?::00)?(?:\.0+)?$", "", time, count=1) + offset


def wikidata_date(timestamp: str, precision: int | None, calendar: str, *, is_rdf: bool) -> Date | None:
    """The date as Wikidata shows it, or None if it is rougher than a millennium or is no date.

    Args:
        precision: Wikidata's number for it. If it is not known, a first day or month is taken as padding.
        is_rdf: The RDF form has a year 0 and converts Julian days to Gregorian ones. The JSON form does neither.
    """
    match = _TIMESTAMP.match(timestamp.strip())
    if not match:
        return None
    year, month, day = map(int, match.groups())
    if precision is None:
        if year < 0 and year % 100 == 0 and month == day == 1:  # Likelier a century than a year such as 501 BC.
            return None
        precision = 11 if day > 1 else 10 if month > 1 else 9
    precision = min(precision, 11 if month and day else 10 if month else 9)
    is_julian = calendar.endswith(_JULIAN)
    if is_rdf and is_julian and precision == 11:
        year, month, day = julian_from_gregorian(year, month, day)
    if is_rdf and precision >= 9 and year <= 0:
        year -= 1
    if precision not in _PRECISIONS or not year or month > 12 or day > 31:
        return None
    # Readers take a day before the reform to be Julian, and a later one to be Gregorian.
    is_unexpected = precision == 11 and is_julian != ((year, month, day) < _FIRST_GREGORIAN_DAY)
    name = phrase("julian" if is_julian else "gregorian") if is_unexpected else ""
    return Date(year, month if precision > 9 else 0, day if precision > 10 else 0, _PRECISIONS[precision], name)


def julian_from_gregorian(year: int, month: int, day: int) -> tuple[int, int, int]:
    """The same day in the Julian calendar. Both count a year 0."""
    # Years that start in March end with their leap day, and have 153 days in each five months.
    year, month = divmod(year * 12 + month - 3, 12)
    days = year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day + 1
    year = (4 * days + 3) // 1461
    days -= year * 1461 // 4
    month = (5 * days + 2) // 153
    return year + (month > 9), (month + 2) % 12 + 1, days - (153 * month + 2) // 5 + 1


def date_text(date: Date, is_english: bool) -> str:
    """Such as "9 April 1968", "428 BC" or "20th century". Other languages keep the ISO form, where there is one."""
    if is_english or date.year < 0 or date.precision not in ("year", "month", "day"):
        return bare_time(*astuple(date))
    text = "-".join([f"{date.year:04}", *(f"{part:02}" for part in (date.month, date.day) if part)])
    return phrase("calendar", text, date.calendar) if date.calendar else text
