"""Parts of speech and inflections, from the tables that lemminflect ships.

The tables are searched as sorted lines. lemminflect's own loader takes half a second, and importing it imports spaCy.
"""

import gzip
import importlib.util
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from graphwriter.english.wordlists import tagged

# A word that the dictionary lacks is a verb if it has one of these endings: "phosphorylates", "tokenised".
_VERB_STEMS = ("at", "iz", "is", "yz", "ys", "ifi")


class Verb(NamedTuple):
    base: str
    present: str
    past: str
    participle: str
    gerund: str


@cache
def _table(name: str) -> list[str]:
    package = importlib.util.find_spec("lemminflect")
    assert package and package.origin, "lemminflect is not installed"
    path = Path(package.origin).parent / "resources" / f"{name}_lu.csv.gz"
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def _headword(line: str) -> str:
    return line.partition(",")[0]


@lru_cache(maxsize=1 << 16)
def _look_up(table: str, word: str) -> dict[str, list[str]]:
    lines = _table(table)
    found = lines[bisect_left(lines, word, key=_headword) : bisect_right(lines, word, key=_headword)]
    return {part: fields for _, part, *fields in (line.split(",") for line in found)}


def lemmas(word: str, part: str) -> list[str]:
    """The word's base forms as a `noun`, `verb`, `adj` or `adv`; none if it is no such word."""
    entry = _look_up("lemma", word)
    return entry[part][0].split("/") if part in entry else []


def is_word(word: str) -> bool:
    return bool(_look_up("lemma", word))


def plurals(noun: str) -> list[str]:
    """The usual plural first. A noun that can be uncountable has itself among them."""
    entry = _look_up("infl", noun)
    return entry["noun"][0].split("/") if "noun" in entry else []


def with_s(word: str) -> str:
    """The regular plural or present tense."""
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "sh", "ch", "x", "z")) else "s")


@lru_cache(maxsize=1 << 14)
def verb(word: str) -> Verb | None:
    """The verb that this word is a form of."""
    for base in lemmas(word, "verb") or _unlisted_verb(word):
        return conjugate(base)
    return None


def conjugate(base: str) -> Verb:
    listed = _look_up("infl", base).get("verb", [])
    if len(listed) == 4:
        past, participle, gerund, present = (field.partition("/")[0] for field in listed)
        return Verb(base, present, past, participle or past, gerund)
    stem = base.removesuffix("e")
    past = with_s(base)[:-1] + "d" if base.endswith("fy") else stem + "ed"
    return Verb(base, with_s(base), past, past, stem + "ing")


def _unlisted_verb(word: str) -> list[str]:
    stem = word[:-2]
    if word.endswith(("es", "ed")) and len(word) > 7 and stem.endswith(_VERB_STEMS) and not is_word(word):
        return [stem[:-1] + "y" if stem.endswith("ifi") else stem + "e"]
    return [base for base in (word[:-1], stem) if base in tagged("verbs")["extra"] and word in conjugate(base)]


def is_form(word: str, form: str) -> bool:
    """Whether the word is a verb's `base`, `present`, `past`, `participle` or `gerund`."""
    found = verb(word)
    if found is None:
        return False
    # The tables list one spelling first: "totaled" before "totalled".
    return getattr(found, form) == word or (form in ("past", "participle") and word not in found and word[-2:] == "ed")
