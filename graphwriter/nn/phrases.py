"""A bidirectional LSTM over names, titles and linearised triples."""

from contextlib import nullcontext

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from graphwriter.codec.vocabulary import PAD
from graphwriter.device import in_fp32, send
from graphwriter.nn.attention import Bank


class PhraseEncoder(nn.Module):
    def __init__(self, word_dim: int, dim: int, *, layers: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(word_dim, dim // 2, layers, batch_first=True, bidirectional=True)

    def forward(self, embedded: Tensor, ids: Tensor, lengths: list[int]) -> Bank:
        """[phrases, words, word_dim] -> a state for each word."""
        # Packing refuses an empty phrase, so that reads one padding word, which the mask then hides.
        # The order is found on the host, where the lengths are, so that a GPU is never waited for.
        read, order = torch.tensor(lengths).clamp(min=1).sort(descending=True, stable=True)
        packed = pack_padded_sequence(embedded.index_select(0, send(order, ids.device)), read, batch_first=True)
        # Autocast would run cuDNN's LSTM in fp16, which needs loss scaling.
        with nullcontext() if ids.is_cpu else in_fp32(ids.device):
            states, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        return Bank(states.index_select(0, send(order.argsort(), ids.device)), ids != PAD)


def mean_pool(bank: Bank) -> Tensor:
    """[rows, dim]; zero for an empty row."""
    mask = bank.mask[..., None]
    return (bank.states * mask).sum(1) / mask.sum(1).clamp(min=1)
