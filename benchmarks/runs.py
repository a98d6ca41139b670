"""What the T2T benchmarks share."""

import dataclasses
from pathlib import Path
from typing import Any

import graphwriter as gw


def trained_once(folder: Path, train: list[gw.Example], **settings: Any) -> gw.Writer:
    """Train or resume. A finished model is only loaded, so that several processes can use it at once."""
    if not (folder / "finished").exists():
        gw.train(train, out=folder, resume=True, **settings)
        (folder / "finished").touch()
    return gw.load(folder)


def one_reference_each(examples: list[gw.Example]) -> list[gw.Example]:
    """As the paper scores."""
    return [dataclasses.replace(example, references=(text,)) for example in examples for text in example.references]
