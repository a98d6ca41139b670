"""Strings and their ids."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import repeat

PAD, UNKNOWN, START, END = range(4)
# A run of this many ids that a text has twice counts as a repeat. Shorter runs recur in any text.
REPEAT_IDS = 4
# No token holds a space, so no text can spell one of these.
_RESERVED = ("<no word>", "<unknown word>", "<text start>", "<text end>")


class Vocabulary:
    def __init__(self, entries: Iterable[str] = _RESERVED) -> None:
        self.entries = list(entries)
        self._ids = {entry: index for index, entry in enumerate(self.entries)}

    def grown(self, counts: Counter[str], *, min_count: int = 1, max_size: int | None = None) -> "Vocabulary":
        """A copy with the frequent new entries at its end, so that existing ids stay as they are."""
        new = [entry for entry, count in counts.items() if count >= min_count and entry not in self]
        new.sort(key=lambda entry: (-counts[entry], entry))
        room = None if max_size is None else max(0, max_size - len(self))
        return Vocabulary(self.entries + new[:room])

    def id(self, entry: str) -> int:
        return self._ids.get(entry, UNKNOWN)

    def ids(self, entries: Iterable[Hashable], *, absent: int = UNKNOWN) -> tuple[int, ...]:
        return tuple(map(self._ids.get, entries, repeat(absent)))  # type: ignore[arg-type]

    def __contains__(self, entry: object) -> bool:
        return entry in self._ids

    def __len__(self) -> int:
        return len(self.entries)
