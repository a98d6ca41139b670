"""A user's own wordings of predicates."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from graphwriter.data.validation import as_label
from graphwriter.errors import DataError

Phrases = Mapping[str, str] | str | os.PathLike


def read_phrases(phrases: Phrases) -> dict[str, str]:
    """From a mapping, or from a JSON file that holds one."""
    origin, loaded = "phrases", phrases
    if isinstance(phrases, str | os.PathLike):
        origin = os.fspath(phrases)
        try:
            loaded = json.loads(Path(phrases).read_bytes())
        except (OSError, ValueError) as error:
            raise DataError(f"{origin}: cannot read the phrases as JSON: {error}") from error
    if not isinstance(loaded, Mapping):
        raise DataError(f'{origin}: expected wordings by predicate, such as {{"maidenFlight": "first flew on"}}')
    return {
        as_label(predicate, "predicate", origin): as_label(phrase, f"phrase for {predicate!r}", origin)
        for predicate, phrase in loaded.items()
    }
