"""What the T2T benchmarks share."""

import dataclasses
from pathlib import Path
from typing import Any

from torch import Tensor

import graphwriter as gw
from graphwriter.codec.batch import Batch
from graphwriter.objectives.losses import likelihood_loss, weigh_by_tokens


class MLEByTokens(gw.objectives.Objective):
    """MLE with batches weighed as T2T weighs them, which shows how much of T2T's gain is due to that alone."""

    def loss(self, generator: Any, batch: Batch) -> Tensor:
        return weigh_by_tokens(likelihood_loss(generator, batch), batch, most=generator.config.batch_tokens)


def trained_once(folder: Path, train: list[gw.Example], **settings: Any) -> gw.Writer:
    """Train or resume. A finished model is only loaded, so that several processes can use it at once."""
    if not (folder / "finished").exists():
        gw.train(train, out=folder, resume=True, **settings)
        (folder / "finished").touch()
    return gw.load(folder)


def one_reference_each(examples: list[gw.Example]) -> list[gw.Example]:
    """As the paper scores."""
    return [dataclasses.replace(example, references=(text,)) for example in examples for text in example.references]
