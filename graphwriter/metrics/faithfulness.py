"""How truly any system's texts state their graphs. These read only the text, never the model."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

import regex
import snowballstemmer

from graphwriter.codec.finder import MentionFinder
from graphwriter.codec.mentions import MentionKind, graph_mentions, is_name
from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import Mention, ends_sentence, fold, words
from graphwriter.data.example import Example, Triple
from graphwriter.english.labels import predicate_words
from graphwriter.english.wordlists import FUNCTION_WORDS

_DIGITS = regex.compile(r"\d+")
_SPLIT_NUMBER = regex.compile(r"(?<=\d) ([.,]) (?=\d)")
_SENTENCE_END = regex.compile(r"[.!?](?=\s|$)|[。！？]")


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    return snowballstemmer.stemmer("english").stemWord(word.lower())


def faithfulness(
    texts: Sequence[str], examples: Sequence[Example], *, is_known: Callable[[str], bool] | None = None
) -> dict[str, float]:
    """Percentages, but for `sentences_per_triple`. docs/evaluation.md defines each.

    `is_known` tells the predicates that the system was trained on; without it, all are new.
    """
    outcomes: defaultdict[str, list[bool]] = defaultdict(list)
    sentences = 0
    name_words = _name_words(examples)
    for text, example in zip(texts, examples, strict=True):
        mentions = graph_mentions(example, predicates=False)
        # Published outputs are tokenised, with numbers such as "1533 . 0".
        readings = dict.fromkeys([text, _SPLIT_NUMBER.sub(r"\1", text)])
        found = [any(_appears(name, mentions, reading) for reading in readings) for name in example.entities]
        tokens = MentionFinder(mentions).segment(text, fuzzy=False)
        times = Counter(token.referent for token in tokens if is_name(token))
        degrees = Counter(name for subject, _, value in example.triples for name in (subject, value))
        outside = [token.strip() if isinstance(token, str) else "…" for token in tokens]
        given = " ".join([*(mention.text for mention in mentions), *(_label(triple) for triple in example.triples)])
        invents_name = _invents_name(outside, set(map(fold, words(given))), name_words, is_cased=text != text.lower())
        outcomes["entity_recall"] += found
        outcomes["texts_with_all_entities"].append(all(found))
        outcomes["texts_with_invented_name"].append(invents_name)
        outcomes["texts_with_invented_number"].append(not set(_DIGITS.findall(text)) <= set(_DIGITS.findall(given)))
        outcomes["texts_with_repeat"].append(any(count > max(1, degrees[name]) for name, count in times.items()))
        sentences += max(1, len(_SENTENCE_END.findall(" ".join(outside))))
        stems = set(map(_stem, words(text)))
        for predicate in {triple.predicate for triple in example.triples}:
            if is_known is None or not is_known(predicate):
                content = [word for word in words(" ".join(predicate_words(predicate))) if word.isalnum()]
                is_named = all(_stem(word) in stems for word in content if word not in FUNCTION_WORDS)
                outcomes["new_predicates_named"].append(is_named)
    scores = {name: 100 * sum(hits) / len(hits) for name, hits in outcomes.items() if hits}
    triples = sum(len(example.triples) for example in examples)
    return scores | ({"sentences_per_triple": sentences / triples} if triples else {})


def _label(triple: Triple) -> str:
    return " ".join([*predicate_words(triple.predicate), label_of(triple).text])


def _appears(name: str, mentions: list[Mention], text: str) -> bool:
    own = [mention for mention in mentions if mention.referent == name and mention.kind != MentionKind.AFTER_COMMA]
    if not fold(name):
        return name in text
    return any(isinstance(token, Mention) for token in MentionFinder(own).segment(text, fuzzy=False))


def _name_words(examples: Sequence[Example]) -> set[str]:
    """Words that the references all but always capitalise, to find names in lower-cased output too."""
    capitalised: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    for tokens in (words(text) for example in examples for text in example.references):
        for previous, word in zip(tokens, tokens[1:], strict=False):
            if word.isalpha() and len(word) > 1 and not ends_sentence(previous):
                (capitalised if word[0].isupper() else lower)[fold(word)] += 1
    return {word for word, count in capitalised.items() if count > 9 * lower[word]}


def _invents_name(tokens: list[str], given: set[str], name_words: set[str], *, is_cased: bool) -> bool:
    for index, token in enumerate(tokens):
        if token.isalpha() and fold(token) not in given:
            # A copied name may have ended the sentence with its own full stop.
            opens = index == 0 or ends_sentence(tokens[index - 1])
            opens |= tokens[index - 1] == "…" and token.lower() in FUNCTION_WORDS
            if token[0].isupper() and not opens if is_cased else fold(token) in name_words:
                return True
    return False
