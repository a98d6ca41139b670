"""The last resort: a fixed clause that states one fact in its predicate's own words."""

from graphwriter import english
from graphwriter.codec.predicates import label_of
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.faithful.description import Sentence
from graphwriter.faithful.facts import Fact

_TRUTH = {"true": "It is true that", "false": "It is false that"}


def literal_sentence(fact: Fact, *, is_english: bool) -> Sentence:
    """`fact` must be verbatim."""
    subject, predicate, value = fact.shown
    text = _english_clause(fact) if is_english else f"{subject} — {predicate}: {value}"
    return Sentence(_with_full_stop(opening(text)), fact.triples, literal=True)


def _english_clause(fact: Fact) -> str:
    subject, _, value = fact.shown
    label, is_verb = label_of(fact.shown)
    is_flag = value_kind(value) is ValueKind.BOOLEAN
    if is_verb and is_flag and label.split()[-1] not in english.PREPOSITIONS:
        if value in _TRUTH:
            return f"{_TRUTH[value]} {subject} {label}"
        return f"The answer to whether {subject} {label} is {value}"
    if is_verb:
        return f"{subject} {label} {value}"
    if is_flag or not is_plain_noun(label):
        return f'The "{label}" {"values" if len(fact.triples) > 1 else "value"} of {subject} {_copula(fact)} {value}'
    copula = "are" if english.has_plural_head(label) else _copula(fact)
    return f"The {label} of {subject} {copula} {value}"


def _copula(fact: Fact) -> str:
    return "are" if len(fact.triples) > 1 else "is"


def is_plain_noun(label: str) -> bool:
    """Whether "the ... of X" reads well around it, as it does not around "played" or "points for"."""
    parts = label.split(" ")
    is_lone_participle = len(parts) == 1 and english.is_participle(label)
    has_loose_end = not english.PREPOSITIONS.isdisjoint((parts[0], parts[-1]))
    return any(map(str.isalpha, label)) and not has_loose_end and not is_lone_participle


def loose_entities(names: list[str], *, is_english: bool, alone: bool) -> Sentence:
    """A sentence for entities that are in no triple."""
    start = "This is about" if alone else "This also concerns"
    text = f"{start} {english.join_list(names)}" if is_english else "; ".join(names)
    return Sentence(_with_full_stop(text), (), literal=True)


def opening(text: str) -> str:
    """A name keeps its case at the start of a sentence, unless it begins with an article."""
    return text[0].upper() + text[1:] if text.startswith(("the ", "a ", "an ")) else text


def _with_full_stop(text: str) -> str:
    return text if text.endswith((".", "。")) else text + "."
