"""What a graph shows of each of its entities, and the names that a text may give it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import regex

from graphwriter.data.example import Example, Triple
from graphwriter.english import names, nouns, syntax
from graphwriter.english.wordlists import tagged
from graphwriter.verbalize.values import LAST_PAST_YEAR, Value
from graphwriter.verbalize.wording import Wording

# Whoever was born before this year has died. The year is fixed, so that no text depends on the clock.
_EARLIEST_LIVING_BIRTH = 1905
# How far each kind of evidence for a class is trusted.
_BY_TYPE, _AS_SUBJECT, _AS_OBJECT, _BY_NAME = 8, 3, 2, 1
_MANY_HINTS = 4
_KINDS = ("concept", "species")
_YEAR_IN_NAME = regex.compile(r"\b(?:1[5-9]|20)[0-9]{2}\b")
_NAME_WORD = regex.compile(r"\p{L}+")

_Vote = tuple[str | None, int]
"""A class, if any, and how far the evidence for it is trusted."""


@dataclass(eq=False, slots=True)
class Entity:
    """Two entities are never the same, whatever their names.

    Attributes:
        key: Its string in the triples.
        name: Its full name in a text, and `qualifier` the class that goes before that: "the planet Mercury".
        is_homonym: Whether another entity has its name, so that it always needs its qualifier.
        namesakes: The entities that only their facts tell apart, if it is one. `rank` is its place among them, from 1.
        is_exact: Whether it must be written as typed, since any change would make it another's name.
        is_kind: Whether it is a kind of thing, in a graph that relates such kinds.
        is_time: Whether it is a date that has facts of its own, as a table's row may.
        short_name: What a later mention may call it, such as its surname.
        noun: What the text says that it is, such as "actor", if no other entity is that. It too is for later mentions.
        relatives: Those of its family who share its short name, which serves only until one of them is named.
    """

    key: str
    name: str
    qualifier: str = ""
    is_homonym: bool = False
    namesakes: Sequence["Entity"] = field(default=(), repr=False)
    rank: int = 0
    is_exact: bool = False
    is_kind: bool = False
    is_time: bool = False
    classes: frozenset[str] = frozenset()
    gender: str | None = None
    ended: bool = False
    short_name: str | None = None
    noun: str | None = None
    relatives: Sequence["Entity"] = field(default=(), repr=False)

    @property
    def is_person(self) -> bool:
        return "person" in self.classes

    @property
    def is_row(self) -> bool:
        """Whether it is a number or a date that stands for a row of a table."""
        return "row" in self.classes

    @property
    def is_plural(self) -> bool:
        is_plural_team = "team" in self.classes and names.is_plural_team(self.name)
        return is_plural_team or (
            self.classes.isdisjoint(("person", "work")) and names.is_plural(self.name) and not self.is_firm
        )

    @property
    def is_firm(self) -> bool:
        """Whether it is an organisation with a name like "Norra Games", which is singular and takes no article."""
        return "organisation" in self.classes and names.is_trade_name(self.name)

    @property
    def pronoun(self) -> str | None:
        """The kind of pronoun that can stand for it, as `syntax.pronoun` takes it."""
        if "thing" in self.classes or self.is_plural:
            return "things" if self.is_plural else "thing"
        return self.gender if self.is_person else None


class Reading(NamedTuple):
    """A triple with its value and a wording."""

    triple: Triple
    value: Value
    wording: Wording


def name_entities(example: Example, readings: list[Reading]) -> dict[str, Entity]:
    """Entities with their names and classes. `readings` have wordings whose implications hold unconditionally."""
    typed = {key: example.name_of(key) for key in example.entities}
    # A placeholder such as "[TABLE]" takes the name that the graph gives it.
    typed |= {t.subject: v.text for t, v, w in readings if w.states == "name" and t.subject.startswith("[")}
    has_concepts = any("concept" in (wording.subject, wording.object) for *_, wording in readings)
    has_concepts |= any(map(names.is_snake_case_term, typed.values()))
    has_concepts |= any(
        names.likely_class(key) in _KINDS
        for (s, _, o), _, _ in readings
        if s.islower()
        for key in (s, o)
        if key.islower()
    )
    entities = {
        key: Entity(key, *names.split_qualifier(names.without_underscores(name, is_concept=has_concepts)))
        for key, name in typed.items()
    }
    for entity in entities.values() if has_concepts else ():
        entity.is_kind = entity.name.islower()
    _note_homonyms(entities, typed)
    note_namesakes(entities, example)
    _classify(entities, example.types, readings)
    for entity in entities.values():
        if entity.is_person and not entity.is_exact:
            entity.name = names.with_capitals(entity.name, is_person=True)
    return entities


def _note_homonyms(entities: dict[str, Entity], typed: Mapping[str, str]) -> None:
    """Find the names that were typed differently and now read alike."""
    by_name: dict[str, list[Entity]] = defaultdict(list)
    for entity in entities.values():
        by_name[entity.name.lower()].append(entity)
    for group in by_name.values():
        if len(group) > 1:
            qualifiers = Counter({typed[entity.key]: entity.qualifier for entity in group}.values())
            for entity in group:
                entity.is_homonym = qualifiers.total() > 1
                if qualifiers[entity.qualifier] > 1:
                    entity.name, entity.qualifier, entity.is_exact = typed[entity.key], "", True


def note_namesakes(entities: dict[str, Entity], example: Example) -> None:
    by_name: dict[str, list[Entity]] = defaultdict(list)
    for key in example.entities if example.names else ():
        by_name[example.name_of(key)].append(entities[key])
    for group in by_name.values():
        for entity in group if len(group) > 1 else ():
            entity.namesakes = group


def _classify(entities: dict[str, Entity], types: Mapping[str, str], readings: list[Reading]) -> None:
    votes: dict[str, set[_Vote]] = defaultdict(set)
    hints: dict[str, dict[str, dict[Triple, Wording]]] = {}
    for triple, value, wording in readings:
        subject, _, object_ = triple
        if wording.hint:
            hints.setdefault(subject, {}).setdefault(wording.hint, {})[triple] = wording
        name, own = entities[subject].name, votes[subject]
        is_counted = wording.hint == "kind" and (nouns.is_countable(name) or nouns.is_never_mass(name))
        if (wording.quantifier or is_counted) and name.islower():
            own.add(("kind", _BY_TYPE))
        own.add((wording.subject, _BY_TYPE if wording.states or wording.is_type else _AS_SUBJECT))
        votes[object_].add(("thing" if wording.object == "term" else wording.object, _AS_OBJECT))
        if wording.is_type and not wording.subject and not value.items:
            own.add((nouns.class_of(value.text) or ("place" if nouns.says_ended(value.text) else None), _BY_TYPE))
    for key, entity in entities.items():
        if stated := types.get(key) or entity.qualifier:
            votes[key].add((nouns.class_of(stated), _BY_TYPE))
        if entity.is_kind:
            by_name: str | None = names.likely_class(entity.name) or "thing"
        else:
            by_name = names.likely_class(names.with_capitals(entity.name))
        hinted = tuple(name for name, own in hints[key].items() if _is_convincing(own)) if key in hints else ()
        entity.classes = _elected(frozenset(votes[key]), by_name, hinted)


def _is_convincing(hints: Mapping[Triple, Wording]) -> bool:
    """Two predicates must agree, or one that has a single value elsewhere must have several."""
    wordings = set(hints.values())
    return len(wordings) > 1 or (len(hints) >= _MANY_HINTS and wordings.pop().single)


@lru_cache(maxsize=1 << 12)
def _elected(votes: frozenset[_Vote], by_name: str | None, hinted: tuple[str, ...]) -> frozenset[str]:
    """An entity's classes, from the votes of its facts and of its name. Hints count only where those give none."""
    implied = {each for name, _ in votes for each in nouns.lineage(name)}
    if by_name not in ("country", "person") and implied - {"thing", *nouns.lineage(by_name)}:
        by_name = by_name and "thing"  # "Paris, Texas" may be a film.
    votes |= {(by_name, _AS_SUBJECT if by_name == "country" else _BY_NAME)}
    own: Counter[str] = Counter()
    for name, weight in votes if implied or by_name else [(name, _BY_NAME) for name in hinted]:
        own |= Counter(dict.fromkeys(nouns.lineage(name), weight))
    if own["person"] > own["thing"] + 1 or (own["person"] and not own["thing"]):
        return frozenset(["person"])
    if own["thing"] > own["person"] + 1 or (own["thing"] and not own["person"]):
        # A stated type outweighs what predicates only imply of other classes.
        least = _BY_TYPE if own["thing"] == _BY_TYPE and sum(n == _BY_TYPE for n in own.values()) > 1 else 1
        kept = [name for name, weight in own.items() if weight >= least and name != "person"]
        return frozenset(kept + [name for name in own if set(nouns.lineage(name)[1:-1]) & set(kept)])
    return frozenset()


