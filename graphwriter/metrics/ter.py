"""sacreBLEU's TER, to the last digit, without most of its work.

For each shift, sacreBLEU tries up to a thousand word orders, each with a banded edit distance in Python.
The plain edit distance is compiled, and is never above the banded one, so it rules nearly all of them out.
"""

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics import TER, lib_ter


class QuickTER(TER):
    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict) -> list[float]:
        references = ref_kwargs["ref_words"]
        edits = min(_edits(hypothesis.split(), reference) for reference in references)
        return [edits, sum(map(len, references)) / len(references)]


class _Trials:
    """Stands for sacreBLEU's edit distance while it seeks the best shift of `words`."""

    def __init__(self, words: list[str], reference: list[str], banded: lib_ter.BeamEditDistance) -> None:
        self.words, self.reference, self.banded = words, reference, banded
        self.unshifted = banded(words)
        self.worth_trying = self.unshifted[0] - 1

    def __call__(self, order: list[str]) -> tuple[int, str]:
        if order is self.words:
            return self.unshifted
        if (bound := Levenshtein.distance(order, self.reference)) > self.worth_trying:
            return bound, ""
        distance, trace = self.banded(order)
        self.worth_trying = min(self.worth_trying, distance)
        return distance, trace


def _edits(words: list[str], reference: list[str]) -> int:
    if not reference:
        return len(words)
    banded, tried, shifts = lib_ter.BeamEditDistance(reference), 0, 0
    while True:
        trials = _Trials(words, reference, banded)
        gain, words, tried = lib_ter._shift(words, reference, trials, tried)
        if gain <= 0 or tried >= lib_ter._MAX_SHIFT_CANDIDATES:
            return shifts + trials.unshifted[0]
        shifts += 1
