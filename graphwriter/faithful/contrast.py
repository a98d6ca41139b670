"""Check attachment and direction: a text must not be likelier under a graph that says something else."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

from graphwriter.data.batch import Pair
from graphwriter.data.codec import Source
from graphwriter.data.example import Triple
from graphwriter.data.predicates import Phrase
from graphwriter.data.tokens import Piece
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.metrics.likelihood import log_likelihoods
from graphwriter.model import GraphWriter

# In nats. A symmetric relation, such as "spouse", is about as likely either way round.
_MARGIN = 0.5


def rival_triples(triples: tuple[Triple, ...]) -> Iterator[tuple[Triple, ...]]:
    """The graph with one triple reversed, or with two values exchanged.

    Verbatim predicates are left alone, since their frames fix their arguments.
    """
    learned = [triple for triple in triples if not isinstance(triple.predicate, Phrase)]
    changes = [
        {triple: Triple(triple.object, triple.predicate, triple.subject)}
        for triple in learned
        if value_kind(triple.object) is ValueKind.NAME
    ]
    changes += [
        {one: one._replace(object=other.object), other: other._replace(object=one.object)}
        for one, other in itertools.combinations(learned, 2)
        if one.object != other.subject and other.object != one.subject
    ]
    for change in changes:
        rival = tuple(change.get(triple, triple) for triple in triples)
        if set(rival) != set(triples):
            yield rival


def fits_best(model: GraphWriter, texts: Sequence[tuple[Source, list[Piece]]]) -> list[bool]:
    codec = model.codec
    pairs: list[Pair] = []
    spans = []
    for source, pieces in texts:
        example = source.view.example
        rivals = [dataclasses.replace(example, triples=triples) for triples in rival_triples(example.triples)]
        sources = [source, *(codec.source(rival, insist=True) for rival in rivals)] if rivals else []
        spans.append((len(pairs), len(pairs) + len(sources)))
        pairs += [Pair(each, codec.target(each, pieces)) for each in sources]
    scores = log_likelihoods(model, pairs)
    return [start == end or max(scores[start:end]) <= scores[start] + _MARGIN for start, end in spans]
