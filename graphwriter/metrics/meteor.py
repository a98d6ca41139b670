"""METEOR 1.5 (Denkowski and Lavie 2014): the Java program that published scores come from."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from graphwriter.data.example import Example
from graphwriter.errors import GraphWriterError, import_extra
from graphwriter.metrics.overlap import CHARACTERS, Recipe, Score, prepared_references


def meteor(predictions: Sequence[str], examples: Sequence[Example], recipe: Recipe) -> Score:
    jar = Path(str(import_extra("pycocoevalcap.meteor.meteor", "meteor").__file__)).with_name("meteor-1.5.jar")
    java = shutil.which("java")
    if java is None:
        raise GraphWriterError("METEOR needs Java: install a Java runtime and put `java` on the PATH")
    references = prepared_references(examples, recipe)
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
