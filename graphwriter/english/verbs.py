"""Verb phrases that follow a singular subject, such as "was born in": their tense, number and voice."""

import re
from collections.abc import Callable
from functools import lru_cache

from graphwriter.english.dictionary import is_form, lemmas, verb
from graphwriter.english.wordlists import ADVERBS, AUXILIARIES, BE, HAVE, PREPOSITIONS, tagged

_PAST = {"is": "was", "are": "were", "can": "could", "cannot": "could not"}
_PAST |= {"has": "had", "have": "had", "does": "did", "do": "did"}
_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do"}


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and bool(lemmas(word, "adv")))


def is_finite(word: str) -> bool:
    """Whether it can be the main verb of a clause with a singular subject."""
    return word in AUXILIARIES or word in HAVE or is_form(word, "present") or is_form(word, "past")


def _split(phrase: str) -> tuple[list[str], str, list[str]]:
    """The adverbs before the first verb, that verb, and the rest."""
    words = phrase.split(" ")
    index = next((i for i, word in enumerate(words) if not is_adverb(word)), 0)
    return words[:index], words[index], words[index + 1 :]


def _has_participle(rest: list[str]) -> bool:
    word = next((word for word in rest if not is_adverb(word)), "")
    return word == "been" or is_form(word, "participle")


@lru_cache(maxsize=1 << 14)
def is_verb_phrase(phrase: str) -> bool:
    return is_finite(_split(phrase)[1])


@lru_cache(maxsize=1 << 14)
def is_past(phrase: str) -> bool:
    word = _split(phrase)[1]
    return word in ("was", "were", "had", "did") or (word not in AUXILIARIES and is_form(word, "past"))


@lru_cache(maxsize=1 << 14)
def is_passive(phrase: str) -> bool:
    _, word, rest = _split(phrase)
    return (word in BE and _has_participle(rest)) or (rest[:1] == ["been"] and _has_participle(rest[1:]))


def reads_as_passive(phrase: str, after: str) -> bool:
    """Whether `phrase` would borrow the auxiliary before it: "was born in Halvik and paid $40,000"."""
    word = _split(phrase)[1]
    after = after.removeprefix("which ").removeprefix("who ")
    return is_passive(after) and word not in AUXILIARIES and word not in HAVE and is_form(word, "participle")


@lru_cache(maxsize=1 << 14)
def in_past(phrase: str) -> str:
    before, word, rest = _split(phrase)
    if word == "has" and rest and is_form(rest[0], "participle") | (rest[0] == "been"):
        word, *rest = rest
        word = "was" if word == "been" else verb(word).past  # type: ignore[union-attr]
    elif word in _PAST:
        word = _PAST[word]
    elif word not in AUXILIARIES and is_form(word, "present"):
        word = verb(word).past  # type: ignore[union-attr]
    return " ".join(part for part in [*before, word, *rest] if part != "currently")


@lru_cache(maxsize=1 << 14)
def in_perfect(phrase: str) -> str:
    """A present tense as "has been married to"; any other as it is."""
    before, word, rest = _split(phrase)
    if word == "is":
        return " ".join(["has", *before, "been", *rest]).replace("been not ", "not been ")
    if word in AUXILIARIES or not is_form(word, "present") or (word == "has" and _has_participle(rest)):
        return phrase
    return " ".join(["has", *before, verb(word).participle, *rest])  # type: ignore[union-attr]


@lru_cache(maxsize=1 << 14)
def in_plural(phrase: str, *, each: bool = False) -> str:
    before, word, rest = _split(phrase)
    is_auxiliary = word in AUXILIARIES or (word in HAVE and _has_participle(rest))
    if word in _PLURAL:
        word = _PLURAL[word]
    elif not is_auxiliary and is_form(word, "present"):
        word = verb(word).base  # type: ignore[union-attr]
    marker = ["each"] if each else []
    return " ".join([*before, word, *marker, *rest] if is_auxiliary else [*marker, *before, word, *rest])


@lru_cache(maxsize=1 << 14)
def negated(phrase: str) -> str:
    before, word, rest = _split(phrase)
    if rest[:1] == ["not"]:
        return " ".join([*before, word, *rest[1:]])
    if word in AUXILIARIES or (word in HAVE and _has_participle(rest)):
        return " ".join([*before, {"can": "cannot", "cannot": "can"}.get(word, f"{word} not"), *rest])
    support = "did not" if is_past(phrase) else "does not"
    return " ".join([support, *before, verb(word).base, *rest])  # type: ignore[union-attr]


