"""Message passing on a DGL graph: three operations, on DGL's kernels or as torch operations.

The DGL on PyPI has no CUDA kernels. Where the installed DGL cannot use a device, the operations run
in torch on the graph's edge tensors instead, with the same results.
"""

from abc import ABC, abstractmethod
from functools import cache

import torch
from torch import Tensor

from graphwriter._dgl import dgl
from graphwriter.device import in_fp32, send


class Edges(ABC):
    """The edges of a graph, on a device. Messages are summed in fp32, whatever the autocast type.

    Attributes:
        senders, receivers, roles: [edges]
    """

    def __init__(self, graph: dgl.DGLGraph, device: torch.device) -> None:
        self.graph = graph
        self.nodes = graph.num_nodes()
        self.senders, self.receivers = (send(ends, device) for ends in graph.edges())
        self.roles = send(graph.edata["role"], device)

    @abstractmethod
    def dot(self, sent: Tensor, received: Tensor) -> Tensor:
        """[nodes, heads, width] twice -> [edges, heads]: the sender's vector times the receiver's."""

    @abstractmethod
    def softmax(self, scores: Tensor) -> Tensor:
        """[edges, heads], normalised over the edges into each node."""

    @abstractmethod
    def weighted_sum(self, values: Tensor, weights: Tensor) -> Tensor:
        """[nodes, heads, width] and [edges, heads] -> [nodes, heads, width], summed at the receivers."""


class DGLEdges(Edges):
    def __init__(self, graph: dgl.DGLGraph, device: torch.device) -> None:
        super().__init__(graph.to(device), device)

    def dot(self, sent: Tensor, received: Tensor) -> Tensor:
        with in_fp32(sent.device):
            return dgl.ops.u_dot_v(self.graph, sent.float(), received.float()).squeeze(-1)

    def softmax(self, scores: Tensor) -> Tensor:
        with in_fp32(scores.device):
            return dgl.ops.edge_softmax(self.graph, scores.float())

    def weighted_sum(self, values: Tensor, weights: Tensor) -> Tensor:
        with in_fp32(values.device):
            return dgl.ops.u_mul_e_sum(self.graph, values.float(), weights.float().unsqueeze(-1))


class TorchEdges(Edges):
    def dot(self, sent: Tensor, received: Tensor) -> Tensor:
        return (sent.float().index_select(0, self.senders) * received.index_select(0, self.receivers)).sum(-1)

    def softmax(self, scores: Tensor) -> Tensor:
        scores = scores.float()
        zeros = scores.new_zeros(self.nodes, scores.shape[1])
        receivers = self.receivers[:, None].expand_as(scores)
        highest = zeros.scatter_reduce(0, receivers, scores.detach(), "amax", include_self=False)
        weights = (scores - highest[self.receivers]).exp()
        return weights / zeros.index_add(0, self.receivers, weights).index_select(0, self.receivers)

    def weighted_sum(self, values: Tensor, weights: Tensor) -> Tensor:
        messages = values.index_select(0, self.senders) * weights.float().unsqueeze(-1)
        return messages.new_zeros(values.shape).index_add(0, self.receivers, messages)


@cache
def dgl_supports(device: torch.device) -> bool:
    if device.type != "cuda":
        return device.type == "cpu"
    try:
        dgl.graph(([0], [0])).to(device)
    except dgl.DGLError:
        return False
    return True


def on_device(graph: dgl.DGLGraph, device: torch.device) -> Edges:
    return (DGLEdges if dgl_supports(device) else TorchEdges)(graph, device)
