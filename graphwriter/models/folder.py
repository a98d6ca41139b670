"""The files of a saved model, and what can be read of them without torch."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors

from graphwriter.config import IF_UNSAVED, Config
from graphwriter.errors import ModelError

# Formats 1 and 2 have no wordings, and keep their language among the `lexicon` of their vocabulary.
FORMAT = 3
CONFIG, VOCABULARY, WEIGHTS, WORDINGS = "config.json", "vocabulary.json", "model.safetensors", "wordings.jsonl"


def read_config(folder: Path) -> Config:
    saved = read_json(folder / CONFIG)
    if type(saved.get("format")) is not int or saved["format"] < 1 or not isinstance(saved.get("config"), dict):
        raise ModelError(f"{folder / CONFIG} is not a graphwriter model's configuration, with a format and a config")
    if saved["format"] > FORMAT:
        raise ModelError(
            f"{folder} has format {saved['format']}, and this graphwriter reads up to {FORMAT}: upgrade it"
        )
    with damage_reported(folder / CONFIG):
        return Config().replace(**IF_UNSAVED | saved["config"])


def read_wordings(folder: Path) -> list[Mapping[str, Any]]:
    path, entries = folder / WORDINGS, []
    for number, line in enumerate(_present(path).read_bytes().splitlines(), 1):
        try:
            entries += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            raise ModelError(f"{path} is truncated or damaged at line {number}: {error}") from error
    return entries


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    """Turns what goes wrong with the content of a JSON file into an error that names the file."""
    try:
        yield
    except KeyError as error:
        raise ModelError(f"{path} is damaged: it lacks {error}") from error
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error


def _present(path: Path) -> Path:
    if not path.is_file():
        raise ModelError(f"{path.parent} is not a whole model: {path.name} is missing")
    return path


def read_file(path: Path, read: Callable[[Path], Any]) -> Any:
    try:
        return read(_present(path))
    except (ValueError, RecursionError, safetensors.SafetensorError) as error:
        raise ModelError(f"{path} is truncated or damaged: {error}") from error


def read_json(path: Path) -> dict[str, Any]:
    content = read_file(path, lambda file: json.loads(file.read_bytes()))
    if not isinstance(content, dict):
        raise ModelError(f"{path} is damaged: it holds no JSON object")
    return content
