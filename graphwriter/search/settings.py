"""How texts compete, in a search and among the candidates of checked text. Importing this does not import torch."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Search:
    """The best of a beam, or with `sample`, one draw at `temperature`. A beam of 1 is greedy."""

    beam_size: int = 4
    length_penalty: float = 1.0
    sample: bool = False
    temperature: float = 1.0
    max_length: int | None = None

    @property
    def is_beam(self) -> bool:
        return self.beam_size > 1 and not self.sample
