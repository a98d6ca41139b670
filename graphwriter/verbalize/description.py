"""A generated text, with what each sentence states."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from graphwriter.codec.tokens import is_unspaced
from graphwriter.data.example import Triple


@dataclass(frozen=True)
class Sentence:
    """literal: True where the last resort wrote the sentence, by quoting a label."""

    text: str
    triples: tuple[Triple, ...]
    literal: bool = False


@dataclass(frozen=True)
class Description:
    """Raw text has no `sentences`, because nothing is known of what it states.

    Attributes:
        text: Paragraphs have a blank line between them.
        omitted: The triples that `max_facts` or a phrase of None left unsaid.
    """

    text: str
    checked: bool
    sentences: tuple[Sentence, ...] = ()
    omitted: tuple[Triple, ...] = ()

    def to_json(self) -> dict[str, Any]:
        sentences = [vars(sentence) | {"triples": list(map(list, sentence.triples))} for sentence in self.sentences]
        return vars(self) | {"sentences": sentences, "omitted": list(map(list, self.omitted))}


def running_text(sentences: Sequence[Sentence]) -> str:
    return "".join(each.text + ("" if is_unspaced(each.text[-1]) else " ") for each in sentences).rstrip()
