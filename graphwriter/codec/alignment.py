"""Learn a `Lexicon` by aligning each word of the training texts with what explains it.

A word can be explained by one of the graph's predicates ("born"), by one of its entities ("American"),
or by its category ("dish"). Only the first kind is safe to use about another subject.
"""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from graphwriter import english
from graphwriter.codec.codec import Codec, predicate_symbol
from graphwriter.codec.leads import learn_leads
from graphwriter.codec.lexicon import Lexicon
from graphwriter.codec.mentions import is_entity
from graphwriter.codec.predicates import label_of
from graphwriter.codec.preprocess import PreprocessedExample, is_placeholder
from graphwriter.codec.senses import learn_senses
from graphwriter.codec.tokens import GLUE, Mention, Token, ends_sentence, is_punctuation, plain
from graphwriter.data.values import may_be_person, value_kind

Texts = Sequence[tuple[PreprocessedExample, list[Token]]]

_ITERATIONS = 15
# Added to each cause's count of texts, so that one seen in few texts explains little.
_CAUTION = 10
# A cue accounts for at least this many of a predicate's texts, and this share of them.
_CUE_COUNT, _CUE_SHARE = 1.5, 0.015
# A word's absence from other categories counts where they would have had it this often.
_TOPICAL_EVIDENCE = 3
_NEEDS_CUE_SHARE = 0.9
_GENERAL_SUBJECTS = 5
_ARTICLE_SHARE = 0.3
# Outside English, a word in this share of the texts is taken for a function word.
_COMMON_SHARE = 0.1


def learn_lexicon(codec: Codec, texts: Texts) -> Lexicon:
    """What `codec.lexicon` already holds is kept, so that fine-tuning forgets no predicate."""
    lengths = [len(tokens) for _, tokens in texts]
    before = dataclasses.replace(
        codec.lexicon,
        short_text=int(np.quantile(lengths, 0.1)),
        longest_text=max(codec.lexicon.longest_text, *lengths),
        states_triples=_states_triples(texts),
    )
    if not before.states_triples:
        # The rest serves the check, which such a model does not use.
        return before
    frequency = Counter(word for _, tokens in texts for word in {plain(p) for p in tokens if isinstance(p, str)})
    is_english = sum(frequency[word] for word in english.FUNCTION_WORDS) > len(texts) / 2
    if is_english:
        neutral = set(english.NEUTRAL_WORDS)
    else:
        neutral = {word for word, count in frequency.items() if count > _COMMON_SHARE * len(texts)}
    neutral |= {word for word in frequency if is_punctuation(word) and word in ",.;:()'’\"-，。、；：《》（）«»—"}
    ids = _common_word_ids(codec, texts)
    cues = _align(texts, {word for word in ids if word not in neutral and not english.asserts(word)})
    cues = _without_topical_words(texts, cues)
    value_kinds = {symbol: set(kinds) for symbol, kinds in before.value_kinds.items()}
    for preprocessed, _ in texts:
        for _, predicate, value in preprocessed.example.triples:
            value_kinds.setdefault(predicate_symbol(predicate), set()).add(int(value_kind(value)))
    per_node = [
        len(tokens) / max(1, len(preprocessed.example.entities) + len(preprocessed.triples))
        for preprocessed, tokens in texts
    ]

    def word_ids(words: set[str], known: list[int]) -> list[int]:
        return sorted({*known, *(index for word in words for index in ids.get(word, ()))})

    return dataclasses.replace(
        before,
        tokens_per_node=max(before.tokens_per_node, float(np.quantile(per_node, 0.99))),
        is_english=is_english,
        neutral=word_ids(neutral, before.neutral),
        cues={symbol: word_ids(cues.get(symbol, set()), before.cues.get(symbol, [])) for symbol in value_kinds},
        needs_cue=before.needs_cue | _needs_cue(texts, cues),
        general=sorted({*before.general, *_general_predicates(texts)}),
        senses=learn_senses(
            [preprocessed.example for preprocessed, _ in texts], before.senses, min_count=codec.config.min_count
        ),
        leads=learn_leads(texts, before.leads),
        personal=sorted(_personal_predicates(texts, before)),
        article_heads=sorted({*before.article_heads, *_article_heads(texts)}),
        value_kinds={symbol: sorted(kinds) for symbol, kinds in value_kinds.items()},
    )


def _general_predicates(texts: Texts) -> list[str]:
    subjects: dict[str, set[str]] = {}
    categories: dict[str, set[str | None]] = {}
    for preprocessed, _ in texts:
        for subject, predicate, _ in preprocessed.example.triples:
            subjects.setdefault(predicate_symbol(predicate), set()).add(subject)
            categories.setdefault(predicate_symbol(predicate), set()).add(preprocessed.example.category)
    fewest = min(2, len({preprocessed.example.category for preprocessed, _ in texts}))
    return [p for p in subjects if len(subjects[p]) >= _GENERAL_SUBJECTS and len(categories[p]) >= fewest]


def _personal_predicates(texts: Texts, before: Lexicon) -> set[str]:
    subjects = {(predicate_symbol(p), s) for preprocessed, _ in texts for s, p, _ in preprocessed.example.triples}
    new = {symbol for symbol, _ in subjects if symbol not in before.value_kinds}
    return {*before.personal, *new} - {symbol for symbol, subject in subjects if not may_be_person(subject)}


