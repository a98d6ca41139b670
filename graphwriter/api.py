"""The top-level functions that need torch and DGL at once: training, and the graph that an encoder sees."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import torch

from graphwriter._dgl import dgl
from graphwriter.arguments import Data, Graph, Location, Part, Settings, checked
from graphwriter.codec.dataset import Dataset
from graphwriter.codec.features import feature_widths
from graphwriter.codec.graph import build_structure, join_structures
from graphwriter.config import NO_ENCODER, Config, preset_config, with_settings
from graphwriter.data.corpora import validation_split
from graphwriter.data.example import Example
from graphwriter.data.limits import check_training_example
from graphwriter.data.objects import as_example, as_examples
from graphwriter.decoders import DECODERS
from graphwriter.device import pick_device
from graphwriter.encoders import ENCODERS
from graphwriter.errors import ConfigError, DataError
from graphwriter.hub import Backbone
from graphwriter.loading import load
from graphwriter.models.factory import check_config, new_codec
from graphwriter.models.own_parts import object_name, register_object
from graphwriter.models.pretrained import family_of
from graphwriter.objectives import OBJECTIVES
from graphwriter.objectives.function import as_objective
from graphwriter.text_model import TextModel
from graphwriter.training.callbacks import Callback, EpochHook, TensorBoard, as_callbacks
from graphwriter.writer import Writer

# A trained model is tuned more gently than a new one is trained.
_FINE_TUNING_RATE = 1e-3
_FINE_TUNING = {"epochs": 10, "objective": "mle", "judger": ""}
_FINE_TUNING |= {"language": "auto", "check": "auto", "learn_wordings": True}


def to_dgl(graph: Graph, *, preset: str = "default", **settings: Unpack[Settings]) -> dgl.DGLGraph:
    """The graph that a preset's encoder sees. `edata["role"]` holds each edge's `EdgeRole`."""
    shortcut_edges = preset_config(preset, **settings).shortcut_edges
    return join_structures([build_structure(as_example(graph), shortcut_edges=shortcut_edges)])


def train(
    data: Data,
    *,
    valid: Data | None = None,
    out: Location | None = None,
    preset: str | None = None,
    init: Location | None = None,
    resume: bool = False,
    device: str | torch.device | None = None,
    progress_bar: bool = True,
    monitor: Callable[[TextModel], dict[str, float]] | None = None,
    callbacks: Sequence[Callback | EpochHook] = (),
    tensorboard: bool = False,
    **settings: Unpack[Settings],
) -> Writer:
    """Train a model, and return it at its best epoch.

    Args:
        data: A file, a folder, a corpus name, or graphs with references.
        valid: The same. By default a corpus's dev split, or else a slice of `data`; `[]` for none.
        out: The run's folder. Without it nothing is saved.
        init: A saved model, or "bundled", to fine-tune. Its vocabularies grow to cover `data`.
        monitor: Gives further figures for the metrics log at each validation.
        callbacks: `Callback`s, or functions of the model and the record of each epoch.
        tensorboard: Write TensorBoard's event files to `tensorboard` in the run's folder.
        settings: Any field of `Config`. `encoder`, `decoder` and `objective` may be objects too.
    """
    from graphwriter.training.fitting import fit, hold_out
    from graphwriter.training.run import inherited_settings

    for name, flag in (("resume", resume), ("progress_bar", progress_bar), ("tensorboard", tensorboard)):
        checked(name, flag, bool)
    for name, folder in (("out", out), ("init", init)):
        checked(name, folder, Location | None)
    checked("monitor", monitor, Callable | None)
    if (resume or tensorboard) and out is None:
        raise ConfigError(f"{'resume' if resume else 'tensorboard'}=True needs the run's folder as `out`")
    hooks = as_callbacks(callbacks) + ([TensorBoard(Path(out, "tensorboard"))] if tensorboard and out else [])
    where = pick_device(device)
    start = None if init is None else load(init, device="cpu").model
    inherited = inherited_settings(Path(out)) if resume and out else {}
    config, backbone = _configure(preset, start, **inherited | settings)
    given = settings.get("objective", config.objective)
    objective = as_objective(OBJECTIVES[given] if isinstance(given, str) else given)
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
        config if start else _fitted(config, examples, settings),
        objective,
        device=where,
        start=start,
        backbone=backbone,
        out=None if out is None else Path(out),
        resume=resume,
        progress_bar=progress_bar,
        monitor=monitor,
        callbacks=hooks,
    )
    return Writer(model)


def build(data: Data, *, preset: str | None = None, **settings: Unpack[Settings]) -> tuple[TextModel, Dataset]:
    """An untrained model and its encoded data, for a training loop of one's own."""
    from graphwriter.training.fitting import prepare

    config, backbone = _configure(preset, None, **settings)
    examples = _training_examples(data)
    return prepare(examples, _fitted(config, examples, settings), backbone=backbone)


def _configure(preset: str | None, start: TextModel | None, /, **settings: Any) -> tuple[Config, Backbone | None]:
    """Refuses every setting that can be seen not to work without the data, such as a wrong `pretrained` name."""
    for registry in (ENCODERS, DECODERS):
        part = checked(registry.kind, settings.get(registry.kind, NO_ENCODER), Part)
        if not isinstance(part, str):
            plain = {name: value for name, value in settings.items() if name in ("dim", "heads", "embedding_dim")}
            dim = start.config.dim if start else preset_config(preset, **plain).dim
            settings[registry.kind] = register_object(registry, part, dim=dim)
        elif registry.kind in settings and (registry.kind, part) != ("encoder", NO_ENCODER):
            registry[part]
    if not isinstance(checked("objective", settings.get("objective", ""), Part), str):
        settings["objective"] = object_name(settings["objective"])
    settings |= {name: os.fspath(value) for name, value in settings.items() if isinstance(value, os.PathLike)}
    config, backbone = (_tuning_config(preset, start, settings), None) if start else _new_config(preset, settings)
    if config.judger and not Path(config.judger).is_dir():
        raise ConfigError(f"judger must be a saved model's folder, not {config.judger!r}")
    return config, backbone


def _new_config(preset: str | None, settings: dict[str, Any]) -> tuple[Config, Backbone | None]:
    config = preset_config(preset, **settings)
    check_config(config)
    codec = new_codec(config)
    if config.pretrained:
        rate = family_of(codec).learning_rate
        if config.tune == "all" and "learning_rate" not in settings:
            config = config.replace(learning_rate=rate)
    return config, codec.backbone


def _tuning_config(preset: str | None, start: TextModel, settings: dict[str, Any]) -> Config:
    rate = min(start.config.learning_rate, _FINE_TUNING_RATE) if start.config.pretrained else _FINE_TUNING_RATE
    config = with_settings(start.config, {"learning_rate": rate} | _FINE_TUNING | settings)
    if preset is not None or config.architecture != start.config.architecture:
        raise ConfigError("a model that is fine-tuned keeps its preset and its network's settings")
    return config


def _training_examples(data: Data) -> list[Example]:
    examples = list(as_examples(data))
    for example in examples:
        if not example.references:
            raise DataError(f"{example.origin}: no text to train on. Give each graph a `text` or `references`")
        check_training_example(example)
    return examples


def _fitted(config: Config, examples: Sequence[Example], settings: Mapping[str, Any]) -> Config:
    """Data without titles needs no title encoder. Features are used if the data has them, unless `settings` decide."""
    widths = {name: width for name, width in feature_widths(examples).items() if name not in settings}
    return config.replace(title=config.title and any(example.title for example in examples), **widths)
