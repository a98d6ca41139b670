"""A graph encoder's layers as adapters between the blocks of a pretrained encoder (Ribeiro et al. 2021)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import node_kinds
from graphwriter.codec.vocabulary import PAD
from graphwriter.config import Config
from graphwriter.encoders.features import GivenFeatures
from graphwriter.nn.blocks import Dropout, embedding
from graphwriter.nn.messages import Edges, on_device
from graphwriter.nn.products import Linear

# An adapter's output is scaled to each position's own size, since T5's states grow to thousands and BART's stay near 1.
_SHARE = 0.1


class TokenGraph(NamedTuple):
    """A batch's graph, and how its nodes lie in the linearised input.

    Attributes:
        nodes: [graphs, positions] the node of each position.
        pooled: [nodes] the node whose positions are averaged: itself, or for an inverse relation the forward one.
    """

    batch: Batch
    edges: Edges
    nodes: Tensor
    pooled: Tensor

    @classmethod
    def of(cls, batch: Batch) -> "TokenGraph":
        device = batch.kinds.device
        is_forward = torch.zeros_like(batch.kinds).index_add(
            0, batch.triples[..., 1].flatten(), batch.triple_mask.flatten().long()
        )
        # An inverse relation is the node after its forward twin.
        pooled = torch.arange(len(batch.kinds), device=device) - is_forward.roll(1)
        return cls(batch, on_device(batch.graph, device), batch.nodes.gather(1, batch.sequence_nodes), pooled)

    def pool(self, states: Tensor) -> Tensor:
        """[graphs, positions, dim] -> [nodes, dim] the mean of each node's positions."""
        nodes, mask = self.nodes.flatten(), (self.batch.sequence != PAD).flatten().float()[:, None]
        sums = mask.new_zeros(len(self.pooled), states.shape[-1]).index_add(0, nodes, states.flatten(0, 1) * mask)
        counts = mask.new_zeros(len(self.pooled), 1).index_add(0, nodes, mask)
        return (sums / counts.clamp(min=1)).index_select(0, self.pooled)


class GraphAdapter(nn.Module):
    """Pools positions into nodes, passes messages, and adds each node's result to its positions.

    It starts as the identity, so the pretrained model is unchanged until it is trained.
    """

    def __init__(self, layer: nn.Module, config: Config, *, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.down = Linear(width, config.dim)
        self.kinds = embedding(node_kinds(config), config.dim, std=0.2)
        self.given = GivenFeatures(config)
        self.layer = layer
        self.dropout = Dropout(config.dropout)
        self.up = Linear(config.dim, width, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, graph: TokenGraph, states: Tensor) -> Tensor:
        """[graphs, positions, width] -> the same."""
        nodes = self.down(graph.pool(self.norm(states))) + self.kinds(graph.batch.kinds)
        nodes = self.given(graph.batch, nodes)
        nodes = self.up(self.dropout(nn.functional.gelu(nodes + self.layer(graph.edges, nodes))))
        size = states.detach().square().mean(-1, keepdim=True).sqrt()
        return states + _SHARE * size * nn.functional.embedding(graph.nodes, nodes)
