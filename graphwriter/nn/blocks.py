"""Parts of a Transformer block."""

import torch
from torch import Tensor, nn

from graphwriter.nn.products import Linear


class FeedForward(nn.Module):
    """The second half of a block: normalise, two linear maps, and add to the input."""

    def __init__(self, dim: int, *, ratio: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(dim),
            Linear(dim, ratio * dim),
            nn.ReLU(inplace=True),
            Linear(ratio * dim, dim),
            nn.Dropout(dropout),
        )

    def forward(self, states: Tensor) -> Tensor:
        return states + self.layers(states)


def embedding(entries: int, dim: int, *, std: float) -> nn.Embedding:
    table = nn.Embedding(entries, dim)
    nn.init.normal_(table.weight, std=std)
    return table


def sinusoids(first: int, steps: int, like: Tensor) -> Tensor:
    """[steps, dim] position signals, with the width and device of `like`."""
    dim = like.shape[-1]
    rates = 10_000 ** -(torch.arange(0, dim, 2, device=like.device) / dim)
    angles = torch.arange(first, first + steps, device=like.device)[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=-1)
