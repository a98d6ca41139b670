import json
import random
import re

from graphwriter.data.example import Example
from graphwriter.verbalize.describe import proposers
from graphwriter.verbalize.phrasing import Style
from graphwriter.verbalize.sources import Sources, label_key, table_entries
from graphwriter.verbalize.wording import parse_wording

VALUES = {"day": "1950-03-04", "year": "1950", "date": "1950", "count": "73", "amount": "73 kg", "flag": "false"}


def test_every_entry_is_valid_and_can_be_found():
    table = table_entries()
    assert len(table) >= 2500
    for label, entries in table.items():
        assert label_key(label) == label
        for entry in entries:
            parse_wording(json.loads(json.dumps(entry).replace("{label}", label)), "table")


def test_every_candidate_of_random_graphs_over_the_table_is_whole():
    rng, table = random.Random(0), table_entries()
    labels = list(table)
    rng.shuffle(labels)
    sources = Sources({}, {}, is_english=True, builtin=True)
    for start in range(0, len(labels), 4):
        triples = [("Qarn", "type", rng.choice(["film", "city", "surgeon", "company", "widget"]))]
        for number, label in enumerate(labels[start : start + 4]):
            entry = rng.choice(table[label])
            value = rng.choice(entry.get("equals") or [VALUES.get(entry.get("value"), f"Zo{'bcdf'[number]}a")])
            triples.append((rng.choice(["Qarn", "Qarn", "Zoba"]), label, value))
        example = Example(triples)
        stated = []
        for proposer in proposers(example, sources, Style()):
            candidates = proposer.candidates(8)
            facts = {tuple(sorted(t for s in candidate.sentences for t in s.triples)) for candidate in candidates}
            [own] = facts
            stated += own
            for candidate in candidates:
                assert not re.search(r"[{}\0]|  | [,.]( |$)|,[,.]", candidate.text), candidate.text
                assert all(value in candidate.text for _, _, value in own if value.startswith("Zo")), candidate.text
        assert sorted(stated) == sorted(example.triples)
