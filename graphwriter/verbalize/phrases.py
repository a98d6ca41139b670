"""A user's own wordings of predicates."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from graphwriter.data.validation import as_label
from graphwriter.errors import DataError
from graphwriter.verbalize.sources import Index, Unsaid, label_key
from graphwriter.verbalize.wording import SLOT, Entry, Wording, parse_wording

Phrases = Mapping[str, Any] | str | os.PathLike


def read_phrases(phrases: Phrases, *, is_english: bool) -> Index:
    """From a mapping, or from a JSON file that holds one."""
    origin, loaded = "phrases", phrases
    if isinstance(phrases, str | os.PathLike):
        origin = os.fspath(phrases)
        try:
            loaded = json.loads(Path(phrases).read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise DataError(f"{origin}: cannot read the phrases as JSON: {error}") from error
    if not isinstance(loaded, Mapping):
        raise DataError(f'{origin}: expected wordings by predicate, such as {{"maidenFlight": "first flew on"}}')
    index: dict[str, list[Wording] | Unsaid] = {}
    for predicate, given in loaded.items():
        label, role = as_label(predicate, "predicate", origin), f"phrase for {predicate!r}"
        each = given if isinstance(given, list | tuple) else [given]
        entries = [] if given is None else [_entry(phrase, role, origin) for phrase in each]
        try:
            wordings = [parse_wording(entry, "phrases", is_english=is_english) for entry in entries]
        except ValueError as error:
            raise DataError(f"{origin}: the {role}: {error}") from None
        index[label_key(label)] = Unsaid(label) if given is None else wordings
    return index


def _entry(phrase: object, role: str, origin: str) -> Entry:
    if isinstance(phrase, Mapping):
        # The table's default, a name, would make the wording be passed over for a number or a date.
        return {"value": "any", **phrase}
    text = as_label(phrase, role, origin)
    # Said as typed, whatever the value and whatever became of the subject.
    return {
        "say": [text],
        "value": "flag" if SLOT.findall(text) == ["s"] else "any",
        "time": "permanent",
        "single": True,
    }
