"""How long the training texts are, which bounds a search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphwriter.data.example import Example

# Lengths are erratic if, for each node of their graphs, the longest tenth of the texts have this many times the ids of
# the shortest tenth. WebNLG and DART have under 2, SemEval 3 and SKE 7.
_ERRATIC_SPREAD = 2.5


@dataclass(frozen=True)
class TextLengths:
    """Attributes:
    tokens_per_node: The 99th percentile of a text's length over its graph's number of entities and triples.
    short_text, longest_text: The 10th percentile and the maximum of the texts' lengths, in ids.
    states_triples: Whether the texts state their graphs and little else, so that length goes by a graph's size.
    erratic_minimum: The 40th percentile of the lengths, if they are erratic and the triples are stated.
        Otherwise 0.
    """

    tokens_per_node: float = 0.0
    short_text: int = 0
    longest_text: int = 0
    states_triples: bool = False
    erratic_minimum: int = 0

    def grown(self, texts: Sequence[tuple[Example, int]]) -> "TextLengths":
        """Return lengths that also allow for these texts, each given as its graph and its length."""
        lengths = [length for _, length in texts]
        per_node = [length / max(1, len(graph.entities) + len(graph.triples)) for graph, length in texts]
        is_stated = states_triples([graph for graph, _ in texts])
        low, high = np.quantile(per_node, [0.1, 0.9])
        return TextLengths(
            max(self.tokens_per_node, float(np.quantile(per_node, 0.99))),
            int(np.quantile(lengths, 0.1)),
            max(self.longest_text, *lengths),
            is_stated,
            int(np.quantile(lengths, 0.4)) if is_stated and high > _ERRATIC_SPREAD * low else 0,
        )

    def minimum(self, *, is_beam: bool) -> int:
        """The fewest ids that a search may write.

        Where texts say more than their graphs, a model cannot tell what comes next. Each further word costs much
        probability, and a beam would find that the likeliest text is one that ends at once.
        """
        return max(1, self.erratic_minimum * is_beam if self.states_triples else self.short_text)

    def limit(self, graph: Example) -> int:
        """The most ids that a search may write for this graph. It does not depend on the rest of the batch."""
        if not self.states_triples:
            return self.longest_text + 8
        return int(self.tokens_per_node * (len(graph.entities) + len(graph.triples))) + 16


def states_triples(examples: Sequence[Example]) -> bool:
    """Whether over 80% of the entities are in a triple. If not, the texts say far more than their graphs."""
    connected = sum(len({name for s, _, o in example.triples for name in (s, o)}) for example in examples)
    return connected > 0.8 * sum(len(example.entities) for example in examples)
