"""Encoders that stack message-passing layers over the DGL graph: the built-in ones, or any of DGL's."""

import copy
from typing import Any

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.codec.graph import EdgeRole
from graphwriter.config import Config
from graphwriter.device import in_fp32
from graphwriter.encoders.base import ENCODERS, Encoder, Encoding, NodeEncoder
from graphwriter.errors import ConfigError
from graphwriter.nn.attention import Bank
from graphwriter.nn.blocks import Dropout, FeedForward, embedding
from graphwriter.nn.messages import DGLEdges, Edges, on_device
from graphwriter.nn.products import Linear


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


class GATLayer(nn.Module):
    """Graph attention (Veličković et al. 2018): `dgl.nn.GATConv` with its heads joined, on either kind of `Edges`."""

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


class GCNLayer(nn.Module):
    """Graph convolution (Kipf and Welling 2017): `dgl.nn.GraphConv`, on either kind of `Edges`."""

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


class RGCNLayer(nn.Module):
    """Relational graph convolution (Schlichtkrull et al. 2018), with a matrix for each `EdgeRole`, on any `Edges`.

    Predicates are nodes here, so an unseen one needs no matrix of its own.
    """

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.project = Linear(len(EdgeRole) * dim, dim)

    def forward(self, edges: Edges, states: Tensor) -> Tensor:
        # Each node takes the mean of its senders for each role.
        groups, size = edges.receivers * len(EdgeRole) + edges.roles, edges.nodes * len(EdgeRole)
        messages = states.float().index_select(0, edges.senders)
        sums = messages.new_zeros(size, messages.shape[1]).index_add(0, groups, messages)
        counts = messages.new_zeros(size, 1).index_add(0, groups, messages.new_ones(len(groups), 1))
        return self.project((sums / counts.clamp(min=1)).view(edges.nodes, -1))


@ENCODERS.register("rgcn")
class RGCN(GraphEncoder):
    def make_layer(self) -> nn.Module:
        return RGCNLayer(self.config.dim)


class GraphTransformerLayer(nn.Module):
    """Multi-head dot-product attention in which each node attends to the nodes that have an edge to it."""

    def __init__(self, dim: int, *, heads: int, role_bias: bool) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = Linear(dim, 3 * dim, bias=False)
        # Large initial biases make the heads start out attending to different types of edge.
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


class DGLLayer(nn.Module):
    """Calls `layer(graph, features)` in fp32, which DGL's layers need, and joins its heads."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, edges: Edges, states: Tensor) -> Tensor:
        name = type(self.layer).__name__
        if not isinstance(edges, DGLEdges):
            raise ConfigError(
                f"{name} needs DGL's own kernels, and the installed DGL has none for {states.device}. "
                "Install a CUDA build of DGL (https://www.dgl.ai/pages/start.html), pass device='cpu', "
                "or use a built-in encoder, which runs on any device."
            )
        dim = states.shape[1]
        try:
            with in_fp32(states.device), edges.graph.local_scope():
                result = self.layer(edges.graph, states.float()).flatten(1)
        except RuntimeError as error:
            sizes = {size for weight in self.layer.parameters() if weight.dim() > 1 for size in weight.shape}
            if not sizes or dim in sizes:
                raise
            raise ConfigError(
                f"{name} must take {dim} features a node, the model's width: set dim= to the layer's width, "
                "or pass a function that builds the layer from a width"
            ) from error
        if result.shape != states.shape:
            raise ConfigError(f"{name} must give {dim} features a node, not {result.shape[1]}")
        return result


def encoder_class(part: Any) -> type[Encoder]:
    """`part` is an `Encoder` subclass, a function from a width to a DGL layer, or a layer to repeat."""
    if isinstance(part, type) and issubclass(part, Encoder):
        return part

    class LayerEncoder(GraphEncoder):
        def make_layer(self) -> nn.Module:
            return DGLLayer(copy.deepcopy(part) if isinstance(part, nn.Module) else part(self.config.dim))

    return LayerEncoder
