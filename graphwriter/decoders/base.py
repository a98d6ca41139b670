"""What every decoder takes and returns."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from torch import Tensor, nn

from graphwriter.config import Config
from graphwriter.nn.attention import AdditiveAttention, Bank, DotAttention, Keys
from graphwriter.registry import Registry


class Decoded(NamedTuple):
    """Attributes:
    outputs: [rows, steps, dim]
    carry: The state after the last step. Every tensor has its rows first.
    attention: [rows, steps, heads, positions] over the first bank, if there is one.
    penalty: [rows, steps] to add to the training loss, if the decoder has one.
    """

    outputs: Tensor
    carry: tuple[Tensor, ...]
    attention: Tensor | None
    penalty: Tensor | None = None


class Readers(nn.ModuleList):
    """One attention for each bank. Only the first takes `features`, such as whether a node has been copied."""

    def __init__(self, config: Config, *, banks: int, features: int) -> None:
        counts = [features if bank == 0 else 0 for bank in range(banks)]
        super().__init__(
            AdditiveAttention(config.dim, features=count)
            if config.attention == "additive"
            else DotAttention(config.dim, heads=config.heads, features=count)
            for count in counts
        )

    def prepare(self, banks: Sequence[Bank]) -> list[Keys]:
        return [attention.prepare(bank) for attention, bank in zip(self, banks, strict=True)]  # type: ignore[operator]

    def for_steps(self, keys: Sequence[Keys], inputs: Tensor) -> list[Keys]:
        return [attention.for_steps(bank, inputs) for attention, bank in zip(self, keys, strict=True)]  # type: ignore[operator]

    def forward(
        self, states: Tensor, keys: Sequence[Keys], features: Tensor | None
    ) -> tuple[list[Tensor], Tensor | None]:
        """Each bank's context, and the weights over the first."""
        results = [attention(states, bank, features) for attention, bank in zip(self, keys, strict=True)]
        return [context for context, _ in results], results[0][1] if results else None


class Decoder(nn.Module):
    """Built as `Decoder(config, banks=, features=)`. One `forward` serves a whole text and a single step.

    Attributes:
        replayable: Whether a step meets the conditions of `nn.replay.Replayed`, so that a GPU can replay it.
    """

    readers: nn.ModuleList
    replayable = False

    def prepare(self, banks: Sequence[Bank]) -> list[list[Keys]]:
        """Project keys and values once, for each layer that attends."""
        return [readers.prepare(banks) for readers in self.readers]  # type: ignore[operator]

    def start(self, summary: Tensor) -> tuple[Tensor, ...]:
        """The carry before the first step, from the encoder's summary [rows, dim]."""
        raise NotImplementedError

    def forward(
        self, inputs: Tensor, carry: tuple[Tensor, ...], keys: list[list[Keys]], features: Tensor | None
    ) -> Decoded:
        """inputs: [rows, steps, word_dim]; features: [rows, steps, positions, features]."""
        raise NotImplementedError


DECODERS: Registry[Callable[..., Decoder]] = Registry("decoder")
