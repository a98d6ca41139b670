"""An objective from whatever a user gives for one."""

import inspect
from collections.abc import Callable
from typing import Any

from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.errors import ConfigError
from graphwriter.objectives.base import Objective
from graphwriter.text_model import TextModel

LossFunction = Callable[[TextModel, Batch], Tensor]


class _FunctionObjective(Objective):
    def __init__(self, function: LossFunction) -> None:
        super().__init__()
        self.function = function

    def loss(self, generator: TextModel, batch: Batch) -> Tensor:
        return self.function(generator, batch)


def as_objective(given: Any) -> Objective:
    """`given` is an `Objective`, something that makes one, or a function from a generator and a batch to a loss."""
    if isinstance(given, Objective):
        return given
    if callable(given) and _takes(given, 0) and (isinstance(given, type) or not _takes(given, 2)):
        return given()
    if callable(given) and _takes(given, 2):
        return _FunctionObjective(given)
    raise ConfigError(f"objective must be a name, an Objective, or a function of (generator, batch), not {given!r}")


def _takes(function: Callable, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    return True
