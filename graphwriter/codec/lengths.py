"""How long the training texts are, which bounds a search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphwriter.data.example import Example


@dataclass(frozen=True)
class TextLengths:
    """Attributes:
    tokens_per_node: The most ids that a usual text spends on each entity and triple.
    short_text, longest_text: In ids. A tenth of the texts are shorter than the first.
    states_triples: Whether a text's length follows from its graph, as an abstract's does not.
    """

    tokens_per_node: float = 0.0
    short_text: int = 0
    longest_text: int = 0
    states_triples: bool = False

    def grown(self, texts: Sequence[tuple[Example, int]]) -> "TextLengths":
        """Room for these texts too, each given as its graph and its length."""
        lengths = [length for _, length in texts]
        per_node = [length / max(1, len(graph.entities) + len(graph.triples)) for graph, length in texts]
        return TextLengths(
            max(self.tokens_per_node, float(np.quantile(per_node, 0.99))),
            int(np.quantile(lengths, 0.1)),
            max(self.longest_text, *lengths),
            states_triples([graph for graph, _ in texts]),
        )

    def limit(self, graph: Example) -> int:
        """Room for any text like the training texts. It depends on the graph alone, never on its batch."""
        if not self.states_triples:
            return self.longest_text + 8
        return int(self.tokens_per_node * (len(graph.entities) + len(graph.triples))) + 16


def states_triples(examples: Sequence[Example]) -> bool:
    """An abstract has many entities that are in no triple, and says far more than its graph."""
    connected = sum(len({name for s, _, o in example.triples for name in (s, o)}) for example in examples)
    return connected > 0.8 * sum(len(example.entities) for example in examples)
