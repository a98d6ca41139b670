"""A saved model: a folder of JSON and safetensors. Loading runs no code from it."""

import dataclasses
import errno
import json
import os
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from graphwriter.arguments import Range, checked
from graphwriter.codec.codec import Codec
from graphwriter.codec.lengths import TextLengths
from graphwriter.codec.tokens import plain
from graphwriter.codec.vocabulary import Vocabulary
from graphwriter.config import NO_ENCODER
from graphwriter.data.values import ValueKind
from graphwriter.decoders import DECODERS
from graphwriter.encoders import ENCODERS
from graphwriter.errors import GraphWriterError, ModelError
from graphwriter.hub import Backbone, transformers
from graphwriter.models.factory import blank_model, new_codec
from graphwriter.models.folder import (
    CONFIG,
    FORMAT,
    VOCABULARY,
    WEIGHTS,
    WORDINGS,
    damage_reported,
    read_config,
    read_file,
    read_json,
    read_wordings,
)
from graphwriter.text_model import TextModel

FILES = (WEIGHTS, CONFIG, VOCABULARY, WORDINGS)
_VOCABULARIES = ("words", "source_words", "symbols")
_LENGTHS = {
    "tokens_per_node": Annotated[float, Range(0, 100_000)],
    "short_text": Annotated[int, Range(0, 100_000)],
    "longest_text": Annotated[int, Range(0, 100_000)],
    "states_triples": bool,
    "erratic_minimum": Annotated[int, Range(0, 100_000)],
}
_Cues = dict[str, tuple[list[int], frozenset[str]]]


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that then replaces `path` atomically, so a crash leaves the old file or the new."""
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
    """Write straight to the file, since serialising to bytes first would double the memory of a large run."""
    # On a GPU an LSTM's weights share one buffer, which safetensors refuses. Copying them to the CPU separates them.
    on_cpu = {name: tensor.detach().cpu() for name, tensor in tensors.items()}
    with _replacing(path) as draft:
        try:
            safetensors.torch.save_file(on_cpu, draft, metadata)
        except safetensors.SafetensorError as error:
            raise OSError(errno.EIO, str(error)) from error


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """The tensors, which may share the file's memory, and the metadata."""
    with safetensors.safe_open(path, "pt") as file:
        # Formats 1 and 2 have another name for one embedding.
        tensors = {name.replace(".wanted.", ".must_copy."): file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        return tensors, file.metadata()


def save_model(model: TextModel, folder: Path, *, dtype: torch.dtype = torch.float32) -> None:
    """Write the model's files, the weights last. Only they change during a run, so the folder always loads."""
    codec = model.codec
    folder.mkdir(parents=True, exist_ok=True)
    assert model.wordings is not None
    lines = [json.dumps(entry, ensure_ascii=False) + "\n" for entry in model.wordings]
    write_atomically(folder / WORDINGS, "".join(lines).encode())
    config = {"format": FORMAT, "config": dataclasses.asdict(codec.config)}
    vocabulary = {name: getattr(codec, name).entries for name in _VOCABULARIES}
    vocabulary["lengths"] = dataclasses.asdict(codec.lengths)
    if codec.backbone:
        vocabulary["backbone"] = dataclasses.asdict(codec.backbone)
    write_atomically(folder / CONFIG, json.dumps(config, indent=2).encode() + b"\n")
    write_atomically(folder / VOCABULARY, json.dumps(vocabulary).encode() + b"\n")
    weights = {name: part.to(dtype) if part.is_floating_point() else part for name, part in model.state_dict().items()}
    write_tensors(folder / WEIGHTS, weights)


def load_model(folder: str | Path) -> TextModel:
    """The model, on the CPU and in evaluation mode."""
    folder = Path(folder)
    if not folder.is_dir():
        raise ModelError(f"no model at {folder}: give the folder that training wrote (its --out)")
    codec, cues = load_codec(folder)
    weights, _ = read_file(folder / WEIGHTS, read_tensors)
    model = _with_weights(codec, weights, folder)
    if cues is None:
        model.wordings = read_wordings(folder)
    elif codec.config.check == "on":
        model.wordings, model.predicate_cues = None, cues
    return model.eval()


def _with_weights(codec: Codec, weights: dict[str, Tensor], folder: Path) -> TextModel:
    config = codec.config
    misfit = f"the weights in {folder} do not fit its {CONFIG} and {VOCABULARY}, whose sizes are fixed by training"
    # Estimate the size first: an edited config could ask for a network large enough to fill memory.
    layers = config.encoder_layers + config.decoder_layers + config.phrase_layers
    least = config.dim**2 * layers + config.word_dim * len(codec.words)
    if least > 10 * max(10**6, sum(tensor.numel() for tensor in weights.values())):
        raise ModelError(f"{misfit}: dim={config.dim}, embedding_dim={config.embedding_dim} and {layers} layers")
    with torch.random.fork_rng(devices=[]), _backbone_errors(folder) if codec.backbone else nullcontext():
        model = blank_model(codec)
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise ModelError(f"{misfit}: {textwrap.shorten(str(error), 300)}") from error
    return model


@contextmanager
def _backbone_errors(folder: Path) -> Iterator[None]:
    """transformers and tokenizers raise errors of every class for a description that they cannot use."""
    try:
        yield
    except GraphWriterError:
        raise
    except Exception as error:
        raise ModelError(f"{folder / VOCABULARY} is damaged: its backbone cannot be built: {error}") from error


def _predicate_cues(lexicon: dict[str, Any], words: Vocabulary) -> _Cues:
    cues: _Cues = {}
    for symbol, kinds in lexicon["value_kinds"].items():
        ids = lexicon["neutral"] + lexicon["cues"].get(symbol, [])
        allowed = frozenset(plain(words.entries[index]) for index in ids)
        cues[symbol.removeprefix("> ")] = list(map(ValueKind, kinds)), allowed
    return cues


def load_codec(folder: Path) -> tuple[Codec, _Cues | None]:
    """The codec, and the predicate cues of a model in format 1 or 2."""
    config, vocabulary = read_config(folder), read_json(folder / VOCABULARY)
    with damage_reported(folder / VOCABULARY):
        parts: dict[str, Any] = {name: _vocabulary(name, vocabulary[name]) for name in _VOCABULARIES}
        backbone = Backbone(**vocabulary["backbone"]) if config.pretrained or config.label_embeddings else None
        lexicon = vocabulary.get("lexicon")
        lengths = {"erratic_minimum": 0} | (lexicon or vocabulary["lengths"])
        parts["lengths"] = TextLengths(**{name: checked(name, lengths[name], kind) for name, kind in _LENGTHS.items()})
        cues = _predicate_cues(lexicon, parts["words"]) if lexicon else None
        if lexicon:
            language = "en" if lexicon["is_english"] or not lexicon["states_triples"] else "other"
            config = config.replace(language=language, check=lexicon["states_triples"])
    # Training resolves "auto". In a saved model it would silently turn off checked text or the English grammar.
    if "auto" in (config.check, config.language):
        raise ModelError(f"{folder / CONFIG} is damaged: check must be on or off, and language a name such as en")
    for registry, name in ((ENCODERS, config.encoder), (DECODERS, config.decoder)):
        if name not in registry and (registry.kind, name) != ("encoder", NO_ENCODER):
            raise ModelError(
                f"{folder} uses the {registry.kind} {name!r}, which is not registered: "
                f"run its @graphwriter.{registry.kind}s.register({name!r}) before loading"
            )
    if backbone:
        try:
            transformers()
        except GraphWriterError as error:
            raise ModelError(f"{folder} holds a pretrained model, and {error}") from error
        with _backbone_errors(folder):
            backbone.splitter.get_vocab_size()
    return dataclasses.replace(new_codec(config, backbone), **parts), cues


def _vocabulary(name: str, entries: Any) -> Vocabulary:
    reserved = Vocabulary().entries
    if not isinstance(entries, list) or entries[: len(reserved)] != reserved or set(map(type, entries)) != {str}:
        raise ValueError(f"{name} must be a list of strings that starts with {', '.join(reserved)}")
    if len(set(entries)) < len(entries):
        raise ValueError(f"{name} has {Counter(entries).most_common(1)[0][0]!r} more than once")
    return Vocabulary(entries)