def with_verb_changed(clause: str, change: Callable[[str], str]) -> str:
    """A whole clause with `change` made to its verb: the first that follows a slot, or else a form of "be"."""
    after_slots = (match for match in re.finditer(r"(?<=} )\w+", clause) if is_finite(match[0]))
    found = next(after_slots, None) or re.search(r"\b(?:is|are|has|have)\b", clause)
    return clause[: found.start()] + change(clause[found.start() :]) if found else clause


@lru_cache(maxsize=1 << 14)
def action(phrase: str) -> str | None:
    """The base of its verb, if that is active and has no adverb: "work" for "has worked for" and for "works in"."""
    word = in_past(phrase).partition(" ")[0] if is_verb_phrase(phrase) else ""
    found = None if word in AUXILIARIES or word in HAVE else verb(word)
    return found and found.base


def with_also(phrase: str) -> str:
    before, word, rest = _split(phrase)
    if before or "also" in rest or word in ("does", "did"):
        return phrase
    is_auxiliary = word in AUXILIARIES or (word in HAVE and _has_participle(rest))
    return " ".join([word, "also", *rest] if is_auxiliary else ["also", word, *rest])


def is_modal(phrase: str) -> bool:
    return _split(phrase)[1] in AUXILIARIES - BE - {"does", "did"}


def can_be_negated(phrase: str) -> bool:
    """Whether `negated` gives its opposite."""
    return not is_modal(phrase) and {"never", "no"}.isdisjoint(phrase.split(" "))


def is_ending(phrase: str) -> bool:
    """Whether its subject is no more."""
    return phrase.startswith(("died ", "passed away ", "was demolished ", "was disbanded "))


def is_possession(phrase: str) -> bool:
    return phrase.startswith(("has ", "contains ", "includes ", "consists "))


def coordinated(first: str, second: str) -> str | None:
    """One phrase for two with the same object: "was written and directed by ", "produces and uses ". None if unsafe."""
    (verb, *one), (other_verb, *other) = first.split(), second.split()
    if verb == other_verb and verb in BE and one[1:] == other[1:] == ["by"]:
        return f"{verb} {one[0]} and {other[0]} by "
    # A past may read as a sequence, and a noun before the object is of its own verb alone.
    is_plain = all(not is_past(each) and {"a", "an", "the"}.isdisjoint(each.split()) for each in (first, second))
    return f"{first}and {second}" if is_plain and verb != other_verb else None


def is_negative(phrase: str) -> bool:
    return not {"not", "never", "no", "cannot"}.isdisjoint(phrase.split(" "))


def _share_verb(phrases: list[str]) -> bool:
    first = phrases[0].partition(" ")[0]
    parts = [[*phrase.split(" "), "", ""] for phrase in phrases]
    if any(words[0] != first or is_negative(phrase) for words, phrase in zip(parts, phrases, strict=True)):
        return False
    if first in HAVE:
        return all(words[1] in ("a", "an", "the") or words[1][:1].isdigit() for words in parts)
    if first not in BE:
        # "uses channel 13" and "uses virtual channel 7", but not "worked at A" and "worked in B".
        is_plain = all(not words[1][:1].isupper() and words[2] and PREPOSITIONS.isdisjoint(words) for words in parts)
        return is_plain and is_finite(first) and first not in AUXILIARIES
    # "a member of the band and a singer" may be of two things, but "a citizen of Peru and a member of" may not.
    is_closed = PREPOSITIONS.isdisjoint(parts[0]) or ("of" in parts[-1] and {"a", "an"}.isdisjoint(parts[0][2:]))
    is_closed |= len(parts) == 2 and " ".join(parts[-1][2:]).istitle()  # "and a Quaker"
    return (
        all(words[1] in tagged("verbs")["event"] or words[2] == "by" for words in parts)
        or all(words[1] in tagged("verbs")["state"] for words in parts)
        or (all(words[1] in ("a", "an") for words in parts) and len(parts) == 2 and is_closed)
    )


def without_shared_verb(phrases: list[str]) -> list[str]:
    """ "was directed by A" and "was written by B" need "was" once, and "has a ..." needs "has" once."""
    if len(phrases) > 1 and _share_verb(phrases):
        return [phrases[0], *(phrase.partition(" ")[2] for phrase in phrases[1:])]
    for index in range(len(phrases) - 1):
        pair = phrases[index : index + 2]
        if not re.search(", | and ", pair[0]) and _share_verb(pair):
            return [*phrases[:index], " and ".join(without_shared_verb(pair)), *phrases[index + 2 :]]
    return phrases
