"""What every metric returns, so that a text is read once however many parts of the data it belongs to."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from graphwriter.data.example import Example
from graphwriter.errors import DataError

WITHOUT_REFERENCES = ("faithfulness", "entailment")


@dataclass(frozen=True)
class Measurement[Statistics]:
    """What a metric found in each text, and how it turns some of those findings into scores by name."""

    by_text: Sequence[Statistics]
    summarise: Callable[[list[Statistics]], dict[str, float]]
    signature: str = ""

    def scores(self, indices: Iterable[int] | None = None) -> dict[str, float]:
        """The scores of the texts at these indices, or of all."""
        return self.summarise(list(self.by_text) if indices is None else [self.by_text[index] for index in indices])


def check_references(examples: Sequence[Example], metrics: Sequence[str]) -> None:
    """`metrics` are those that need a reference for each example, if any do."""
    if not examples:
        raise DataError("there is nothing to score")
    for number, example in enumerate(examples, 1):
        if metrics and not example.references:
            raise DataError(
                f"{example.origin or f'graph {number}'}: no reference text to score against, which {metrics[0]} needs. "
                f"Only `--metrics {','.join(WITHOUT_REFERENCES)}` need none"
            )


def percentages(outcomes: Iterable[dict[str, Sequence[float]]]) -> dict[str, float]:
    """For each name, the mean of its outcomes in all the texts. A name with no outcome has no score."""
    pooled: dict[str, list[float]] = {}
    for of_text in outcomes:
        for name, values in of_text.items():
            pooled.setdefault(name, []).extend(values)
    return {name: 100 * sum(values) / len(values) for name, values in pooled.items() if values}
