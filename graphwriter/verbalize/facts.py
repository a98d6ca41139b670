"""From an example's triples to facts: each a subject, a wording and its values."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from graphwriter.data.example import Example, Triple
from graphwriter.data.typed import Period, Series
from graphwriter.english import nouns, verbs
from graphwriter.verbalize.entities import Entity, Reading, name_entities, note_implications, note_namesakes
from graphwriter.verbalize.rows import as_columns, note_rows, note_text, notes_on_amounts
from graphwriter.verbalize.sources import Sources, value_of
from graphwriter.verbalize.values import Value, typed_value
from graphwriter.verbalize.wording import Template, Wording, parse_template

# Topics by how much they tell of an entity.
_SALIENCE = (
    *("identity", "creator", "birth", "place", "death", "career", "origin", "class", "honour", "people"),
    *("content", "education", "measure", "family", "relation", "other", "life", "name", "legacy", "record"),
)
# In places of that order: the cost of each further value of a list, and of a subject other than the main one.
_FURTHER_VALUE, _OTHER_SUBJECT = 5, 10


@dataclass(eq=False, slots=True)
class Fact:
    """What one clause states.

    Attributes:
        subjects: Several only where each has just this fact.
        objects: The entity of each of `values`.
        several: Whether the graph has more than one such value, in this clause or not.
        note: What is said of its one value, which is an amount, in brackets after it.
        named: Its objects that are no dates, amounts or flags.
        tense: That of its periods, if it has any.
    """

    subjects: list[Entity]
    wording: Wording
    values: list[Value]
    objects: list[Entity]
    triples: list[Triple]
    several: bool = False
    note: str = ""
    subject: Entity = field(init=False)
    named: list[Entity] = field(init=False)
    tense: str = field(init=False)

    def __post_init__(self) -> None:
        self.subject, self.tense = self.subjects[0], self.values[0].tense
        self.named = [
            each for each, value in zip(self.objects, self.values, strict=True) if value.is_name or each.is_row
        ]

    @property
    def templates(self) -> tuple[Template, ...]:
        return self.wording.templates(self.values[0], several=self.several)

    @property
    def is_opening(self) -> bool:
        """Whether it ends in a noun that says what its subject is, which a phrase can follow."""
        is_noun = self.wording.is_type and not any(nouns.is_adjective(value.text.lower()) for value in self.values)
        return is_noun and not self.tense

    @property
    def is_past(self) -> bool:
        if self.tense:
            return self.tense == "past" or (self.tense == "perfect" and self.subject.ended)
        if self.wording.is_tie_to_country and self.objects[0].ended:
            return True
        # A state that is no more still "is a former state".
        is_timeless = self.wording.is_type and any(nouns.says_former(value.text) for value in self.values)
        return self.subject.ended and self.wording.time != "permanent" and not is_timeless

    def conjugated(self, phrase: str) -> str:
        """A verb phrase in the fact's tense."""
        if self.is_past:
            return verbs.in_past(phrase)
        is_perfect = self.tense == "perfect" or (self.wording.time == "ever" and self.several)
        return verbs.in_perfect(phrase) if is_perfect else phrase

    def inflected(self, template: Template) -> Template:
        """A verb phrase in its tense and its subject's number. A whole clause changes only for a period."""
        if template.kind == "clause" and self.tense:
            return parse_template(verbs.with_verb_changed(template.text, self.conjugated))
        if template.kind != "verb":
            return template
        phrase = self.conjugated(template.before)
        if len(self.subjects) > 1 or self.subject.is_plural:
            phrase = verbs.in_plural(phrase, each=len(self.subjects) > 1 and not self.wording.joint)
        return Template("verb", phrase, template.slot, template.after)


def _value(example: Example, triple: Triple) -> Value:
    if triple in example.values:
        value = typed_value(example.name_of(triple.object), example.values[triple])
    elif triple.object in example.names:
        value = Value(example.names[triple.object], ("name", "any"))
    else:
        value = value_of(triple.predicate, triple.object)
    periods = example.periods.get(triple)
    return value._replace(periods=tuple(each for each in periods if each != Period())) if periods else value


