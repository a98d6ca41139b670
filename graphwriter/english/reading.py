"""The English that the readers recognise in a file or add to its triples. Most of it is in `words/rdf.txt`."""

import re
from functools import cache
from pathlib import Path

from graphwriter.english.dates import parse_date
from graphwriter.english.dictionary import is_word
from graphwriter.english.labels import is_present_verb, predicate_words
from graphwriter.english.times import spell_time
from graphwriter.english.wordlists import BE, FUNCTION_WORDS, HAVE, PREPOSITIONS, tagged

# The predicate of an edge that has none. It is true of any edge.
LINK = "is linked to"
UNTITLED_TABLE = "the table"
_BEFORE_CHRIST = re.compile(r"(\d{1,4}) ?BCE?")


@cache
def wordings(tag: str) -> dict[str, str]:
    """The English for each identifier under this tag."""
    entries = (entry.partition(" ") for entry in tagged("rdf")[tag])
    return {identifier: wording for identifier, _, wording in entries}


def phrase(key: str, *fillers: object) -> str:
    return wordings("phrase")[key].format(*fillers)


def matches(pattern: str, text: str) -> bool:
    """Whether the text has one of the patterns of English words."""
    return re.search(wordings("pattern")[pattern], text) is not None


@cache
def wikidata_labels() -> dict[str, str]:
    """The labels of common properties and units, by id."""
    lines = (Path(__file__).with_name("words") / "wikidata.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))


def is_unit(name: str) -> bool:
    """Whether it is "square metre", "kilograms" or "km per hour", and not "year", "number" or "code"."""
    head = re.sub(wordings("pattern")["rate"], "", name).rpartition(" ")[2].lower()
    return not tagged("rdf")["measure"].isdisjoint({head, head.removesuffix("s")})


def is_common_words(text: str) -> bool:
    """Whether it is made of the dictionary's words, and does not open as a name does."""
    words = [word.lower() for word in predicate_words(text)]
    is_name = text[:1].isupper() and not text.isupper()
    return not is_name and all(word in FUNCTION_WORDS or is_word(word) for word in words)


def is_relation(text: str) -> bool:
    """Whether it is written as only a predicate is: "birthPlace", "treats" or "BORN_IN", but not "spouse"."""
    first, *rest = (word.lower() for word in predicate_words(text))
    is_phrase = rest and (first in BE | HAVE or rest[-1] in PREPOSITIONS)
    is_camel_case = re.fullmatch("[a-z]{2,}(?:[A-Z][a-z]+)+", text)
    return is_common_words(text) and bool(is_phrase or is_camel_case or is_present_verb(first))


def role_noun(predicate: str, kind: str) -> str:
    """The noun for what a thing of this kind is to its owner, if the predicate gives one."""
    noun = predicate.removeprefix(phrase("has") + " ")
    if noun and kind and (noun == f"{kind}s" or noun.endswith(kind) or kind.endswith(noun)):
        return kind
    return "" if matches("verb", noun) else noun


def date_parts(text: str) -> tuple[int, ...]:
    """The year, month and day, as far as "3 May 2001", "May 2001" or "428 BC" gives them. Nothing for other text."""
    if day := parse_date(text):
        return day.year, day.month, day.day
    if first_day := parse_date(f"1 {text}"):
        return first_day.year, first_day.month
    era = _BEFORE_CHRIST.fullmatch(text)
    return (-int(era[1]),) if era else ()


def bare_time(year: int, month: int, day: int, precision: str, calendar: str) -> str:
    """A date as the object of a triple: "9 April 1968", "428 BC" or "20th century"."""
    return spell_time(year, month, day, precision, calendar, month_first=False).removeprefix("the ").replace("AD ", "")