def note_implications(entities: dict[str, Entity], readings: list[Reading]) -> None:
    """Set each entity's gender and tense, and the noun and short name of each that a text can mention twice."""
    genders: dict[Entity, set[str]] = defaultdict(set)
    family_names: dict[Entity, str] = {}
    types: dict[Entity, list[str]] = defaultdict(list)
    mentions = dict.fromkeys(entities, 0)
    for entity in entities.values():
        entity.ended = _has_ended_by_name(entity)
    for triple, value, wording in readings:
        subject = entities[triple.subject]
        mentions[triple.subject] += 1
        mentions[triple.object] += 1
        is_long_dead = wording.event == "birth" and 0 != value.year < _EARLIEST_LIVING_BIRTH
        is_long_dead |= wording.is_tie_to_country and value.text in tagged("names")["bygone"]
        subject.ended |= (wording.ends and not value.is_future) or (is_long_dead and subject.is_person)
        if value.periods or value.items:
            continue  # It may not hold now.
        if wording.states in ("male", "female"):
            genders[subject].add(wording.states)
        elif wording.states == "family name":
            family_names[subject] = value.text
        elif wording.is_type:
            types[subject].append(value.text)
            if subject.qualifier == value.text.lower() and not subject.is_homonym:
                subject.qualifier = ""
    for entity, own_genders in genders.items():
        entity.gender = min(own_genders) if len(own_genders) == 1 else None
    for entity, own in types.items():
        lasting = [each for each in own if not nouns.says_ended(each)]
        entity.ended |= len(lasting) < len(own) and not any(map(nouns.is_settlement, lasting))
    if recurring := [entities[key] for key, count in mentions.items() if count > 1]:
        _note_nouns(recurring, entities, types, readings)
    _drop_stated_regions(entities, readings)
    if recurring:
        _note_short_names(recurring, entities, family_names, readings)


