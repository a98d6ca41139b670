"""A saved model: a folder of JSON and safetensors. Loading runs no code from it."""

import dataclasses
import errno
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from graphwriter.config import Config
from graphwriter.data.codec import Codec
from graphwriter.data.lexicon import Lexicon
from graphwriter.data.vocabulary import Vocabulary
from graphwriter.decoders import DECODERS
from graphwriter.encoders import ENCODERS
from graphwriter.errors import ConfigError, ModelError
from graphwriter.model import GraphWriter, new_codec

FORMAT = 1
CONFIG, VOCABULARY, WEIGHTS = "config.json", "vocabulary.json", "model.safetensors"
_VOCABULARIES = ("words", "source_words", "symbols")


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Where to write. A reader finds the old file or the new one, whole, even if the process or the machine dies."""
    # A folder, because safetensors makes a private temporary file of its own, which a kill would leave behind.
    scratch = path.with_name(".partial")
    scratch.mkdir(exist_ok=True)
    try:
        yield (draft := scratch / path.name)
        # Some file systems, such as FAT, have no permissions to set.
        with suppress(PermissionError):
            draft.chmod(scratch.stat().st_mode & 0o666)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_atomically(path: Path, content: bytes) -> None:
    with _replacing(path) as draft:
        draft.write_bytes(content)


def write_tensors(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str] | None = None) -> None:
    """Straight to the file: a large run's state would double in memory as bytes."""
    # On a GPU an LSTM's weights share one buffer, which safetensors refuses. Moving them parts them.
    on_cpu = {name: tensor.detach().cpu() for name, tensor in tensors.items()}
    with _replacing(path) as draft:
        try:
            safetensors.torch.save_file(on_cpu, draft, metadata)
        except safetensors.SafetensorError as error:
            raise OSError(errno.EIO, str(error)) from error


def save_model(model: GraphWriter, folder: Path, *, dtype: torch.dtype = torch.float32) -> None:
    """The weights go last. The other files do not change during a run, so the folder always loads."""
    codec = model.codec
    folder.mkdir(parents=True, exist_ok=True)
    config = {"format": FORMAT, "config": dataclasses.asdict(codec.config)}
    vocabulary = {name: getattr(codec, name).entries for name in _VOCABULARIES}
    vocabulary["lexicon"] = dataclasses.asdict(codec.lexicon)
    write_atomically(folder / CONFIG, json.dumps(config, indent=2).encode() + b"\n")
    write_atomically(folder / VOCABULARY, json.dumps(vocabulary).encode() + b"\n")
    weights = {name: tensor.to(dtype) for name, tensor in model.state_dict().items()}
    write_tensors(folder / WEIGHTS, weights)


def load_model(folder: str | Path) -> GraphWriter:
    """The model, on the CPU and in evaluation mode."""
    folder = Path(folder)
    if not folder.is_dir():
        raise ModelError(f"no model at {folder}: give the folder that training wrote (its --out)")
    for name in (CONFIG, VOCABULARY, WEIGHTS):
        if not (folder / name).is_file():
            raise ModelError(f"{folder} is not a whole model: {name} is missing")
    codec = _load_codec(folder)
    try:
        weights = safetensors.torch.load_file(folder / WEIGHTS)
    except safetensors.SafetensorError as error:
        raise ModelError(f"{folder / WEIGHTS} is truncated or damaged: {error}") from error
    with torch.random.fork_rng(devices=[]):
        model = GraphWriter(codec)
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise ModelError(f"the weights in {folder} do not fit its {CONFIG} and {VOCABULARY}: {error}") from error
    return model.eval()


def _load_codec(folder: Path) -> Codec:
    saved = _load_json(folder / CONFIG)
    if not isinstance(saved.get("format"), int):
        raise ModelError(f"{folder / CONFIG} is not a graphwriter model's configuration")
    if saved["format"] > FORMAT:
        raise ModelError(
            f"{folder} has format {saved['format']}, and this graphwriter reads up to {FORMAT}: upgrade it"
        )
    vocabulary = _load_json(folder / VOCABULARY)
    try:
        config = Config().replace(**saved["config"])
        parts: dict[str, Any] = {name: Vocabulary(vocabulary[name]) for name in _VOCABULARIES}
        parts["lexicon"] = Lexicon(**vocabulary["lexicon"])
    except (KeyError, TypeError, ConfigError) as error:
        raise ModelError(f"{folder} is damaged: {type(error).__name__}: {error}") from error
    for registry, name in ((ENCODERS, config.encoder), (DECODERS, config.decoder)):
        if name not in registry:
            raise ModelError(
                f"{folder} uses the {registry.kind} {name!r}, which is not registered: "
                f"run its @graphwriter.{registry.kind}s.register({name!r}) before loading"
            )
    return dataclasses.replace(new_codec(config), **parts)


def _load_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise ModelError(f"{path} is truncated or damaged: {error}") from error
    if not isinstance(content, dict):
        raise ModelError(f"{path} is damaged: it holds no JSON object")
    return content
