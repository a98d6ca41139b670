"""Attention from decoder states to a memory bank.

A bank has one row per graph. Queries may have several rows per graph, as a beam does, and the
bank is never repeated for them.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from graphwriter.nn.products import Linear, at_each_step, for_steps

# Far below any real score, yet finite: a row with nothing to attend to gives no NaN.
MASKED = -1e9


class Bank(NamedTuple):
    """states: [graphs, positions, dim]; mask: [graphs, positions], False on padding."""

    states: Tensor
    mask: Tensor


class Keys(NamedTuple):
    """A bank as one attention layer needs it, projected once for all steps.

    keys: [graphs, heads, width, positions], or for additive attention as the values are;
    values: [graphs, heads, positions, width]; bias: [graphs, 1, 1, positions];
    query: a faster stand-in for the layer's query projection, if `for_steps` has set one.
    """

    keys: Tensor
    values: Tensor
    bias: Tensor
    query: Callable[[Tensor], Tensor] | None = None


def by_graph(rows: Tensor, graphs: int) -> Tensor:
    """[rows, steps, ...] -> [graphs, rows per graph * steps, ...]"""
    return rows.reshape(graphs, -1, *rows.shape[2:])


def look_up(tables: Tensor, entries: Tensor) -> Tensor:
    """Each graph's own table [graphs, entries, width] at [rows, steps] -> [rows, steps, width]."""
    graphs, size = tables.shape[:2]
    # Whole rows are copied several times as fast as `gather` copies their elements.
    rows = entries.reshape(graphs, -1) + size * torch.arange(graphs, device=entries.device)[:, None]
    return tables.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, entries.shape)


def mask_bias(mask: Tensor) -> Tensor:
    return torch.where(mask, 0.0, MASKED)[:, None, None]


def split_heads(states: Tensor, heads: int) -> Tensor:
    """[rows, steps, dim] -> [rows, heads, steps, width]"""
    return states.unflatten(-1, (heads, -1)).transpose(1, 2)


class DotAttention(nn.Module):
    """Multi-head scaled dot-product attention. Each position's `features` shift its score, by head."""

    def __init__(self, dim: int, *, heads: int, features: int = 0) -> None:
        super().__init__()
        self.heads = heads
        self.query = Linear(dim, dim, bias=False)
        self.key_value = Linear(dim, 2 * dim, bias=False)
        self.feature_bias = Linear(features, heads, bias=False) if features else None

    def prepare(self, bank: Bank) -> Keys:
        # Values are zeroed on padding, so an empty bank, such as a missing title, gives a zero context.
        keys, values = (self.key_value(bank.states) * bank.mask[..., None]).chunk(2, dim=-1)
        keys = split_heads(keys, self.heads)
        values = split_heads(values, self.heads).contiguous()
        return Keys((keys * keys.shape[-1] ** -0.5).mT.contiguous(), values, mask_bias(bank.mask))

    def for_steps(self, bank: Keys, inputs: Tensor) -> Keys:
        """Prepare a bank for a loop over the steps of `inputs`. Results are the same, with a faster backward pass."""
        keys, values = (for_steps(part, rows=len(inputs) // len(part)) for part in (bank.keys, bank.values))
        return Keys(keys, values, bank.bias, at_each_step(self.query, inputs))

    def forward(self, states: Tensor, bank: Keys, features: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """[rows, steps, dim] -> the context, of that shape, and weights [rows, steps, heads, positions]."""
        graphs = len(bank.bias)
        queries = split_heads(by_graph((bank.query or self.query)(states), graphs), self.heads)
        scores = queries @ bank.keys + bank.bias
        if self.feature_bias is not None and features is not None:
            scores = scores + self.feature_bias(by_graph(features, graphs)).permute(0, 3, 1, 2)
        weights = scores.softmax(-1)
        context = (weights.to(bank.values.dtype) @ bank.values).transpose(1, 2).reshape(states.shape)
        return context, weights.transpose(1, 2).reshape(*states.shape[:2], self.heads, -1)


class AdditiveAttention(nn.Module):
    """Bahdanau attention, with one head. Features such as coverage enter beside the keys."""

    def __init__(self, dim: int, *, features: int = 0) -> None:
        super().__init__()
        self.query = Linear(dim, dim)
        self.key = Linear(dim, dim, bias=False)
        self.score = Linear(dim, 1, bias=False)
        self.feature_key = Linear(features, dim, bias=False) if features else None

    def prepare(self, bank: Bank) -> Keys:
        values = bank.states * bank.mask[..., None]
        return Keys(self.key(bank.states)[:, None], values[:, None], mask_bias(bank.mask))

    def for_steps(self, bank: Keys, inputs: Tensor) -> Keys:
        values = for_steps(bank.values, rows=len(inputs) // len(bank.values))
        return bank._replace(values=values, query=at_each_step(self.query, inputs))

    def forward(self, states: Tensor, bank: Keys, features: Tensor | None = None) -> tuple[Tensor, Tensor]:
        graphs = len(bank.bias)
        hidden = by_graph((bank.query or self.query)(states), graphs)[:, :, None] + bank.keys
        if self.feature_key is not None and features is not None:
            hidden = hidden + self.feature_key(by_graph(features, graphs))
        # This stands for tanh(x) = 2 * sigmoid(2x) - 1: the weights absorb the scales and the softmax removes
        # the shift. A sigmoid is several times quicker on a CPU.
        weights = (4 * self.score(hidden.sigmoid_()).squeeze(-1) + bank.bias[:, 0]).softmax(-1)
        context = weights[:, None].to(bank.values.dtype) @ bank.values
        return context.reshape(states.shape), weights.reshape(*states.shape[:2], 1, -1)
