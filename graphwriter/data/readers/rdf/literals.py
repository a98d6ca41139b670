"""Typed literals as a reader would write them."""

import html
import re

from graphwriter.data.readers.rdf.terms import RDF, XSD, Term, local_name, words
from graphwriter.english.times import spell_duration, spell_partial_date

_DATE_PARTS = {XSD + "gYear": 1, XSD + "gYearMonth": 2, XSD + "date": 3, XSD + "dateTime": 3}
_DATE = re.compile(r"\+?(\d{4,9})(?:-(\d\d)(?!:))?(?:-(\d\d)(?!:))?(?:T([\d:.]+))?(Z|[+-]\d\d:\d\d)?")
_AMOUNT = r"(?:([\d.]+){})?"
_DURATION = re.compile("P{}{}{}{}(?:T{}{}{})?".format(*map(_AMOUNT.format, "YMWDHMS")))
_NUMBER = re.compile(r"[+-]?\d[\d.]*(?:[eE][+-]?\d+)?")


def literal_text(literal: Term, language: str) -> str:
    """Dates and durations are put into words in English only; other languages keep the ISO form."""
    text, datatype = literal.value.strip(), literal.datatype
    is_english = language.partition("-")[0] == "en"
    if datatype in _DATE_PARTS and (date := _DATE.fullmatch(text)):
        return _date_text(date, _DATE_PARTS[datatype], is_english)
    if is_english and datatype.lower().endswith("duration") and (duration := _DURATION.fullmatch(text)):
        return spell_duration(duration.groups()) or text
    if datatype in (RDF + "HTML", RDF + "XMLLiteral"):
        return " ".join(html.unescape(re.sub(r"<[^<>]*>", "", text)).split())
    if datatype and _NUMBER.fullmatch(text) and datatype != XSD + "string":
        number = text.removeprefix("+")
        # A number whose datatype is not XML Schema's is a measure, and the datatype is its unit.
        return number if datatype.startswith(XSD) else f"{number} ({words(local_name(datatype))})"
    return text


def _date_text(date: re.Match[str], parts: int, is_english: bool) -> str:
    year, month, day, time, zone = date.groups()
    month, day = month if parts > 1 else None, day if parts > 2 else None
    if is_english and (month is None or 1 <= int(month) <= 12):
        text = spell_partial_date(year, month, day)
    else:
        text = "-".join(filter(None, [year, month, day]))
    # Data sets that know only the day write midnight.
    if parts < 3 or not time or not time.strip("0:."):
        return text
    offset = "" if not zone else " UTC" if zone in ("Z", "+00:00") else f" UTC{zone}"
    return f"{text}, {time.removesuffix(':00')}{offset}"
