"""An example as a model with given settings reads it, before any string becomes an id."""

from collections import Counter
from functools import cached_property, lru_cache

from graphwriter.codec.finder import MentionFinder
from graphwriter.codec.mentions import MentionKind, graph_mentions
from graphwriter.codec.tokens import Mention, Token, tokenise
from graphwriter.config import Config
from graphwriter.data.example import Example, Triple
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.english.labels import predicate_words

_UNTYPED = {
    ValueKind.NUMBER: "NUMBER",
    ValueKind.MEASURE: "NUMBER",
    ValueKind.YEAR: "DATE",
    ValueKind.DATE: "DATE",
}


class PreprocessedExample:
    """Attributes:
    triples: In the order of the linearisation: sorted, so that their given order has no effect.
    placeholders: Under `delexicalise`, each entity's stand-in, such as `<PERSON 2>`.
    """

    def __init__(self, example: Example, config: Config, *, order: list[Triple] | None = None) -> None:
        self.example = example
        self.config = config
        self.triples = order or sorted(example.triples, key=lambda triple: (triple.predicate, triple))
        self.mentions = graph_mentions(example, predicates=config.predicate_words and config.copy == "entities")
        self.placeholders = self._number_by_type() if config.delexicalise else {}

    def _number_by_type(self) -> dict[str, str]:
        arguments = [name for triple in self.triples for name in (triple.subject, triple.object)]
        counts: Counter[str] = Counter()
        placeholders = {}
        for name in dict.fromkeys([*arguments, *self.example.entities]):
            kind = self.example.types.get(name, _UNTYPED.get(value_kind(name), "ENTITY")).upper()
            counts[kind] += 1
            placeholders[name] = f"<{kind} {counts[kind]}>"
        return placeholders

    @property
    def finder(self) -> MentionFinder:
        return _finder(tuple(self.mentions))

    @cached_property
    def linearisation(self) -> tuple[list[str], dict[str | Triple, int]]:
        """The tokens of `s , p , o ; s , p , o`, and where each entity and predicate first stands."""
        tokens: list[str] = []
        positions: dict[str | Triple, int] = {}

        def add(part: str | Triple, separator: str) -> None:
            positions.setdefault(part, len(tokens))
            if isinstance(part, Triple):
                tokens.extend(predicate_words(part.predicate))
            else:
                tokens.extend([self.placeholders[part]] if self.placeholders else _name_tokens(part))
            tokens.append(separator)

        for triple in self.triples:
            add(triple.subject, ",")
            add(triple, ",")
            add(triple.object, ";")
        for name in self.example.entities:
            if name not in positions:
                add(name, ";")
        return tokens[:-1] or [";"], positions

    def segment(self, text: str, *, fuzzy: bool = True) -> list[Token]:
        """A text as the tokens that this model would emit for it."""
        if self.config.copy == "entities":
            return self.finder.segment(text, fuzzy=fuzzy)
        if self.placeholders:
            tokens = self.finder.segment(text, fuzzy=fuzzy)
            return [self.placeholders[token.referent] if isinstance(token, Mention) else token for token in tokens]
        return tokenise(text)

    def restore(self, tokens: list[Token]) -> list[Token]:
        """Put the entities back in place of their stand-ins."""
        names = {stand_in: Mention(name, MentionKind.FULL, name) for name, stand_in in self.placeholders.items()}
        return [names.get(token, token) if isinstance(token, str) else token for token in tokens]


# A graph's texts come one after another. Keeping every graph's finder would take more memory than the data.
_finder = lru_cache(maxsize=16)(MentionFinder)


@lru_cache(maxsize=1 << 16)
def _name_tokens(name: str) -> tuple[str, ...]:
    return tuple(map(str, tokenise(name)))


def is_placeholder(word: str) -> bool:
    return " " in word
