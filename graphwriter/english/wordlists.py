"""The closed word classes, and the open lists in `words/`."""

from functools import cache
from pathlib import Path

BE = frozenset("is are was were".split())
AUXILIARIES = BE | frozenset("can cannot could will would may might must should does did".split())
HAVE = frozenset("has have had".split())
PREPOSITIONS = frozenset(
    "about above across after against along among around as at before behind below beside between "
    "by during for from in inside into near of on onto outside over since through to towards under "
    "until upon via with within without".split()
)
ARTICLES = frozenset("a an the".split())
PRONOUNS = frozenset("it he she they".split())
POSSESSIVES = frozenset("its his her their".split())
RELATIVES = frozenset("which who whose that where".split())
ADVERBS = frozenset("also first last not never often only once currently formerly previously originally".split())
FUNCTION_WORDS = (AUXILIARIES | HAVE | PREPOSITIONS | ARTICLES | PRONOUNS | POSSESSIVES | RELATIVES) | frozenset(
    "and also be been being both having s this these there them him".split()
)
TRUTH_VALUES = {"true": True, "yes": True, "false": False, "no": False}
BITS = {"1": True, "t": True, "y": True, "0": False, "f": False, "n": False}
NULL_MARKERS = frozenset(
    ["null", "none", "nil", "n/a", "n.a.", "#n/a", "na", "nan", "<na>", "unknown", "undefined", "missing", "tbd", "tba"]
    + ["not applicable", "not available", "not known", "no value", "unknown value", "\\n", "-", "--", "–", "—", "?"]
)


@cache
def tagged(file: str) -> dict[str, frozenset[str]]:
    """The entries of `words/FILE.txt` by tag. Each file's opening comment explains its tags."""
    entries: dict[str, set[str]] = {}
    for line in (Path(__file__).with_name("words") / f"{file}.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            tag, _, words = line.partition(": ")
            entries.setdefault(tag, set()).update(words.split(", "))
    return {tag: frozenset(words) for tag, words in entries.items()}


@cache
def paired(file: str, tag: str) -> dict[str, str]:
    """A tag whose entries are written `word=replacement`."""
    return dict(entry.split("=") for entry in tagged(file)[tag])
