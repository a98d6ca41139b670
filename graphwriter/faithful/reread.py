"""Check attachment, direction and wording: read back without its names, a text must give its triples."""

from collections.abc import Sequence, Set

from graphwriter import english
from graphwriter.codec.codec import predicate_symbol
from graphwriter.codec.lexicon import Lexicon
from graphwriter.codec.mentions import MentionKind, is_name
from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import Mention, Token, plain
from graphwriter.data.example import Triple
from graphwriter.faithful.plan import Group
from graphwriter.faithful.pronouns import unnamed
from graphwriter.parsing.parser import Parser, Reading
from graphwriter.parsing.sketch import sketch

# Below a half, since a text can leave a link open and be true either way.
_LEAST_LINK = 0.35
# A plain wording such as "is from" serves many predicates, though one of them has it most. A telling one, such as
# "born in", belongs to its own.
_LEAST_FIT_OF_PLAIN, _LEAST_FIT_OF_TELLING = 0.03, 0.6
_WHOLE_LABELS: Set[int] = {MentionKind.NOUN, MentionKind.VERB, MentionKind.PARTICIPLE}


def reads_back(parser: Parser | None, lexicon: Lexicon, texts: Sequence[tuple[Group, list[Token]]]) -> list[bool]:
    """The parser judges the facts whose predicates it has learned. Frames have already proved the verbatim ones."""
    if parser is None:
        return [True] * len(texts)
    claims = [
        [fact.shown for fact in group if not fact.is_verbatim and parser.judges(fact.shown)] for group, _ in texts
    ]
    readings = parser.read([sketch(pieces, triples) for (_, pieces), triples in zip(texts, claims, strict=True)])
    return [
        all(
            _is_linked(triple, reading, pieces, triples) and _is_worded(triple, reading, pieces, lexicon)
            for triple, reading in zip(triples, each, strict=True)
        )
        for (_, pieces), triples, each in zip(texts, claims, readings, strict=True)
    ]


def _is_linked(triple: Triple, reading: Reading, pieces: list[Token], triples: list[Triple]) -> bool:
    """In "X is in Lyon, France" the parser may give France to Lyon, but X is in France all the same."""
    if reading.link >= _LEAST_LINK:
        return True
    before = _before_value(triple, pieces, skipping={",", "in", "the"})
    return is_name(before) and any(
        (other.subject, other.object) == (triple.subject, before.referent)
        and (other.predicate == triple.predicate or reading.fit >= _LEAST_FIT_OF_TELLING)
        for other in triples
    )


def _is_worded(triple: Triple, reading: Reading, pieces: list[Token], lexicon: Lexicon) -> bool:
    own, other = set(predicate_symbol(triple.predicate).split()), set(reading.likeliest.split())
    # "Place of birth" is no rival to "birth place". "Main ingredient" is one to "ingredient", if the text says "main".
    further = other - own - english.FUNCTION_WORDS
    is_narrower = own < other and not further.isdisjoint(unnamed(pieces))
    is_telling = is_narrower or (further and lexicon.needs_cue.get(reading.likeliest))
    if reading.fit >= (_LEAST_FIT_OF_TELLING if is_telling else _LEAST_FIT_OF_PLAIN):
        return True
    # The parser knows little of a rare predicate, but its own words are right.
    before = _before_value(triple, pieces, skipping=english.FUNCTION_WORDS)
    return isinstance(before, Mention) and before.referent == label_of(triple).text and before.kind in _WHOLE_LABELS


def _before_value(triple: Triple, pieces: list[Token], *, skipping: Set[str]) -> Token:
    first = next(index for index, piece in enumerate(pieces) if is_name(piece) and piece.referent == triple.object)
    return next((piece for piece in reversed(pieces[:first]) if is_name(piece) or plain(piece) not in skipping), ".")
