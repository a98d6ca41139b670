"""Graphs that tempt a false or awkward text. Each stored text was read against its triples and its requirement."""

import json
from pathlib import Path

import pytest

CASES = list(map(json.loads, Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_grammars_own_text(bundled, case):
    assert bundled.generate(case["triples"], beam_size=1) == case["text"], case["requirement"]
