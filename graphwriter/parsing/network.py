"""The parser's network: for each ordered pair of entities, whether a text links them, and by which predicate."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from graphwriter.codec.vocabulary import PAD
from graphwriter.nn.blocks import Dropout, embedding

_LAYERS = 2
# Two mentions are told how many others lie between them, up to this many.
_FARTHEST = 6
_LARGEST_SCORE = 20


class Pairs(NamedTuple):
    """By text, subject and object.

    Attributes:
        odds: [texts, entities, entities] of a link; zero for padding.
        states: [texts, entities, entities, width].
    """

    odds: Tensor
    states: Tensor


class PairNetwork(nn.Module):
    """Attributes:
    uses: [predicates] how many training triples had each.
    """

    uses: Tensor

    def __init__(self, *, words: int, predicates: int, dim: int) -> None:
        super().__init__()
        width = 2 * dim
        self.words = embedding(words, dim, std=0.3)
        self.layers = nn.ModuleList(_BothWays(width if layer else dim, dim) for layer in range(_LAYERS))
        self.dropout = Dropout(0.1)
        self.roles = nn.Linear(width, 2 * width)
        self.distances = embedding(2 * _FARTHEST + 1, width, std=0.1)
        self.mix = nn.Linear(width, width)
        self.link = nn.Linear(width, 1)
        self.label = nn.Linear(width, predicates)
        self.label_words = nn.Linear(width, dim, bias=False)
        self.register_buffer("uses", torch.zeros(predicates, dtype=torch.long))

    def forward(self, ids: Tensor, mentions: Tensor, counts: Tensor) -> Pairs:
        """ids: [texts, words]; mentions: [texts, mentions, 2] positions and entities; counts: [texts] of mentions."""
        states = self.words(ids)
        for layer in self.layers:
            states = self.dropout(layer(states, (ids != PAD).sum(1)))
        positions, entities = mentions.unbind(-1)
        order = torch.arange(positions.shape[1])
        subjects, objects = self.roles(states.take_along_dim(positions[..., None], 1)).chunk(2, -1)
        distances = self.distances((order - order[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST)
        pairs = (subjects[:, :, None] + objects[:, None] + distances).relu()
        pairs = pairs + self.mix(pairs).relu()
        odds = self.link(pairs).clamp(-_LARGEST_SCORE, _LARGEST_SCORE).exp()
        # Any two mentions may state the link, so their odds add up, and weigh their states.
        referents = (nn.functional.one_hot(entities) * (order < counts[:, None])[..., None]).to(pairs.dtype)
        sums = torch.einsum("tme,tmnw,tnf->tefw", referents, torch.cat([odds, odds * pairs], -1), referents)
        return Pairs(sums[..., 0], sums[..., 1:] / sums[..., :1].clamp(min=1e-12))

    def predicates(self, states: Tensor, spellings: Tensor, *, prior: float) -> Tensor:
        """[pairs, width] -> [pairs, predicates] logits.

        Args:
            spellings: [predicates, words] the ids of each predicate's own words, from which a rare one is learned.
            prior: The weight of how common a predicate is. With 0, the logits compare the wording alone.
        """
        spelled = (self.words(spellings) * (spellings != PAD)[..., None]).sum(1)
        return self.label(states) + self.label_words(states) @ spelled.T / 4 + prior * self.uses.log1p()


class _BothWays(nn.Module):
    """A bidirectional LSTM over padded rows. Packing them would forgo the CPU's fused kernel."""

    def __init__(self, inputs: int, dim: int) -> None:
        super().__init__()
        self.onward, self.backward = (nn.LSTM(inputs, dim, batch_first=True) for _ in range(2))

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        steps = states.shape[1]
        mirror = ((lengths[:, None] - 1 - torch.arange(steps)) % steps)[..., None]
        backward, _ = self.backward(states.take_along_dim(mirror, 1))
        return torch.cat([self.onward(states)[0], backward.take_along_dim(mirror, 1)], -1)
