"""The kinds that a triple's object can be of, which decide the wordings that fit it."""

from functools import lru_cache
from typing import NamedTuple

import regex

from graphwriter.english.dates import read_date
from graphwriter.english.wordlists import NULL_MARKERS, TRUTH_VALUES

# The most specific first.
KINDS = ("flag", "day", "year", "date", "count", "amount", "name", "any")
# A later date may be a plan, so it gets no past tense. The year is fixed, so that no text depends on the clock.
LAST_PAST_YEAR = 2026
_NUMBER = r"[-+−]?(?!0\d)\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?"
_COUNT = regex.compile(_NUMBER)
# A number with a currency, a range or a unit. "16 Psyche", "20th century" and "1990s" are names.
_MEASURE = regex.compile(
    rf"[~≈<>]?\p{{Sc}}?{_NUMBER}(?!\d|\p{{Lu}}{{2}}$|(?:st|nd|rd|th|s)\b)(?!.*\b\p{{Lu}}\p{{Ll}}{{2}}).*"
)


class Value(NamedTuple):
    """kinds: Those of `KINDS` that it may be, in their order. "1500" may be a year or a count. A null has none."""

    text: str
    kinds: tuple[str, ...]
    year: int = 0

    @property
    def is_future(self) -> bool:
        return self.year > LAST_PAST_YEAR


@lru_cache(maxsize=1 << 15)
def read_value(text: str, *, is_time: bool = False) -> Value:
    """`is_time` tells that the label asks for a date, so that 450 or 2135 is a year."""
    if text.lower() in NULL_MARKERS:
        return Value(text, ())
    if text.lower() in TRUTH_VALUES:
        return Value(text, ("flag", "any"))
    numeric = ("count", "amount", "any") if _COUNT.fullmatch(text) else ("any",)
    if date := read_date(text):
        return Value(text, ("day" if date.is_day else "year", "date", *numeric), date.year)
    if is_time and text.isascii() and text.isdigit() and len(text) in (3, 4):
        return Value(text, ("year", "date", *numeric), int(text))
    if len(numeric) > 1 or text.isdigit():
        return Value(text, numeric)
    return Value(text, ("amount" if _MEASURE.fullmatch(text) else "name", "any"))
