"""What every encoder takes and returns, and how it reads the words of its input."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec, node_kinds
from graphwriter.codec.vocabulary import PAD
from graphwriter.device import in_fp32, send
from graphwriter.encoders.features import GivenFeatures, LabelEmbeddings
from graphwriter.nn.attention import Bank
from graphwriter.nn.blocks import Dropout, embedding
from graphwriter.nn.lstm import read_both_ways
from graphwriter.registry import Registry

ENCODERS: Registry[Any] = Registry("encoder")


class PhraseEncoder(nn.Module):
    """A bidirectional LSTM over names, titles and linearised triples."""

    def __init__(self, word_dim: int, dim: int, *, layers: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(word_dim, dim // 2, layers, batch_first=True, bidirectional=True)

    def forward(self, words: nn.Module, ids: Tensor, lengths: list[int]) -> Bank:
        """A state for each word of ids [phrases, words], which `words` embeds."""
        # Packing refuses an empty phrase, so that reads one padding word, which the mask then hides.
        # The order is found on the host, where the lengths are, so that a GPU is never waited for.
        places = torch.arange(ids.numel()).view(ids.shape)
        read = torch.tensor(lengths).clamp(min=1)
        places, sizes, *_ = pack_padded_sequence(places, read, batch_first=True, enforce_sorted=False)
        places = send(places, ids.device)
        packed = PackedSequence(words(ids.flatten().index_select(0, places)), sizes)
        if ids.is_cpu:
            states = read_both_ways(self.lstm, packed)
        else:
            # Autocast would run cuDNN's LSTM in fp16, which needs loss scaling.
            with in_fp32(ids.device):
                states = self.lstm(packed)[0].data
        padded = states.new_zeros(ids.numel(), states.shape[1]).index_copy_(0, places, states)
        return Bank(padded.unflatten(0, ids.shape), ids != PAD)


def mean_pool(bank: Bank) -> Tensor:
    """[rows, dim]; zero for an empty row."""
    mask = bank.mask[..., None]
    return (bank.states * mask).sum(1) / mask.sum(1).clamp(min=1)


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
        return encoder(self.words, ids, lengths)

    def encode(self, batch: Batch) -> Encoding:
        raise NotImplementedError

    def forward(self, batch: Batch) -> Encoding:
        banks, summary = self.encode(batch)
        if self.title is not None:
            banks = [*banks, self.read(self.title, batch.title, batch.title_lengths)]
        return Encoding(banks, summary)


class NodeEncoder(Encoder):
    """An encoder that starts from the mean BiLSTM state of each node's words, its kind and its symbol."""

    def __init__(self, codec: Codec) -> None:
        super().__init__(codec)
        dim = self.config.dim
        self.phrases = self.phrase_encoder()
        self.kinds = embedding(node_kinds(self.config), dim, std=0.2)
        self.symbols = embedding(len(codec.symbols), dim, std=0.2)
        self.must_copy = embedding(2, dim, std=0.2) if self.config.hide_rate else None
        self.given = GivenFeatures(self.config)
        self.labels = LabelEmbeddings(codec.backbone, dim) if codec.backbone else None

    def node_features(self, batch: Batch) -> Tensor:
        """[nodes, dim]"""
        phrases = mean_pool(self.read(self.phrases, batch.phrases, batch.phrase_lengths))
        # LSTM states are small beside the embeddings.
        features = 2 * phrases.index_select(0, batch.node_phrases)
        features = features + self.kinds(batch.kinds) + self.symbols(batch.symbols)
        if self.must_copy is not None:
            features = features + self.must_copy(batch.must_copy.long())
        if self.labels is not None:
            features = features + self.labels(batch.labels)
        return self.dropout(self.given(batch, features))
