"""What every encoder takes and returns."""

from typing import Any, NamedTuple

from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.nn.attention import Bank
from graphwriter.nn.blocks import Dropout, embedding
from graphwriter.nn.phrases import PhraseEncoder
from graphwriter.registry import Registry

ENCODERS: Registry[Any] = Registry("encoder")


class Encoding(NamedTuple):
    """banks: what the decoder attends to, copying from the first; summary: [graphs, dim]."""

    banks: list[Bank]
    summary: Tensor


class Encoder(nn.Module):
    """Subclasses write `encode`. This class holds the word embeddings and adds the title's bank.

    Attributes:
        reads_sequence: Whether the first bank is the linearised triples rather than the nodes.
        has_bank: False for an encoder that gives only a summary.
    """

    reads_sequence = False
    has_bank = True

    def __init__(self, codec: Codec) -> None:
        super().__init__()
        self.config = config = codec.config
        self.words = embedding(len(codec.source_words), config.word_dim, std=0.5)
        self.dropout = Dropout(config.dropout)
        self.title = self.phrase_encoder() if config.title else None

    def phrase_encoder(self, layers: int | None = None) -> PhraseEncoder:
        return PhraseEncoder(self.config.word_dim, self.config.dim, layers=layers or self.config.phrase_layers)

    def read(self, encoder: PhraseEncoder, ids: Tensor, lengths: list[int]) -> Bank:
        return encoder(self.words(ids), ids, lengths)

    def encode(self, batch: Batch) -> Encoding:
        raise NotImplementedError

    def forward(self, batch: Batch) -> Encoding:
        banks, summary = self.encode(batch)
        if self.title is not None:
            banks = [*banks, self.read(self.title, batch.title, batch.title_lengths)]
        return Encoding(banks, summary)
