"""Overlap with the references: sacreBLEU's BLEU, chrF++ and TER, and METEOR, each by its benchmark's own recipe."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.base import Metric

from graphwriter.codec.tokens import is_unspaced, words
from graphwriter.data.example import Example
from graphwriter.errors import DataError, GraphWriterError, import_extra, unknown_name
from graphwriter.metrics.measurement import Measurement, check_references
from graphwriter.metrics.ter import QuickTER


class Score(NamedTuple):
    value: float
    signature: str


class Recipe(NamedTuple):
    """How a benchmark prepares texts for scoring.

    Attributes:
        tokenizer: sacreBLEU's, which runs after `prepare`.
        references: How many are used, at most.
        padded: The metrics that take an absent reference as an empty one. It spares a short text BLEU's penalty.
    """

    name: str
    prepare: Callable[[str], str]
    tokenizer: str = "none"
    references: int | None = None
    padded: tuple[str, ...] = ()


def split_at_non_words(text: str) -> str:
    return " ".join(re.findall(r"\w+|\S", text.lower()))


def _split_into_characters(text: str) -> str:
    return " ".join(words(text))


PLAIN = Recipe("plain", str.strip, tokenizer="13a")
CHARACTERS = Recipe("characters", _split_into_characters)
RECIPES = {
    "webnlg2017": Recipe("webnlg2017", split_at_non_words, references=3),
    "dart": Recipe("dart", split_at_non_words, references=3, padded=("bleu", "bleu3")),
    "agenda": Recipe("agenda", str.lower),
    "ske": CHARACTERS,
}
METRICS: dict[str, Callable[[Recipe], Metric]] = {
    # `force` silences a warning about tokenised input, which these recipes produce on purpose.
    "bleu": lambda recipe: BLEU(tokenize=recipe.tokenizer, force=True),
    "bleu3": lambda recipe: BLEU(tokenize=recipe.tokenizer, force=True, max_ngram_order=3),
    "chrf++": lambda recipe: CHRF(word_order=2),
    "ter": lambda recipe: QuickTER(normalized=recipe.tokenizer != "none"),
}


def recipe_for(examples: Sequence[Example]) -> Recipe:
    benchmarks = {example.benchmark for example in examples}
    if len(benchmarks) == 1 and (benchmark := benchmarks.pop()) in RECIPES:
        return RECIPES[benchmark]
    characters = "".join(text for example in examples[:100] for text in example.references[:1])
    return CHARACTERS if sum(map(is_unspaced, characters.replace("\t", ""))) > len(characters) / 3 else PLAIN


def _prepared_references(name: str, examples: Sequence[Example], recipe: Recipe) -> list[list[str]]:
    most = recipe.references
    padding = [""] * most if most and name in recipe.padded else []
    return [[*map(recipe.prepare, example.references[:most]), *padding][:most] for example in examples]


def measure_overlap(name: str, predictions: Sequence[str], examples: Sequence[Example], recipe: Recipe) -> Measurement:
    """`name` is one of `METRICS`, or "meteor"."""
    if name == "meteor":
        return _meteor(predictions, examples, recipe)
    metric, references = METRICS[name](recipe), _prepared_references(name, examples, recipe)
    # sacreBLEU has no public way to keep a text's counts; its own significance tests call these two methods.
    # It is given one text at a time, or it would hold the n-grams of every reference at once.
    by_text = [
        metric._extract_corpus_statistics([recipe.prepare(text)], [[reference] for reference in own])[0]
        for text, own in zip(predictions, references, strict=True)
    ]
    settings = metric.get_signature()
    if len(set(map(len, references))) > 1:
        settings.update("nrefs", "var")
    # sacreBLEU cannot tell that the recipe has lower-cased its input.
    if recipe.prepare("A") == "a":
        settings.update("case", "lc")
    signature = f"{name}|recipe:{recipe.name}|{settings}"
    return Measurement(by_text, lambda counts: {name: metric._aggregate_and_compute(counts).score}, signature)


def overlap(name: str, predictions: Sequence[str], examples: Sequence[Example], recipe: Recipe) -> Score:
    """One score of all the texts."""
    measurement = measure_overlap(name, predictions, examples, recipe)
    return Score(measurement.scores()[name], measurement.signature)


def paired_bootstrap(
    baseline: Sequence[str], system: Sequence[str], examples: Sequence[Example], *, metric: str = "bleu"
) -> float:
    """The p-value of the difference between two systems' scores, from 1,000 resamples of the examples.

    `baseline` and `system` each have one text for each example. Equal scores give 1.
    """
    from sacrebleu.significance import PairedTest

    if not len(baseline) == len(system) == len(examples):
        raise DataError(
            f"{len(baseline):,} and {len(system):,} texts for {len(examples):,} examples: give one for each"
        )
    if metric not in METRICS:
        raise unknown_name("metric", metric, METRICS)
    check_references(examples, [metric])
    recipe = recipe_for(examples)
    systems = [(name, [recipe.prepare(text) for text in texts]) for name, texts in (("a", baseline), ("b", system))]
    # To sacreBLEU, None is an absent reference.
    streams = list(zip_longest(*_prepared_references(metric, examples, recipe)))
    test = PairedTest(systems, {metric: METRICS[metric](recipe)}, streams, test_type="bs", n_samples=1000)  # type: ignore[arg-type]
    results = next(values for name, values in test()[1].items() if name != "System")
    # sacreBLEU counts the resamples that exceed the difference, so identical systems would get its least p-value.
    return 1.0 if results[0].score == results[1].score else results[1].p_value  # type: ignore[union-attr,return-value]


def meteor_command() -> list[str]:
    """What runs METEOR 1.5 (Denkowski and Lavie 2014), the Java program that published scores come from."""
    jar = Path(str(import_extra("pycocoevalcap.meteor.meteor", "meteor").__file__)).with_name("meteor-1.5.jar")
    java = shutil.which("java")
    if java is None:
        raise GraphWriterError("METEOR needs Java: install a Java runtime and put `java` on the PATH")
    return [java, "-Xmx2G", "-Dfile.encoding=UTF-8", "-jar", str(jar)]


def _meteor(predictions: Sequence[str], examples: Sequence[Example], recipe: Recipe) -> Measurement:
    options = ["-l", "other", "-lower"] if recipe is CHARACTERS else ["-l", "en", "-norm"]
    pairs = zip(map(recipe.prepare, predictions), _prepared_references("meteor", examples, recipe), strict=True)
    signature = f"meteor|recipe:{recipe.name}|{' '.join(options)}|version:1.5"
    return Measurement(list(pairs), partial(_run_meteor, options), signature)


def _run_meteor(options: list[str], pairs: list[tuple[str, list[str]]]) -> dict[str, float]:
    predictions, references = zip(*pairs, strict=True)
    # METEOR scores against each reference and keeps the best, so repeating one changes nothing.
    count = max(map(len, references))
    padded = [texts[min(index, len(texts) - 1)] for texts in references for index in range(count)]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "predictions"), Path(folder, "references")]
        for file, texts in zip(files, (predictions, padded), strict=True):
            file.write_text("".join(" ".join(text.split()) + "\n" for text in texts), encoding="utf-8")
        command = [*meteor_command(), *map(str, files), *options, "-r", str(count), "-q"]
        result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode or not result.stdout.strip():
        raise GraphWriterError(f"METEOR failed: {result.stderr.strip()[-500:]}")
    return {"meteor": 100 * float(result.stdout.split()[-1])}