def _note_nouns(
    recurring: list[Entity], entities: dict[str, Entity], types: Mapping[Entity, list[str]], readings: list[Reading]
) -> None:
    roles: dict[str, list[str]] = defaultdict(list)
    for triple, _, wording in readings:
        roles[triple.subject] += wording.roles
    bearers = Counter(noun for own in types.values() for noun in {nouns.head(each.lower()) for each in own})
    heads = Counter(names.head_noun(entity.name) for entity in entities.values())
    for entity in recurring:
        if entity in types:
            entity.noun = _own_noun(types[entity], bearers, roles[entity.key], is_person=entity.is_person)
        noun = names.head_noun(entity.name)
        if noun and heads[noun] == 1 and not bearers[noun] and entity.classes & {"place", "school"}:
            entity.noun = noun


def _drop_stated_regions(entities: dict[str, Entity], readings: list[Reading]) -> None:
    """ "Turbo, Colombia" is "Turbo" in a text that opens with it and says that it is in Colombia."""
    places = [each for each in readings if each.wording.topic == "place"]
    if not places:
        return
    taken = {entity.name for entity in entities.values()}
    values = {triple.object for triple, _, _ in readings}
    for (subject, _, object_), value, wording in places:
        entity, region = entities[subject], entities[object_].name
        is_within = any(map(syntax.is_containment, wording.after.values()))
        if not is_within or value.periods or subject in values or entity.is_exact or entity.namesakes:
            continue
        bare = entity.name.removesuffix(f" ({region})")
        if entity.classes <= {"place", "thing"} and names.without_region(bare):
            bare = bare.removesuffix(f", {region}")
        if bare not in taken:
            entity.name = bare
            taken.add(bare)


def _has_ended_by_name(entity: Entity) -> bool:
    """Whether it is a state that is no more, or a contest of a past year."""
    if "event" in entity.classes and names.is_contest(entity.name):
        years = [int(year) for year in _YEAR_IN_NAME.findall(entity.name)]
        return bool(years) and max(years) < LAST_PAST_YEAR - 1
    lists = tagged("names")
    return "place" in entity.classes and (entity.name in lists["bygone"] or entity.name in lists["former"])


def _own_noun(types: list[str], bearers: Counter[str], roles: list[str], *, is_person: bool) -> str | None:
    """The head of an entity's types that best suits its facts, and is no other's. `bearers` counts each head's."""
    by_head: dict[str, list[str]] = defaultdict(list)
    for each in types:
        noun = nouns.head(each.lower())
        if bearers[noun] == 1 and (nouns.is_countable(noun) or (nouns.class_of(noun) and not nouns.is_mass(noun))):
            by_head[noun].append(each)
    suited = [noun for noun, _ in Counter(roles).most_common() if noun in by_head]
    best = min(suited[:1] or by_head, key=lambda noun: (-len(by_head[noun]), len(by_head[noun][0])), default=None)
    if best and is_person and len(by_head[best]) == 1:
        return nouns.as_common_noun(by_head[best][0])  # A disc jockey is no jockey.
    return best


def _note_short_names(
    recurring: list[Entity], entities: dict[str, Entity], family_names: Mapping[Entity, str], readings: list[Reading]
) -> None:
    # A family name that is a value of its bearer is not another entity's name.
    given = set(family_names.values())
    named = [entity for key, entity in entities.items() if key not in given or entity.classes]
    words = Counter(word for entity in named for word in set(_NAME_WORD.findall(entity.name)))
    subjects, kin = {triple.subject for triple, _, _ in readings}, defaultdict(set)
    for (subject, _, object_), value, wording in readings:
        if wording.topic == "family" and wording.object == "person" and value.is_name and object_ not in subjects:
            kin[entities[subject]].add(entities[object_])
    for entity in recurring:
        short, family = names.without_region(entity.name), family_names.get(entity)
        # The airport "Newark, Liberty" is not Newark, nor is the film "Rome, Open City" Rome.
        is_area = "place" in entity.classes and "building" not in entity.classes
        if short and not is_area and names.likely_class(short) not in entity.classes - {"thing"}:
            short = None
        if entity.is_person:
            short = family if family and entity.name.endswith(f" {family}") else names.surname(entity.name)
        relatives = [each for each in kin[entity] if each.name.endswith(f" {short}")]
        if short and not entity.is_homonym and all(words[w] == 1 + len(relatives) for w in _NAME_WORD.findall(short)):
            entity.short_name, entity.relatives = short, relatives
