"""Check attachment, direction and wording: read back without its names, a text must give its triples."""

from collections.abc import Sequence

from graphwriter.data.codec import predicate_symbol
from graphwriter.data.lexicon import Lexicon
from graphwriter.data.tokens import Piece
from graphwriter.faithful.plan import Group
from graphwriter.parsing.parser import Parser, Reading
from graphwriter.parsing.sketch import sketch

# Below a half, since "in Lyon, France" leaves it open whose country France is, and is true either way.
_LEAST_LINK = 0.35
# A plain wording such as "is from" serves many predicates, though one of them has it most. A telling one, such as
# "born in", belongs to its own.
_LEAST_FIT_OF_PLAIN, _LEAST_FIT_OF_TELLING = 0.03, 0.6


def reads_back(parser: Parser | None, lexicon: Lexicon, texts: Sequence[tuple[Group, list[Piece]]]) -> list[bool]:
    """The parser judges the facts whose predicates it has learned. Frames have already proved the verbatim ones."""
    if parser is None:
        return [True] * len(texts)
    sketches = []
    for group, pieces in texts:
        learned = (fact.shown for fact in group if not fact.is_verbatim)
        sketches.append(sketch(pieces, (t for t in learned if predicate_symbol(t.predicate) in parser.predicates)))
    return [all(_holds(reading, lexicon) for reading in readings) for readings in parser.read(sketches)]


def _holds(reading: Reading, lexicon: Lexicon) -> bool:
    least_fit = _LEAST_FIT_OF_TELLING if lexicon.needs_cue.get(reading.likeliest) else _LEAST_FIT_OF_PLAIN
    return reading.link >= _LEAST_LINK and reading.fit >= least_fit
