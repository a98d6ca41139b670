"""A generated text, with what each sentence states."""

from dataclasses import dataclass
from typing import Any

from graphwriter.codec.tokens import is_unspaced
from graphwriter.data.example import Triple


@dataclass(frozen=True)
class Sentence:
    """literal: True where the last resort wrote the sentence instead of the model."""

    text: str
    triples: tuple[Triple, ...]
    literal: bool = False


@dataclass(frozen=True)
class Description:
    """A text that was not checked has no `sentences`, because nothing is known of what it states."""

    text: str
    checked: bool
    sentences: tuple[Sentence, ...] = ()

    @classmethod
    def of(cls, sentences: list[Sentence]) -> "Description":
        parts = [sentence.text + ("" if is_unspaced(sentence.text[-1]) else " ") for sentence in sentences]
        return cls("".join(parts).rstrip(), checked=True, sentences=tuple(sentences))

    def to_json(self) -> dict[str, Any]:
        sentences = [vars(sentence) | {"triples": list(map(list, sentence.triples))} for sentence in self.sentences]
        return {"text": self.text, "checked": self.checked, "sentences": sentences}
