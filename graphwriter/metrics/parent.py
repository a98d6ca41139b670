"""PARENT (Dhingra et al. 2019): overlap with a reference, in which what the graph supports counts too.

This is the paper's variant that goes by word overlap, with equal weights on the two recalls.
"""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, geometric_mean

from rapidfuzz.distance import LCSseq

from graphwriter.data.example import Example
from graphwriter.metrics.measurement import Measurement, percentages
from graphwriter.metrics.overlap import CHARACTERS, Recipe, split_at_non_words

_ORDERS = (1, 2, 3, 4)
# Stands for a precision or recall of 0, which would wipe out a geometric mean.
_SMOOTHING = 1e-5

Ngrams = Counter[tuple[str, ...]]


def parent(texts: Sequence[str], examples: Sequence[Example], recipe: Recipe) -> Measurement:
    """The mean F-score of the texts, each against its best reference, with the mean precision and recall."""
    prepare = recipe.prepare if recipe is CHARACTERS else split_at_non_words

    def tokens(*parts: str) -> list[str]:
        return prepare(" ".join(parts)).lower().split()

    by_text = []
    for text, example in zip(texts, examples, strict=True):
        pairs: list[tuple[str, ...]] = [(subject, value) for subject, _, value in example.triples]
        linked = {entity for pair in pairs for entity in pair}
        pairs += [(entity,) for entity in example.entities if entity not in linked]
        records = [tokens(*(example.name_of(entity) for entity in pair)) for pair in pairs]
        references = [tokens(reference) for reference in example.references[: recipe.references]]
        f_score, precision, recall = _score(tokens(text), references, [record for record in records if record])
        by_text.append({"parent": [f_score], "parent_precision": [precision], "parent_recall": [recall]})
    return Measurement(by_text, percentages, f"parent|recipe:{recipe.name}|entailment:overlap|lambda:0.5")


def _score(text: list[str], references: list[list[str]], records: list[list[str]]) -> tuple[float, float, float]:
    """F-score, precision and recall. A record is the words of a triple's subject and object."""
    graph_words = {word for record in records for word in record}
    graph_recall = fmean([LCSseq.similarity(record, text) / len(record) for record in records] or [1])
    written = _ngrams(text)
    results = []
    for reference in map(_ngrams, references):
        orders = list(zip(written, reference, strict=True))
        precision = _over_orders([_precision(own, other, graph_words) for own, other in orders])
        reference_recall = _over_orders([_recall(own, other, graph_words) for own, other in orders])
        recall = geometric_mean([reference_recall or _SMOOTHING, graph_recall or _SMOOTHING])
        results.append((2 * precision * recall / (precision + recall), precision, recall))
    return max(results, key=lambda result: result[0])


def _ngrams(words: list[str]) -> list[Ngrams]:
    return [Counter(zip(*(words[start:] for start in range(order)), strict=False)) for order in _ORDERS]


def _supported(ngrams: Ngrams, graph_words: set[str]) -> float:
    """The number of n-grams, each weighted by the share of its words that the graph has."""
    return sum(count * sum(word in graph_words for word in ngram) / len(ngram) for ngram, count in ngrams.items())


def _precision(text: Ngrams, reference: Ngrams, graph_words: set[str]) -> float:
    return ((text & reference).total() + _supported(text - reference, graph_words)) / max(1, text.total())


def _recall(text: Ngrams, reference: Ngrams, graph_words: set[str]) -> float:
    wanted = _supported(reference, graph_words)
    return _supported(reference & text, graph_words) / wanted if wanted else 1


def _over_orders(scores: list[float]) -> float:
    """The geometric mean, which is 0 only where no single word is right."""
    return geometric_mean(score or _SMOOTHING for score in scores) if scores[0] else 0
