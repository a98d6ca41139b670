"""Which predicates were learned in one sense of several, and whether a triple has that sense.

A musician "performs" a `genre`, but a film does not. One word leaves its sense to the topic, where a longer name
such as `birthPlace` spells it out. The sign of the learned sense is a value like those that it was learned with.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence

from graphwriter import english
from graphwriter.codec.codec import predicate_symbol
from graphwriter.codec.lexicon import Lexicon
from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import fold, words
from graphwriter.data.example import Example, Triple

# A wording that serves this many categories owes little to any of them.
_MANY_CATEGORIES = 3
# With fewer categories than this, a model is made for those topics alone, and takes each predicate in their sense.
_BROAD_CORPUS = 5


def learn_senses(examples: Sequence[Example], before: dict[str, list[str]], *, min_count: int) -> dict[str, list[str]]:
    categories: dict[str, set[str | None]] = defaultdict(set)
    values: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for triple in example.triples:
            symbol, (label, is_verb) = predicate_symbol(triple.predicate), label_of(triple)
            categories[symbol].add(example.category)
            if " " not in label and not is_verb:
                values[symbol].update(_value_words(triple))
    is_broad = len({example.category for example in examples}) >= _BROAD_CORPUS
    return {symbol: known for symbol, known in before.items() if symbol not in categories} | {
        symbol: sorted({word for word, count in counts.items() if count >= min_count}.union(before.get(symbol, ())))
        for symbol, counts in values.items()
        if is_broad and len(categories[symbol]) < _MANY_CATEGORIES
    }


def has_learned_sense(triple: Triple, lexicon: Lexicon) -> bool:
    known = lexicon.senses.get(predicate_symbol(triple.predicate))
    return known is None or any(bisect_left(known, word) < bisect_right(known, word) for word in _value_words(triple))


def _value_words(triple: Triple) -> set[str]:
    """A number beside words says nothing of the sense, and nor does the predicate's own word."""
    parts = set(map(fold, words(triple.object))) - english.FUNCTION_WORDS - {"", label_of(triple).text}
    return {part for part in parts if not part[0].isdigit()} or parts
