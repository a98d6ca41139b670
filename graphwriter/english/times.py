"""Partial dates, periods and durations in words."""

from collections.abc import Iterable

from graphwriter.english.amounts import ordinal
from graphwriter.english.dates import MONTHS

_DURATION_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")


def spell_time(year: int, month: int, day: int, precision: str, calendar: str, *, month_first: bool) -> str:
    """A day, a month, "428 BC", "the 1990s" or "the 20th century". A year below 0 is BC."""
    number, era = abs(year), " BC" * (year < 0)
    text = f"AD {year}" if 0 < year < 100 else f"{number}{era}"
    if precision == "decade":
        text = f"the {number // 10 * 10}s{era}"
    elif precision in ("century", "millennium"):
        text = f"the {ordinal(-(-number // (100 if precision == 'century' else 1000)))} {precision}{era}"
    elif precision == "month":
        text = f"{MONTHS[month - 1]} {text}"
    elif precision == "day":
        text = f"{MONTHS[month - 1]} {day}, {text}" if month_first else f"{day} {MONTHS[month - 1]} {text}"
    return f"{text} ({calendar} calendar)" if calendar else text


def spell_period(start: str, end: str, *, is_day: bool, goes_on: bool) -> str:
    """Either date may be empty. One that starts as it ends is a point in time."""
    if start and start == end:
        return f"{'on' if is_day else 'in'} {start}"
    if start:
        return f"from {start} to {end}" if end else f"{'since' if goes_on else 'from'} {start}"
    return f"until {end}" if end else "for a time"


def spell_duration(amounts: Iterable[str | None]) -> str:
    """Such as "1 hour 30 minutes", from an amount or None for each of years, months, weeks and so on to seconds."""
    pairs = zip(amounts, _DURATION_UNITS, strict=True)
    return " ".join(f"{n} {unit}{'' if n == '1' else 's'}" for n, unit in pairs if n)
