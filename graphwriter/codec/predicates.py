"""Read a predicate's identifier as English: a noun ("maiden flight") or a verb phrase ("is part of")."""

from functools import lru_cache
from typing import NamedTuple

import regex

from graphwriter import english
from graphwriter.data.example import Triple
from graphwriter.data.values import TIME_PREPOSITION, ValueKind, value_kind

_WORD_BREAK = regex.compile(r"[_\s]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{Ll}{2})(?=\d)")
_HYPHEN_BEFORE_PREPOSITION = regex.compile(rf"-(?=(?:{'|'.join(english.PREPOSITIONS)})$)", regex.IGNORECASE)
# A subject is one of many in these relations: "is a member of", but "is the capital of".
_ONE_OF_MANY = (
    "member instance subclass subtype kind type example subsidiary citizen child student ingredient component "
    "element feature hyponym variant descendant friend resident employee branch subset"
).split()


class Phrase(str):
    """A predicate that is said exactly as typed, between its subject and its object.

    One that starts with "the" names a noun instead: "the first flight" of the subject.
    """


class Label(NamedTuple):
    text: str
    is_verb: bool


@lru_cache(maxsize=1 << 14)
def predicate_words(predicate: str) -> tuple[str, ...]:
    """`maidenFlight`, `maiden_flight` and `MAIDEN FLIGHT` all give (maiden, flight)."""
    parts = [part for part in _WORD_BREAK.split(_HYPHEN_BEFORE_PREPOSITION.sub(" ", predicate)) if part]
    if " " in predicate and predicate[0].islower():
        return tuple(parts)  # typed as a phrase, so its capitals are meant
    shouted = predicate.isupper()
    return tuple(part if _is_abbreviation(part, shouted) else part.lower() for part in parts) or (predicate,)


def _is_abbreviation(word: str, shouted: bool) -> bool:
    if not word.isupper() or len(word) < 2:
        return False
    return not shouted or (word[0].isalpha() and not regex.search(r"[AEIOUY]", word)) or len(set(word)) == 1


def label_of(triple: Triple) -> Label:
    return _label(triple.predicate, value_kind(triple.object))


@lru_cache(maxsize=1 << 14, typed=True)
def _label(predicate: str, value: ValueKind) -> Label:
    if isinstance(predicate, Phrase):
        return Label(predicate.removeprefix("the "), is_verb=not predicate.startswith("the "))
    words = list(predicate_words(predicate))
    if verb_phrase := _verb_phrase(words, value):
        return Label(" ".join(verb_phrase), is_verb=True)
    while len(words) > 1 and words[0] in english.POSSESSIVES | english.ARTICLES:
        del words[0]
    return Label(" ".join(words).replace("( ", "(").replace(" )", ")"), is_verb=False)


def _verb_phrase(words: list[str], value: ValueKind) -> list[str] | None:
    """The words as they stand between subject and object, or None if they form a noun."""
    first, last = words[0], words[-1]
    head = words[1] if first in english.ADVERBS and len(words) > 1 else first
    if first in english.AUXILIARIES:
        takes_article = first in ("is", "was") and last == "of" and len(words) > 2
        return [first, *_with_article(words[1:])] if takes_article else words
    if first in english.POSSESSIVES:
        is_clause = len(words) == 1 or last in english.PREPOSITIONS or words[1] in ("to", "been")
        is_perfect = len(words) == 2 and english.is_participle(last)
        return words if is_clause or is_perfect or value is ValueKind.BOOLEAN else None
    if last in english.PREPOSITIONS:
        return _before_preposition(words, head)
    if last != head:
        states_more = words[1] in english.PREPOSITIONS | english.ARTICLES and words[1] != "of"
        is_event = head in english.PAST and last not in ("date", "year", "time", "day")
        if (
            is_event
            and value in TIME_PREPOSITION
            and (states_more or head.endswith("ed") or not english.is_participle(head))
        ):
            return _before_preposition([*words, TIME_PREPOSITION[value]], head)
        return words if english.is_present_tense(head) and states_more and not _is_count(value) else None
    if head in english.PAST or english.is_participle(head):
        if value in TIME_PREPOSITION:
            return _before_preposition([*words, TIME_PREPOSITION[value]], head)
        is_tally = english.PAST.get(head) in ("win", "lose", "play", "draw")  # "won 7"
        return words if head in english.PAST and (is_tally or not _is_count(value)) else None
    if english.is_present_tense(head) and not _is_count(value) and head not in english.NOUNS_FIRST:
        return words
    if english.GERUNDS.get(head) in ("star", "feature", "follow", "include", "use", "serve"):
        return [*words[:-1], english.present_tense(english.GERUNDS[head])]
    return None


def _before_preposition(words: list[str], head: str) -> list[str] | None:
    is_passive = words[-1] == "by"
    if english.is_present_tense(head):
        return words
    if head in english.PAST and (
        not english.is_participle(head) or (english.PAST[head] in english.INTRANSITIVE_VERBS and not is_passive)
    ):
        return words
    if english.is_participle(head):
        verb = english.PARTICIPLES.get(head)
        return ["was" if verb in english.EVENT_VERBS | english.INTRANSITIVE_VERBS else "is", *words]
    if english.is_plural(head):
        return None  # "points for"
    return ["is", *(_with_article(words) if words[-1] == "of" and len(words) > 1 else words)]


def _with_article(words: list[str]) -> list[str]:
    first = words[0]
    if first in english.ARTICLES | english.PREPOSITIONS or first == "part" or english.is_participle(words[-2]):
        return words
    if words[-2] in _ONE_OF_MANY:
        return [english.indefinite_article(first), *words]
    return words if first.endswith(("able", "ful")) or words[-2] in _DIRECTIONS else ["the", *words]


_DIRECTIONS = frozenset(["north", "south", "east", "west", "northeast", "northwest", "southeast", "southwest"])


def _is_count(value: ValueKind) -> bool:
    """Beside a bare number, "wins" and "runs" are things counted, not verbs."""
    return value is ValueKind.NUMBER
