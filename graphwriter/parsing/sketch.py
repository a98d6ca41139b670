"""A text as the parser reads it: its words, with a blank for each name.

With the names in sight, it would answer from what it knows of them instead of from what the text says.
"""

from collections.abc import Iterable
from typing import NamedTuple

from graphwriter.codec.codec import predicate_symbol
from graphwriter.codec.mentions import is_name
from graphwriter.codec.tokens import Token, plain
from graphwriter.data.example import Triple
from graphwriter.data.values import ValueKind, value_kind

NAME, NUMBER, TIME, REPEAT = BLANKS = ("<a name>", "<a number>", "<a time>", "<a name again>")
_BLANK_BY_KIND = {ValueKind.NUMBER: NUMBER, ValueKind.MEASURE: NUMBER, ValueKind.YEAR: TIME, ValueKind.DATE: TIME}


class Sketch(NamedTuple):
    """Entities are numbered in the order of their first mentions.

    Attributes:
        mentions: The position and the entity of each blank.
        claims: The subject, object and predicate symbol of each triple between two entities that the text names.
    """

    words: list[str]
    mentions: list[tuple[int, int]]
    claims: list[tuple[int, int, str]]


def sketch(pieces: Iterable[Token], triples: Iterable[Triple]) -> Sketch:
    words: list[str] = []
    mentions: list[tuple[int, int]] = []
    entities: dict[str, int] = {}
    for piece in pieces:
        if is_name(piece):
            blank = REPEAT if piece.referent in entities else _BLANK_BY_KIND.get(value_kind(piece.referent), NAME)
            mentions.append((len(words), entities.setdefault(piece.referent, len(entities))))
            words.append(blank)
        else:
            words += plain(piece).split()
    claims = [
        (entities[subject], entities[value], predicate_symbol(predicate))
        for subject, predicate, value in triples
        if subject != value and subject in entities and value in entities
    ]
    return Sketch(words, mentions, claims)
