"""Limits on input. They sit far above real use and turn a runaway file into a quick refusal."""

from itertools import chain
from typing import Any

from graphwriter.data.example import Example
from graphwriter.errors import DataError

MAX_LABEL_CHARACTERS = 2_000
MAX_NESTING = 64
MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000
MAX_TRAINING_TRIPLES = 200
MAX_TRAINING_ENTITIES = 250
MAX_REFERENCE_CHARACTERS = 5_000
_CONTAINERS = frozenset((list, dict))


def check_label(label: str, origin: str) -> None:
    if len(label) > MAX_LABEL_CHARACTERS:
        raise DataError(
            f"{origin}: {label[:40]!r}... has {len(label):,} characters; "
            f"the limit for a name, predicate or title is {MAX_LABEL_CHARACTERS:,}"
        )


def too_large(origin: str) -> DataError:
    return DataError(
        f"{origin}: unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, which is the limit. "
        "A plain file, such as CSV, has none"
    )


def check_padding(origin: str, cells: int, filled: int) -> None:
    """Refuse a table that a few stray cells make huge."""
    if cells > max(MAX_CELLS, 20 * filled):
        raise DataError(f"{origin}: a table of more than {MAX_CELLS:,} cells that is nearly empty, which is the limit")


def too_deep(origin: str) -> DataError:
    return DataError(f"{origin}: nested more than {MAX_NESTING} levels deep, which is the limit")


def check_nesting(value: Any, origin: str) -> None:
    """Refuse parsed JSON whose lists and objects are nested too deeply."""
    level = [value] if type(value) in _CONTAINERS else []
    for _ in range(MAX_NESTING + 1):
        if not level:
            return
        children = chain.from_iterable(item.values() if isinstance(item, dict) else item for item in level)
        level = [child for child in children if type(child) in _CONTAINERS]
    raise too_deep(origin)


def check_training_example(example: Example) -> None:
    """Refuse an example too large to train on. Generation has no such limit."""
    longest_reference = max(map(len, example.references), default=0)
    for size, limit, unit in (
        (len(example.triples), MAX_TRAINING_TRIPLES, "triples"),
        (len(example.entities), MAX_TRAINING_ENTITIES, "entities"),
        (longest_reference, MAX_REFERENCE_CHARACTERS, "characters in a text"),
    ):
        if size > limit:
            raise DataError(
                f"{example.origin or 'example'}: {size:,} {unit}, and the limit for one training example "
                f"is {limit:,}. Split it into smaller graphs, each with its own id and text"
            )
