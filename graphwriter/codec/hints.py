"""What English spelling and grammar tell the network about names and predicates that it was not trained on."""

from collections.abc import Callable
from functools import lru_cache

from graphwriter.codec.predicates import Phrase, with_predicates
from graphwriter.data.example import Example
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.english import frames, names, verbs

# Saved models index an embedding by these values. A name of any other class has the last.
_NAME_CLASSES = {None: 0, "person": 1, "country": 2, "place": 2}
NAME_KINDS = 8
_FRAME_KINDS = {ValueKind.DATE: "day", ValueKind.YEAR: "year", ValueKind.NUMBER: "count", ValueKind.MEASURE: "amount"}


def name_kind(name: str) -> int:
    """Below `NAME_KINDS`: the class that the name's words show, and whether it takes "the"."""
    return 2 * _NAME_CLASSES.get(names.likely_class(name), 3) + names.takes_the(name)


def with_new_predicates_as_verbs(example: Example, knows: Callable[[str], bool]) -> Example:
    """The graph with "was completed on" for `completionDate`, if the model does not know that predicate.

    Training teaches a model to copy verb phrases, which it does more reliably than it words a noun that is new to it.
    """
    predicates = [
        predicate if isinstance(predicate, Phrase) or knows(predicate) else _as_verb(predicate, value_kind(value))
        for _, predicate, value in example.triples
    ]
    return with_predicates(example, predicates)


@lru_cache(maxsize=1 << 14)
def _as_verb(predicate: str, kind: ValueKind) -> str:
    """The predicate itself, unless its best frame is a verb phrase that leads to the value."""
    words = frames.label_words(predicate)
    best = next(iter(frames.frames(words, _FRAME_KINDS.get(kind, "name"))), "") if words else ""
    phrase = best.replace("{when:o}", "on" if kind == ValueKind.DATE else "in")
    return Phrase(phrase) if phrase and "{" not in phrase and verbs.is_verb_phrase(phrase) else predicate
