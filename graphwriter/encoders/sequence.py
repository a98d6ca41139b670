"""Encoders of the linearised triples: `s , p , o ; s , p , o`."""

from torch import nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.codec.vocabulary import PAD
from graphwriter.encoders.base import ENCODERS, Encoder, Encoding
from graphwriter.nn.attention import Bank
from graphwriter.nn.blocks import sinusoids
from graphwriter.nn.phrases import mean_pool
from graphwriter.nn.products import Linear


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
