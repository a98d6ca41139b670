"""All the scores of a set of texts, on the whole and on each part of the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from graphwriter.data.example import Example
from graphwriter.errors import DataError, unknown_name
from graphwriter.metrics.faithfulness import faithfulness
from graphwriter.metrics.overlap import METRICS, meteor, overlap, recipe_for

DEFAULT_METRICS = ("bleu", "chrf++", "ter", "faithfulness")
TEXT_METRICS = (*METRICS, "meteor", "faithfulness")


@dataclass
class Report:
    """`report["bleu"]` is a score on all the data, and `report.scores["seen"]["bleu"]` on one part.

    Attributes:
        text: What was scored: "raw" or "checked" output of a model, or given "predictions".
    """

    text: str
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    signatures: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, metric: str) -> float:
        return self.scores["all"][metric]

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        names = list(dict.fromkeys(name for scores in self.scores.values() for name in scores))
        rows = [[f"scored: {self.text}", *self.scores]]
        rows += [[name, *(_cell(scores.get(name)) for scores in self.scores.values())] for name in names]
        lines = [row[0].ljust(28) + "".join(cell.rjust(9) for cell in row[1:]) for row in rows]
        return "\n".join([*lines, "", *self.signatures.values()]).rstrip()


def _cell(value: float | None) -> str:
    return "-" if value is None else str(value) if isinstance(value, int) else f"{value:.2f}"


def parts(examples: Sequence[Example]) -> dict[str, list[int]]:
    members: dict[str, list[int]] = {}
    for index, example in enumerate(examples):
        if example.part:
            members.setdefault(example.part, []).append(index)
    return members | {"all": list(range(len(examples)))}


def check_scorable(examples: Sequence[Example], metrics: Sequence[str], valid: Sequence[str] = TEXT_METRICS) -> None:
    for name in metrics:
        if name not in valid:
            raise unknown_name("metric", name, valid)
    if not examples:
        raise DataError("there is nothing to score")
    for example in examples:
        if not example.references and set(metrics) != {"faithfulness"}:
            raise DataError(
                f"{example.origin}: no reference text to score against. Only `--metrics faithfulness` needs none"
            )


def score_texts(
    texts: Sequence[str],
    examples: Sequence[Example],
    *,
    metrics: Sequence[str] = DEFAULT_METRICS,
    kind: str = "predictions",
    is_known: Callable[[str], bool] | None = None,
) -> Report:
    """`texts` has one text for each example, or for each example of the first part, such as `seen`."""
    check_scorable(examples, metrics)
    recipe = recipe_for(examples)
    members = parts(examples)
    if len(texts) != len(examples):
        name, first = next(iter(members.items()))
        if len(texts) != len(first):
            raise DataError(f"{len(texts):,} predictions for {len(examples):,} examples: give one line for each")
        examples, members = [examples[index] for index in first], {name: list(range(len(first)))}
    report = Report(kind)
    for part, indices in members.items():
        written, given = [texts[index] for index in indices], [examples[index] for index in indices]
        scores: dict[str, float] = {"graphs": len(indices)}
        report.scores[part] = scores
        for name in metrics:
            if name == "faithfulness":
                scores |= faithfulness(written, given, is_known=is_known)
            else:
                score = meteor(written, given, recipe) if name == "meteor" else overlap(name, written, given, recipe)
                scores[name], report.signatures[name] = score
    return report
