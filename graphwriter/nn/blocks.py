"""Small modules and initialisers, most of them parts of a Transformer block."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from graphwriter.nn.products import Linear


class Dropout(nn.Dropout):
    """Dropout that is faster on a CPU, because one 64-bit random number serves four units."""

    def forward(self, states: Tensor) -> Tensor:
        if not (self.training and self.p and states.is_cpu):
            return super().forward(states)
        bits = torch.empty(-(-states.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        kept = bits.view(torch.int16)[: states.numel()].view(states.shape) >= int((self.p - 0.5) * 2**16)
        return states * kept.to(states.dtype).div_(1 - self.p)


def tanh(values: Tensor) -> Tensor:
    """By way of a sigmoid where no gradient is needed: MKL's tanh is five times slower on AMD processors."""
    return values.tanh() if values.requires_grad else (2 * values.float()).sigmoid_().mul_(2).sub_(1)


class Tanh(nn.Module):
    def forward(self, states: Tensor) -> Tensor:
        return tanh(states)


class FeedForward(nn.Module):
    """The second half of a block: normalise, two linear maps, and add to the input."""

    def __init__(self, dim: int, *, ratio: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(dim),
            Linear(dim, ratio * dim),
            nn.ReLU(inplace=True),
            Linear(ratio * dim, dim),
            Dropout(dropout),
        )

    def forward(self, states: Tensor) -> Tensor:
        return states + self.layers(states)


class Holder(nn.ModuleList):
    """Runs a function of its modules as a `forward`, which `functional_call` and DistributedDataParallel need."""

    def forward(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(*arguments)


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
