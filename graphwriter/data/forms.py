"""The surface forms under which a text may name an entity or a predicate."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import TypeGuard

import regex

from graphwriter.data import english
from graphwriter.data.example import Example
from graphwriter.data.predicates import Wording, predicate_words, wording
from graphwriter.data.tokens import Form, Piece
from graphwriter.data.values import NUMBER, parse_date

_BRACKETED = regex.compile(r"(.*\S)\s*\(([^()]+)\)")
_EMPTY_HEADS = ("name", "names", "date", "year", "number", "type", "title", "code", "id", "place")
_PLAIN_NUMBER = regex.compile(r"(-?[1-9][0-9]*|0)(\.[0-9]+)?")


class FormKind(IntEnum):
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


_FIRST_OF_PREDICATE = int(FormKind.NOUN)


def is_entity(form: Form) -> bool:
    return form.kind < _FIRST_OF_PREDICATE


def is_name(piece: Piece) -> TypeGuard[Form]:
    """Whether this piece of a text is a copied entity."""
    return isinstance(piece, Form) and piece.kind < _FIRST_OF_PREDICATE


def is_complete(form: Form) -> bool:
    """Whether the form alone gives the reader the entity's whole value."""
    return form.kind <= FormKind.WITHOUT_CLASS


def graph_forms(example: Example, *, predicates: bool = True) -> list[Form]:
    """Every form of a graph, entities first. A shortened name that could mean two entities is left out."""
    forms = [form for name in example.entities for form in entity_forms(name)]
    for triple in example.triples:
        name, _, last = triple.object.rpartition(" ")
        if name[:1].isupper() and last.islower() and last.removesuffix("s") in _singulars(triple.predicate):
            forms.append(Form(name, FormKind.WITHOUT_CLASS, triple.object))
    owners: dict[str, set[str]] = {}
    for form in forms:
        owners.setdefault(form.text, set()).add(form.owner)
    forms = [form for form in forms if form.kind == FormKind.FULL or len(owners[form.text]) == 1]
    if predicates:
        forms += [form for triple in example.triples for form in predicate_forms(wording(triple))]
    return list(dict.fromkeys(forms))


def _singulars(predicate: str) -> set[str]:
    return {word.removesuffix("s") for word in predicate_words(predicate)}


@lru_cache(maxsize=1 << 14)
def entity_forms(name: str) -> tuple[Form, ...]:
    kinds = {name: FormKind.FULL}
    for text, kind in _shortened(name):
        kinds.setdefault(text, kind)
    return tuple(Form(text, kind, name) for text, kind in kinds.items() if text.strip())


def whole_form(name: str) -> Form:
    """The name as given, but for the brackets around a unit."""
    full, *others = entity_forms(name)
    return next((form for form in others if form.kind == FormKind.UNIT_UNWRAPPED), full)


def _shortened(name: str) -> Iterator[tuple[str, FormKind]]:
    if date := parse_date(name):
        month, day, year = english.MONTHS[date.month - 1], date.day, date.year
        ordinal = f"{day}{'th' if 4 <= day <= 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"
        yield f"{month} {day}, {year}", FormKind.MONTH_DAY
        yield f"{day} {month} {year}", FormKind.DAY_MONTH
        yield f"{month} {ordinal}, {year}", FormKind.MONTH_ORDINAL
        yield f"{ordinal} {month} {year}", FormKind.ORDINAL_MONTH
        yield f"{ordinal} of {month} {year}", FormKind.ORDINAL_OF_MONTH
        return
    if name.endswith(")") and (bracketed := _BRACKETED.fullmatch(name)):
        name, note = bracketed.groups()
        is_words = not any(map(str.isdigit, note))
        if NUMBER.fullmatch(name):
            if is_words and note[0].islower():
                yield f"{name} {' '.join(predicate_words(note))}", FormKind.UNIT_UNWRAPPED
            yield name, FormKind.BARE_NUMBER
        else:
            yield name, FormKind.UNQUALIFIED if is_words and note[0].islower() else FormKind.BEFORE_COMMA
    if number := _PLAIN_NUMBER.fullmatch(name):
        whole, fraction = number[1], "" if number[2] in (None, ".0") else number[2]
        yield whole + fraction, FormKind.WHOLE_NUMBER
        yield regex.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole) + fraction, FormKind.GROUPED_NUMBER
    elif name.count(", ") == 1:
        before, after = name.split(", ")
        yield before, FormKind.BEFORE_COMMA
        yield after, FormKind.AFTER_COMMA


@lru_cache(maxsize=1 << 14)
def predicate_forms(label: Wording) -> tuple[Form, ...]:
    kinds = {label.text: FormKind.VERB if label.is_verb else FormKind.NOUN}
    parts = regex.split(r"\s*[(/]", label.text)[0].split()
    if parts and not label.is_verb:
        is_count = len(parts) > 1 and (parts[-1] == "count" or parts[:2] == ["number", "of"])
        core = [part for part in parts if part not in ("count", "number", "of")] if is_count else parts
        core = core[:-1] if len(core) > 1 and core[-1] in _EMPTY_HEADS else core
        short = " ".join(core or parts)
        kinds.setdefault(english.plural(short) if is_count else short, FormKind.SHORT_NOUN)
        kinds.setdefault(english.plural(short), FormKind.PLURAL_NOUN)
        if len(core) > 1 and core[-1].isalpha() and core[-1] not in english.FUNCTION_WORDS:
            kinds.setdefault(core[-1], FormKind.LAST_WORD)
        if participle := next(filter(None, map(english.participle_of, reversed(core))), None):
            kinds.setdefault(participle, FormKind.PARTICIPLE)
    return tuple(Form(text, kind, label.text) for text, kind in kinds.items())
