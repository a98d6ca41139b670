"""A triple's predicate as the network reads and copies it."""

from graphwriter.data.example import Triple
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.english.labels import Label, Value, predicate_words, read_label

_VALUES: dict[ValueKind, Value] = {
    ValueKind.DATE: "day",
    ValueKind.YEAR: "year",
    ValueKind.NUMBER: "number",
    ValueKind.BOOLEAN: "flag",
}


class Phrase(str):
    """A verb phrase from a training text, such as "was born in", that replaces a predicate and is not parsed."""


def label_of(triple: Triple) -> Label:
    if isinstance(triple.predicate, Phrase):
        return Label(str(triple.predicate), is_verb=True)
    return read_label(predicate_words(triple.predicate), _VALUES.get(value_kind(triple.object), "other"))
