"""Put facts in order, and cut them into passages and paragraphs."""

from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

from graphwriter.english import names, nouns, syntax, verbs
from graphwriter.verbalize.description import Sentence
from graphwriter.verbalize.entities import Entity
from graphwriter.verbalize.facts import Fact

# In facts. A passage is larger where it has a single subject, as each one opens with a name.
_LARGEST_PASSAGE, _LARGEST_OF_ONE_SUBJECT, _LARGEST_OF_A_PERSON = 8, 11, 16
_SHORTEST_PARAGRAPH, _LONGEST_UNBROKEN_TEXT = 3, 6


class Passage(NamedTuple):
    """A few sentences' worth of facts, whose candidates are written and scored apart from any other's.

    Attributes:
        facts: By subject, in order.
        introduced: Its entities that an earlier passage names.
        shared: Its entities that are a value of several subjects.
    """

    facts: dict[Entity, list[Fact]]
    introduced: frozenset[Entity]
    shared: frozenset[Entity]


def plan(facts: list[Fact], *, longest_list: int, main: str | None = None) -> list[Passage]:
    """The text opens with the entity whose key is `main`, if that has facts."""
    by_subject: dict[Entity, list[Fact]] = {}
    owners: dict[Entity, set[Entity]] = {}
    for fact in facts:
        by_subject.setdefault(fact.subject, []).append(fact)
        for value in fact.named:
            owners.setdefault(value, set()).add(fact.subject)
    shared = frozenset(value for value, own in owners.items() if len(own) > 1)
    for subject, own in by_subject.items():
        if len(own) > 1:
            by_subject[subject] = _with_roles(_with_shared_values(_in_order(own)))
    if len(by_subject) > 1:
        _merge_persons(by_subject)
        _merge_peers(by_subject, longest_list)
    passages, introduced, trees = [], set[Entity](), _trees(by_subject, owners, main)
    _rank_namesakes([fact for tree in trees for subject in tree for fact in by_subject[subject]])
    for tree in trees:
        is_small = sum(len(by_subject[subject]) for subject in tree) <= _LARGEST_PASSAGE
        for group in [{subject: by_subject[subject] for subject in tree}] if is_small else _cut(tree, by_subject):
            named = {each for own in group.values() for fact in own for each in fact.subjects + fact.named}
            # How an entity is named also depends on whether its namesakes and relatives have been.
            bearing = named.union(*[(*each.namesakes[:2], *each.relatives) for each in named])
            passages.append(Passage(group, frozenset(bearing & introduced), shared & named))
            introduced |= named
    return passages


def _rank_namesakes(facts: list[Fact]) -> None:
    """Number each name's bearers as the text comes to them. One that it never names is not counted."""
    groups: dict[int, list[Entity]] = {}
    for entity in dict.fromkeys(each for fact in facts for each in fact.subjects + fact.named if each.namesakes):
        group = groups.setdefault(id(entity.namesakes), [])
        group.append(entity)
        entity.rank = len(group)
    for group in groups.values():
        for entity in group:
            entity.namesakes = group if len(group) > 1 else []


def _in_order(facts: list[Fact]) -> list[Fact]:
    """By topic. A fact that can follow more events comes later, as a country follows a city."""
    types = {value.text for fact in facts if fact.is_opening for value in fact.values}
    for fact in facts:
        if fact.wording.topic == "life" and types.intersection(fact.wording.roles):
            # A party is a private matter, except for a politician.
            fact.wording = replace(fact.wording, topic="career", position=None)
    ordered = sorted(
        facts,
        key=lambda fact: (
            fact.wording.order,
            not fact.is_opening,
            fact.tense != "past",
            fact.is_past,
            fact.several and fact.wording.ends,
            sum(" " not in key for key in fact.wording.after),
        ),
    )
    # Whoever was born somewhere need not be called a person, and "Ann Roe" shows both of her names.
    tacit = [fact for fact in ordered if _is_in_name(fact) or _is_in_types(fact, ordered)]
    others = [fact for fact in ordered if fact not in tacit]
    if any(
        fact.wording.states != "person" and (fact.wording.subject == "person" or fact.wording.states) for fact in others
    ):
        tacit += [fact for fact in others if fact.wording.states == "person"]
    if tacit and (witness := next((fact for fact in ordered if fact not in tacit), None)):
        witness.triples += [triple for fact in tacit for triple in fact.triples]
        return [fact for fact in ordered if fact not in tacit]
    return ordered


