"""Encoders that pass no messages. They read a list of triples, or its linearisation: `s , p , o ; s , p , o`."""

from torch import nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.codec.vocabulary import PAD
from graphwriter.encoders.base import ENCODERS, Encoder, Encoding, NodeEncoder, mean_pool
from graphwriter.nn.attention import Bank
from graphwriter.nn.blocks import sinusoids
from graphwriter.nn.products import Linear

# The feed-forward encoder concatenates this many vectors. Triple i is added to vector i modulo this number.
_PLACES = 8


@ENCODERS.register("lstm")
class LSTMEncoder(Encoder):
    reads_sequence = True

    def __init__(self, codec: Codec) -> None:
        super().__init__(codec)
        self.lstm = self.phrase_encoder(self.config.encoder_layers)

    def encode(self, batch: Batch) -> Encoding:
        bank = self.read(self.lstm, batch.sequence, batch.sequence_lengths)
        return Encoding([bank], mean_pool(bank))


@ENCODERS.register("transformer")
class TransformerEncoder(Encoder):
    reads_sequence = True

    def __init__(self, codec: Codec) -> None:
        super().__init__(codec)
        config = self.config
        self.project = Linear(config.word_dim, config.dim)
        inner = config.feed_forward_ratio * config.dim
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                config.dim, config.heads, inner, config.dropout, batch_first=True, norm_first=True
            )
            for _ in range(config.encoder_layers)
        )
        self.norm = nn.LayerNorm(config.dim)

    def encode(self, batch: Batch) -> Encoding:
        mask = batch.sequence != PAD
        states = self.project(self.words(batch.sequence))
        states = self.dropout(states + 0.5 * sinusoids(0, mask.shape[1], states))
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~mask)
        bank = Bank(self.norm(states), mask)
        return Encoding([bank], mean_pool(bank))


@ENCODERS.register("feed-forward")
class FeedForwardEncoder(NodeEncoder):
    """The Neural Wikipedian's encoder (Vougiouklis et al. 2018): one vector for all the triples."""

    has_bank = False

    def __init__(self, codec: Codec) -> None:
        super().__init__(codec)
        dim = self.config.dim
        self.triple = nn.Sequential(Linear(3 * dim, dim), nn.ReLU())
        self.graph = Linear(_PLACES * dim, dim)

    def encode(self, batch: Batch) -> Encoding:
        parts = nn.functional.embedding(batch.triples, self.node_features(batch))
        triples = self.triple(parts.flatten(2)) * batch.triple_mask[..., None]
        triples = nn.functional.pad(triples, (0, 0, 0, -triples.shape[1] % _PLACES))
        return Encoding([], self.graph(triples.unflatten(1, (-1, _PLACES)).sum(1).flatten(1)))
