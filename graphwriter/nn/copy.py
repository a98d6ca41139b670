"""The output layer: a gate between writing a word and copying from the graph."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from graphwriter.codec.batch import Batch
from graphwriter.codec.mentions import MentionKind
from graphwriter.codec.vocabulary import PAD
from graphwriter.device import in_fp32
from graphwriter.nn.attention import MASKED, Bank, by_graph, look_up
from graphwriter.nn.blocks import embedding
from graphwriter.nn.products import Linear


class Slots(NamedTuple):
    """What each graph offers to copy. Several pointers may lead to one slot.

    Attributes:
        keys: [graphs, pointers, dim]
        positions: [graphs, pointers] where each pointer stands in the first bank.
        membership: [graphs, pointers, slots] 1 where a pointer leads to a slot.
        inputs: [graphs, slots, word_dim] what the decoder reads after copying a slot.
        covers: [graphs, slots, positions] 1 at the positions that count as copied once a slot is.
        words: [graphs, slots] the id of the vocabulary word that spells the same token as a slot, or PAD.
    """

    keys: Tensor
    positions: Tensor
    membership: Tensor
    inputs: Tensor
    covers: Tensor
    words: Tensor


class CopyHead(nn.Module):
    def __init__(self, dim: int, word_dim: int, *, features: int, shares_words: bool) -> None:
        super().__init__()
        self.shares_words = shares_words
        self.form_scale = embedding(len(MentionKind), dim, std=0.3)
        self.form_shift = embedding(len(MentionKind), dim, std=0.3)
        self.key = Linear(dim, dim, bias=False)
        self.input = Linear(dim, word_dim, bias=False)
        self.gate = Linear(dim, 1)
        self.feature_weights = Linear(dim, features) if features else None

    def prepare(self, bank: Bank, batch: Batch) -> Slots:
        positions, kinds, slots = batch.pointers.unbind(-1)
        states = look_up(bank.states, positions) * (1 + self.form_scale(kinds)) + self.form_shift(kinds)
        membership = _one_hot(slots, batch.slot_words.shape[1]) * batch.pointer_mask[..., None]
        by_slot = membership.transpose(1, 2)
        inputs = self.input(by_slot @ states / by_slot.sum(-1, keepdim=True).clamp(min=1))
        covers = by_slot @ _one_hot(positions, bank.mask.shape[1])
        keys = self.key(states) * states.shape[-1] ** -0.5
        return Slots(keys, positions, membership, inputs, covers.float(), batch.slot_words)

    def forward(
        self, states: Tensor, word_log_probs: Tensor, slots: Slots, features: Tensor | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """A `Prediction`'s `log_probs`, `copy_log_prob` and `slot_probs`."""
        graphs, shape = len(slots.keys), states.shape[:2]
        states = by_graph(states, graphs)
        scores = (states @ slots.keys.transpose(1, 2)).float()
        if self.feature_weights is not None and features is not None:
            shifts = (by_graph(features, graphs) * self.feature_weights(states)[:, :, None]).sum(-1)
            scores = scores + shifts.gather(2, slots.positions[:, None].expand_as(scores))
        is_pointer = slots.membership.sum(-1)[:, None] > 0
        with in_fp32(states.device):
            mass = scores.masked_fill(~is_pointer, MASKED).softmax(-1) @ slots.membership
            gate = self.gate(states.float()).masked_fill(~is_pointer.any(-1, keepdim=True), MASKED)
        is_slot = slots.membership.sum(1)[:, None] > 0
        copied = (mass.clamp(min=1e-30).log() + logsigmoid(gate)).masked_fill(~is_slot, MASKED)
        written = by_graph(word_log_probs, graphs) + logsigmoid(-gate)
        if self.shares_words:
            # A word that can be both copied and written gets the sum of the two probabilities.
            words = slots.words[:, None].expand_as(copied)
            shared = copied.masked_fill(words == PAD, MASKED)
            before = written.gather(2, words)
            written = written.scatter_add(2, words, torch.logaddexp(before, shared) - before)
            copied = copied.masked_fill(words != PAD, MASKED)
        log_probs = torch.cat([written, copied], dim=-1).reshape(*shape, -1)
        return log_probs, logsigmoid(gate).reshape(shape), mass.reshape(*shape, -1)


def _one_hot(ids: Tensor, size: int) -> Tensor:
    return (ids[..., None] == torch.arange(size, device=ids.device)).float()
