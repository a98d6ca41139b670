"""Read a predicate's label as English: a noun ("maiden flight") or a verb phrase ("is part of")."""

from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from graphwriter.english import nouns
from graphwriter.english.dictionary import conjugate, is_form, is_word, lemmas, verb
from graphwriter.english.verbs import is_adverb
from graphwriter.english.wordlists import ARTICLES, AUXILIARIES, FUNCTION_WORDS, HAVE, PREPOSITIONS, tagged

_WORD_BREAK = regex.compile(r"[_\s]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{Ll}{2})(?=\d)")
_HYPHEN_BEFORE_PREPOSITION = regex.compile(rf"-(?=(?:{'|'.join(PREPOSITIONS)})$)", regex.IGNORECASE)

Value = Literal["day", "year", "number", "flag", "other"]
"""What a label's object is, as far as that bears on how the label reads."""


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


@lru_cache(maxsize=1 << 14)
def read_label(words: tuple[str, ...], value: Value) -> Label:
    """A verb phrase as it stands between subject and object, or else a noun without "has" or an article."""
    if phrase := verb_phrase(list(words), value):
        return Label(" ".join(phrase), is_verb=True)
    while len(words) > 1 and words[0] in HAVE | ARTICLES:
        words = words[1:]
    return Label(" ".join(words).replace("( ", "(").replace(" )", ")"), is_verb=False)


def main_word(words: list[str]) -> str:
    """The first word that is no adverb."""
    return next((word for word in words if not is_adverb(word)), words[0])


def is_present_verb(word: str) -> bool:
    """Whether a label that opens with it is a verb's: "causes" is, and "awards" is not."""
    found = verb(word) if is_form(word, "present") else None
    return found is not None and (not lemmas(word, "noun") or found.base in tagged("verbs")["verb"])


def verb_phrase(words: list[str], value: Value) -> list[str] | None:
    first, last, head = words[0], words[-1], main_word(words)
    if first in AUXILIARIES:
        takes_article = first in ("is", "was") and last == "of" and len(words) > 2
        return [first, *_with_article(words[1:])] if takes_article else words
    if first in HAVE:
        is_clause = len(words) == 1 or last in PREPOSITIONS | ARTICLES or words[1] in ("to", "been")
        is_perfect = len(words) == 2 and is_form(last, "participle") and not lemmas(last, "noun")
        return words if is_clause or is_perfect or value == "flag" else None
    if last in PREPOSITIONS:
        return _before_preposition(words, head, value)
    is_past = (is_form(head, "past") or is_form(head, "participle")) and not lemmas(head, "noun")
    states_more = last != head and words[words.index(head) + 1] in (PREPOSITIONS | ARTICLES) - {"of"}
    is_dated = value == "day" or (value == "year" and (states_more or head in tagged("labels")["dated"]))
    if is_past and is_dated and (last == head or states_more):
        return _before_preposition([*words, "on" if value == "day" else "in"], head, value)
    if is_past and last == head:
        return words if is_form(head, "past") else None
    if words == [head] and is_form(head, "gerund") and not lemmas(head, "noun") and value == "other":
        present = verb(head).present  # type: ignore[union-attr]
        return [present] if is_present_verb(present) else None
    # Beside a bare number, "wins" and "runs" are things counted.
    return words if is_present_verb(head) and value != "number" and (last == head or states_more) else None


def _before_preposition(words: list[str], head: str, value: Value) -> list[str] | None:
    verbs, is_verbal = tagged("verbs"), not lemmas(head, "noun")
    is_counted = value == "number" and words[-1] in ("for", "against")
    if is_present_verb(head) or (is_form(head, "present") and words[-1] not in ("of", "by") and not is_counted):
        return words
    if head in verbs["state"] or head in verbs["event"]:
        is_adjective = len(words) > 2 and words[-1] == "of" and not PREPOSITIONS.intersection(words[:-1])
        if not is_adjective or words[-2] == head:
            return ["was" if head in verbs["event"] else "is", *words]
    elif is_form(head, "participle") and (words[-1] == "by" or (is_verbal and not is_form(head, "past"))):
        return ["was", *words]
    elif is_form(head, "past") and (is_verbal or not is_form(head, "base")):
        return words
    elif is_form(head, "base") and is_verbal and not lemmas(head, "adj"):
        return [conjugate(head).present if word == head else word for word in words]
    if len(words) > 1 and (nouns.is_plural(words[-2]) or words[-2] == "as"):
        return None  # "points for", "population as of"
    return ["is", *(_with_article(words) if words[-1] == "of" and len(words) > 1 else words)]


def _with_article(words: list[str]) -> list[str]:
    """For the words after "is", which end in "of"."""
    lists, noun = tagged("labels"), words[-2]
    is_noun = bool(lemmas(noun, "noun")) or not is_word(noun)
    if words[0] in ARTICLES | PREPOSITIONS or not is_noun or (len(words) == 2 and noun in lists["bare"]):
        return words
    return [nouns.indefinite_article(words[0]) if noun in lists["one of many"] | {"part"} else "the", *words]


def counted_noun(words: list[str]) -> str | None:
    """What "number of floors" or "floor count" counts, in the plural."""
    if words[:2] in (["number", "of"], ["no", "of"], ["no.", "of"]) and len(words) > 2:
        return nouns.plural(" ".join(words[2:]))
    return nouns.plural(" ".join(words[:-1])) if len(words) > 1 and words[-1] == "count" else None


def noun_variants(noun: str) -> tuple[str | None, str | None, str | None, str | None]:
    """A noun label shortened, in the plural, as its last word, and as a participle, where it has each."""
    words = regex.split(r"\s*[(/]", noun)[0].split()
    if not words:
        return None, None, None, None
    counted = counted_noun(words)
    core = [word for word in words if word not in ("count", "number", "of")] if counted else words
    core = core[:-1] if len(core) > 1 and core[-1] in tagged("labels")["empty"] else core
    short = " ".join(core or words)
    last = core[-1] if len(core) > 1 and core[-1].isalpha() and core[-1] not in FUNCTION_WORDS else None
    participle = next(filter(None, map(_participle_of, reversed(core))), None)
    return nouns.plural(short) if counted else short, nouns.plural(short), last, participle


def _participle_of(noun: str) -> str | None:
    """The past participle of the verb that a noun is made from: publisher, creator, completion."""
    verbs = tagged("labels")["participle"]
    if noun.endswith("ation") and len(noun) > 7 and noun[:-5] not in verbs and noun[:-5] + "e" not in verbs:
        return noun[:-3] + "ed"
    for suffix in ("er", "or", "ers", "ors", "ation", "ion", "ment", "ing"):
        stem = noun.removesuffix(suffix)
        for base in (stem, stem + "e") if stem != noun else ():
            if base in verbs:
                return conjugate(base).participle
    return None
