"""Training data, encoded once and served in seeded batches."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphwriter.codec.augment import copied_nodes, mask, with_verb_phrases
from graphwriter.codec.batch import Batch, Pair, collate_pairs, length_buckets
from graphwriter.codec.codec import Codec, EncodedGraph
from graphwriter.codec.preprocess import PreprocessedExample
from graphwriter.codec.tokens import Token
from graphwriter.data.collector import collector_paused
from graphwriter.data.example import Example

# Small data sets get small batches, so that an epoch still makes about this many updates.
_UPDATES_PER_EPOCH = 30
_SMALLEST_BATCH = 8


class _Variant(NamedTuple):
    pair: Pair
    copied: np.ndarray


class Dataset:
    """Each reference is one item, with variants of it: its triples permuted or its predicates reworded.

    Attributes:
        codec: The given codec, grown by the words of these examples if `grow` is set.
    """

    @collector_paused()
    def __init__(self, examples: Sequence[Example], codec: Codec, *, grow: bool = True) -> None:
        all_preprocessed = [PreprocessedExample(example, codec.config) for example in examples]
        texts = [
            (preprocessed, preprocessed.segment(text))
            for preprocessed in all_preprocessed
            for text in preprocessed.example.references
        ]
        self.codec = codec.grown(all_preprocessed, (tokens for _, tokens in texts)) if grow else codec
        self.config = codec.config
        rng = random.Random(self.config.seed)
        self._items: list[list[_Variant]] = []
        segmented = iter(texts)
        for preprocessed in all_preprocessed:
            source = self.codec.source(preprocessed)
            permuted = [self.codec.source(other) for other in self._permutations(preprocessed, rng)]
            for text in preprocessed.example.references:
                _, tokens = next(segmented)
                others = permuted + self._reworded(preprocessed, tokens)
                variants = [self._variant(other, other.preprocessed.segment(text)) for other in others]
                self._items.append([self._variant(source, tokens), *variants])

    def __len__(self) -> int:
        return len(self._items)

    def text_lengths(self) -> list[tuple[Example, int]]:
        """Each reference's example, and its length in ids."""
        pairs = (variants[0].pair for variants in self._items)
        return [(source.preprocessed.example, len(target) - 1) for source, target in pairs]

    def _permutations(self, preprocessed: PreprocessedExample, rng: random.Random) -> list[PreprocessedExample]:
        count = self.config.permutations if len(preprocessed.triples) > 1 else 0
        orders = [rng.sample(preprocessed.triples, len(preprocessed.triples)) for _ in range(count)]
        return [PreprocessedExample(preprocessed.example, self.config, order=order) for order in orders]

    def _reworded(self, preprocessed: PreprocessedExample, tokens: list[Token]) -> list[EncodedGraph]:
        if not (self.config.hide_rate and self.config.predicate_words and self.config.copy == "entities"):
            return []
        reworded = with_verb_phrases(preprocessed.example, tokens)
        return [self.codec.source(reworded)] if reworded else []

    def _variant(self, source: EncodedGraph, tokens: list[Token]) -> _Variant:
        pair = Pair(source, self.codec.target(source, tokens))
        return _Variant(pair, copied_nodes(pair, tokens))

    def plan(self, epoch: int) -> list[list[int]]:
        """The items of each batch of an epoch. Every epoch has the same number of batches."""
        size = min(self.config.batch_size, max(_SMALLEST_BATCH, len(self) // _UPDATES_PER_EPOCH))
        rng = random.Random(f"{self.config.seed} {epoch}")
        pairs = [variants[0].pair for variants in self._items]
        # Inputs are padded too, so texts of equal length are sorted by the size of theirs.
        lengths = [(len(target), len(source.sequence_nodes) or source.structure.size) for source, target in pairs]
        return length_buckets(lengths, max_tokens=self.config.batch_tokens, max_size=size, rng=rng)

    def tokens(self, items: Sequence[int]) -> int:
        return sum(len(self._items[item][0].pair.target) for item in items)

    def batch(self, items: Sequence[int], *, seed: int | None = None) -> Batch:
        """Collate these items. With a seed they are augmented first: variants are drawn and labels hidden."""
        if seed is None:
            return collate_pairs(self.codec, [self._items[item][0].pair for item in items])
        return collate_pairs(self.codec, [self._draw(item, random.Random(seed * len(self) + item)) for item in items])

    def _draw(self, item: int, rng: random.Random) -> Pair:
        variants, rate = self._items[item], self.config.hide_rate
        varies = self.config.permutations or rng.random() < 1.5 * rate
        pair, copied = rng.choice(variants) if varies else variants[0]
        return mask(pair, copied, rate, rng) if rate else pair
