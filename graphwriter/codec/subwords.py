"""Examples to the ids of a pretrained model's pieces, and back.

The model reads the linearised triples, with a marker for each entity. It writes pieces, and copies names whole from
slots as any other model does, so a name needs no piece of its own.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import regex

from graphwriter.codec.codec import Codec, EncodedGraph, node_symbols
from graphwriter.codec.preprocess import PreprocessedExample
from graphwriter.codec.tokens import Mention, Token, detokenise, is_unspaced
from graphwriter.codec.vocabulary import END, UNKNOWN, Vocabulary
from graphwriter.data.example import Example
from graphwriter.english.labels import predicate_words
from graphwriter.errors import import_extra

# In the input, id V + k is marker k. Entities past this many share markers.
MARKERS = 256
# The encoder reads this many pieces of a name or a predicate, and of a title. The decoder copies all of a name.
_LABEL_PIECES, _TITLE_PIECES = 16, 64
# No text holds this character.
_SLOT = "\0"
# A copied name follows a space, except after these.
_TOUCHES_NEXT = regex.compile(r"""(?:(?:^|\s)["'‘]|[“(\[/\p{Sc}]|\S-)$""")


@dataclass(frozen=True)
class SubwordCodec(Codec):
    """`words` are the reserved entries and then the tokenizer's ordinary pieces, whatever the training data."""

    reads_sequence: bool = True

    @cached_property
    def splitter(self) -> Any:
        """The backbone's tokenizer, made to keep the spaces at the edges of a text as they are."""
        assert self.backbone is not None
        splitter, tokenizers = self.backbone.splitter, import_extra("tokenizers", "pretrained")
        if isinstance(splitter.model, tokenizers.models.Unigram):
            splitter.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace(prepend_scheme="never")
            splitter.decoder = tokenizers.decoders.Metaspace(prepend_scheme="never")
        return splitter

    @cached_property
    def piece_ids(self) -> list[int]:
        """The tokenizer's id for each word after the reserved ones."""
        special = {index for index, token in self.splitter.get_added_tokens_decoder().items() if token.special}
        return [index for index in range(self.splitter.get_vocab_size()) if index not in special]

    @cached_property
    def _word_ids(self) -> dict[int, int]:
        return {piece: index for index, piece in enumerate(self.piece_ids, END + 1)}

    def grown(self, all_preprocessed: Iterable[PreprocessedExample], texts: Iterable[list[Token]]) -> "SubwordCodec":
        symbols = Counter(filter(None, (name for each in all_preprocessed for name in node_symbols(each.example))))
        words = Vocabulary([*Vocabulary().entries, *map(self.splitter.id_to_token, self.piece_ids)])
        return replace(self, words=words, symbols=self.symbols.grown(symbols))

    def source(self, graph: Example | PreprocessedExample) -> EncodedGraph:
        source = super().source(graph)
        ids, nodes = self._linearise(source.preprocessed)
        pointers = source.pointers.copy()
        # An entity's first position holds its marker.
        pointers[:, 1] = [nodes.index(node) for node in pointers[:, 0]]
        return replace(source, sequence=tuple(ids), sequence_nodes=tuple(nodes), pointers=pointers)

    def target(self, source: EncodedGraph, tokens: Sequence[Token]) -> np.ndarray:
        mentions = [token for token in tokens if isinstance(token, Mention)]
        text = detokenise(token._replace(text=_SLOT) if isinstance(token, Mention) else token for token in tokens)
        *runs, last = f" {text}".split(_SLOT)
        ids = []
        for run, mention in zip(runs, mentions, strict=True):
            ids += [*self._pieces(run.rstrip()), len(self.words) + source.slots.index(mention)]
        return np.array([*ids, *self._pieces(last), END], dtype=np.int32)

    def text(self, source: EncodedGraph, ids: Iterable[int]) -> str:
        text, pieces, follows_stop = "", [], False
        for token in [*self.tokens(source, ids), None]:
            if isinstance(token, str):
                pieces.append(token)
                continue
            # A piece may be a line break, and a raw text is one line.
            run = regex.sub(r"\s+", " ", self.splitter.decoder.decode(pieces))
            # A name such as "Acme Inc." supplies the sentence's full stop.
            text += (run.removeprefix(".") if follows_stop else run).rstrip()
            if token is not None:
                touches = _TOUCHES_NEXT.search(text[-2:]) or is_unspaced(text[-1:])
                text += token.text if touches else f" {token.text}"
                pieces, follows_stop = [], token.text.endswith(".")
        return text.strip()

    def _sequence(self, preprocessed: PreprocessedExample) -> list[str]:
        return []

    def _pieces(self, text: str) -> list[int]:
        encoding = self.splitter.encode(text, add_special_tokens=False)
        return [self._word_ids.get(piece, UNKNOWN) for piece in encoding.ids]

    def _linearise(self, preprocessed: PreprocessedExample) -> tuple[list[int], list[int]]:
        """The ids of `<0> name predicate <1> name ; <0> predicate <2> name`, and the node that each belongs to."""
        example = preprocessed.example
        entity_nodes = {name: node for node, name in enumerate(example.entities)}
        relation_nodes = {triple: len(entity_nodes) + 2 * index for index, triple in enumerate(example.triples)}
        root = len(entity_nodes) + 2 * len(relation_nodes)
        ids: list[int] = []
        nodes: list[int] = []
        markers: dict[str, int] = {}

        def add(pieces: list[int], node: int) -> None:
            ids.extend(pieces)
            nodes.extend([node] * len(pieces))

        def add_entity(name: str) -> None:
            label = f" {name} ({example.types[name]})" if name in example.types else f" {name}"
            pieces = [] if name in markers else self._pieces(label)[:_LABEL_PIECES]
            add([len(self.words) + markers.setdefault(name, len(markers) % MARKERS), *pieces], entity_nodes[name])

        separator = self._pieces(";")
        if self.config.title and example.title:
            add(self._pieces(f" {example.title}")[:_TITLE_PIECES] + separator, root)
        for triple in preprocessed.triples:
            add_entity(triple.subject)
            label = " ".join(["", *predicate_words(triple.predicate)])
            add(self._pieces(label)[:_LABEL_PIECES], relation_nodes[triple])
            add_entity(triple.object)
            add(separator, root)
        for name in example.entities:
            if name not in markers:
                add_entity(name)
        add([END], root)
        return ids, nodes
