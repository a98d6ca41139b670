"""A run's folder: the best model, a metrics log, and the state from which training resumes."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import filelock
import numpy as np
import safetensors
from torch import Tensor

from graphwriter.codec.codec import Codec
from graphwriter.config import IF_UNSAVED, Config
from graphwriter.data.example import Example
from graphwriter.errors import TrainingError
from graphwriter.models import checkpoint
from graphwriter.text_model import TextModel

RESUME, METRICS = "resume.safetensors", "metrics.jsonl"
# A saved run does not say which settings it was given. One that has any of these defaults of 0.3.0 keeps it.
_EARLIER_DEFAULTS = {"decoder_layers": 3, "batch_size": 32, "batch_tokens": 1500, "dropout": 0.15, "weight_decay": 0.05}
_EARLIER_DEFAULTS |= {"dim": 192, "learning_rate": 3e-3, "pretrain_epochs": 2}


@dataclass
class Progress:
    """Attributes:
    step: Batches done in the current epoch, whose losses so far are in `losses` as [sum, count].
    history: One record for each finished epoch.
    """

    step: int = 0
    seconds: float = 0.0
    losses: dict[str, list[float]] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)
    finished: bool = False

    @property
    def epoch(self) -> int:
        return len(self.history)


def data_digest(*splits: Sequence[Example]) -> str:
    digest = hashlib.sha256()
    for examples in splits:
        for example in examples:
            content = (example.triples, example.entities, dict(example.types), example.title, example.references)
            digest.update(json.dumps(content).encode())
            for vector in example.features.values():
                digest.update(np.asarray(vector, dtype=np.float32).tobytes())
        digest.update(b"|")
    return digest.hexdigest()


def inherited_settings(folder: Path) -> dict[str, Any]:
    """The settings that a run in this folder took from an earlier release, and needs in order to resume."""
    # `Run.claim` deals with a missing or damaged file.
    with suppress(OSError, safetensors.SafetensorError), safetensors.safe_open(folder / RESUME, "pt") as file:
        saved = json.loads(file.metadata()["identity"])
        unsaved = {name: value for name, value in IF_UNSAVED.items() if name not in saved}
        return unsaved | {name: value for name, value in _EARLIER_DEFAULTS.items() if saved.get(name) == value}
    return {}


class Run:
    def __init__(self, folder: Path, config: Config, digest: str) -> None:
        self.folder = folder
        self._identity = {"data": digest, **dataclasses.asdict(config)}

    @contextmanager
    def claim(self, *, resume: bool) -> Iterator[None]:
        """Hold the folder for this process alone, and refuse at once to write over a model or another run."""
        with self._reporting_disk_errors():
            self.folder.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(self.folder / ".lock")
            try:
                lock.acquire(blocking=False)
            except filelock.Timeout:
                raise TrainingError(f"another run is training into {self.folder}: choose another folder") from None
        try:
            self._check_free(resume)
            yield
        finally:
            lock.release()

    def _check_free(self, resume: bool) -> None:
        if (self.folder / RESUME).exists():
            if not resume:
                raise TrainingError(
                    f"{self.folder} already holds a run: pass --resume (resume=True) to continue it, "
                    "or choose another folder"
                )
            self._saved_state()
        elif taken := [name for name in (*checkpoint.FILES, METRICS) if (self.folder / name).exists()]:
            raise TrainingError(
                f"{self.folder} already holds {taken[0]}, and no {RESUME} to continue from: choose another folder"
            )

    def saved_codec(self) -> Codec | None:
        """The vocabularies that the saved weights index, which another release might not make from the same data."""
        return checkpoint.load_codec(self.folder)[0] if (self.folder / checkpoint.WEIGHTS).exists() else None

    def restore(self) -> tuple[dict[str, Tensor], Progress] | None:
        if not (self.folder / RESUME).exists():
            return None
        tensors, metadata = self._saved_state()
        return {name: tensor.clone() for name, tensor in tensors.items()}, Progress(**json.loads(metadata["progress"]))

    def _saved_state(self) -> tuple[dict[str, Tensor], dict[str, str]]:
        """Read the resume file. Raises `TrainingError` if it was saved with other data or settings."""
        path = self.folder / RESUME
        try:
            tensors, metadata = checkpoint.read_tensors(path)
        except safetensors.SafetensorError as error:
            raise TrainingError(f"{path} is truncated or damaged: {error}") from error
        # A setting that did not exist when the run was saved is free, unless it changes the network.
        before = Config().architecture | IF_UNSAVED | json.loads(metadata["identity"])
        changes = [
            "other data" if name == "data" else f"{name}={before[name]}, not {value}"
            for name, value in self._identity.items()
            if before.get(name, value) != value
        ]
        if changes:
            raise TrainingError(f"cannot resume {self.folder}: it was started with {'; '.join(changes)}")
        return tensors, metadata

    def save(self, tensors: dict[str, Tensor], progress: Progress, model: TextModel | None) -> None:
        """The resume state goes first: it holds the best weights too, so all the rest can be written again."""
        metadata = {"identity": json.dumps(self._identity), "progress": json.dumps(dataclasses.asdict(progress))}
        with self._reporting_disk_errors():
            checkpoint.write_tensors(self.folder / RESUME, tensors, metadata)
            if model is not None:
                checkpoint.save_model(model, self.folder)
            log = "".join(json.dumps(record) + "\n" for record in progress.history)
            checkpoint.write_atomically(self.folder / METRICS, log.encode())

    @contextmanager
    def _reporting_disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TrainingError(
                f"cannot write to {self.folder}: {error.strerror}. Anything saved before is kept."
            ) from error