def _article_heads(texts: Texts) -> list[str]:
    after_the: dict[str, list[bool]] = {}
    for _, tokens in texts:
        for previous, token in zip([".", *tokens], tokens, strict=False):
            if isinstance(token, Mention) and is_entity(token):
                after_the.setdefault(english.name_head(token.text), []).append(plain(previous) == "the")
    return [head for head, hits in after_the.items() if sum(hits) >= max(2, _ARTICLE_SHARE * len(hits))]


def _states_triples(texts: Texts) -> bool:
    """An abstract has many entities that are in no triple, and says far more than its graph."""
    examples = [preprocessed.example for preprocessed, _ in texts]
    connected = sum(len({name for s, _, o in example.triples for name in (s, o)}) for example in examples)
    return connected > 0.8 * sum(len(example.entities) for example in examples)


def _common_word_ids(codec: Codec, texts: Texts) -> dict[str, list[int]]:
    """The ids of each word that is neither a name nor a number, by its lower-case spelling."""
    lower: Counter[str] = Counter()
    opening: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    for _, tokens in texts:
        for index, token in enumerate(tokens):
            if isinstance(token, str):
                word = plain(token)
                opens = index == 0 or ends_sentence(tokens[index - 1])
                (lower if word == token.strip(GLUE) else opening if opens else inside)[word] += 1
    ids: dict[str, list[int]] = {}
    for index, entry in enumerate(codec.words.entries):
        word = plain(entry)
        if is_placeholder(word) or any(map(str.isdigit, word)) or inside[word] > lower[word]:
            continue
        is_common = lower[word] > 0 or word in english.NEUTRAL_WORDS
        if is_common and (word == entry.strip(GLUE) or (opening[word] and entry.strip(GLUE).istitle())):
            ids.setdefault(word, []).append(index)
    return ids


def _align(texts: Texts, content: set[str]) -> dict[str, set[str]]:
    """Each predicate's cue words, by IBM Model 1."""
    causes: dict[tuple[str, str], int] = {}
    words = {word: index for index, word in enumerate(sorted(content))}
    uses: Counter[tuple[str, str]] = Counter()
    links, sizes = [], []
    for preprocessed, tokens in texts:
        example = preprocessed.example
        predicates = sorted({predicate_symbol(triple.predicate) for triple in example.triples})
        keys = [("predicate", symbol) for symbol in predicates] + [("entity", name) for name in example.entities]
        keys += [("category", example.category or "")]
        uses.update(keys)
        explanations = [causes.setdefault(key, len(causes)) * len(words) for key in keys]
        for word in dict.fromkeys(plain(token) for token in tokens if isinstance(token, str)):
            if word in words:
                links += [explanation + words[word] for explanation in explanations]
                sizes.append(len(explanations))
    if not links:
        return {}
    pairs, pair_of_link = np.unique(links, return_inverse=True)
    cause_of_pair, token_of_link = pairs // len(words), np.repeat(np.arange(len(sizes)), sizes)
    # Normalised by how often a cause occurs, not by the words it wins, so a rare name cannot claim them all.
    occurrences = np.array([uses[key] for key in causes])
    strength = np.ones(len(pairs))
    for _ in range(_ITERATIONS):
        weights = strength[pair_of_link]
        counts = np.bincount(pair_of_link, weights / np.bincount(token_of_link, weights)[token_of_link])
        strength = counts / (occurrences[cause_of_pair] + _CAUTION)
    names, spellings = list(causes), list(words)
    cues: dict[str, set[str]] = {}
    for pair in pairs[(counts >= _CUE_COUNT) & (strength >= _CUE_SHARE)].tolist():
        kind, name = names[pair // len(words)]
        if kind == "predicate":
            cues.setdefault(name, set()).add(spellings[pair % len(words)])
    return cues


def _without_topical_words(texts: Texts, cues: dict[str, set[str]]) -> dict[str, set[str]]:
    """A word that goes with a predicate in only one of its categories, as "dish" does, states the category."""
    uses: dict[str, Counter[str | None]] = defaultdict(Counter)
    together: dict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
    for preprocessed, tokens in texts:
        said = {plain(token) for token in tokens if isinstance(token, str)}
        for symbol in {predicate_symbol(triple.predicate) for triple in preprocessed.example.triples}:
            uses[symbol][preprocessed.example.category] += 1
            for word in said & cues.get(symbol, set()):
                together[symbol, word][preprocessed.example.category] += 1

    def is_topical(symbol: str, word: str) -> bool:
        [(category, count), *others] = together[symbol, word].most_common()
        expected = (uses[symbol].total() - uses[symbol][category]) * count / uses[symbol][category]
        return expected >= _TOPICAL_EVIDENCE and sum(count for _, count in others) < 0.1 * expected

    return {symbol: {word for word in words if not is_topical(symbol, word)} for symbol, words in cues.items()}


def _needs_cue(texts: Texts, cues: dict[str, set[str]]) -> dict[str, bool]:
    cued: dict[str, list[bool]] = {}
    for preprocessed, tokens in texts:
        said = {
            token.referent if isinstance(token, Mention) and not is_entity(token) else plain(token) for token in tokens
        }
        for triple in preprocessed.example.triples:
            symbol = predicate_symbol(triple.predicate)
            has_cue = label_of(triple).text in said or not said.isdisjoint(cues.get(symbol, ()))
            cued.setdefault(symbol, []).append(has_cue)
    return {symbol: sum(hits) >= _NEEDS_CUE_SHARE * len(hits) for symbol, hits in cued.items()}
