"""What training texts show of each predicate: the clauses that state it, and the words that go with it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from graphwriter.codec.finder import MentionFinder
from graphwriter.codec.mentions import graph_mentions
from graphwriter.codec.tokens import GLUE, Mention, Token, detokenise, ends_sentence, plain
from graphwriter.data.example import Example, Triple
from graphwriter.english import names
from graphwriter.english.clauses import CONTAINMENT, Clause, Name, clauses, is_boundary
from graphwriter.verbalize.sources import label_key, value_of

COMMA = ", {o}"
_PAUSES = (",", ";", "，", "；")


@dataclass
class Usage:
    """Of one predicate. Texts are known by their number.

    Attributes:
        triples: The texts of each of its triples.
        templates: For each template, with {s} and {o}, the triple of each use.
        phrases: The same for a phrase that follows another predicate's value, by that predicate and the phrase.
        mentions: How the texts write each value, by the kind of mention.
        articles: Whether "the" stands before each value whose name does not call for it.
        positions: Where each text names the value among its others, from 0 to 1.
    """

    triples: dict[Triple, set[int]] = field(default_factory=lambda: defaultdict(set))
    templates: dict[str, list[Triple]] = field(default_factory=lambda: defaultdict(list))
    phrases: dict[tuple[str, str], list[Triple]] = field(default_factory=lambda: defaultdict(list))
    mentions: dict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    articles: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    positions: list[float] = field(default_factory=list)


class Observations:
    """Attributes:
    by_word, by_subject: The texts that have each word outside a name, and each subject.
    unattached: The texts of each clause that names no value, as one that states a flag does not.
    pronouns: The classes that pronouns give each entity.
    """

    def __init__(self, examples: Iterable[Example], *, is_english: bool) -> None:
        self.is_english, self.texts = is_english, 0
        self.usages: dict[str, Usage] = defaultdict(Usage)
        self.by_word: dict[str, set[int]] = defaultdict(set)
        self.by_subject: dict[str, set[int]] = defaultdict(set)
        self.unattached: dict[str, set[int]] = defaultdict(set)
        self.pronouns: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            finder = MentionFinder(graph_mentions(example, predicates=False))
            for text in dict.fromkeys(example.references):
                tokens = finder.segment(text, fuzzy=False)
                self._note_words(example, tokens)
                self._note_clauses(example, tokens)
                self.texts += 1

    def _note_words(self, example: Example, tokens: list[Token]) -> None:
        first_named: dict[str, int] = {}
        for index, token in enumerate(tokens):
            if isinstance(token, Mention):
                first_named.setdefault(token.referent, index)
            else:
                self.by_word[plain(token)].add(self.texts)
        order = sorted({first_named[triple.object] for triple in example.triples if triple.object in first_named})
        for triple in example.triples:
            usage = self.usages[label_key(triple.predicate)]
            usage.triples[triple].add(self.texts)
            self.by_subject[triple.subject].add(self.texts)
            if triple.object not in first_named:
                continue
            mention = tokens[index := first_named[triple.object]]
            assert isinstance(mention, Mention)
            usage.mentions[mention.kind].add(triple.object)
            if len(order) > 1:
                usage.positions.append(order.index(index) / (len(order) - 1))
            if self.is_english and not names.takes_the(triple.object):
                usage.articles[triple.object].append(index > 0 and plain(tokens[index - 1]) == "the")

    def _note_clauses(self, example: Example, tokens: list[Token]) -> None:
        subjects = {triple.subject for triple in example.triples}
        for left, pause, right, end in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False):
            is_closed = plain(pause) == "," and isinstance(end, str) and is_boundary(plain(end))
            if is_closed and isinstance(left, Mention) and isinstance(right, Mention):
                self._note_comma(example, left.referent, right.referent)
        for clause in (clause for sentence in _sentences(tokens) for clause in self._clauses(sentence)):
            first = clause.first or (min(subjects) if len(subjects) == 1 else None)
            if clause.pronoun_class and first:
                self.pronouns[first][clause.pronoun_class] += 1
            if clause.second is None:
                if first in subjects:
                    self.unattached[clause.template.replace("{0}", "{s}")].add(self.texts)
                continue
            forward = [t for t in example.triples if t.object == clause.second and first in (None, t.subject)]
            backward = [t for t in example.triples if (t.object, t.subject) == (clause.first, clause.second)]
            # Where two facts join the pair, the clause may state either or both.
            if len(forward + backward) != 1:
                continue
            [triple] = forward + backward
            subject, value = ("{0}", "{1}") if forward else ("{1}", "{0}")
            template = clause.template.replace(subject, "{s}").replace(value, "{o}")
            if value_of(triple.predicate, triple.object).kinds:
                self.usages[label_key(triple.predicate)].templates[template].append(triple)
            for phrase, entity in clause.phrases if forward else ():
                guests = [t for t in example.triples if t.object == entity]
                if [guest.subject for guest in guests] != [triple.subject]:
                    break
                host, [triple] = label_key(triple.predicate), guests
                self.usages[label_key(triple.predicate)].phrases[host, phrase.replace("{1}", "{o}")].append(triple)

    def _note_comma(self, example: Example, first: str, second: str) -> None:
        """ "Aarhus, Denmark" states a fact of Aarhus, or else adds one to the fact that names Aarhus."""
        guests = [triple for triple in example.triples if triple.object == second]
        for host in (triple for triple in example.triples if triple.object == first != second):
            label = label_key(host.predicate)
            for guest in guests:
                if guest.subject == first:
                    self.usages[label_key(guest.predicate)].phrases[label, COMMA].append(guest)
                elif guest.subject == host.subject and len(guests) == 1:
                    self.usages[label_key(guest.predicate)].phrases[label, CONTAINMENT].append(guest)

    def _clauses(self, sentence: list[Token]) -> Iterable[Clause]:
        if self.is_english:
            return clauses([Name(t.referent) if isinstance(t, Mention) else t.strip(GLUE) for t in sentence])
        return _opening_clause(sentence)


def _sentences(tokens: list[Token]) -> Iterator[list[Token]]:
    ends = [index for index, token in enumerate(tokens) if ends_sentence(token)]
    for start, end in zip([-1, *ends], [*ends, len(tokens)], strict=True):
        if end > start + 1:
            yield tokens[start + 1 : end]


def _opening_clause(sentence: list[Token]) -> list[Clause]:
    """In any language: a sentence up to the first pause after its second name, unless that takes in a third."""
    places = [index for index, token in enumerate(sentence) if isinstance(token, Mention)]
    start = places[1] if len(places) > 1 else len(sentence)
    end = next((index for index in range(start, len(sentence)) if plain(sentence[index]) in _PAUSES), len(sentence))
    named = [token for token in sentence[:end] if isinstance(token, Mention)]
    if len(named) not in (1, 2) or any(plain(token) in "{}" for token in sentence[:end]):
        return []
    # Words that a pause parts from the names state something else.
    if any(plain(token) in _PAUSES and isinstance(last, str) for last, token in pairwise(sentence[:end])):
        return []
    slots = iter(("{0}", "{1}"))
    template = detokenise(t._replace(text=next(slots)) if isinstance(t, Mention) else t for t in sentence[:end])
    return [Clause(template, named[0].referent, named[1].referent if len(named) == 2 else None)]