def _is_in_name(fact: Fact) -> bool:
    """Whether its subject's name shows it: the given names that open that, or the family name that ends it."""
    name, own = fact.subject.name, " ".join(value.text for value in fact.values)
    if fact.wording.states == "given name":
        return sorted(name.split(" ")[:-1][: own.count(" ") + 1]) == sorted(own.split(" "))
    if fact.wording.states == "name":
        return fact.subject.key.startswith("[") and not fact.several
    return fact.wording.states == "family name" and name.endswith(f" {own}")


def _is_in_types(fact: Fact, facts: list[Fact]) -> bool:
    """Whether it is a field of work that the subject's occupations name, as "actor" does "acting"."""
    if fact.wording.event != "field" or fact.tense:
        return False
    fields = {
        field for each in facts if each.is_opening for value in each.values for field in nouns.fields_of(value.text)
    }
    return all(value.text in fields for value in fact.values)


def _with_roles(facts: list[Fact]) -> list[Fact]:
    """A cell such as "Ann Roe (D) Unopposed" names the value of "the incumbent", which is then said once."""
    hosts = [each for each in facts if each.wording.drops and each.templates[0].after and not each.several]
    events = {each.wording.event for each in facts}
    for host in hosts if facts[0].subject.pronoun == "thing" else ():
        for fact in facts:
            noun, template = fact.templates[0], host.templates[0]
            is_role = noun.kind == "noun" and fact.wording.single and fact.objects[0].is_person and not fact.several
            is_free = not (fact.tense or host.tense) and events.isdisjoint(fact.wording.after)
            if is_role and is_free and host.values[0].text.startswith(f"{fact.values[0].text} ("):
                before, after = syntax.with_role(template.before, template.after, noun.before)
                host.wording = replace(host.wording, say=(template._replace(before=before, after=after),))
                host.triples += fact.triples
                return [each for each in facts if each is not fact]
    return facts


def _with_shared_values(facts: list[Fact]) -> list[Fact]:
    """Two verbs with the same values become one fact: "was written and directed by"."""
    kept: list[Fact] = []
    unpaired: dict[frozenset[Entity], Fact] = {}
    for fact in facts:
        values, template, wording = frozenset(fact.objects), fact.templates[0], fact.wording
        # Only the first verb of a phrase is inflected.
        is_plain = fact.inflected(template) == template and (template.kind, *template[2:]) == ("verb", "o", "")
        is_plain &= wording.source == "table" and not (wording.negative or wording.ends or wording.drops or fact.tense)
        if is_plain and fact.named:
            first = unpaired.setdefault(values, fact)
            if first is not fact and (before := verbs.coordinated(first.templates[0].before, template.before)):
                phrase = template._replace(before=before.partition(" ")[2])
                roles = first.wording.after.keys() & wording.after.keys() if wording.topic == "creator" else ()
                say, after = (template._replace(before=before),), dict.fromkeys(roles, phrase)
                first.wording = replace(first.wording, say=say, many=(), after=after, event=None)
                first.triples += fact.triples
                del unpaired[values]
                continue
        kept.append(fact)
    return kept


