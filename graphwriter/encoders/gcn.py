"""Graph convolution (Kipf and Welling 2017)."""

import torch
from torch import Tensor, nn

from graphwriter.encoders.base import ENCODERS
from graphwriter.encoders.graph import GraphEncoder
from graphwriter.nn.messages import Edges
from graphwriter.nn.products import Linear


class GCNLayer(nn.Module):
    """Equal to `dgl.nn.GraphConv`, on either message-passing route."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.project = Linear(dim, dim)

    def forward(self, edges: Edges, states: Tensor) -> Tensor:
        def degrees(ends: Tensor) -> Tensor:
            ones = torch.ones_like(ends, dtype=torch.float32)
            return ones.new_zeros(edges.nodes).index_add(0, ends, ones)[ends]

        weights = (degrees(edges.senders) * degrees(edges.receivers)).rsqrt()
        return self.project(edges.weighted_sum(states[:, None], weights[:, None]).flatten(1))


@ENCODERS.register("gcn")
class GCN(GraphEncoder):
    def make_layer(self) -> nn.Module:
        return GCNLayer(self.config.dim)
