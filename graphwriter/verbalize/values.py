"""The kinds that a triple's object can be of, which decide the wordings that fit it."""

from functools import lru_cache
from typing import NamedTuple

import regex

from graphwriter.data.typed import Alternatives, Date, Flag, Period, Quantity, Series, TypedValue
from graphwriter.english.dates import loose_year, read_date
from graphwriter.english.names import split_qualifier
from graphwriter.english.wordlists import NULL_MARKERS, TRUTH_VALUES

# The most specific first.
KINDS = ("flag", "day", "year", "date", "count", "amount", "name", "any")
# A later date may be a plan, so it gets no past tense. The year is fixed, so that no text depends on the clock.
LAST_PAST_YEAR = 2026
_YEARS = {"decade": 10, "century": 100, "millennium": 1000}
_NUMBER = r"[-+−]?(?!0\d)\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?"
_COUNT = regex.compile(_NUMBER)
# A number with a currency, a range or a unit. "16 Psyche", "20th century" and "1990s" are names.
_MEASURE = regex.compile(
    rf"[~≈<>]?\p{{Sc}}?{_NUMBER}(?!\d|\p{{Lu}}{{2}}$|(?:st|nd|rd|th|s)\b)(?!.*(?:\b|_)\p{{Lu}}\p{{Ll}}{{2}}).*"
)


class Value(NamedTuple):
    """Attributes:
    kinds: Those of `KINDS` that it may be, in their order. "1500" may be a year or a count. A null has none.
    year: The latest that it may mean, or 0.
    periods: When it is the subject's value.
    is_made: Whether its text was put together from two values, and so is no entity's key.
    """

    text: str
    kinds: tuple[str, ...]
    year: int = 0
    typed: TypedValue | None = None
    periods: tuple[Period, ...] = ()
    is_made: bool = False

    @property
    def is_name(self) -> bool:
        """Whether it names one entity."""
        return "name" in self.kinds and self.typed is None

    @property
    def unit(self) -> str:
        return self.typed.unit if isinstance(self.typed, Quantity) else ""

    @property
    def items(self) -> list["Value"]:
        """The parts of a series or of alternatives."""
        return list(map(read_value, self.typed.items)) if isinstance(self.typed, (Alternatives, Series)) else []

    @property
    def tense(self) -> str:
        """What its periods call for: "past", "perfect" or "present". It is empty if there are none."""
        if not self.periods:
            return ""
        left = [each for each in self.periods if not each.has_ended and not _is_over(each.end)]
        if not left:
            return "past"
        return "perfect" if any(_is_over(each.start) and not each.end for each in left) else "present"

    @property
    def is_future(self) -> bool:
        return self.year > LAST_PAST_YEAR


def years_of(date: Date) -> tuple[int, int]:
    """The first and the last year that it may mean. The 1990s open with 1990, and the 20th century with 1901."""
    span, offset = _YEARS.get(date.precision, 1), int(date.precision != "decade")
    first = (abs(date.year) - offset) // span * span + offset
    return (first, first + span - 1) if date.year > 0 else (1 - first - span, -first)


def _is_over(date: Date | None) -> bool:
    return date is not None and years_of(date)[0] <= LAST_PAST_YEAR


def typed_value(text: str, typed: TypedValue) -> Value:
    """A value whose source gives its type."""
    kinds: tuple[str, ...] = ("any",)
    year = 0
    if isinstance(typed, Date):
        first, last = years_of(typed)
        kinds, year = (
            ("day" if typed.precision == "day" else "year", "date", "any"),
            max(first, min(last, LAST_PAST_YEAR)),
        )
    elif isinstance(typed, Quantity):
        kinds = ("amount", "any") if typed.unit else ("count", "amount", "any")
    elif isinstance(typed, Flag):
        text, kinds = str(typed.holds).lower(), ("flag", "any")
    elif isinstance(typed, Alternatives):
        items = list(map(read_value, typed.items))
        kinds = (*(kind for kind in KINDS[1:-1] if all(kind in item.kinds for item in items)), "any")
        year = max((item.year for item in items), default=0)
    elif all("name" in read_value(part).kinds for part in (typed.items if isinstance(typed, Series) else [text])):
        kinds = ("name", "any")
    return Value(text, kinds, year, typed)


@lru_cache(maxsize=1 << 15)
def read_value(text: str, *, is_time: bool = False, is_dated: bool = False) -> Value:
    """`is_time` tells that the label asks for a date, so that 450 or 2135 is a year. `is_dated` tells that it may."""
    if text.lower() in NULL_MARKERS:
        return Value(text, ())
    if text.lower() in TRUTH_VALUES:
        return Value(text, ("flag", "any"))
    numeric = ("count", "amount", "any") if _COUNT.fullmatch(text) else ("any",)
    if date := read_date(text):
        return Value(text, ("day" if date.is_day else "year", "date", *numeric), date.year)
    if is_time and text.isascii() and text.isdigit() and len(text) in (3, 4):
        return Value(text, ("year", "date", *numeric), int(text))
    if is_dated and (year := loose_year(text)) and not split_qualifier(text)[1]:
        return Value(text, ("year", "date", "any"), year)
    if len(numeric) > 1 or text.isdigit():
        return Value(text, numeric)
    return Value(text, ("amount" if _MEASURE.fullmatch(text) else "name", "any"))