def read_graph(example: Example, sources: Sources) -> tuple[dict[str, Entity], list[Reading]]:
    """The entities, and the wording of each triple that is to be said. The others imply nothing."""
    options, known, unsaid = [], [], sources.unsaid(example)
    for triple in example.triples:
        if triple.predicate not in unsaid:
            value = _value(example, triple)
            wordings = sources.candidates(triple.predicate, value)
            options.append((triple, value, wordings))
            # The table knows what a predicate implies, whichever source words it.
            if wordings[-1].source in ("phrases", "learned"):
                listed = [each for each in sources.from_table(triple.predicate) if each.fits(value)]
                known.append((triple, value, listed))
    if not sources.is_english:
        entities = {key: Entity(key, example.name_of(key), is_exact=True) for key in example.entities}
        note_namesakes(entities, example)
        return entities, [Reading(triple, value, wordings[-1]) for triple, value, wordings in options]
    entities = name_entities(example, _suited(options + known, {}))
    readings = _suited(options, entities)
    note_implications(entities, readings + _suited(known, entities))
    return entities, as_columns(entities, _suited(options, entities)) if note_rows(entities, readings) else readings


def _suited(options: list[tuple[Triple, Value, list[Wording]]], entities: dict[str, Entity]) -> list[Reading]:
    """Each triple with the first of its wordings that its entities suit. With no `entities`, no class is known."""
    readings = []
    for triple, value, wordings in options:
        subject = entities[triple.subject].classes if entities else frozenset()
        object_ = entities[triple.object].classes if entities else frozenset()
        if triple.subject.startswith("["):
            subject |= {"table"}
        if entities and entities[triple.subject].is_kind:
            subject |= {"term"}
        for wording in wordings:
            if wording.suits(subject, object_):
                readings.append(Reading(triple, value, wording))
                break
    return readings


def most_telling(readings: list[Reading], count: int, main: str | None) -> list[Reading]:
    """What the main subject is, then the first values of its chief topics, and so on. The order is kept.

    Unless `main` is a subject, the main one is that with the most facts.
    """
    subjects = Counter(triple.subject for triple, _, _ in readings)
    main = max(subjects, key=lambda subject: (subject == main, subjects[subject]), default=None)
    seen: Counter[tuple[str, Wording]] = Counter()
    costs = []
    for triple, _, wording in readings:
        cost = len(_SALIENCE) if wording.states else _SALIENCE.index(wording.topic)
        costs.append(cost + _FURTHER_VALUE * seen[triple.subject, wording] + _OTHER_SUBJECT * (triple.subject != main))
        seen[triple.subject, wording] += 1
    return [readings[index] for index in sorted(sorted(range(len(readings)), key=costs.__getitem__)[:count])]


def _histories(entities: dict[str, Entity], readings: list[Reading]) -> set[tuple[str, Wording]]:
    """Each lasting subject and wording whose undated ties are to both ended and present countries."""
    states: dict[tuple[str, Wording], set[bool]] = defaultdict(set)
    for triple, value, wording in readings:
        if wording.is_tie_to_country and not (value.periods or entities[triple.subject].ended):
            states[triple.subject, wording].add(entities[triple.object].ended)
    return {key for key, own in states.items() if len(own) > 1}


def _as_history(reading: Reading, histories: set[tuple[str, Wording]]) -> Reading:
    """No tie of a history is known to hold today, so each takes "has been" and joins no other fact."""
    triple, value, wording = reading
    if value.periods or (triple.subject, wording) not in histories:
        return reading
    return Reading(triple, value, replace(wording, time="ever", after={}, event=None, object=None))


def _clause_key(reading: Reading, entities: dict[str, Entity]) -> tuple:
    """Readings with one key share a clause. All but its last two parts make them values of one predicate."""
    triple, value, wording = reading
    template = wording.templates(value, several=False)[0]
    # "Eats only A" and "eats only B" do not make "eats only A and B".
    apart = triple.object if value.items or wording.quantifier == "only" else None
    is_over = wording.is_tie_to_country and entities[triple.object].ended and not entities[triple.subject].ended
    return triple.subject, template, wording.event, wording.negative, wording.quantifier, is_over, value.tense, apart


def _states(specific: Reading, general: Reading) -> bool:
    """ "Film actor" states "actor", 2 September 1995 states 1995, and "Wichita, Kansas" states "Kansas"."""
    narrow, wide = (_name_of(each).replace("_", " ") for each in (specific, general))
    if wide.isdigit():
        return narrow.startswith(f"{wide}-") or (specific.value.kinds[0] == "day" and str(specific.value.year) == wide)
    if general.wording.object == "place":
        return narrow.endswith(f", {wide}") and not specific.value.items
    return nouns.entails(narrow, wide)


def _most_specific(by_value: dict[str, list[Reading]]) -> list[list[Reading]]:
    """Values, with those of one noun together. One that another states goes with that one."""
    kept = dict(by_value)
    for general in sorted(by_value, key=len):
        within = (o for o in kept if o != general and _states(kept[o][0], kept[general][0]))
        if specific := next(within, None):
            kept[specific] = kept[specific] + kept.pop(general)
    heads = [nouns.head(text) for text in kept]
    return [kept[text] for text in sorted(kept, key=lambda text: heads.index(nouns.head(text)))]


