"""The Graph Transformer: dot-product attention along the edges."""

from torch import Tensor, nn

from graphwriter.codec.graph import EdgeRole
from graphwriter.encoders.base import ENCODERS
from graphwriter.encoders.graph import GraphEncoder
from graphwriter.nn.blocks import embedding
from graphwriter.nn.messages import Edges
from graphwriter.nn.products import Linear


class GraphTransformerLayer(nn.Module):
    """A receiver's query meets each sender's key, and the senders' values are summed."""

    def __init__(self, dim: int, *, heads: int, role_bias: bool) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = Linear(dim, 3 * dim, bias=False)
        # A wide start lets the heads begin on different kinds of neighbour.
        self.role_bias = embedding(len(EdgeRole), heads, std=1.0) if role_bias else None

    def forward(self, edges: Edges, states: Tensor) -> Tensor:
        projected = self.query_key_value(states).unflatten(-1, (3, self.heads, -1))
        queries, keys, values = projected.transpose(0, 1).contiguous()
        scores = edges.dot(keys, queries) * keys.shape[-1] ** -0.5
        if self.role_bias is not None:
            scores = scores + self.role_bias(edges.roles)
        return edges.weighted_sum(values, edges.softmax(scores)).flatten(1)


@ENCODERS.register("graph-transformer")
class GraphTransformer(GraphEncoder):
    def make_layer(self) -> nn.Module:
        config = self.config
        return GraphTransformerLayer(config.dim, heads=config.heads, role_bias=config.shortcut_edges)
