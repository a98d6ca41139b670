"""All the scores of a set of texts, on the whole and on each part of the data."""

import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from graphwriter.data.example import Example
from graphwriter.errors import ConfigError, DataError, GraphWriterError, unknown_name
from graphwriter.metrics.faithfulness import faithfulness
from graphwriter.metrics.measurement import WITHOUT_REFERENCES, Measurement, check_references
from graphwriter.metrics.overlap import METRICS, measure_overlap, meteor_command, recipe_for
from graphwriter.metrics.parent import parent

DEFAULT_METRICS = ("bleu", "chrf++", "ter", "faithfulness")
_TEXT_METRICS = (*METRICS, "meteor", "parent", *WITHOUT_REFERENCES)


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


def _parts(examples: Sequence[Example]) -> dict[str, list[int]]:
    members: dict[str, list[int]] = {}
    for index, example in enumerate(examples):
        if example.part:
            members.setdefault(example.part, []).append(index)
    return members | {"all": list(range(len(examples)))}


def _listed(argument: str, values: Any, kind: type, expected: str, error: type[GraphWriterError]) -> list:
    """An argument as a list, if it is an ordered collection of this kind."""
    is_unordered = isinstance(values, Mapping | Set) and argument != "metrics"
    if isinstance(values, str | bytes) or is_unordered or not isinstance(values, Iterable):
        raise error(f"{argument} must be a list of {expected}, not {reprlib.repr(values)}")
    items = list(values)
    for index, item in enumerate(items):
        if not isinstance(item, kind):
            raise error(f"{argument} must be a list of {expected}, but {argument}[{index}] is {reprlib.repr(item)}")
    return items


class Scorer:
    """Scores texts for some examples. Making one reports whatever is wrong or missing, so it comes before any work.

    Args:
        others: Further names to allow in `metrics`, which the caller computes.

    Attributes:
        parts: The indices of the examples of each part, and of "all".
        measures: By metric, what takes one text for each example.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        metrics: Sequence[str] | None,
        *,
        others: Sequence[str] = (),
        is_known: Callable[[str], bool] | None = None,
        device: str | None = None,
    ) -> None:
        chosen = DEFAULT_METRICS if metrics is None else metrics
        chosen = _listed("metrics", chosen, str, "names, such as ['bleu']", ConfigError) or DEFAULT_METRICS
        models: dict[str, str] = {}
        for metric in chosen:
            name, _, model = metric.partition(":")
            if name not in (*_TEXT_METRICS, *others) or (model and name != "entailment"):
                raise ConfigError(f"metrics: {unknown_name('metric', metric, (*_TEXT_METRICS, *others))}")
            if models.setdefault(name, model) != model:
                raise ConfigError(f"metrics: {name} is given with two models, and a report holds the scores of one")
        check_references(examples, [name for name in models if name not in WITHOUT_REFERENCES])
        self.metrics, self.parts, recipe = list(models), _parts(examples), recipe_for(examples)
        self.measures: dict[str, Callable[[Sequence[str]], Measurement]] = {}
        if "meteor" in models:
            meteor_command()
        for name, model in models.items():
            if name == "faithfulness":
                self.measures[name] = partial(faithfulness, examples=examples, is_known=is_known)
            elif name == "parent":
                self.measures[name] = partial(parent, examples=examples, recipe=recipe)
            elif name == "entailment":
                # Imported here, so that the other scores do not wait for torch.
                from graphwriter.metrics.entailment import DEFAULT_MODEL, Judge, entailment

                self.measures[name] = partial(
                    entailment, examples=examples, judge=Judge(model or DEFAULT_MODEL, device)
                )
            elif name not in others:
                self.measures[name] = partial(measure_overlap, name, examples=examples, recipe=recipe)

    def report(self, texts: Sequence[str], kind: str) -> Report:
        report = Report(kind, {part: {"graphs": len(indices)} for part, indices in self.parts.items()})
        for name, measure in self.measures.items():
            measurement = measure(texts)
            for part, indices in self.parts.items():
                report.scores[part] |= measurement.scores(indices)
            if measurement.signature:
                report.signatures[name] = measurement.signature
        return report


def score_texts(
    texts: Sequence[str],
    examples: Sequence[Example],
    *,
    metrics: Sequence[str] = DEFAULT_METRICS,
    kind: str = "predictions",
    is_known: Callable[[str], bool] | None = None,
    device: str | None = None,
) -> Report:
    """Score any system's texts.

    Args:
        texts: One for each example, or for each example of the first part, such as `seen`.
        metrics: Names from docs/evaluation.md. "entailment:MODEL" chooses that score's model, by name or folder.
        kind: What the report calls the texts.
        is_known: Tells the predicates that the system was trained on.
        device: Where the model of "entailment" runs; by default on a GPU if there is one.
    """
    texts = _listed("texts", texts, str, "strings, one for each example", DataError)
    examples = _listed("examples", examples, Example, "Examples, as `read` returns", DataError)
    part, first = next(iter(_parts(examples).items()))
    if len(texts) not in (len(examples), len(first)):
        raise DataError(f"{len(texts):,} predictions for {len(examples):,} examples: give one line for each")
    is_whole = len(texts) == len(examples)
    scored = examples if is_whole else [examples[index] for index in first]
    scorer = Scorer(scored, metrics, is_known=is_known, device=device)
    if not is_whole:
        scorer.parts = {part: scorer.parts[part]}
    return scorer.report(texts, kind)