def _merge_persons(by_subject: dict[Entity, list[Fact]]) -> None:
    """ "Directed by Ann Roe" states that she is a person, so that needs no clause where it is her one fact."""
    for host in [fact for facts in by_subject.values() for fact in facts if not fact.wording.negative]:
        for value in host.named:
            own = by_subject.get(value, [])
            is_bare = len(own) == 1 and own[0].wording.states == "person" and value is not host.subject
            if is_bare and "person" in (host.wording.object, names.likely_class(value.name)):
                host.triples += by_subject.pop(value)[0].triples


def _merge_peers(by_subject: dict[Entity, list[Fact]], longest: int) -> None:
    """Subjects whose one fact is the same become one clause's subjects, unless a relative clause could state it."""
    lone_values = {each for own in by_subject.values() for fact in own if not fact.several for each in fact.named}
    open_facts: dict[tuple, Fact] = {}
    for subject, (fact, *others) in list(by_subject.items()):
        template = fact.templates[0]
        if (
            others
            or subject in lone_values
            or template.kind != "verb"
            or len(fact.triples) > len(fact.values)
            or fact.wording.negative
            or template.slot == "a:o"
        ):
            continue
        key = (template, subject.ended, fact.several, fact.wording.quantifier, *fact.objects, *fact.values)
        first = open_facts.get(key)
        if first and len(first.subjects) < longest and fact.wording.time != "permanent":
            first.subjects.append(subject)
            first.triples += fact.triples
            del by_subject[subject]
        else:
            open_facts[key] = fact


def _trees(by_subject: dict[Entity, list[Fact]], values: Container[Entity], main: str | None) -> list[list[Entity]]:
    """Subjects depth first, so that each follows the one that introduced it."""
    roots = list(by_subject)
    # A small graph reads best from its source. A large one opens with the subject that it was given first.
    if sum(map(len, by_subject.values())) <= _LARGEST_PASSAGE:
        roots.sort(key=lambda subject: (subject in values, -len(by_subject[subject])))
    roots.sort(key=lambda subject: subject.key != main)
    trees, seen = [], set()
    for root in roots:
        tree, stack = [], [root]
        while stack:
            subject = stack.pop()
            if subject in by_subject and subject not in seen:
                seen.add(subject)
                tree.append(subject)
                stack += reversed([value for fact in by_subject[subject] for value in fact.named])
        trees += [tree] if tree else []
    return trees


def _cut(tree: list[Entity], by_subject: dict[Entity, list[Fact]]) -> list[dict[Entity, list[Fact]]]:
    """Each subject's facts in even parts, cut between topics. A value's one fact stays with the fact that names it."""
    groups, left = [], set(tree)
    for subject in tree:
        facts = by_subject[subject] if subject in left else []
        left.discard(subject)
        start, largest = (
            0,
            _LARGEST_OF_A_PERSON if subject.is_person and not subject.pronoun else _LARGEST_OF_ONE_SUBJECT,
        )
        while remaining := len(facts) - start:
            even = start + -(-remaining // -(-remaining // largest))
            ends = [end for end in (even, even + 1, even - 1) if start < end <= len(facts)]
            end = next(
                (e for e in ends if e == len(facts) or facts[e].wording.order != facts[e - 1].wording.order), even
            )
            group = {subject: facts[start:end]}
            for value in [fact.named[0] for fact in facts[start:end] if len(fact.named) == 1]:
                if value in left and len(by_subject[value]) == 1:
                    left.discard(value)
                    group[value] = by_subject[value]
            groups.append(group)
            start = end
    return groups


def paragraphs(passages: list[list[Sentence]]) -> list[list[Sentence]]:
    """A long text breaks between passages, since each of those opens with a name."""
    remaining = sum(map(len, passages))
    is_long = remaining > _LONGEST_UNBROKEN_TEXT
    found: list[list[Sentence]] = [[]]
    for sentences in passages:
        if is_long and min(len(found[-1]), remaining) >= _SHORTEST_PARAGRAPH:
            found.append([])
        found[-1] += sentences
        remaining -= len(sentences)
    return found
