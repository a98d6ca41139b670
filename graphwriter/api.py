"""The functions at the top of the package."""

import dataclasses
import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import dgl
import torch

from graphwriter.codec.dataset import Dataset
from graphwriter.codec.graph import build_structure, join_structures
from graphwriter.config import Config, preset_config
from graphwriter.data.corpora import validation_split
from graphwriter.data.example import Example
from graphwriter.data.limits import check_training_example
from graphwriter.data.objects import as_example, as_examples
from graphwriter.decoders import DECODERS
from graphwriter.device import pick_device
from graphwriter.encoders import ENCODERS
from graphwriter.errors import ConfigError, DataError
from graphwriter.models.checkpoint import load_model
from graphwriter.models.copy_model import GraphWriter
from graphwriter.objectives import OBJECTIVES, Objective
from graphwriter.registry import Registry
from graphwriter.writer import Writer

BUNDLED = Path(__file__).with_name("bundled")
# A trained model is tuned more gently than a new one is trained.
_FINE_TUNING = {"learning_rate": 1e-3, "epochs": 10, "objective": "mle", "judger": ""}
_FINE_TUNING |= {"language": "auto", "check": "auto", "learn_wordings": True}


def load(folder: str | os.PathLike | None = None, *, device: str | torch.device | None = None) -> Writer:
    """A saved model; with no folder, or "bundled", the English model inside the package."""
    return Writer(load_model(BUNDLED if folder in (None, "bundled") else Path(folder)).to(pick_device(device)))  # type: ignore[arg-type]


_bundled = cache(load)


def generate(graph: Any, **options: Any) -> str:
    """Text for one graph from the bundled model. The options are those of `Writer.stream`."""
    return _bundled().generate(graph, **options)


def to_dgl(graph: Any, *, preset: str = "default", **settings: Any) -> dgl.DGLGraph:
    """The graph that a preset's encoder sees. `edata["role"]` holds each edge's `EdgeRole`."""
    shortcut_edges = preset_config(preset, **settings).shortcut_edges
    return join_structures([build_structure(as_example(graph), shortcut_edges=shortcut_edges)])


def train(
    data: Any,
    *,
    valid: Any = None,
    out: str | os.PathLike | None = None,
    preset: str | None = None,
    init: str | os.PathLike | None = None,
    resume: bool = False,
    device: str | torch.device | None = None,
    progress_bar: bool = True,
    monitor: Callable[[GraphWriter], dict[str, float]] | None = None,
    **settings: Any,
) -> Writer:
    """Train a model, and return it at its best epoch.

    Args:
        data: A file, a folder, a corpus name, or graphs with references.
        valid: The same. By default a corpus's dev split, or else a slice of `data`; `[]` for none.
        out: The run's folder. Without it nothing is saved.
        init: A saved model, or "bundled", to fine-tune. Its vocabularies grow to cover `data`.
        monitor: Gives further figures for the metrics log at each validation.
        settings: Any field of `Config`. `encoder`, `decoder` and `objective` may be objects too.
    """
    from graphwriter.training.fitting import fit, hold_out

    if resume and out is None:
        raise ConfigError("resume=True needs the run's folder as `out`")
    objective = settings.get("objective")
    start = None if init is None else load(init, device="cpu").model
    config = _configure(preset, start, **settings)
    if objective is None or isinstance(objective, str):
        objective = OBJECTIVES[config.objective]
    where = pick_device(device)
    examples = _training_examples(data)
    if valid is None and isinstance(data, str):
        valid = validation_split(data)
    if valid is None:
        examples, valid = hold_out(examples, config.valid_graphs)
    else:
        valid = _training_examples(valid)
    model = fit(
        examples,
        valid,
        config if start else _fitted(config, examples),
        objective if isinstance(objective, Objective) else objective(),
        device=where,
        start=start,
        out=None if out is None else Path(out),
        resume=resume,
        progress_bar=progress_bar,
        monitor=monitor,
    )
    return Writer(model)


def build(data: Any, *, preset: str | None = None, **settings: Any) -> tuple[GraphWriter, Dataset]:
    """An untrained model and its encoded data, for a training loop of one's own."""
    from graphwriter.training.fitting import prepare

    examples = _training_examples(data)
    return prepare(examples, _fitted(_configure(preset, None, **settings), examples))


def _configure(preset: str | None, start: GraphWriter | None, /, **settings: Any) -> Config:
    for registry in (ENCODERS, DECODERS):
        if registry.kind in settings:
            settings[registry.kind] = _registered_name(registry, settings[registry.kind])
    if not isinstance(settings.get("objective", ""), str):
        settings["objective"] = _object_name(settings["objective"])
    if isinstance(settings.get("judger"), os.PathLike):
        settings["judger"] = os.fspath(settings["judger"])
    if start is None:
        return preset_config(preset or "default", **settings)
    config = start.config.replace(**_FINE_TUNING | settings)
    if preset is not None or config.architecture != start.config.architecture:
        raise ConfigError("a model that is fine-tuned keeps its preset and its network's settings")
    return config


def _object_name(part: Any) -> str:
    return getattr(part, "__name__", type(part).__name__)


def _registered_name(registry: Registry, part: Any) -> str:
    """A saved model names its parts, so a part given as an object is registered under its own name."""
    if isinstance(part, str):
        registry[part]
        return part
    name = next((name for name in registry if registry[name] is part), None)
    if name is None:
        # The prefix keeps a function called `gcn` from replacing the built-in encoder.
        name = f"own:{_object_name(part)}"
        registry.register(name)(part)
    return name


def _training_examples(data: Any) -> list[Example]:
    examples = list(as_examples(data))
    for example in examples:
        if not example.references:
            raise DataError(f"{example.origin}: no text to train on. Give each graph a `text` or `references`")
        check_training_example(example)
    return examples


def _fitted(config: Config, examples: Sequence[Example]) -> Config:
    """Data without titles needs no title encoder."""
    return dataclasses.replace(config, title=config.title and any(example.title for example in examples))
