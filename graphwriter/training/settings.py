"""The settings that training takes from its data, where they are left at `auto`."""

import random
from collections.abc import Sequence

from graphwriter.codec.finder import MentionFinder
from graphwriter.codec.lengths import states_triples
from graphwriter.codec.mentions import graph_mentions
from graphwriter.codec.tokens import plain
from graphwriter.config import Config
from graphwriter.data.example import Example
from graphwriter.english.clauses import is_english

_SAMPLED_GRAPHS = 200


def resolved(config: Config, examples: Sequence[Example], start: Config | None) -> Config:
    """With `language` and `check` decided. A model that checks its text goes on doing so when it is fine-tuned."""
    language, check = config.language, config.check
    if language == "auto":
        words = _running_words(random.Random(0).sample(list(examples), min(len(examples), _SAMPLED_GRAPHS)))
        before = start.language if start else "en"
        language = before if not words else "en" if is_english(words) else "other" if before == "en" else before
    if check == "auto":
        check = "on" if (start and start.check == "on") or states_triples(examples) else "off"
    return config.replace(language=language, check=check)


def _running_words(examples: Sequence[Example]) -> list[str]:
    words = []
    for example in examples:
        tokens = MentionFinder(graph_mentions(example, predicates=False)).segment(example.references[0])
        # A capital marks a name that the graph lacks, which could be of any language.
        words += [plain(token) for token in tokens if isinstance(token, str) and token.strip() == plain(token)]
    return [word for word in words if word.isalpha()]
