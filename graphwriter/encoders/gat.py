"""Graph attention (Veličković et al. 2018)."""

import torch
from torch import Tensor, nn

from graphwriter.encoders.base import ENCODERS
from graphwriter.encoders.graph import GraphEncoder
from graphwriter.nn.messages import Edges
from graphwriter.nn.products import Linear


class GATLayer(nn.Module):
    """Equal to `dgl.nn.GATConv` with its heads joined, on either message-passing route."""

    def __init__(self, dim: int, *, heads: int) -> None:
        super().__init__()
        self.project = Linear(dim, dim, bias=False)
        self.sender = nn.Parameter(nn.init.xavier_normal_(torch.empty(heads, dim // heads)))
        self.receiver = nn.Parameter(nn.init.xavier_normal_(torch.empty(heads, dim // heads)))
        self.bias = nn.Parameter(torch.zeros(dim))

    def forward(self, edges: Edges, states: Tensor) -> Tensor:
        values = self.project(states).unflatten(-1, self.sender.shape)
        sent, received = (values * self.sender).sum(-1), (values * self.receiver).sum(-1)
        scores = sent.index_select(0, edges.senders) + received.index_select(0, edges.receivers)
        weights = edges.softmax(nn.functional.leaky_relu(scores, 0.2))
        return edges.weighted_sum(values, weights).flatten(1) + self.bias


@ENCODERS.register("gat")
class GAT(GraphEncoder):
    def make_layer(self) -> nn.Module:
        return GATLayer(self.config.dim, heads=self.config.heads)
