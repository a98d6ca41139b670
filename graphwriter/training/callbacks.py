"""The user's hooks into training. They run in the first process only, and are not saved."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from graphwriter.errors import ConfigError, import_extra
from graphwriter.text_model import TextModel

EpochHook = Callable[[TextModel, Mapping[str, float]], object]


class Callback:
    """Override any of these. A plain function serves as `on_epoch`."""

    def on_start(self, model: TextModel) -> None:
        """Before the first step, also when a run resumes."""

    def on_step(self, model: TextModel, step: int, losses: Mapping[str, float]) -> None:
        """After each batch. Steps count from 1 through all epochs."""

    def on_epoch(self, model: TextModel, record: Mapping[str, float]) -> object:
        """After validation, with the epoch's record in the metrics log. Return True to end training."""
        return None

    def on_end(self, model: TextModel) -> None:
        """With the best model so far, however training ended."""


class _Function(Callback):
    def __init__(self, hook: EpochHook) -> None:
        self.hook = hook

    def on_epoch(self, model: TextModel, record: Mapping[str, float]) -> object:
        return self.hook(model, record)


class TensorBoard(Callback):
    """Writes each step's losses and each epoch's record to `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        import_extra("tensorboard", "tensorboard")

    def on_start(self, model: TextModel) -> None:
        self._writer = import_extra("torch.utils.tensorboard", "tensorboard").SummaryWriter(self.folder)

    def on_step(self, model: TextModel, step: int, losses: Mapping[str, float]) -> None:
        for name, value in losses.items():
            self._writer.add_scalar(f"step/{name}", value, step)

    def on_epoch(self, model: TextModel, record: Mapping[str, float]) -> None:
        for name in record.keys() - {"epoch"}:
            self._writer.add_scalar(f"epoch/{name}", record[name], record["epoch"])

    def on_end(self, model: TextModel) -> None:
        self._writer.close()


def as_callbacks(given: Any) -> list[Callback]:
    hooks = list(given) if isinstance(given, Iterable) else [given]
    for hook in hooks:
        if isinstance(hook, type) or not (isinstance(hook, Callback) or callable(hook)):
            raise ConfigError(f"callbacks must be functions of (model, record) or instances of Callback, not {hook!r}")
    return [hook if isinstance(hook, Callback) else _Function(hook) for hook in hooks]
