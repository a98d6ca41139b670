"""Optional additions to a node's first state: the user's own features, and a pretrained embedding of its label."""

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch, pad
from graphwriter.config import Config
from graphwriter.device import in_fp32, send
from graphwriter.hub import Backbone
from graphwriter.nn.products import Linear

_LABEL_PIECES = 32
_REMEMBERED_LABELS = 50_000


class GivenFeatures(nn.Module):
    """Adds a projection of `Batch.features` to the nodes, if the model was trained with any."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        width = config.node_features + config.edge_features
        self.project = Linear(width, config.dim, bias=False) if width else None

    def forward(self, batch: Batch, nodes: Tensor) -> Tensor:
        return nodes if self.project is None else nodes + self.project(batch.features)


class LabelEmbeddings(nn.Module):
    """The mean state of a frozen text encoder for each label, and a projection that is trained."""

    def __init__(self, backbone: Backbone, dim: int) -> None:
        super().__init__()
        self.backbone = backbone
        self.network = backbone.blank("AutoModel").requires_grad_(False).eval()
        self.project = Linear(self.network.config.hidden_size, dim, bias=False)
        self._vectors: dict[str, Tensor] = {}

    def train(self, mode: bool = True) -> "LabelEmbeddings":
        return self

    def forward(self, labels: list[str]) -> Tensor:
        """[labels, dim]"""
        # Other threads may be reading the old vectors, so those are replaced and never cleared.
        vectors = self._vectors = self._vectors if len(self._vectors) < _REMEMBERED_LABELS else {}
        for label in labels:
            if label not in vectors:
                vectors[label] = self._embed(label)
        return self.project(send(torch.stack([vectors[label] for label in labels]), self.project.weight.device))

    @torch.no_grad()
    def _embed(self, label: str) -> Tensor:
        """Embed one label, unbatched, so that its vector never depends on others and a resumed run repeats exactly."""
        device = self.project.weight.device
        ids = send(pad([self.backbone.splitter.encode(label).ids[:_LABEL_PIECES]]), device)
        with in_fp32(device):
            mean = self.network(input_ids=ids).last_hidden_state[0].mean(0)
        return nn.functional.layer_norm(mean, mean.shape).cpu()
