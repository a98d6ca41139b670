"""Where the sentences of a long text end, so that each keeps to a theme and none is a stub."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from graphwriter.verbalize.facts import Fact
from graphwriter.verbalize.wording import TOPICS, Template

MOST_CLAUSES = 3
# A list of more values has a sentence to itself.
LONG_LIST = 5
# The topics that open a new theme.
_THEMES = ("identity", "creator", "education", "measure", "honour", "life", "death", "legacy", "record")
_THEME_STARTS = [TOPICS.index(topic) / len(TOPICS) for topic in _THEMES]
_WORK, _PRIVATE = _THEMES.index("education") + 1, _THEMES.index("life") + 1
_FRONTED_PAIRS = (("birth", "education"), ("life", "life"))
# In words.
_STUB, _FULL_SENTENCE = 6, 22
# Each later sentence of a passage, and each of its other candidates, weighs the same clauses again.
_remembered = lru_cache(maxsize=1 << 9)


class Clause(NamedTuple):
    """can_be_fronted: Whether it can go before its subject: "Born in Oslo, Roe attended"."""

    fact: Fact
    template: Template
    can_be_fronted: bool


@_remembered
def _words(clause: Clause) -> float:
    """About how many it has."""
    own = f"{clause.template.before} {clause.template.after} {clause.fact.note}".split()
    return len(own) + sum(value.text.count(" ") + 1.5 for value in clause.fact.values)


def theme(fact: Fact) -> int:
    return bisect_right(_THEME_STARTS, fact.wording.order)


def leads_to(fronted: Fact, main: Fact, template: Template) -> bool:
    """Whether a fronted fact suits the main clause. Any but a birth or an origin would read as its cause."""
    is_related = fronted.wording.topic in ("birth", "origin") or theme(fronted) == theme(main)
    is_related &= fronted.wording.event != "influence" or "influence" in main.wording.follows
    is_related &= not main.wording.ends or fronted.wording.topic in ("birth", "origin")
    is_related &= main.wording.event != "illness"
    return is_related and template.kind == "verb" and not (main.wording.negative or fronted.wording.ends)


def fronted_count(clauses: Sequence[Clause]) -> int:
    """How many of a sentence's clauses go before its subject. Two are alike: "Born in Oslo and educated at Yale"."""
    for count in (2, 1):
        first, main = clauses[:count], clauses[count : count + 1]
        if main and all(each.can_be_fronted and leads_to(each.fact, *main[0][:2]) for each in first):
            topics = tuple(each.fact.wording.topic for each in first)
            if count == 1 or (topics in _FRONTED_PAIRS and all(len(each.fact.values) < 3 for each in first)):
                return count if len(first[0].fact.values) == 1 else 1
    return 0


def _cost(clauses: Sequence[Clause], fronted: int, has_pronoun: bool) -> float:
    """How badly these clauses read as one sentence, with so many of them before its subject."""
    main = clauses[fronted:]
    kinds, facts = [each.template.kind for each in main], [each.fact for each in main]
    # What ends a life or a thing, and a record, keep to themselves.
    is_apart = any(
        one.wording.event not in other.wording.follows
        and (
            "death" in (one.wording.topic, other.wording.topic)
            or (one.wording.topic == "record", one.wording.ends)
            != (other.wording.topic == "record", other.wording.ends)
        )
        for one, other in pairwise(facts)
    )
    is_aimless = kinds == ["verb", "noun"] and facts[1].wording.source == "table" and not facts[0].is_opening
    if len(main) > 1 and (
        len(main) > MOST_CLAUSES
        or any(kind != "verb" for kind in kinds)
        and kinds not in (["verb", "noun"], ["noun"] * len(main))
        or any(len(fact.values) > LONG_LIST for fact in facts)
        or is_apart
    ):
        return float("inf")
    lists, words = sum(len(fact.values) > 1 for fact in facts), list(map(_words, clauses))
    # A name, unlike a pronoun, grows tiresome as each sentence's first word.
    cost = 1.0 if has_pronoun else 1.5 if fronted else 1.8
    cost += 0.6 * (sum(words[fronted:]) < _STUB) + 0.12 * max(0, sum(words) - _FULL_SENTENCE)
    cost += 0.5 * sum(theme(one) != theme(other) for one, other in pairwise(facts)) + 0.6 * max(0, lists - 1)
    if facts[0].subject.is_person:
        # Private life, and above all a faith or an illness, is kept from work.
        private = [other for one, other in pairwise(facts) if _WORK <= theme(one) < _PRIVATE <= theme(other)]
        cost += sum(2.0 if each.wording.event in ("faith", "illness") else 0.5 for each in private)
        # Without a short name, a further sentence needs "the actor".
        cost += not (has_pronoun or facts[0].subject.short_name)
    cost += 0.8 * (is_aimless and facts[0].wording.topic != facts[1].wording.topic)
    if facts[0].is_opening and len(main) > 1:
        # An opening stays short. A thing's may go on to its making: "is a film directed by A and shot by B".
        is_fused = facts[0].subject.is_person and facts[1].wording.topic == "birth"
        is_laden = len(facts[0].values) > MOST_CLAUSES or len(main) - is_fused == MOST_CLAUSES
        is_laden &= has_pronoun or facts[-1].wording.topic not in ("birth", "origin") or not facts[0].subject.is_person
        cost += is_laden and (facts[0].subject.is_person or facts[-1].wording.topic not in ("creator", "birth"))
    return cost + 0.3 * (len(main) == MOST_CLAUSES)


@_remembered
def _weighed(clauses: tuple[Clause, ...], has_pronoun: bool) -> tuple[float, bool]:
    """The cost of these clauses as one sentence, and whether it opens with a person's name."""
    fronted = fronted_count(clauses)
    return _cost(clauses, fronted, has_pronoun), clauses[0].fact.subject.is_person and not (has_pronoun or fronted)


@_remembered
def _divided(clauses: tuple[Clause, ...], has_pronoun: bool) -> tuple[tuple[float, int], ...]:
    """The least cost of these clauses as sentences, with minus the length of the first, so that ties go to the longer.

    There is one such pair for each way that the sentence before may open: without its subject's name, and with it.
    """
    after_other, after_name = [], []
    for end in range(1, min(MOST_CLAUSES + 1, len(clauses)) + 1):
        cost, opens_with_name = _weighed(clauses[:end], has_pronoun)
        cost += _divided(clauses[end:], has_pronoun)[opens_with_name][0] if end < len(clauses) else 0
        after_other.append((cost, -end))
        after_name.append((cost + opens_with_name, -end))
    return min(after_other), min(after_name)


def first_sentence(clauses: tuple[Clause, ...], *, has_pronoun: bool, is_repeat: bool) -> Sequence[Clause]:
    """The first sentence, where all of these clauses are divided in the way that reads best.

    `is_repeat` tells that the sentence before opened with the subject's name.
    """
    return clauses[: -_divided(clauses, has_pronoun)[is_repeat][1]]
