"""A stack of message-passing layers over the DGL graph."""

from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.config import Config
from graphwriter.encoders.base import Encoding
from graphwriter.encoders.nodes import NodeEncoder
from graphwriter.nn.attention import Bank
from graphwriter.nn.blocks import Dropout, FeedForward
from graphwriter.nn.messages import Edges, on_device


class GraphBlock(nn.Module):
    """A layer with the residual connections, two norms and feed-forward network of a Transformer."""

    def __init__(self, layer: nn.Module, config: Config) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(config.dim)
        self.layer = layer
        self.dropout = Dropout(config.dropout)
        self.feed_forward = FeedForward(config.dim, ratio=config.feed_forward_ratio, dropout=config.dropout)

    def forward(self, edges: Edges, states: Tensor) -> Tensor:
        """[nodes, dim] -> [nodes, dim]"""
        return self.feed_forward(states + self.dropout(self.layer(edges, self.norm(states))))


class GraphEncoder(NodeEncoder):
    """Subclasses write `make_layer`. The root's final state is the summary."""

    def __init__(self, codec: Codec) -> None:
        super().__init__(codec)
        config = self.config
        self.blocks = nn.ModuleList(GraphBlock(self.make_layer(), config) for _ in range(config.encoder_layers))
        self.norm = nn.LayerNorm(config.dim)

    def make_layer(self) -> nn.Module:
        """A module that maps (`Edges`, [nodes, dim]) to [nodes, dim]."""
        raise NotImplementedError

    def encode(self, batch: Batch) -> Encoding:
        states = self.node_features(batch)
        edges = on_device(batch.graph, states.device)
        for block in self.blocks:
            states = block(edges, states)
        states = self.norm(states)
        padded = nn.functional.embedding(batch.nodes, states)
        return Encoding([Bank(padded, batch.node_mask)], states.index_select(0, batch.roots))
