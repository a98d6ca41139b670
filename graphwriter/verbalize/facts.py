"""From an example's triples to facts: each a subject, a wording and its values."""

import math
from collections import Counter
from dataclasses import dataclass, replace

from graphwriter.data.example import Example, Triple
from graphwriter.english import nouns, verbs
from graphwriter.verbalize.entities import Entity, Reading, name_entities, note_implications
from graphwriter.verbalize.sources import Sources, value_of
from graphwriter.verbalize.values import Value
from graphwriter.verbalize.wording import Template, Wording

# Topics by how much they tell of an entity.
_SALIENCE = (
    *("identity", "creator", "birth", "place", "death", "career", "origin", "class", "honour", "people"),
    *("content", "education", "measure", "family", "relation", "other", "life", "name", "legacy", "record"),
)
# In places of that order: the cost of each further value of a list, and of a subject other than the main one.
_FURTHER_VALUE, _OTHER_SUBJECT = 5, 10


@dataclass(eq=False)
class Fact:
    """What one clause states.

    Attributes:
        subjects: Several only where each has just this fact.
        objects: The entity of each of `values`.
        several: Whether the graph has more than one such value, in this clause or not.
    """

    subjects: list[Entity]
    wording: Wording
    values: list[Value]
    objects: list[Entity]
    triples: list[Triple]
    several: bool = False

    @property
    def subject(self) -> Entity:
        return self.subjects[0]

    @property
    def templates(self) -> tuple[Template, ...]:
        return self.wording.templates(self.values[0], several=self.several)

    @property
    def named(self) -> list[Entity]:
        """Its objects that are no dates, amounts or flags."""
        return [each for each, value in zip(self.objects, self.values, strict=True) if "name" in value.kinds]

    @property
    def is_opening(self) -> bool:
        """Whether it ends in a noun that says what its subject is, which a phrase can follow."""
        return self.wording.is_type and not any(nouns.is_adjective(value.text.lower()) for value in self.values)

    @property
    def is_past(self) -> bool:
        # A state that is no more still "is a former state".
        is_timeless = self.wording.is_type and any(nouns.says_former(value.text) for value in self.values)
        return self.subject.ended and self.wording.time != "permanent" and not is_timeless

    def inflected(self, template: Template) -> Template:
        """A verb phrase in its subject's tense and number."""
        if template.kind != "verb":
            return template
        phrase = template.before
        if self.is_past:
            phrase = verbs.in_past(phrase)
        elif self.wording.time == "ever" and self.several:
            phrase = verbs.in_perfect(phrase)
        if len(self.subjects) > 1 or self.subject.is_plural:
            phrase = verbs.in_plural(phrase, each=len(self.subjects) > 1 and not self.wording.joint)
        return template._replace(before=phrase)


def read_graph(example: Example, sources: Sources) -> tuple[dict[str, Entity], list[Reading]]:
    """The entities, and the wording of each triple that is to be said. The others imply nothing."""
    triples = [triple for triple in example.triples if not sources.is_unsaid(triple.predicate)]
    values = [value_of(triple.predicate, triple.object) for triple in triples]
    options = [sources.candidates(triple.predicate, value) for triple, value in zip(triples, values, strict=True)]
    if not sources.is_english:
        entities = {key: Entity(key, key, is_exact=True) for key in example.entities}
        return entities, list(map(Reading, triples, values, (wordings[-1] for wordings in options)))
    # The table knows what a predicate implies, whichever source words it.
    known = [
        sources.from_table(triple.predicate, value) if wordings[-1].source in ("phrases", "learned") else []
        for triple, value, wordings in zip(triples, values, options, strict=True)
    ]

    def suited(lists: list[list[Wording]], entities: dict[str, Entity] | None) -> list[Reading]:
        readings = []
        for triple, value, wordings in zip(triples, values, lists, strict=True):
            classes = [entities[key].classes if entities else frozenset() for key in (triple.subject, triple.object)]
            readings += [Reading(triple, value, each) for each in wordings if each.suits(*classes)][:1]
        return readings

    entities = name_entities(example.entities, example.types, suited(options, None) + suited(known, None))
    readings = suited(options, entities)
    note_implications(entities, readings + suited(known, entities))
    return entities, readings


def most_telling(readings: list[Reading], count: int) -> list[Reading]:
    """What the main subject is, then the first values of its chief topics, and so on. The order is kept."""
    subjects = Counter(triple.subject for triple, _, _ in readings)
    main = max(subjects, key=subjects.__getitem__, default=None)
    seen: Counter[tuple[str, Wording]] = Counter()
    costs = []
    for triple, _, wording in readings:
        cost = len(_SALIENCE) if wording.states else _SALIENCE.index(wording.topic)
        costs.append(cost + _FURTHER_VALUE * seen[triple.subject, wording] + _OTHER_SUBJECT * (triple.subject != main))
        seen[triple.subject, wording] += 1
    return [readings[index] for index in sorted(sorted(range(len(readings)), key=costs.__getitem__)[:count])]


def _clause_key(reading: Reading) -> tuple:
    """Readings with one key share a clause."""
    triple, value, wording = reading
    template = wording.templates(value, several=False)[0]
    return triple.subject, template, wording.event, wording.negative


def _most_specific(by_value: dict[str, list[Reading]]) -> list[list[Reading]]:
    """Values, with those of one noun together. "Film actor" states "actor" too, and 1995-09-02 states 1995."""
    kept = dict(by_value)
    for general in sorted(by_value, key=len):
        is_year = general.isdigit()
        within = (o for o in kept if (o.startswith(f"{general}-") if is_year else nouns.entails(o, general)))
        if specific := next(within, None):
            kept[specific] = kept[specific] + kept.pop(general)
    heads = [nouns.head(text) for text in kept]
    return [kept[text] for text in sorted(kept, key=lambda text: heads.index(nouns.head(text)))]


def gather_facts(entities: dict[str, Entity], said: list[Reading], every: list[Reading], longest: int) -> list[Fact]:
    """Facts for the readings in `said`, in lists of up to `longest` values. `every` has the omitted ones too."""
    counts = Counter(key for key, _ in {(_clause_key(reading), reading.triple.object) for reading in every})
    groups: dict[tuple, dict[str, list[Reading]]] = {}
    for reading in said:
        groups.setdefault(_clause_key(reading), {}).setdefault(reading.triple.object, []).append(reading)
    facts = []
    for key, by_value in groups.items():
        triple, value, wording = next(iter(by_value.values()))[0]
        can_nest = (wording.is_type or (wording.single and (value.year or wording.object == "term"))) and len(
            by_value
        ) <= longest
        members = _most_specific(by_value) if can_nest else list(by_value.values())
        blank = Fact([entities[triple.subject]], wording, [], [], [], counts[key] > len(by_value) - len(members) + 1)
        parts = math.ceil(len(members) / (longest if wording.templates(value, several=True)[0].takes_list else 1))
        for part in range(parts):
            share = members[len(members) * part // parts : len(members) * (part + 1) // parts]
            values = [alike[0].value for alike in share]
            triples = [reading.triple for alike in share for reading in alike]
            facts.append(replace(blank, values=values, objects=[entities[v.text] for v in values], triples=triples))
    return facts
