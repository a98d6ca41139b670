"""LSTM decoders: stacked, which trains on whole texts at once, and with input feeding."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from graphwriter.config import Config
from graphwriter.decoders.base import DECODERS, Decoded, Decoder, Readers
from graphwriter.device import in_fp32
from graphwriter.nn.attention import Keys
from graphwriter.nn.blocks import Dropout, Tanh
from graphwriter.nn.lstm import lstm_update
from graphwriter.nn.products import Linear, at_each_step, linear
from graphwriter.nn.replay import can_record, scan

# Recording a step on a GPU costs as much as running several.
_FEWEST_STEPS_TO_REPLAY = 8


@DECODERS.register("lstm")
def lstm_decoder(config: Config, *, banks: int, features: int) -> Decoder:
    kind = InputFeedingLSTM if config.input_feeding else StackedLSTM
    return kind(config, banks=banks, features=features)


class StackedLSTM(Decoder):
    """Each LSTM layer is followed by attention, so a later layer remembers what an earlier one read."""

    replayable = True

    def __init__(self, config: Config, *, banks: int, features: int) -> None:
        super().__init__()
        dim, layers = config.dim, range(config.decoder_layers)
        self.project = Linear(config.word_dim, dim) if config.word_dim != dim else nn.Identity()
        self.initial = Linear(dim, 2 * dim * len(layers))
        self.lstms = nn.ModuleList(nn.LSTM(dim, dim, batch_first=True) for _ in layers)
        self.readers = nn.ModuleList(Readers(config, banks=banks, features=features) for _ in layers)
        self.mixers = nn.ModuleList(Linear((1 + banks) * dim, dim) for _ in layers)
        self.norms = nn.ModuleList(nn.LayerNorm(dim) for _ in layers)
        self.query_norms = nn.ModuleList(nn.LayerNorm(dim) for _ in layers)
        self.dropout = Dropout(config.dropout)

    def start(self, summary: Tensor) -> tuple[Tensor, ...]:
        return self.initial(summary).tanh().chunk(2 * len(self.lstms), dim=-1)

    def forward(
        self, inputs: Tensor, carry: tuple[Tensor, ...], keys: list[list[Keys]], features: Tensor | None
    ) -> Decoded:
        states, attention = self.project(inputs), None
        carried: list[Tensor] = []
        for layer, lstm in enumerate(self.lstms):
            hidden, cell = carry[2 * layer : 2 * layer + 2]
            outputs, hidden, cell = _run_lstm(lstm, states, hidden, cell)
            carried += [hidden, cell]
            outputs = self.query_norms[layer](outputs)
            contexts, attention = self.readers[layer](outputs, keys[layer], features)
            mixed = self.mixers[layer](torch.cat([outputs, *contexts], dim=-1))
            states = self.norms[layer](states + self.dropout(nn.functional.gelu(mixed)))
        return Decoded(states, tuple(carried), attention)


def _run_lstm(lstm: nn.Module, inputs: Tensor, hidden: Tensor, cell: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    inputs, hidden, cell = inputs.float(), hidden.float(), cell.float()
    with in_fp32(inputs.device):
        if inputs.shape[1] == 1:
            # The fused kernel repacks its weights on every call, which costs more than one step does.
            of_input, of_hidden, input_bias, hidden_bias = lstm.parameters()
            gates = linear(inputs[:, 0], of_input, input_bias), linear(hidden, of_hidden, hidden_bias)
            hidden, cell = lstm_update(*gates, cell)
            return hidden[:, None], hidden, cell
        outputs, (hidden, cell) = lstm(inputs, (hidden[None].contiguous(), cell[None].contiguous()))
    return outputs, hidden[0], cell[0]


class InputFeedingLSTM(Decoder):
    """Each step reads the previous step's attention contexts, as GraphWriter's decoder does.

    With `coverage_weight`, attention also sees the weight that each position has had so far, and
    attending to a position again is penalised (See et al. 2017).
    """

    replayable = True

    def __init__(self, config: Config, *, banks: int, features: int) -> None:
        super().__init__()
        dim = config.dim
        self.coverage_weight = config.coverage_weight if banks else 0.0
        self.context_dim = banks * dim
        self.attention_heads = 1 if config.attention == "additive" else config.heads
        self.initial = Linear(dim, 2 * dim * config.decoder_layers)
        # The words' share of the first layer's gates is one product for the whole text.
        self.word_gates = Linear(config.word_dim, 4 * dim)
        below = [self.context_dim] + [dim] * (config.decoder_layers - 1)
        self.gates = nn.ModuleList(Linear(width + dim, 4 * dim, bias=layer > 0) for layer, width in enumerate(below))
        features += bool(self.coverage_weight)
        self.readers = nn.ModuleList([Readers(config, banks=banks, features=features)])
        self.output = nn.Sequential(
            Linear(dim + self.context_dim, dim), Tanh(), nn.LayerNorm(dim), Dropout(config.dropout)
        )

    def start(self, summary: Tensor) -> tuple[Tensor, ...]:
        states = self.initial(summary).tanh().chunk(2 * len(self.gates), dim=-1)
        context = summary.new_zeros(len(summary), self.context_dim)
        coverage = summary.new_zeros(len(summary), 1)
        return (context, coverage, *states)

    def forward(
        self, inputs: Tensor, carry: tuple[Tensor, ...], keys: list[list[Keys]], features: Tensor | None
    ) -> Decoded:
        context, coverage, *states = carry
        rows, steps, banks = len(inputs), inputs.shape[1], keys[0]
        positions = banks[0].bias.shape[-1] if banks else 0
        if self.coverage_weight:
            coverage = coverage.expand(-1, positions)
        first = (context.new_zeros(rows, self.attention_heads * positions), context, coverage, *states)
        sequences = [self.word_gates(inputs)] + ([] if features is None else [features])
        if steps >= _FEWEST_STEPS_TO_REPLAY and can_record(inputs.device):
            history = scan(partial(self._step, self.gates), first, sequences, banks, layers=[self.gates, self.readers])
            last = [part[:, -1] for part in history]
        else:
            history, last = self._unroll(first, sequences, banks)
        attention, contexts, hidden = history[0], history[1], history[-2]
        penalty = None
        if self.coverage_weight:
            penalty = self.coverage_weight * torch.minimum(attention, history[2] - attention).sum(-1)
        return Decoded(
            self.output(torch.cat([hidden, contexts], dim=-1)),
            tuple(last[1:]),
            attention.unflatten(-1, (-1, positions)) if banks else None,
            penalty,
        )

    def _unroll(
        self, carry: Sequence[Tensor], sequences: list[Tensor], banks: list[Keys]
    ) -> tuple[Sequence[Tensor], list[Tensor]]:
        """As `scan`, by a plain loop. Also returns the last carry."""
        projections = [at_each_step(layer, sequences[0]) for layer in self.gates]
        banks = self.readers[0].for_steps(banks, sequences[0])  # type: ignore[operator]
        carries = []
        for inputs in zip(*(sequence.unbind(1) for sequence in sequences), strict=True):
            carry = self._step(projections, carry, inputs, banks)
            carries.append(carry)
        return [torch.stack(parts, dim=1) for parts in zip(*carries, strict=True)], list(carry)

    def _step(
        self,
        projections: Iterable[Callable[[Tensor], Tensor]],
        carry: Sequence[Tensor],
        inputs: Sequence[Tensor],
        banks: list[Keys],
    ) -> list[Tensor]:
        """The carry is the attention, the contexts, the coverage, and each layer's hidden and cell states."""
        attention, context, coverage, *states = carry
        word_gates, *features = inputs
        hidden = context
        for layer, project in enumerate(projections):
            gates = project(torch.cat([hidden, states[2 * layer]], dim=-1))
            hidden, cell = lstm_update(gates, torch.zeros_like(gates) if layer else word_gates, states[2 * layer + 1])
            states[2 * layer : 2 * layer + 2] = hidden, cell
        if banks:
            features += [coverage[..., None]] if self.coverage_weight else []
            seen = torch.cat(features, dim=-1)[:, None] if features else None
            contexts, weights = self.readers[0](hidden[:, None], banks, seen)
            attention, context = weights.flatten(1), torch.cat(contexts, dim=-1)[:, 0]
        return [attention, context, coverage + attention if self.coverage_weight else coverage, *states]
