"""Make an encoder of any DGL layer."""

import copy
from typing import Any

from torch import Tensor, nn

from graphwriter.device import in_fp32
from graphwriter.encoders.base import Encoder
from graphwriter.encoders.graph import GraphEncoder
from graphwriter.errors import ConfigError
from graphwriter.nn.messages import DGLEdges, Edges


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
        with in_fp32(states.device), edges.graph.local_scope():
            result = self.layer(edges.graph, states.float()).flatten(1)
        if result.shape != states.shape:
            raise ConfigError(f"{name} must give {states.shape[1]} features a node, not {result.shape[1]}")
        return result


def encoder_class(part: Any) -> type[Encoder]:
    """`part` is an `Encoder` subclass, a function from a width to a DGL layer, or a layer to repeat."""
    if isinstance(part, type) and issubclass(part, Encoder):
        return part

    class LayerEncoder(GraphEncoder):
        def make_layer(self) -> nn.Module:
            return DGLLayer(copy.deepcopy(part) if isinstance(part, nn.Module) else part(self.config.dim))

    return LayerEncoder
