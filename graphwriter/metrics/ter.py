"""Translation edit rate (Snover et al. 2006), equal to sacreBLEU's to the last digit.

TER keeps making the shift of a phrase that most lowers the edit distance to a reference. sacreBLEU computes that
distance in Python, within a band around the diagonal. Here each word is one character, so that a shift is a slice
and the compiled distance without a band, which is never higher, rules out nearly every shift.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein
from sacrebleu.metrics import TER, lib_ter

# sacreBLEU's limits: in words, and in shifts tried for one reference.
_LONGEST_PHRASE, _FARTHEST_SHIFT, _BAND = 10, 50, 25
_MOST_TRIALS = 1000
_SWAP_SIDES = str.maketrans("id", "di")


class QuickTER(TER):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict) -> list[float]:
        texts = [hypothesis.split(), *ref_kwargs["ref_words"]]
        letters = {word: chr(number) for number, word in enumerate(set(chain(*texts)))}
        text, *references = ("".join(map(letters.__getitem__, words)) for words in texts)
        edits = sum(map(len, texts))
        for floor, reference in sorted((_unshiftable(text, reference), reference) for reference in references):
            if floor < edits:
                edits = _Reference(reference).edits(text, floor=floor, ceiling=edits)
        return [edits, sum(map(len, references)) / len(references)]


def _unshiftable(text: str, reference: str) -> int:
    """The edits that remain in any order of the words: one for each word of the longer side that the other lacks."""
    unshared = Indel.distance("".join(sorted(text)), "".join(sorted(reference)))
    return (unshared + abs(len(text) - len(reference))) // 2


class _Alignment(NamedTuple):
    """`steps` turn the reference into the text: " " keeps a word, "s" substitutes, "i" inserts, "d" deletes."""

    distance: int
    steps: str


class _Reference:
    def __init__(self, words: str) -> None:
        self.words = words
        self.banded = lib_ter.BeamEditDistance(list(words))
        self.places: defaultdict[str, list[int]] = defaultdict(list)
        self.bits: defaultdict[str, int] = defaultdict(int)
        for place, word in enumerate(words):
            self.places[word].append(place)
            self.bits[word] |= 1 << place

    def edits(self, text: str, *, floor: int, ceiling: int) -> int:
        """The shifts and other edits that TER counts, or `ceiling` if that is less. No distance is under `floor`."""
        alignment, shifts, trials = self._align(text), 0, 0
        # A shift is made only if it saves an edit, so the count never rises.
        while shifts + 1 + floor < min(ceiling, shifts + alignment.distance):
            candidates = list(islice(self._shifts(text, alignment.steps), _MOST_TRIALS - trials))
            trials += len(candidates)
            if trials == _MOST_TRIALS or not (best := self._best(candidates, alignment.distance)):
                break
            (text, alignment), shifts = best, shifts + 1
        return min(ceiling, shifts + alignment.distance)

    def _shifts(self, text: str, steps: str) -> Iterator[tuple[int, int, int, str]]:
        """Each move of a misplaced phrase to where the reference has it: minus its length, start, target, result."""
        aligned, unmatched, misplaced = lib_ter.trace_to_alignment(steps)
        targets = [0, *(place + 1 for place in aligned.values())]
        for start, word in enumerate(text):
            for place in self.places[word]:
                if aligned[place] == start or abs(place - start) > _FARTHEST_SHIFT:
                    continue
                for length in range(1, min(_LONGEST_PHRASE, len(text) - start) + 1):
                    end, phrase = start + length, text[start : start + length]
                    if not self.words.startswith(phrase, place) or start <= aligned[place] < end:
                        break
                    if 1 in misplaced[start:end] and 1 in unmatched[place : place + length]:
                        rest = text[:start] + text[end:]
                        for target in set(targets[place : place + length + 1]):
                            cut = target - length if target > end else target
                            yield -length, start, target, rest[:cut] + phrase + rest[cut:]

    def _best(self, candidates: list[tuple[int, int, int, str]], distance: int) -> tuple[str, _Alignment] | None:
        """The shifted text of least distance, if that is under `distance`. The first in sorted order wins a tie."""
        best = None
        to_beat: tuple = (distance,)
        for bound, shift in sorted((Levenshtein.distance(shift[-1], self.words), shift) for shift in candidates):
            if (bound, shift) > to_beat:
                break
            alignment = self._align(shift[-1])
            if (alignment.distance, shift) < to_beat:
                best, to_beat = (shift[-1], alignment), (alignment.distance, shift)
        return best

    def _align(self, text: str) -> _Alignment:
        """sacreBLEU's alignment. It equals the one without a band wherever that one stays inside the band."""
        rows, steps = self._rows(text), ""
        row, column, slope = len(text), len(self.words), len(self.words) / max(1, len(text))
        while row and column:
            if abs(column - row * slope) >= _BAND - 1:
                break
            substitutes, inserts = rows[row - 1]
            if text[row - 1] == self.words[column - 1]:
                steps, row, column = " " + steps, row - 1, column - 1
            elif substitutes >> (column - 1) & 1:
                steps, row, column = "s" + steps, row - 1, column - 1
            elif inserts >> (column - 1) & 1:
                steps, row = "i" + steps, row - 1
            else:
                steps, column = "d" + steps, column - 1
        if abs(column - row * slope) >= _BAND - 1:
            distance, steps = self.banded(list(text))
            return _Alignment(distance, steps.translate(_SWAP_SIDES))
        steps = "i" * row + "d" * column + steps
        return _Alignment(len(steps) - steps.count(" "), steps)

    def _rows(self, text: str) -> list[tuple[int, int]]:
        """The table of edit distances by Myers's (1999) method, with a row for each word of the text.

        A row is two sets of bits: the cells that exceed their upper left neighbour, and those that exceed their upper.
        """
        rows, every = [], (1 << len(self.words)) - 1
        over_left, under_left = every, 0
        for word in text:
            free = self.bits[word] | under_left
            level = (((free & over_left) + over_left) ^ over_left) | free
            over_upper, under_upper = under_left | ~(level | over_left), over_left & level
            rows.append((~level, over_upper))
            carried = over_upper << 1 | 1
            over_left, under_left = (under_upper << 1 | ~(level | carried)) & every, carried & level & every
        return rows
