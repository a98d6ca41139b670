"""The Neural Wikipedian's encoder (Vougiouklis et al. 2018): one vector for all the triples."""

from torch import nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.encoders.base import ENCODERS, Encoding
from graphwriter.encoders.nodes import NodeEncoder
from graphwriter.nn.products import Linear

# The triples' vectors are concatenated into this many places. Later triples share them in turn.
_PLACES = 8


@ENCODERS.register("feed-forward")
class FeedForwardEncoder(NodeEncoder):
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
