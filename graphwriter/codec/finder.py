"""Find where a plain text names a graph's entities and predicates."""

import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from graphwriter.codec.mentions import MentionKind, is_entity
from graphwriter.codec.tokens import Mention, Token, fold, mark_glue, scan, words

# A near miss must be this long and this alike, in percent, to count as a misspelt name.
_FUZZY_LENGTH = 9
_FUZZY_SCORE = 86

Span = tuple[int, int, Mention]


@lru_cache(maxsize=1 << 15)
def _key(text: str) -> str:
    return "".join(map(fold, words(text)))


class MentionFinder:
    """Matches mentions regardless of case, accents, punctuation and spacing, the longest first."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        self._mentions: dict[str, list[Mention]] = {}
        for mention in sorted(mentions, key=lambda mention: mention.kind):
            self._mentions.setdefault(_key(mention.text), []).append(mention)
        # The last entry keeps a search for a prefix from running off the end.
        self._sorted_keys = [*sorted(self._mentions), chr(sys.maxunicode)]
        self._openings = {key[:size] for key in self._mentions for size in (1, 2, 3)}
        self._names = [mention for mention in mentions if mention.kind == MentionKind.FULL]

    def segment(self, text: str, *, fuzzy: bool = True) -> list[Token]:
        """The text's tokens, with each mention as one token."""
        spaces, written = map(list, scan(text))
        keys = list(map(fold, written))
        claimed = [False] * len(written)
        spans_found: list[Span] = []

        def claim(span: Span) -> None:
            start, end, mention = span
            if not any(claimed[start:end]):
                start, end = _with_punctuation(span, written, claimed)
                claimed[start:end] = [True] * (end - start)
                spans_found.append((start, end, mention))

        spans = sorted(self._exact(keys, written), key=lambda span: span[0] - span[1])
        for span in spans:
            if is_entity(span[2]):
                claim(span)
        found = {mention.referent for _, _, mention in spans_found}
        for name in self._names if fuzzy else ():
            if name.referent not in found and (near := _near_miss(name, keys, claimed)):
                claim(near)
        for span in spans:
            claim(span)
        merged: list[Token] = list(written)
        for start, end, mention in sorted(spans_found, reverse=True):
            merged[start:end] = [mention]
            del spaces[start + 1 : end]
        return mark_glue(spaces, merged)

    def _exact(self, keys: list[str], written: list[str]) -> Iterator[Span]:
        for start in [start for start, first in enumerate(keys) if first and first[:3] in self._openings]:
            key = ""
            for end in range(start + 1, len(keys) + 1):
                key += keys[end - 1]
                if not self._sorted_keys[bisect_left(self._sorted_keys, key)].startswith(key):
                    break
                if keys[end - 1] and (mentions := self._mentions.get(key)):
                    # Two mentions can share a key, as "Paris" and "PARIS" do.
                    exact = (mention for mention in mentions if words(mention.text) == written[start:end])
                    yield start, end, mentions[0] if len(mentions) == 1 else next(exact, mentions[0])


def _with_punctuation(span: Span, written: list[str], claimed: list[bool]) -> tuple[int, int]:
    """Widen a span over the punctuation that its mention begins or ends with, as in "-5" or "Inc."."""
    start, end, mention = span
    if mention.text.isascii() and mention.text[0].isalnum() and mention.text[-1].isalnum():
        return start, end
    parts = words(mention.text)
    lettered = [index for index, part in enumerate(parts) if fold(part)]
    for mark in reversed(parts[: lettered[0]]):
        if start and written[start - 1] == mark and not claimed[start - 1]:
            start -= 1
    for mark in parts[lettered[-1] + 1 :]:
        closes_sentence = mark == "." and (end + 1 >= len(written) or written[end + 1][0].isupper())
        if end < len(written) and written[end] == mark and not claimed[end] and not closes_sentence:
            end += 1
    return start, end


def _near_miss(name: Mention, keys: list[str], claimed: list[bool]) -> Span | None:
    """The unclaimed span that looks like a misspelling of `name`, if any.

    One-word names are skipped, because "Indonesia" would match "Indonesian".
    """
    key = _key(name.text)
    if len(key) < _FUZZY_LENGTH or " " not in name.text:
        return None
    digits = [character for character in key if character.isdigit()]
    candidates: dict[tuple[int, int], str] = {}
    for start in [start for start, first in enumerate(keys) if first[:1] == key[0]]:
        joined = ""
        for end in range(start + 1, len(keys) + 1):
            joined += keys[end - 1]
            if claimed[end - 1] or len(joined) > 1.3 * len(key):
                break
            if keys[end - 1] and [character for character in joined if character.isdigit()] == digits:
                candidates[start, end] = joined
    best = process.extractOne(key, candidates, scorer=fuzz.ratio, score_cutoff=_FUZZY_SCORE)
    return (*best[2], name) if best else None
