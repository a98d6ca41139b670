"""The phrase encoder gives what `nn.LSTM` gives for each phrase alone."""

import random

import pytest
import torch
from torch import nn

from graphwriter.codec.batch import pad
from graphwriter.encoders.base import PhraseEncoder


@pytest.mark.parametrize("seed", range(12))
def test_states_and_gradients(seed):
    rng = random.Random(seed)
    torch.manual_seed(seed)
    longest = rng.choice([1, 2, 7])
    phrases = [rng.choices(range(1, 9), k=rng.randint(0, longest)) for _ in range(rng.randint(0, 5))]
    phrases.insert(rng.randint(0, len(phrases)), [3] * longest)
    words, encoder = nn.Embedding(9, 5), PhraseEncoder(5, 6, layers=1 + seed % 2)
    bank = encoder(words, pad(phrases), list(map(len, phrases)))
    found = bank.states[bank.mask]
    expected = torch.cat([encoder.lstm(words(torch.tensor(phrase)))[0] for phrase in phrases if phrase])
    weights, leaves = torch.randn_like(found), [words.weight, *encoder.parameters()]
    torch.testing.assert_close(
        *([out, *torch.autograd.grad(out, leaves, weights, materialize_grads=True)] for out in (found, expected))
    )
