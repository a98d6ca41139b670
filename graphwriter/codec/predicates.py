"""A triple's predicate as the network reads and copies it."""

import dataclasses
from collections.abc import Sequence

from graphwriter.data.example import Example, Triple
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.english.labels import Label, Value, predicate_words, read_label

_VALUES: dict[ValueKind, Value] = {
    ValueKind.DATE: "day",
    ValueKind.YEAR: "year",
    ValueKind.NUMBER: "number",
    ValueKind.BOOLEAN: "flag",
}


class Phrase(str):
    """A verb phrase such as "was born in", that replaces a predicate and is not parsed."""


def label_of(triple: Triple) -> Label:
    if isinstance(triple.predicate, Phrase):
        return Label(str(triple.predicate), is_verb=True)
    return read_label(predicate_words(triple.predicate), _VALUES.get(value_kind(triple.object), "other"))


def with_predicates(example: Example, predicates: Sequence[str]) -> Example:
    """The graph with these predicates, one for each triple. It is unchanged if two triples would become one."""
    pairs = list(zip(example.triples, predicates, strict=True))
    renamed: dict[str | Triple, Triple] = {triple: triple._replace(predicate=new) for triple, new in pairs}
    if all(new is triple.predicate for triple, new in pairs) or len(set(renamed.values())) < len(renamed):
        return example
    features = {renamed.get(key, key): vector for key, vector in example.features.items()}
    return dataclasses.replace(example, triples=tuple(renamed.values()), features=features)
