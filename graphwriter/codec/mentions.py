"""The mentions under which a text may name an entity or a predicate."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import TypeGuard

import regex

from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import Mention, Token
from graphwriter.data.example import Example
from graphwriter.data.values import NUMBER
from graphwriter.english.dates import parse_date, spell_date
from graphwriter.english.labels import Label, noun_variants, predicate_words

_BRACKETED = regex.compile(r"(.*\S)\s*\(([^()]+)\)")
_PLAIN_NUMBER = regex.compile(r"(-?[1-9][0-9]*|0)(\.[0-9]+)?")


class MentionKind(IntEnum):
    """Saved models index an embedding by these values."""

    FULL = 0
    UNIT_UNWRAPPED = 1  # 83.2 (metres) -> 83.2 metres
    MONTH_DAY = 2
    DAY_MONTH = 3
    MONTH_ORDINAL = 4
    ORDINAL_MONTH = 5
    ORDINAL_OF_MONTH = 6
    WITHOUT_CLASS = 7  # Danish language -> Danish, as the object of "language"
    UNQUALIFIED = 8  # Mercury (planet) -> Mercury
    BEFORE_COMMA = 9
    AFTER_COMMA = 10
    BARE_NUMBER = 11
    WHOLE_NUMBER = 12
    GROUPED_NUMBER = 13
    NOUN = 14
    VERB = 15
    SHORT_NOUN = 16  # leader name -> leader
    PLURAL_NOUN = 17
    LAST_WORD = 18  # parent company -> company
    PARTICIPLE = 19  # publisher -> published; completion date -> completed


_FIRST_OF_PREDICATE = int(MentionKind.NOUN)


def is_entity(mention: Mention) -> bool:
    return mention.kind < _FIRST_OF_PREDICATE


def is_name(token: Token) -> TypeGuard[Mention]:
    """Whether this token of a text is a copied entity."""
    return isinstance(token, Mention) and token.kind < _FIRST_OF_PREDICATE


def graph_mentions(example: Example, *, predicates: bool = True) -> list[Mention]:
    """Every mention of a graph, entities first. A shortened name that could mean two entities is left out."""
    mentions = [mention for name in example.entities for mention in entity_mentions(name)]
    for triple in example.triples:
        name, _, last = triple.object.rpartition(" ")
        if name[:1].isupper() and last.islower() and last.removesuffix("s") in _singulars(triple.predicate):
            mentions.append(Mention(name, MentionKind.WITHOUT_CLASS, triple.object))
    referents: dict[str, set[str]] = {}
    for mention in mentions:
        referents.setdefault(mention.text, set()).add(mention.referent)
    mentions = [
        mention for mention in mentions if mention.kind == MentionKind.FULL or len(referents[mention.text]) == 1
    ]
    if predicates:
        mentions += [mention for triple in example.triples for mention in predicate_mentions(label_of(triple))]
    return list(dict.fromkeys(mentions))


def _singulars(predicate: str) -> set[str]:
    return {word.removesuffix("s") for word in predicate_words(predicate)}


@lru_cache(maxsize=1 << 14)
def entity_mentions(name: str) -> tuple[Mention, ...]:
    kinds = {name: MentionKind.FULL}
    for text, kind in _shortened(name):
        kinds.setdefault(text, kind)
    return tuple(Mention(text, kind, name) for text, kind in kinds.items() if text.strip())


def whole_mention(name: str) -> Mention:
    """The full name, except that a unit loses its brackets: "83.2 (metres)" gives "83.2 metres"."""
    full, *others = entity_mentions(name)
    return next((mention for mention in others if mention.kind == MentionKind.UNIT_UNWRAPPED), full)


def _shortened(name: str) -> Iterator[tuple[str, MentionKind]]:
    if date := parse_date(name):
        yield spell_date(date, month_first=True), MentionKind.MONTH_DAY
        yield spell_date(date), MentionKind.DAY_MONTH
        yield spell_date(date, month_first=True, ordinal=True), MentionKind.MONTH_ORDINAL
        yield (ordinal := spell_date(date, ordinal=True)), MentionKind.ORDINAL_MONTH
        yield ordinal.replace(" ", " of ", 1), MentionKind.ORDINAL_OF_MONTH
        return
    if name.endswith(")") and (bracketed := _BRACKETED.fullmatch(name)):
        name, note = bracketed.groups()
        is_words = not any(map(str.isdigit, note))
        if NUMBER.fullmatch(name):
            if is_words and note[0].islower():
                yield f"{name} {' '.join(predicate_words(note))}", MentionKind.UNIT_UNWRAPPED
            yield name, MentionKind.BARE_NUMBER
        else:
            yield name, MentionKind.UNQUALIFIED if is_words and note[0].islower() else MentionKind.BEFORE_COMMA
    if number := _PLAIN_NUMBER.fullmatch(name):
        whole, fraction = number[1], "" if number[2] in (None, ".0") else number[2]
        yield whole + fraction, MentionKind.WHOLE_NUMBER
        yield regex.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole) + fraction, MentionKind.GROUPED_NUMBER
    elif name.count(", ") == 1:
        before, after = name.split(", ")
        yield before, MentionKind.BEFORE_COMMA
        yield after, MentionKind.AFTER_COMMA


@lru_cache(maxsize=1 << 14)
def predicate_mentions(label: Label) -> tuple[Mention, ...]:
    kinds = {label.text: MentionKind.VERB if label.is_verb else MentionKind.NOUN}
    variants = (MentionKind.SHORT_NOUN, MentionKind.PLURAL_NOUN, MentionKind.LAST_WORD, MentionKind.PARTICIPLE)
    for text, kind in () if label.is_verb else zip(noun_variants(label.text), variants, strict=True):
        if text:
            kinds.setdefault(text, kind)
    return tuple(Mention(text, kind, label.text) for text, kind in kinds.items())
