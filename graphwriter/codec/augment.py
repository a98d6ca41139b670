"""Training-time changes that teach a model to state names and predicates it has never seen."""

import dataclasses
import random
from collections import Counter

import numpy as np

from graphwriter.codec.batch import Pair
from graphwriter.codec.mentions import MentionKind, is_entity, is_name
from graphwriter.codec.predicates import Phrase, with_predicates
from graphwriter.codec.tokens import Mention, Token, plain
from graphwriter.codec.vocabulary import UNKNOWN
from graphwriter.data.example import Example
from graphwriter.english import clauses


def with_verb_phrases(example: Example, tokens: list[Token]) -> Example | None:
    """The graph with predicates renamed to the verb phrases that this text states them by.

    Beside "X was born in Y", `birthPlace` becomes "was born in". None if the text offers no such phrase.
    """
    objects = Counter(triple.object for triple in example.triples)
    mentioned: set[str] = set()
    phrases: dict[tuple[str, str], Phrase] = {}
    start = 0
    for index, token in enumerate(tokens):
        if is_name(token):
            between = [plain(word) for word in tokens[start:index]]
            is_new_object = objects[token.referent] == 1 and token.referent not in mentioned
            if is_new_object and start and clauses.is_plain_verb_phrase(between):
                phrases |= {(subject, token.referent): Phrase(" ".join(between)) for subject in mentioned}
            mentioned.add(token.referent)
            start = index + 1
        elif plain(token) in clauses.CLAUSE_OPENERS:
            start = index + 1
    reworded = with_predicates(example, [phrases.get((s, o), predicate) for s, predicate, o in example.triples])
    return None if reworded.triples == example.triples else reworded


def stands_in_plain_frame(tokens: list[Token], index: int) -> bool:
    """Whether the words around a copied predicate would suit any predicate: "its X is" does, "in the X of" not."""
    mention = tokens[index]
    assert isinstance(mention, Mention)
    if mention.kind != MentionKind.NOUN:
        return mention.kind == MentionKind.VERB
    two_before, before = (["", ""] + [plain(token) for token in tokens[max(0, index - 2) : index]])[-2:]
    after = tokens[index + 1] if index + 1 < len(tokens) else ""
    return clauses.is_plain_noun_frame(two_before, before, plain(after), is_before_name=isinstance(after, Mention))


def copied_nodes(pair: Pair, tokens: list[Token]) -> np.ndarray:
    """[nodes] whether the text copies each node; a predicate counts only if `stands_in_plain_frame`."""
    mentions = {
        token
        for index, token in enumerate(tokens)
        if isinstance(token, Mention) and (is_entity(token) or stands_in_plain_frame(tokens, index))
    }
    copied, slots = np.zeros(pair.source.structure.size, dtype=bool), pair.source.slots
    copied[[node for node, _, _, slot in pair.source.pointers.tolist() if slots[slot] in mentions]] = True
    return copied


def mask(pair: Pair, copied: np.ndarray, rate: float, rng: random.Random) -> Pair:
    """Hide names and predicates at random. For half of the calls, also set `must_copy` on nodes that the text copies.

    A name is hidden only if the text copies it. Otherwise the model would learn to make names up.
    """
    source = pair.source
    example = source.preprocessed.example
    entities = len(example.entities)
    phrases, symbols, must_copy = list(source.phrases), source.symbols.copy(), np.zeros_like(copied)
    forces_copy = rng.random() < 0.5
    # In a graph from a new domain nearly every label is unknown, so a few graphs get a much higher rate.
    rate *= rng.choice((0.25, 0.25, 0.5, 3.0))

    def hidden(phrase: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(UNKNOWN if rng.random() < 0.8 else word for word in phrase)

    for node in range(entities):
        must_copy[node] = forces_copy and copied[node]
        if copied[node] and rng.random() < 1.5 * rate:
            phrases[node] = hidden(phrases[node])
    draws = {triple.predicate: (rng.random(), rng.random()) for triple in example.triples}
    for index, triple in enumerate(example.triples):
        node, (unfamiliar, wordless) = entities + 2 * index, draws[triple.predicate]
        is_reworded = symbols[node] == UNKNOWN
        must_copy[node] = forces_copy and copied[node] and (unfamiliar < 2.5 * rate or is_reworded)
        if must_copy[node] or is_reworded or unfamiliar < rate:
            symbols[node : node + 2] = UNKNOWN
            # With its words hidden too, the model must copy the predicate or guess it from the rest of the graph.
            if wordless < 0.6:
                phrases[node] = phrases[node + 1] = hidden(phrases[node])
    return Pair(dataclasses.replace(source, phrases=tuple(phrases), symbols=symbols, must_copy=must_copy), pair.target)
