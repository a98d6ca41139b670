"""Subjects that are bare numbers or dates, as the rows of a table have."""

from collections import defaultdict
from dataclasses import replace

from graphwriter.data.example import Triple
from graphwriter.english import dates, frames, names
from graphwriter.english.wordlists import tagged
from graphwriter.verbalize.entities import Entity, Reading
from graphwriter.verbalize.sources import as_column, plain_label
from graphwriter.verbalize.values import LAST_PAST_YEAR


def _has_numbered_nodes(readings: list[Reading]) -> bool:
    """Whether numbers are the graph's own names for its nodes, as in "1 knows 2"."""
    return any(s.isdigit() and o.isdigit() and frames.is_relation(plain_label(p)) for (s, p, o), _, _ in readings)


def note_rows(entities: dict[str, Entity], readings: list[Reading]) -> bool:
    """Mark the dates that stand for rows, and name the numbers that do: "game 15", "No. 24". Returns whether any do."""
    keys = {key for (key, _, _), _, _ in readings if names.is_row_number(key) or dates.is_time(key)}
    if not keys or _has_numbered_nodes(readings):
        return False
    keys -= {triple.subject for triple, _, wording in readings if wording.is_type}
    lists, columns = tagged("labels"), defaultdict(set)
    for triple, _, _ in readings:
        columns[triple.object].add(plain_label(triple.predicate).lower())
    for key in keys:
        entity, own = entities[key], columns[key]
        # "1984" and "300" are also the names of works.
        if entity.classes & {"work", "product", "band", "person"} and "episode" not in entity.classes:
            continue
        is_dated = not key.isdigit() or "event" in entity.classes or not own.isdisjoint(lists["time"] | {"season"})
        if dates.is_time(key) and is_dated:
            entity.is_time, entity.ended = True, 0 != dates.last_year(key) < LAST_PAST_YEAR
        elif not dates.is_time(key) and own <= lists["counter"] | lists["numbering"]:
            noun = min(own & lists["counter"] or entity.classes & {"game", "episode"}, default=None)
            entity.name = names.numbered(key, noun) if own or noun or len(key) < 3 else key
        elif own:
            continue
        entity.classes |= {"row", "thing"}
    return True


def as_columns(entities: dict[str, Entity], readings: list[Reading]) -> list[Reading]:
    """A row has one value in a column. A date does nothing, so its facts take nouns."""
    changed = []
    for triple, value, wording in readings:
        subject, template = entities[triple.subject], wording.say[0]
        if subject.is_row and template.kind == "noun":
            wording = wording if wording.single else replace(wording, single=True)
        elif subject.is_time or (subject.is_row and wording.source == "label" and len(wording.say) > 1):
            wording = as_column(triple.predicate, wording)
        # What took place or was played is over.
        is_over = "game" in subject.classes or (template.is_past and "row" in wording.if_subject)
        subject.ended |= subject.is_row and is_over
        changed.append(Reading(triple, value, wording))
    return changed


def notes_on_amounts(entities: dict[str, Entity], readings: list[Reading]) -> dict[Triple, list[Reading]]:
    """The facts of each amount that is one triple's value, by that triple. They go in brackets after it."""
    subjects = {reading.triple.subject for reading in readings}
    hosts: dict[str, list[Reading]] = defaultdict(list)
    for reading in readings:
        if reading.triple.object in subjects:
            hosts[reading.triple.object].append(reading)
    if not hosts:
        return {}
    amounts = {
        key for key, own in hosts.items() if len(own) == 1 and own[0].value.kinds[:1] in (("count",), ("amount",))
    }
    notes = defaultdict(list)
    for reading in readings if amounts and not _has_numbered_nodes(readings) else ():
        (key, _, object_), value, _ = reading
        is_plain = not (value.typed or value.periods or entities[object_].namesakes or object_ in subjects)
        if is_plain and key in amounts and not (entities[key].is_row or entities[key].is_exact):
            notes[hosts[key][0].triple].append(reading)
    return notes


def note_text(reading: Reading) -> str:
    label = plain_label(reading.triple.predicate)
    if label in tagged("labels")["percent"] and reading.value.kinds[:1] in (("count",), ("amount",)):
        return reading.value.text.removesuffix("%") + "%"
    return reading.value.text if label in tagged("labels")["time"] else f"{label}: {reading.value.text}"
