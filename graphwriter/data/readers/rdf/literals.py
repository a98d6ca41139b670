"""Typed literals as a reader would write them, each with its typed value."""

import html
import math
import re
from decimal import Decimal
from functools import lru_cache

from graphwriter.data.readers.rdf.dates import DATE_PARTS, date_of, date_text, time_of_day
from graphwriter.data.readers.rdf.terms import RDF, XSD, Literal
from graphwriter.data.typed import Flag, TypedValue, Verbatim
from graphwriter.english.times import spell_duration
from graphwriter.english.wordlists import NULL_MARKERS, TRUTH_VALUES, tagged

# A triple's object, and its type if it has one.
Value = tuple[str, TypedValue | None]

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?")
MARKUP = (RDF + "HTML", RDF + "XMLLiteral")
TOKEN = XSD + "token"
_EXACT_NUMBERS = {XSD + name for name in "decimal integer nonNegativeInteger positiveInteger int long short".split()}
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_VALUE_WORDS = {*NULL_MARKERS, *TRUTH_VALUES}
_AMOUNT = r"(?:([\d.]+){})?"
_DURATION = re.compile("P{}{}{}{}(?:T{}{}{})?".format(*map(_AMOUNT.format, "YMWDHMS")))
_UNSEEN = re.compile(r"(?is)<!--.*?-->|<(script|style|del|s|strike)\b[^<>]*>.*?</\1\s*>")
_BREAK = re.compile(r"(?i)</?(?:\w+:)?(?:p|br|hr|div|li|dt|dd|tr|td|th|h[1-6]|blockquote|address|section|pre)\b[^<>]*>")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_RAISED = re.compile(r"(?is)<sup\b[^<>]*>(.*?)</sup\s*>")
_LOWERED_AFTER_DIGIT = re.compile(r"(?i)(?<=\d)<sub\b[^<>]*>(\d+)")
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@lru_cache(maxsize=1 << 14)
def literal_value(literal: Literal, is_english: bool) -> Value:
    """Dates and durations are put into words in English only. What does not fit its datatype stays as typed."""
    text, datatype = literal.value.strip(), literal.datatype
    if datatype in DATE_PARTS:
        if not (date := date_of(literal)):
            return text, Verbatim()
        time = time_of_day(literal) if "T" in text and DATE_PARTS[datatype] == 3 else ""
        return (f"{date_text(date, is_english)}, {time}", None) if time else (date_text(date, is_english), date)
    if datatype == XSD + "boolean" and text.lower() in _FLAGS:
        return str(_FLAGS[text.lower()]).lower(), Flag(_FLAGS[text.lower()])
    if datatype == TOKEN:
        return as_name(text)
    if NUMBER.fullmatch(text):
        return _number_text(text, datatype), None
    if is_english and datatype.lower().endswith("duration") and (duration := _DURATION.fullmatch(text)):
        amounts = [re.sub(r"^0+(?=\d)", "", amount) for amount in duration.groups("")]
        return spell_duration(amount if amount.strip("0.") else None for amount in amounts) or text, None
    return _without_markup(text) if datatype in MARKUP else text, None


def as_name(text: str) -> Value:
    """A name or a code, marked if it could be taken for a date, a number, a flag or a null."""
    return text, None if text[:1].isalpha() and text.lower() not in _VALUE_WORDS else Verbatim()


def _number_text(text: str, datatype: str) -> str:
    if datatype in (XSD + "double", XSD + "float") and math.isfinite(float(text)):
        return repr(float(text))
    return f"{Decimal(text):f}" if datatype in _EXACT_NUMBERS else text


def _without_markup(markup: str) -> str:
    """The text that a browser shows, with a comma between blocks that have no punctuation of their own."""
    markup = _RAISED.sub(_raised, _UNSEEN.sub("", markup))
    markup = _LOWERED_AFTER_DIGIT.sub(lambda match: match[1].translate(_SUBSCRIPTS), markup)
    blocks = [" ".join(html.unescape(_TAG.sub("", block)).split()) for block in _BREAK.split(markup)]
    *earlier, last = list(filter(None, blocks)) or [""]
    return "".join(block + (" " if block.rstrip("\"'”’)")[-1:] in ".,;:!?…" else ", ") for block in earlier) + last


def _raised(match: re.Match[str]) -> str:
    text = html.unescape(_TAG.sub("", match[1])).strip()
    if re.fullmatch(r"[-+−0-9]+", text):
        return text.translate(_SUPERSCRIPTS)
    is_exponent = re.match(r"[-+−\w]", text) and text not in tagged("rdf")["ordinal"]
    return f"^({html.escape(text)})" if is_exponent else match[1]
