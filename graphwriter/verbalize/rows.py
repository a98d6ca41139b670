"""Subjects that are bare numbers or dates, as the rows of a table have."""

from collections import defaultdict
from dataclasses import replace

from graphwriter.data.example import Triple
from graphwriter.english import dates, names
from graphwriter.english.wordlists import tagged
from graphwriter.verbalize.entities import Entity, Reading
from graphwriter.verbalize.sources import as_column, plain_label
from graphwriter.verbalize.values import LAST_PAST_YEAR


def note_rows(entities: dict[str, Entity], readings: list[Reading]) -> None:
    """Mark the dates that stand for rows, and name the numbers that do: "game 15", "No. 24"."""
    own: dict[str, list[Reading]] = defaultdict(list)
    labels: dict[str, set[str]] = defaultdict(set)
    for reading in readings:
        own[reading.triple.subject].append(reading)
        labels[reading.triple.object].add(reading.triple.predicate)
    for key, facts in own.items():
        entity = entities[key]
        season, date = dates.SEASON.fullmatch(entity.name), dates.read_date(entity.name)
        if not (season or date or names.is_row_number(entity.name)) or entity.qualifier or entity.namesakes:
            continue
        # "1984" and "300" are also the names of works.
        is_titled = (
            not entity.classes.isdisjoint(("work", "product", "band", "person")) and "episode" not in entity.classes
        )
        if is_titled or any(wording.is_type for *_, wording in facts):
            continue
        columns = {plain_label(predicate).lower() for predicate in labels[key]}
        if season or (date and (not entity.name.isdigit() or columns or entity.classes & {"event"})):
            year = int(season["year"]) + 1 if season else date.year if date else 0
            entity.is_time, entity.ended = True, 0 != year < LAST_PAST_YEAR
        elif not date and columns <= tagged("labels")["counter"] | tagged("labels")["numbering"]:
            noun = min((columns & tagged("labels")["counter"]) or (entity.classes & {"game", "episode"}), default=None)
            entity.name = names.numbered(entity.name, noun)
        elif columns:
            continue
        entity.classes |= {"row", "thing"}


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
        subject.ended |= subject.is_row and (
            "game" in subject.classes or (template.is_past and "row" in wording.if_subject)
        )
        changed.append(Reading(triple, value, wording))
    return changed


def notes_on_amounts(entities: dict[str, Entity], readings: list[Reading]) -> dict[Triple, list[Reading]]:
    """The facts of each amount that is one triple's value, by that triple. They go in brackets after it."""
    hosts: dict[str, list[Reading]] = defaultdict(list)
    for reading in readings:
        hosts[reading.triple.object].append(reading)
    subjects = {reading.triple.subject for reading in readings}
    notes = defaultdict(list)
    for reading in readings:
        (key, _, object_), value, _ = reading
        is_plain = not (value.typed or value.periods or entities[object_].namesakes or object_ in subjects)
        if (
            is_plain
            and len(hosts[key]) == 1
            and not entities[key].is_row
            and hosts[key][0].value.kinds[:1] in (("count",), ("amount",))
        ):
            notes[hosts[key][0].triple].append(reading)
    return notes


def note_text(reading: Reading) -> str:
    label = plain_label(reading.triple.predicate)
    return reading.value.text if label in tagged("labels")["time"] else f"{label}: {reading.value.text}"
