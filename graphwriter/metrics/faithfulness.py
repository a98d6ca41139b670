"""How truly any system's texts state their graphs. These read only the text, never the model."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import regex
import snowballstemmer

from graphwriter.codec.finder import MentionFinder
from graphwriter.codec.mentions import MentionKind, graph_mentions, is_name
from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import Mention, ends_sentence, fold, words
from graphwriter.data.example import Example, Triple
from graphwriter.english.labels import predicate_words
from graphwriter.english.wordlists import FUNCTION_WORDS
from graphwriter.metrics.measurement import Measurement, percentages

_DIGITS = regex.compile(r"\d+")
_SPLIT_NUMBER = regex.compile(r"(?<=\d) ([.,]) (?=\d)")
_SENTENCE_END = regex.compile(r"[.!?](?=\s|$)|[。！？]")


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    return snowballstemmer.stemmer("english").stemWord(word.lower())


class _Findings(NamedTuple):
    """What one text shows.

    Attributes:
        strangers: In a lower-cased text, the words that the graph lacks. The references tell which are names.
        inner_words: The references' words that open no sentence.
    """

    outcomes: dict[str, Sequence[float]]
    strangers: set[str]
    inner_words: list[str]
    sentences: int
    triples: int


def faithfulness(
    texts: Sequence[str], examples: Sequence[Example], *, is_known: Callable[[str], bool] | None = None
) -> Measurement:
    """Percentages, but for `sentences_per_triple`. docs/evaluation.md defines each.

    `is_known` tells the predicates that the system was trained on; without it, all are new.
    """
    by_text = [_examine(text, example, is_known) for text, example in zip(texts, examples, strict=True)]
    return Measurement(by_text, _summarise)


def with_whole_numbers(text: str) -> str:
    """Published outputs are tokenised, with numbers such as "1533 . 0"."""
    return _SPLIT_NUMBER.sub(r"\1", text)


def _examine(text: str, example: Example, is_known: Callable[[str], bool] | None) -> _Findings:
    mentions = graph_mentions(example, predicates=False)
    tokens = MentionFinder(mentions).segment(text, fuzzy=False)
    copied = [token for token in tokens if is_name(token)]
    # A name that is not among these may still stand inside a longer one.
    named = {mention.referent for mention in copied if mention.kind != MentionKind.AFTER_COMMA}
    readings = dict.fromkeys([text, with_whole_numbers(text)])
    found = [name in named or any(_appears(name, mentions, each) for each in readings) for name in example.entities]
    times = Counter(mention.referent for mention in copied)
    degrees = Counter(name for subject, _, value in example.triples for name in (subject, value))
    outside = [token.strip() if isinstance(token, str) else "…" for token in tokens]
    given = " ".join([*(mention.text for mention in mentions), *(_label(triple) for triple in example.triples)])
    given_words, is_cased = set(map(fold, words(given))), text != text.lower()
    strange = [index for index, token in enumerate(outside) if token.isalpha() and fold(token) not in given_words]
    new = {triple.predicate for triple in example.triples if is_known is None or not is_known(triple.predicate)}
    stems = set(map(_stem, words(text))) if new else set()
    outcomes: dict[str, Sequence[float]] = {
        "entity_recall": found,
        "texts_with_all_entities": [all(found)],
        "texts_with_invented_name": [is_cased and any(_looks_like_name(outside, index) for index in strange)],
        "texts_with_invented_number": [not set(_DIGITS.findall(text)) <= set(_DIGITS.findall(given))],
        "texts_with_repeat": [any(count > max(1, degrees[name]) for name, count in times.items())],
        "new_predicates_named": [_content_stems(predicate) <= stems for predicate in new],
    }
    return _Findings(
        outcomes,
        strangers=set() if is_cased else {fold(outside[index]) for index in strange},
        inner_words=[word for reference in example.references for word in _inner_words(reference)],
        sentences=max(1, len(_SENTENCE_END.findall(" ".join(outside)))),
        triples=len(example.triples),
    )


def _summarise(texts: list[_Findings]) -> dict[str, float]:
    name_words = _name_words(Counter(chain.from_iterable(text.inner_words for text in texts)))
    scores = percentages(
        text.outcomes | {"texts_with_invented_name": [True]} if text.strangers & name_words else text.outcomes
        for text in texts
    )
    sentences, triples = sum(text.sentences for text in texts), sum(text.triples for text in texts)
    return scores | ({"sentences_per_triple": sentences / triples} if triples else {})


def _content_stems(predicate: str) -> set[str]:
    label = words(" ".join(predicate_words(predicate)))
    return {_stem(word) for word in label if word.isalnum() and word not in FUNCTION_WORDS}


def _label(triple: Triple) -> str:
    return " ".join([*predicate_words(triple.predicate), label_of(triple).text])


def _appears(name: str, mentions: list[Mention], text: str) -> bool:
    own = [mention for mention in mentions if mention.referent == name and mention.kind != MentionKind.AFTER_COMMA]
    if not fold(name):
        return name in text
    return any(isinstance(token, Mention) for token in MentionFinder(own).segment(text, fuzzy=False))


def _inner_words(text: str) -> list[str]:
    return [
        word for last, word in pairwise(words(text)) if word.isalpha() and len(word) > 1 and not ends_sentence(last)
    ]


def _name_words(counts: Counter[str]) -> set[str]:
    """Words that are all but always capitalised, to find names in lower-cased output too."""
    capitalised: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    for word, count in counts.items():
        (capitalised if word[0].isupper() else lower)[fold(word)] += count
    return {word for word, count in capitalised.items() if count > 9 * lower[word]}


def _looks_like_name(tokens: list[str], index: int) -> bool:
    """Whether this word has a capital and opens no sentence."""
    opens = index == 0 or ends_sentence(tokens[index - 1])
    # A copied name may have ended the sentence with its own full stop.
    opens |= tokens[index - 1] == "…" and tokens[index].lower() in FUNCTION_WORDS
    return tokens[index][0].isupper() and not opens
