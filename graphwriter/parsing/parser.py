"""The parser: how well a text bears out each triple that it is meant to state."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from graphwriter.codec.batch import length_buckets, pad
from graphwriter.codec.codec import predicate_symbol
from graphwriter.codec.vocabulary import PAD, Vocabulary
from graphwriter.data.example import Triple
from graphwriter.parsing.network import PairNetwork, Pairs
from graphwriter.parsing.sketch import Sketch

# "Is in" states `city` as well as it does the far commoner `country`, so how common a predicate is counts for
# little. With no weight at all, every wording would be claimed by some predicate that was seen twice.
_READING_PRIOR = 0.3


class Reading(NamedTuple):
    """Attributes:
    link: The probability that the text links the subject to the object, in that direction.
    fit: How likely the predicate is, as a share of the `likeliest` one.
    """

    link: float
    fit: float
    likeliest: str


class Parser:
    """It stays on the CPU: it is small, and reads each text once."""

    def __init__(self, words: Vocabulary, predicates: Vocabulary, *, dim: int) -> None:
        self.words, self.predicates, self.dim = words, predicates, dim
        self.network = PairNetwork(words=len(words), predicates=len(predicates), dim=dim).eval()
        self.spellings = pad([words.ids(symbol.split(), absent=PAD) for symbol in predicates.entries])

    def judges(self, triple: Triple) -> bool:
        return triple.subject != triple.object and predicate_symbol(triple.predicate) in self.predicates

    def ids(self, sketches: Sequence[Sketch]) -> Tensor:
        return pad([self.words.ids(each.words) for each in sketches])

    def pairs(self, sketches: Sequence[Sketch], ids: Tensor) -> Pairs:
        mentions = [each.mentions for each in sketches]
        return self.network(ids, pad(mentions, width=2), torch.tensor(list(map(len, mentions))))  # type: ignore[arg-type]

    def claims(self, sketches: Sequence[Sketch]) -> tuple[Tensor, ...]:
        """Four of [claims]: the text, subject, object and predicate."""
        rows = [
            (text, subject, value, self.predicates.id(symbol))
            for text, each in enumerate(sketches)
            for subject, value, symbol in each.claims
        ]
        return torch.tensor(rows).unbind(1)

    @torch.inference_mode()
    def read(self, sketches: Sequence[Sketch]) -> list[list[Reading]]:
        """A reading of each claim of each text."""
        readings: list[list[Reading]] = [[] for _ in sketches]
        claiming = [index for index, each in enumerate(sketches) if each.claims]
        for batch in length_buckets([(len(sketches[i].words),) for i in claiming], max_tokens=2048, max_size=256):
            members = [sketches[claiming[index]] for index in batch]
            odds, states = self.pairs(members, self.ids(members))
            texts, subjects, objects, predicates = self.claims(members)
            logits = self.network.predicates(states[texts, subjects, objects], self.spellings, prior=_READING_PRIOR)
            best, likeliest = logits.max(1)
            fits = (logits.gather(1, predicates[:, None])[:, 0] - best).exp()
            links = (odds / (1 + odds))[texts, subjects, objects]
            for text, link, fit, symbol in zip(*map(Tensor.tolist, (texts, links, fits, likeliest)), strict=True):
                readings[claiming[batch[text]]].append(Reading(link, fit, self.predicates.entries[symbol]))
        return readings