def _with_modifiers_as_types(readings: list[Reading]) -> list[Reading]:
    """ "black-and-white" of a "film" becomes the type "black-and-white film", which can merge with the others."""
    if not any(reading.wording.modifier for reading in readings):
        return readings
    kinds: dict[str, list[Reading]] = defaultdict(list)
    for reading in readings:
        if reading.wording.is_type and not (reading.value.periods or reading.value.typed):
            kinds[reading.triple.subject].append(reading)
    changed = []
    for triple, value, wording in readings:
        hosts = kinds[triple.subject] if wording.modifier and value.is_name and not value.periods else []
        # The noun must be of the class that the wording is for.
        classes = {*wording.if_subject, wording.subject}
        hosts = [each for each in hosts if classes.intersection(nouns.lineage(nouns.class_of(each.value.text)))]
        for host in hosts[:1]:
            words = wording.modifier.replace("{o}", nouns.as_common_noun(value.text).removesuffix(f" {wording.drops}"))
            noun = nouns.head(host.value.text).lower()
            value, wording = value._replace(text=f"{words.removesuffix(f' {noun}')} {noun}", is_made=True), host.wording
        changed.append(Reading(triple, value, wording))
    return changed


def _name_of(reading: Reading) -> str:
    return reading.value.text if reading.value.is_made else reading.triple.object


def _list_place(kind: str) -> tuple[bool, str]:
    """Kinds with one noun stand together, and those with an "or" of their own last."""
    return " or " in kind, nouns.head(kind)


def _first_date(period: Period) -> tuple[int, ...]:
    date = period.start or period.end
    return (date.year, date.month, date.day) if date else ()


def _keyed(readings: list[Reading], entities: dict[str, Entity]) -> list[tuple[tuple, str, Reading]]:
    """Each reading after the key of its clause and the name of its value."""
    return [(_clause_key(each, entities), _name_of(each), each) for each in _with_modifiers_as_types(readings)]


def gather_facts(entities: dict[str, Entity], said: list[Reading], every: list[Reading], longest: int) -> list[Fact]:
    """Facts for the readings in `said`, in lists of up to `longest` values. `every` has the omitted ones too."""
    if histories := _histories(entities, every):
        said, every = ([_as_history(reading, histories) for reading in readings] for readings in (said, every))
    notes = notes_on_amounts(entities, said)
    noted = {reading.triple for own in notes.values() for reading in own}
    keyed = _keyed(every, entities)
    held: dict[tuple, set[str]] = defaultdict(set)
    for key, name, reading in keyed:
        if reading.value.tense != "past":
            held[key[:-2]].add(name)
    groups: dict[tuple, dict[str, list[Reading]]] = {}
    for key, name, reading in keyed if said is every else _keyed(said, entities):
        if reading.triple not in noted:
            key = (*key[:-1], reading.triple) if reading.triple in notes else key
            groups.setdefault(key, {}).setdefault(name, []).append(reading)
    facts = []
    for key, by_value in groups.items():
        # A form of government shares the clause of the types, and that opens the text.
        triple, value, wording = min((alike[0] for alike in by_value.values()), key=lambda r: not r.wording.is_type)
        can_nest = wording.is_type or (wording.single and (value.year or wording.object in ("term", "place")))
        can_nest = can_nest and 1 < len(by_value) <= longest and not value.periods and not wording.negative
        members = _most_specific(by_value) if can_nest else list(by_value.values())
        several = len(held[key[:-2]]) > len(by_value) - len(members) + 1
        several |= isinstance(value.typed, Series) and "name" in value.kinds
        if entities[triple.subject].is_kind and not can_nest:
            members.sort(key=lambda alike: _list_place(entities[alike[0].triple.object].name))
        if value.periods:
            # It is said on its own, with its dates.
            wording, several = replace(wording, after={}, event=None, states=None), False
            members.sort(key=lambda alike: _first_date(alike[0].value.periods[0]))
        parts = math.ceil(len(members) / (longest if wording.templates(value, several=True)[0].takes_list else 1))
        for part in range(parts):
            share = members[len(members) * part // parts : len(members) * (part + 1) // parts]
            values = [alike[0].value for alike in share]
            triples = [reading.triple for alike in share for reading in alike]
            objects = [entities.get(key) or Entity(key, key) for key in (_name_of(alike[0]) for alike in share)]
            own = notes.get(triples[0], [])
            note = "; ".join(map(note_text, own))
            triples += [each.triple for each in own]
            facts.append(Fact([entities[triple.subject]], wording, values, objects, triples, several, note))
    return facts
