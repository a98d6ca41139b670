"""Check attachment and direction: a text must not be likelier under a graph that says something else."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence, Set

from graphwriter.data.batch import Pair
from graphwriter.data.codec import Source
from graphwriter.data.example import Triple
from graphwriter.data.predicates import Phrase
from graphwriter.data.tokens import Piece
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.faithful.pronouns import named
from graphwriter.metrics.likelihood import log_likelihoods, step_log_probs
from graphwriter.model import GraphWriter

# In nats. A symmetric relation, such as "spouse", is about as likely either way round.
_MARGIN = 0.5
# An entity is expected at a step where it is likelier than everything else together.
_EXPECTED = math.log(0.5)


def rival_triples(triples: tuple[Triple, ...], settled: Set[str] = frozenset()) -> Iterator[tuple[Triple, ...]]:
    """The graph with a triple reversed, a value moved to another subject, or two values exchanged.

    A change needs an entity that is not `settled`.
    Verbatim predicates are left alone, since their frames fix their arguments.
    """
    learned = [triple for triple in triples if not isinstance(triple.predicate, Phrase)]
    changes = [
        {triple: Triple(triple.object, triple.predicate, triple.subject)}
        for triple in learned
        if value_kind(triple.object) is ValueKind.NAME and not {triple.subject, triple.object} <= settled
    ]
    changes += [
        {one: one._replace(object=other.object), other: other._replace(object=one.object)}
        for one, other in itertools.combinations(learned, 2)
        if one.object != other.subject and other.object != one.subject and not {one.object, other.object} <= settled
    ]
    subjects = dict.fromkeys(triple.subject for triple in triples)
    changes += [
        {triple: triple._replace(subject=other)}
        for triple in learned
        for other in subjects
        if other != triple.object and triple.object not in settled
    ]
    for change in changes:
        rival = tuple(change.get(triple, triple) for triple in triples)
        if set(rival) != set(triples):
            yield rival


def fits_best(model: GraphWriter, texts: Sequence[tuple[Source, list[Piece]]]) -> list[bool]:
    codec = model.codec
    contested = [index for index, (source, _) in enumerate(texts) if any(rival_triples(source.view.example.triples))]
    own = step_log_probs(model, [Pair(texts[index][0], codec.target(*texts[index])) for index in contested])
    pairs, to_beat = [], []
    for index, steps in zip(contested, own, strict=True):
        source, pieces = texts[index]
        example = source.view.example
        for triples in rival_triples(example.triples, _settled(source.view.restore(pieces), steps)):
            rival = codec.source(dataclasses.replace(example, triples=triples), insist=True)
            pairs.append(Pair(rival, codec.target(rival, pieces)))
            to_beat.append((index, sum(steps) + _MARGIN))
    scores = log_likelihoods(model, pairs)
    beaten = {index for (index, bar), score in zip(to_beat, scores, strict=True) if score > bar}
    return [index not in beaten for index in range(len(texts))]


def _settled(pieces: list[Piece], steps: list[float]) -> set[str]:
    """Entities that the model expected wherever they stand. Exchanging two of them can gain the text little."""
    doubted = [piece for piece, log_prob in zip(pieces, steps, strict=False) if log_prob < _EXPECTED]
    return set(named(pieces)) - set(named(doubted))
