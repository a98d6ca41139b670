"""What kind of value an entity's name is."""

from enum import IntEnum
from functools import lru_cache

import regex

from graphwriter.english.dates import ISO_DATE, WRITTEN_DATE, YEAR
from graphwriter.english.wordlists import TRUTH_VALUES

NUMBER = regex.compile(r"[-+−]?\d+(?:[.,]\d+)*")


class ValueKind(IntEnum):
    NAME = 0
    TERM = 1  # in lower case, such as "bay leaf"
    NUMBER = 2
    MEASURE = 3  # a number and more, such as "4200 kg"
    YEAR = 4
    DATE = 5
    BOOLEAN = 6


@lru_cache(maxsize=1 << 14)
def value_kind(name: str) -> ValueKind:
    if YEAR.fullmatch(name):
        return ValueKind.YEAR
    if ISO_DATE.fullmatch(name) or WRITTEN_DATE.fullmatch(name):
        return ValueKind.DATE
    if number := NUMBER.match(name):
        rest = name[number.end() :]
        if not rest:
            return ValueKind.NUMBER
        if not rest.strip(" (")[:1].isupper():
            return ValueKind.MEASURE
    if name.lower() in TRUTH_VALUES:
        return ValueKind.BOOLEAN
    return ValueKind.TERM if name.islower() else ValueKind.NAME
