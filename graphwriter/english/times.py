"""Partial dates and durations in words, from the digits of their ISO forms."""

from collections.abc import Iterable

from graphwriter.english.dates import MONTHS

_DURATION_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")


def spell_partial_date(year: str, month: str | None, day: str | None) -> str:
    """As much as is given: "1968", "April 1968" or "9 April 1968". A month must be from 1 to 12."""
    return " ".join(filter(None, [day and day.lstrip("0"), month and MONTHS[int(month) - 1], str(int(year))]))


def spell_duration(amounts: Iterable[str | None]) -> str:
    """Such as "1 hour 30 minutes", from an amount or None for each of years, months, weeks and so on to seconds."""
    pairs = zip(amounts, _DURATION_UNITS, strict=True)
    return " ".join(f"{n} {unit}{'' if n == '1' else 's'}" for n, unit in pairs if n)
