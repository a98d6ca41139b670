"""A bidirectional LSTM over names, titles and linearised triples."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from graphwriter.data.vocabulary import PAD
from graphwriter.nn.attention import Bank


class PhraseEncoder(nn.Module):
    def __init__(self, word_dim: int, dim: int, *, layers: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(word_dim, dim // 2, layers, batch_first=True, bidirectional=True)

    def forward(self, embedded: Tensor, ids: Tensor, lengths: list[int]) -> Bank:
        """[phrases, words, word_dim] -> a state for each word."""
        # Packing refuses an empty phrase, so that reads one padding word, which the mask then hides.
        read = torch.tensor(lengths).clamp(min=1)
        packed = pack_padded_sequence(embedded, read, batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        return Bank(states, ids != PAD)


def mean_pool(bank: Bank) -> Tensor:
    """[rows, dim]; zero for an empty row."""
    mask = bank.mask[..., None]
    return (bank.states * mask).sum(1) / mask.sum(1).clamp(min=1)
