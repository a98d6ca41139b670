"""The wording of each predicate of a data set, for people to review and edit."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from graphwriter.data.example import Example
from graphwriter.verbalize.candidates import Proposer
from graphwriter.verbalize.entities import Entity, Reading
from graphwriter.verbalize.facts import gather_facts, read_graph
from graphwriter.verbalize.phrasing import Style
from graphwriter.verbalize.planning import plan
from graphwriter.verbalize.sources import Sources, label_key
from graphwriter.verbalize.wording import Entry, Wording


@dataclass(frozen=True)
class PredicateWording:
    """Attributes:
    count: The predicate's triples.
    wording, source, example: Of the wording that most of them get. A predicate left unsaid has None for a wording.
    entries: Every wording that they get, as `phrases` takes them.
    """

    predicate: str
    count: int
    wording: str | None
    source: str
    example: str
    entries: tuple[Entry, ...]


def list_wordings(examples: Iterable[Example], sources: Sources, style: Style) -> list[PredicateWording]:
    """The commonest predicate first. Spellings of one label, such as `birthPlace` and `birth_place`, share a row."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    uses: dict[str, Counter[Wording]] = defaultdict(Counter)
    tried: dict[str, set[Wording]] = defaultdict(set)
    sentences: dict[tuple[str, Wording], str] = {}
    for example in examples:
        counts.update(spellings.setdefault(label_key(predicate), predicate) for _, predicate, _ in example.triples)
        entities, readings = read_graph(example, sources)
        for reading in readings:
            predicate = spellings[label_key(reading.triple.predicate)]
            uses[predicate][reading.wording] += 1
            if (predicate, reading.wording) not in sentences:
                sentences[predicate, reading.wording] = _example(entities, reading, style)
            if reading.value.kinds:
                tried[predicate].add(reading.wording)
    rows = []
    for predicate, count in counts.most_common():
        if not uses[predicate]:
            rows.append(PredicateWording(predicate, count, None, "phrases", "", ()))
            continue
        [(usual, _)] = uses[predicate].most_common(1)
        ordered = sources.in_order(predicate, tried[predicate])
        entries = tuple(each.as_phrase for each in ordered)
        rows.append(
            PredicateWording(predicate, count, usual.say[0].text, usual.source, sentences[predicate, usual], entries)
        )
    return rows


def _example(entities: dict[str, Entity], reading: Reading, style: Style) -> str:
    [passage] = plan(gather_facts(entities, [reading], [reading], 1), longest_list=1)
    return Proposer(passage, style).write({}).text


def as_phrases(rows: Iterable[PredicateWording]) -> str:
    """JSON that `phrases` reads, one predicate a line."""

    def value(row: PredicateWording) -> Any:
        return None if row.wording is None else row.entries[0] if len(row.entries) == 1 else row.entries

    lines = [json.dumps({row.predicate: value(row)}, ensure_ascii=False)[1:-1] for row in rows]
    return "{\n  " + ",\n  ".join(lines) + "\n}\n"
