"""Examples to ids, and ids to text.

Ids below V, the size of the word vocabulary, are words. V + k is copy slot k of this example.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from graphwriter.codec.features import feature_rows
from graphwriter.codec.graph import Structure, build_structure
from graphwriter.codec.hints import NAME_KINDS, name_kind, with_new_predicates_as_verbs
from graphwriter.codec.lengths import TextLengths
from graphwriter.codec.mentions import MentionKind, is_entity, predicate_mentions
from graphwriter.codec.predicates import Phrase, label_of
from graphwriter.codec.preprocess import PreprocessedExample, is_placeholder
from graphwriter.codec.tokens import GLUE, Mention, Token, detokenise, ends_sentence, words
from graphwriter.codec.vocabulary import END, PAD, UNKNOWN, Vocabulary
from graphwriter.config import Config
from graphwriter.data.example import Example, Triple
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.english.labels import predicate_words
from graphwriter.hub import Backbone

# An entity node's kind is its `ValueKind`. Six kinds of relation node follow: forward and inverse, for a label that is
# a noun, a verb phrase, or a noun with a participle (publisher, published). The root's kind is next. With
# `english_hints`, a name has one of `NAME_KINDS` after that.
_RELATION_KIND = len(ValueKind)
_ROOT_KIND = _RELATION_KIND + 6
_NAME_KIND = _ROOT_KIND + 1
# The encoder reads this many tokens of a name. The decoder copies all of it.
_PHRASE_TOKENS = 12


@dataclass(frozen=True)
class EncodedGraph:
    """One encoded graph.

    Attributes:
        phrases: The source word ids of each node.
        kinds: [nodes] the kind of value or relation.
        symbols: [nodes] the entity's type or the directed predicate; PAD for neither.
        must_copy: [nodes] a hint that the reference copies this node. It is all False outside training.
        pointers: [pointers, 4] each links a node to a slot: node, position in the linearisation, `MentionKind`, slot.
        slots: What each copy slot writes.
        slot_words: [slots] the id of the vocabulary word that spells the same token as a slot, or PAD.
        features: [nodes, node features + edge features] the user's own; an edge's are on its two relation nodes.
        sequence_nodes: The node of each id of `sequence`, for a pretrained model.
    """

    preprocessed: PreprocessedExample
    structure: Structure
    phrases: tuple[tuple[int, ...], ...]
    kinds: np.ndarray
    symbols: np.ndarray
    must_copy: np.ndarray
    pointers: np.ndarray
    slots: tuple[Token, ...]
    slot_words: np.ndarray
    title: tuple[int, ...]
    sequence: tuple[int, ...]
    features: np.ndarray
    sequence_nodes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Codec:
    """Attributes:
    words: What the decoder can write by itself.
    source_words: The lower-cased words of names, predicates and titles.
    symbols: Entity types and directed predicates.
    reads_sequence: Whether the encoder takes the linearised triples instead of the graph.
    backbone: The pretrained network that the settings name, if any.
    """

    config: Config
    reads_sequence: bool = False
    words: Vocabulary = field(default_factory=Vocabulary)
    source_words: Vocabulary = field(default_factory=Vocabulary)
    symbols: Vocabulary = field(default_factory=Vocabulary)
    lengths: TextLengths = field(default_factory=TextLengths)
    backbone: Backbone | None = None

    def grown(self, all_preprocessed: Iterable[PreprocessedExample], texts: Iterable[list[Token]]) -> "Codec":
        """Return a codec that also knows the words, types and predicates of this training data."""
        read: list[str] = []
        symbols: Counter[str] = Counter()
        for preprocessed in all_preprocessed:
            read += chain(*self._phrases(preprocessed), self._title(preprocessed), self._sequence(preprocessed))
            symbols.update(filter(None, node_symbols(preprocessed.example)))
        source_words, tokens = Counter(read), Counter(chain.from_iterable(texts))
        written = Counter({token: count for token, count in tokens.items() if isinstance(token, str)})
        for counts in (written, source_words):
            counts.update({word: self.config.min_count for word in counts if is_placeholder(word)})
        limits = {"min_count": self.config.min_count, "max_size": self.config.max_vocabulary}
        return replace(
            self,
            words=self.words.grown(written, **limits),
            source_words=self.source_words.grown(source_words, **limits),
            symbols=self.symbols.grown(symbols),
        )

    def knows(self, predicate: str) -> bool:
        return not isinstance(predicate, Phrase) and predicate_symbol(predicate) in self.symbols

    @cached_property
    def placeholder_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words.entries) if index > END and is_placeholder(word)}

    def source(self, graph: Example | PreprocessedExample) -> EncodedGraph:
        if isinstance(graph, Example) and self._has_hints and self.config.hide_rate and self.config.predicate_words:
            graph = with_new_predicates_as_verbs(graph, self.knows)
        preprocessed = graph if isinstance(graph, PreprocessedExample) else PreprocessedExample(graph, self.config)
        example = preprocessed.example
        kinds = list(map(self._entity_kind, example.entities))
        for triple in example.triples:
            label = label_of(triple)
            has_participle = predicate_mentions(label)[-1].kind == MentionKind.PARTICIPLE
            forward = _RELATION_KIND + 2 * label.is_verb + 4 * has_participle
            kinds += [forward, forward + 1]
        slots, pointers = self._pointers(preprocessed)
        return EncodedGraph(
            preprocessed=preprocessed,
            structure=build_structure(example, shortcut_edges=self.config.shortcut_edges),
            phrases=tuple(map(self.source_words.ids, self._phrases(preprocessed))),
            kinds=np.array([*kinds, _ROOT_KIND]),
            symbols=np.array([self.symbols.id(symbol) if symbol else PAD for symbol in node_symbols(example)]),
            must_copy=np.zeros(len(kinds) + 1, dtype=bool),
            pointers=np.array(pointers, dtype=np.int32).reshape(-1, 4),
            slots=slots,
            slot_words=np.array(self.words.ids(slots, absent=PAD), dtype=np.int32),
            title=self.source_words.ids(self._title(preprocessed)),
            sequence=self.source_words.ids(self._sequence(preprocessed)),
            features=feature_rows(example, self.config),
        )

    def target(self, source: EncodedGraph, tokens: Sequence[Token]) -> np.ndarray:
        """The ids of the tokens that `PreprocessedExample.segment` gave for a text, followed by END."""
        slot_ids = {slot: len(self.words) + index for index, slot in enumerate(source.slots)}
        known = self.words.ids(tokens)
        ids = [slot_ids.get(tokens[index], UNKNOWN) if id_ == UNKNOWN else id_ for index, id_ in enumerate(known)]
        return np.array([*ids, END], dtype=np.int32)

    def tokens(self, source: EncodedGraph, ids: Iterable[int]) -> list[Token]:
        """The inverse of `target`, with entities in place of their placeholders."""
        size = len(self.words)
        tokens = [self.words.entries[i] if i < size else source.slots[i - size] for i in ids if i > END]
        return source.preprocessed.restore(tokens) if source.preprocessed.placeholders else tokens

    def text(self, source: EncodedGraph, ids: Iterable[int]) -> str:
        return render(self.tokens(source, ids))

    @property
    def _has_hints(self) -> bool:
        return self.config.english_hints and self.config.language == "en"

    def _entity_kind(self, name: str) -> int:
        kind = value_kind(name)
        return _NAME_KIND + name_kind(name) if self._has_hints and kind == ValueKind.NAME else kind

    def _phrases(self, preprocessed: PreprocessedExample) -> list[Sequence[str]]:
        phrases = [
            _source_tokens([preprocessed.placeholders[name]]) if preprocessed.placeholders else _phrase(name)
            for name in preprocessed.example.entities
        ]
        for triple in preprocessed.example.triples:
            phrases += [_phrase(label_of(triple).text) if self.config.predicate_words else ()] * 2
        return [*phrases, ()]

    def _title(self, preprocessed: PreprocessedExample) -> list[str]:
        return _source_tokens(words(preprocessed.example.title or "")) if self.config.title else []

    def _sequence(self, preprocessed: PreprocessedExample) -> list[str]:
        return _source_tokens(preprocessed.linearisation[0]) if self.reads_sequence else []

    def _pointers(self, preprocessed: PreprocessedExample) -> tuple[tuple[Token, ...], list[tuple[int, int, int, int]]]:
        if self.config.copy == "none":
            return (), []
        tokens, positions = preprocessed.linearisation if self.reads_sequence else ([], {})
        if self.config.copy == "words":
            slots = {token: slot for slot, token in enumerate(dict.fromkeys(tokens))}
            return tuple(slots), [(0, index, MentionKind.FULL, slots[token]) for index, token in enumerate(tokens)]
        entities = preprocessed.example.entities
        entity_nodes = {name: node for node, name in enumerate(entities)}
        relation_nodes: dict[str, list[tuple[int, Triple]]] = {}
        for index, triple in enumerate(preprocessed.example.triples):
            relation_nodes.setdefault(label_of(triple).text, []).append((len(entities) + 2 * index, triple))
        pointers = []
        for slot, mention in enumerate(preprocessed.mentions):
            referents = (
                [(entity_nodes[mention.referent], mention.referent)]
                if is_entity(mention)
                else relation_nodes[mention.referent]
            )
            pointers += [(node, positions.get(referent, 0), mention.kind, slot) for node, referent in referents]
        return tuple(preprocessed.mentions), pointers


def node_kinds(config: Config) -> int:
    """How many values `EncodedGraph.kinds` has."""
    return _NAME_KIND + NAME_KINDS * config.english_hints


def render(tokens: Sequence[Token]) -> str:
    """Tokens as ordinary text. A predicate's words take a capital where they open a sentence."""
    cased = [
        token._replace(text=token.text[0].upper() + token.text[1:])
        if isinstance(token, Mention) and not is_entity(token) and (index == 0 or ends_sentence(tokens[index - 1]))
        else token
        for index, token in enumerate(tokens)
    ]
    return detokenise(cased)


def _source_tokens(tokens: Iterable[str]) -> list[str]:
    return [token.strip(GLUE).lower() for token in tokens]


@lru_cache(maxsize=1 << 16)
def _phrase(label: str) -> Sequence[str]:
    return tuple(_source_tokens(words(label)[:_PHRASE_TOKENS]))


@lru_cache(maxsize=1 << 14)
def predicate_symbol(predicate: str, direction: str = ">") -> str:
    """A predicate's entry in `Codec.symbols`. `birthPlace` and `birth_place` get the same one."""
    return f"{direction} {' '.join(predicate_words(predicate)).lower()}"


def node_symbols(example: Example) -> list[str | None]:
    symbols = [f"type {example.types[name]}" if name in example.types else None for name in example.entities]
    for _, predicate, _ in example.triples:
        # No vocabulary holds "phrase", so a `Phrase` gets the unknown id even if it spells a known predicate.
        is_phrase = isinstance(predicate, Phrase)
        symbols += ["phrase" if is_phrase else predicate_symbol(predicate, direction) for direction in "><"]
    return [*symbols, None]
