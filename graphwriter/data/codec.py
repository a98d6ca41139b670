"""Examples to ids, and ids to text.

Ids below V, the size of the word vocabulary, are words. V + k is copy slot k of this example.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from graphwriter.config import Config
from graphwriter.data.example import Example, Triple
from graphwriter.data.forms import FormKind, is_entity, predicate_forms
from graphwriter.data.graph import Structure, build_structure
from graphwriter.data.lexicon import Lexicon
from graphwriter.data.predicates import Phrase, predicate_words, wording
from graphwriter.data.tokens import GLUE, Form, Piece, detokenise, ends_sentence, words
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.data.view import View, is_placeholder
from graphwriter.data.vocabulary import END, PAD, UNKNOWN, Vocabulary

# Node kinds follow the value kinds: a forward and an inverse node for each of noun, verb phrase and
# noun made from a verb, then the root.
_RELATION_KIND = len(ValueKind)
_ROOT_KIND = _RELATION_KIND + 6
NODE_KINDS = _ROOT_KIND + 1
# The encoder reads this many tokens of a name. The decoder copies all of it.
_PHRASE_TOKENS = 12


@dataclass(frozen=True)
class Source:
    """One encoded graph.

    Attributes:
        phrases: The source word ids of each node.
        kinds: [nodes] the kind of value or relation.
        symbols: [nodes] the entity's type or the directed predicate; PAD for neither.
        wanted: [nodes] whether the text is asked to copy this node.
        pointers: [pointers, 4] node, position in the linearisation, form kind and slot.
        slots: What each copy slot writes.
        slot_words: [slots] the word that a slot shares its probability with, or PAD.
    """

    view: View
    structure: Structure
    phrases: tuple[tuple[int, ...], ...]
    kinds: np.ndarray
    symbols: np.ndarray
    wanted: np.ndarray
    pointers: np.ndarray
    slots: tuple[Piece, ...]
    slot_words: np.ndarray
    title: tuple[int, ...]
    sequence: tuple[int, ...]


@dataclass(frozen=True)
class Codec:
    """Attributes:
    words: What the decoder can write by itself.
    source_words: The lower-cased words of names, predicates and titles.
    symbols: Entity types and directed predicates.
    reads_sequence: Whether the encoder takes the linearised triples instead of the graph.
    """

    config: Config
    reads_sequence: bool = False
    words: Vocabulary = field(default_factory=Vocabulary)
    source_words: Vocabulary = field(default_factory=Vocabulary)
    symbols: Vocabulary = field(default_factory=Vocabulary)
    lexicon: Lexicon = field(default_factory=Lexicon)

    def grown(self, views: Iterable[View], texts: Iterable[list[Piece]]) -> "Codec":
        """A codec that also knows the words, types and predicates of this training data."""
        read: list[str] = []
        symbols: Counter[str] = Counter()
        for view in views:
            read += chain(*self._phrases(view), self._title(view), self._sequence(view))
            symbols.update(filter(None, _symbols(view.example)))
        source_words, pieces = Counter(read), Counter(chain.from_iterable(texts))
        written = Counter({piece: count for piece, count in pieces.items() if isinstance(piece, str)})
        for counts in (written, source_words):
            counts.update({word: self.config.min_count for word in counts if is_placeholder(word)})
        limits = {"min_count": self.config.min_count, "max_size": self.config.max_vocabulary}
        return Codec(
            self.config,
            self.reads_sequence,
            self.words.grown(written, **limits),
            self.source_words.grown(source_words, **limits),
            self.symbols.grown(symbols),
            self.lexicon,
        )

    def knows(self, predicate: str) -> bool:
        return not isinstance(predicate, Phrase) and predicate_symbol(predicate) in self.symbols

    @cached_property
    def placeholder_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words.entries) if index > END and is_placeholder(word)}

    def source(self, graph: Example | View, *, insist: bool = False) -> Source:
        """Encode a graph. `insist` asks the text to copy every entity and every unfamiliar predicate."""
        view = graph if isinstance(graph, View) else View(graph, self.config)
        example = view.example
        kinds: list[int] = [value_kind(name) for name in example.entities]
        wanted = [insist] * len(kinds)
        for triple in example.triples:
            label = wording(triple)
            has_participle = predicate_forms(label)[-1].kind == FormKind.PARTICIPLE
            forward = _RELATION_KIND + 2 * label.is_verb + 4 * has_participle
            kinds += [forward, forward + 1]
            wanted += [insist and not self.knows(triple.predicate), False]
        slots, pointers = self._pointers(view)
        return Source(
            view=view,
            structure=build_structure(example, shortcut_edges=self.config.shortcut_edges),
            phrases=tuple(map(self._source_ids, self._phrases(view))),
            kinds=np.array([*kinds, _ROOT_KIND]),
            symbols=np.array([self.symbols.id(symbol) if symbol else PAD for symbol in _symbols(example)]),
            wanted=np.array([*wanted, False]),
            pointers=np.array(pointers, dtype=np.int32).reshape(-1, 4),
            slots=slots,
            slot_words=np.array(self.words.ids(slots, absent=PAD), dtype=np.int32),
            title=self._source_ids(self._title(view)),
            sequence=self._source_ids(self._sequence(view)),
        )

    def target(self, source: Source, pieces: Sequence[Piece]) -> np.ndarray:
        """The ids of a segmented text, with END."""
        slot_ids = {slot: len(self.words) + index for index, slot in enumerate(source.slots)}
        ids = self.words.ids(pieces)
        ids = [slot_ids.get(pieces[index], UNKNOWN) if id_ == UNKNOWN else id_ for index, id_ in enumerate(ids)]
        return np.array([*ids, END], dtype=np.int32)

    def emitted(self, source: Source, ids: Iterable[int]) -> list[Piece]:
        """The inverse of `target`."""
        size = len(self.words)
        return [self.words.entries[i] if i < size else source.slots[i - size] for i in ids if i > END]

    def pieces(self, source: Source, ids: Iterable[int]) -> list[Piece]:
        """What was emitted, with entities in place of their stand-ins."""
        pieces = self.emitted(source, ids)
        return source.view.restore(pieces) if source.view.placeholders else pieces

    def text(self, source: Source, ids: Iterable[int]) -> str:
        return render(self.pieces(source, ids))

    def _source_ids(self, tokens: Iterable[str]) -> tuple[int, ...]:
        return tuple(self.source_words.ids(tokens))

    def _phrases(self, view: View) -> list[Sequence[str]]:
        names = view.example.entities
        phrases = [_source_tokens(view.entity_tokens(name)) if view.placeholders else _phrase(name) for name in names]
        for triple in view.example.triples:
            phrases += [_phrase(wording(triple).text) if self.config.predicate_words else ()] * 2
        return [*phrases, ()]

    def _title(self, view: View) -> list[str]:
        return _source_tokens(words(view.example.title or "")) if self.config.title else []

    def _sequence(self, view: View) -> list[str]:
        return _source_tokens(view.linearisation[0]) if self.reads_sequence else []

    def _pointers(self, view: View) -> tuple[tuple[Piece, ...], list[tuple[int, int, int, int]]]:
        if self.config.copy == "none":
            return (), []
        tokens, positions = view.linearisation if self.reads_sequence else ([], {})
        if self.config.copy == "words":
            slots = {token: slot for slot, token in enumerate(dict.fromkeys(tokens))}
            return tuple(slots), [(0, index, FormKind.FULL, slots[token]) for index, token in enumerate(tokens)]
        entities = view.example.entities
        entity_nodes = {name: node for node, name in enumerate(entities)}
        relation_nodes: dict[str, list[tuple[int, Triple]]] = {}
        for index, triple in enumerate(view.example.triples):
            relation_nodes.setdefault(wording(triple).text, []).append((len(entities) + 2 * index, triple))
        pointers = []
        for slot, form in enumerate(view.forms):
            owners = [(entity_nodes[form.owner], form.owner)] if is_entity(form) else relation_nodes[form.owner]
            pointers += [(node, positions.get(owner, 0), form.kind, slot) for node, owner in owners]
        return tuple(view.forms), pointers


def render(pieces: Sequence[Piece]) -> str:
    """Pieces as ordinary text. A predicate's words take a capital where they open a sentence."""
    cased = [
        piece._replace(text=piece.text[0].upper() + piece.text[1:])
        if isinstance(piece, Form) and not is_entity(piece) and (index == 0 or ends_sentence(pieces[index - 1]))
        else piece
        for index, piece in enumerate(pieces)
    ]
    return detokenise(cased)


def _source_tokens(tokens: Iterable[str]) -> list[str]:
    return [token.strip(GLUE).lower() for token in tokens]


@lru_cache(maxsize=1 << 16)
def _phrase(label: str) -> Sequence[str]:
    return tuple(_source_tokens(words(label)[:_PHRASE_TOKENS]))


@lru_cache(maxsize=1 << 14)
def predicate_symbol(predicate: str, direction: str = ">") -> str:
    """By its words, so that `birthPlace` and `birth_place` are one predicate."""
    return f"{direction} {' '.join(predicate_words(predicate)).lower()}"


def _symbols(example: Example) -> list[str | None]:
    symbols = [f"type {example.types[name]}" if name in example.types else None for name in example.entities]
    for _, predicate, _ in example.triples:
        # No vocabulary holds "phrase", so a user's phrase is unfamiliar even if it spells a known predicate.
        is_phrase = isinstance(predicate, Phrase)
        symbols += ["phrase" if is_phrase else predicate_symbol(predicate, direction) for direction in "><"]
    return [*symbols, None]
