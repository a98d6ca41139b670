"""The words that lead up to a name, and the roles in a graph that they go with."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from graphwriter import english
from graphwriter.codec.codec import predicate_symbol
from graphwriter.codec.mentions import is_name
from graphwriter.codec.preprocess import PreprocessedExample
from graphwriter.codec.tokens import Mention, Token, is_punctuation, plain
from graphwriter.data.example import Triple

# A lead is judged once it has been seen this often. It goes with a role if it opens this share of its mentions.
_FEWEST_USES = 8
_ROLE_SHARE = 0.01
_LINKS = english.PREPOSITIONS | english.AUXILIARIES


def roles(triples: Iterable[Triple]) -> dict[str, set[str]]:
    """For each entity, the predicates that it is the object (>) or the subject (<) of."""
    found: dict[str, set[str]] = defaultdict(set)
    for subject, predicate, value in triples:
        found[subject].add(predicate_symbol(predicate, "<"))
        found[value].add(predicate_symbol(predicate, ">"))
    return found


def leads(pieces: list[Token]) -> Iterator[tuple[str, str]]:
    """Each entity that follows a telling word and a function word, such as "born in", with those words."""
    said = [piece for piece in pieces if isinstance(piece, Mention) or plain(piece) not in english.ARTICLES]
    for first, second, name in zip(said, said[1:], said[2:], strict=False):
        is_telling = not is_name(first) and not is_punctuation(first) and plain(first) not in english.FUNCTION_WORDS
        if is_name(name) and is_telling and second in _LINKS:
            yield f"{plain(first)} {second}", name.referent


def learn_leads(
    texts: Iterable[tuple[PreprocessedExample, list[Token]]], before: dict[str, list[str]]
) -> dict[str, list[str]]:
    mentions: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for preprocessed, pieces in texts:
        held = roles(preprocessed.example.triples)
        mentions.update(role for each in held.values() for role in each)
        for lead, name in leads(pieces):
            uses[lead] += 1
            together[lead].update(held[name])
    learned = dict(before)
    for lead, counts in together.items():
        if uses[lead] >= _FEWEST_USES or lead in before:
            usual = [role for role, count in counts.items() if count >= _ROLE_SHARE * mentions[role]]
            learned[lead] = sorted({*usual, *before.get(lead, ())})
    return learned
