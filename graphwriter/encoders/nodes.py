"""The features that a node starts with."""

from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import NODE_KINDS, Codec
from graphwriter.encoders.base import Encoder
from graphwriter.nn.blocks import embedding
from graphwriter.nn.phrases import mean_pool


class NodeEncoder(Encoder):
    """An encoder that starts from the mean BiLSTM state of each node's words, its kind and its symbol."""

    def __init__(self, codec: Codec) -> None:
        super().__init__(codec)
        dim = self.config.dim
        self.phrases = self.phrase_encoder()
        self.kinds = embedding(NODE_KINDS, dim, std=0.2)
        self.symbols = embedding(len(codec.symbols), dim, std=0.2)
        self.must_copy = embedding(2, dim, std=0.2) if self.config.hide_rate else None

    def node_features(self, batch: Batch) -> Tensor:
        """[nodes, dim]"""
        phrases = mean_pool(self.read(self.phrases, batch.phrases, batch.phrase_lengths))
        # LSTM states are small beside the embeddings.
        features = 2 * phrases.index_select(0, batch.node_phrases)
        features = features + self.kinds(batch.kinds) + self.symbols(batch.symbols)
        if self.must_copy is not None:
            features = features + self.must_copy(batch.must_copy.long())
        return self.dropout(features)
