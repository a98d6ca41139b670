"""Overlap with the references: sacreBLEU's BLEU, chrF++ and TER, and METEOR, each by its benchmark's own recipe."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.base import Metric

from graphwriter.codec.tokens import is_unspaced, words
from graphwriter.data.example import Example
from graphwriter.errors import GraphWriterError, import_extra
from graphwriter.metrics.ter import QuickTER


class Score(NamedTuple):
    value: float
    signature: str


class Recipe(NamedTuple):
    """How texts are prepared. `tokenizer` is sacreBLEU's; `references` caps how many are used."""

    name: str
    prepare: Callable[[str], str]
    tokenizer: str = "none"
    references: int | None = None


def _split_at_non_words(text: str) -> str:
    return " ".join(" ".join(re.split(r"(\W)", text.lower())).split())


def _split_into_characters(text: str) -> str:
    return " ".join(words(text))


PLAIN = Recipe("plain", str.strip, tokenizer="13a")
CHARACTERS = Recipe("characters", _split_into_characters)
RECIPES = {
    "webnlg2017": Recipe("webnlg2017", _split_at_non_words, references=3),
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


def _prepared_references(examples: Sequence[Example], recipe: Recipe) -> list[list[str]]:
    return [[recipe.prepare(text) for text in example.references[: recipe.references]] for example in examples]


def _streams(examples: Sequence[Example], recipe: Recipe) -> list[tuple[str | None, ...]]:
    """sacreBLEU's layout. An absent reference is None: an empty one would shorten the reference length."""
    return list(zip_longest(*_prepared_references(examples, recipe)))


def overlap(name: str, predictions: Sequence[str], examples: Sequence[Example], recipe: Recipe) -> Score:
    metric = METRICS[name](recipe)
    score = metric.corpus_score([recipe.prepare(text) for text in predictions], _streams(examples, recipe))  # type: ignore[arg-type]
    return Score(score.score, f"{name}|recipe:{recipe.name}|{metric.get_signature()}")


def paired_bootstrap(
    baseline: Sequence[str], system: Sequence[str], examples: Sequence[Example], *, metric: str = "bleu"
) -> float:
    """The p-value of the difference between two systems, from 1,000 resamples of the examples."""
    from sacrebleu.significance import PairedTest

    recipe = recipe_for(examples)
    systems = [(name, [recipe.prepare(text) for text in texts]) for name, texts in (("a", baseline), ("b", system))]
    streams = _streams(examples, recipe)
    test = PairedTest(systems, {metric: METRICS[metric](recipe)}, streams, test_type="bs", n_samples=1000)  # type: ignore[arg-type]
    results = next(values for name, values in test()[1].items() if name != "System")
    return results[1].p_value  # type: ignore[union-attr,return-value]


def meteor(predictions: Sequence[str], examples: Sequence[Example], recipe: Recipe) -> Score:
    """METEOR 1.5 (Denkowski and Lavie 2014): the Java program that published scores come from."""
    jar = Path(str(import_extra("pycocoevalcap.meteor.meteor", "meteor").__file__)).with_name("meteor-1.5.jar")
    java = shutil.which("java")
    if java is None:
        raise GraphWriterError("METEOR needs Java: install a Java runtime and put `java` on the PATH")
    references = _prepared_references(examples, recipe)
    # METEOR scores against each reference and keeps the best, so repeating one changes nothing.
    count = max(map(len, references))
    padded = [texts[min(index, len(texts) - 1)] for texts in references for index in range(count)]
    options = ["-l", "other", "-lower"] if recipe is CHARACTERS else ["-l", "en", "-norm"]
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, "predictions"), Path(folder, "references")]
        for file, texts in zip(files, (map(recipe.prepare, predictions), padded), strict=True):
            file.write_text("".join(" ".join(text.split()) + "\n" for text in texts), encoding="utf-8")
        command = [java, "-Xmx2G", "-Dfile.encoding=UTF-8", "-jar", str(jar), *map(str, files)]
        result = subprocess.run([*command, *options, "-r", str(count), "-q"], capture_output=True, text=True)
    if result.returncode or not result.stdout.strip():
        raise GraphWriterError(f"METEOR failed: {result.stderr.strip()[-500:]}")
    return Score(100 * float(result.stdout.split()[-1]), f"meteor|recipe:{recipe.name}|{' '.join(options)}|version:1.5")
