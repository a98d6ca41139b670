"""An LSTM's arithmetic, for where torch's own kernels are slow: single steps, and packed phrases on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from graphwriter.nn.blocks import tanh
from graphwriter.nn.products import for_steps, linear
from graphwriter.torch_private import fused_lstm_cell


def lstm_update(gates: Tensor, more_gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """The next hidden and cell states. The gates come as two terms of a sum, in the order of `nn.LSTM`'s."""
    if gates.is_cuda and (states := fused_lstm_cell(gates, more_gates, cell)):
        return states
    write, keep, candidate, show = (gates + more_gates).chunk(4, dim=-1)
    cell = torch.addcmul(keep.sigmoid() * cell.float(), write.sigmoid(), tanh(candidate))
    return show.sigmoid() * tanh(cell), cell


def read_both_ways(lstm: nn.LSTM, packed: PackedSequence) -> Tensor:
    """`lstm(packed)[0].data`, for a bidirectional LSTM. One loop serves both directions."""
    states, sizes = packed.data, packed.batch_sizes
    mirror = _mirror(sizes)
    weights: Any = lstm.all_weights
    for forward, backward in zip(weights[::2], weights[1::2], strict=True):
        gates = torch.stack([_input_gates(states, *forward), _input_gates(states.index_select(0, mirror), *backward)])
        first, *later = gates.split(sizes.tolist(), dim=1)
        of_hidden = for_steps(torch.stack([forward[1], backward[1]]).mT, rows=int(sizes[0]))
        hidden, cell = lstm_update(first, first.new_zeros(()), first.new_zeros(()))
        outputs = [hidden]
        for step in later:
            # Phrases are sorted by length, so those that go on come first.
            rows = step.shape[1]
            hidden, cell = lstm_update(step, hidden[:, :rows] @ of_hidden, cell[:, :rows])
            outputs.append(hidden)
        ahead, behind = torch.cat(outputs, dim=1)
        states = torch.cat([ahead, behind.index_select(0, mirror)], dim=-1)
    return states


def _input_gates(inputs: Tensor, of_input: Tensor, _: Tensor, input_bias: Tensor, hidden_bias: Tensor) -> Tensor:
    return linear(inputs, of_input, input_bias + hidden_bias)


def _mirror(sizes: Tensor) -> Tensor:
    """For each packed word, the row of the word that is as far from its phrase's end as it is from the start."""
    is_word = torch.arange(int(sizes[0])) < sizes[:, None]
    steps, phrases = is_word.nonzero(as_tuple=True)
    return (sizes.cumsum(0) - sizes)[is_word.sum(0)[phrases] - 1 - steps] + phrases
