"""The one training loop. It owns optimisers, modes, clipping, validation and saving."""

import copy
import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, pairwise

import torch
from torch import Tensor, nn
from tqdm import tqdm

from graphwriter.codec.batch import Batch
from graphwriter.codec.dataset import Dataset
from graphwriter.device import autocast, has_fused_optimiser
from graphwriter.errors import TrainingError
from graphwriter.objectives import Objective, Phase
from graphwriter.objectives.base import GuidedObjective
from graphwriter.text_model import TextModel
from graphwriter.training.callbacks import Callback
from graphwriter.training.distributed import DistributedContext
from graphwriter.training.run import Progress, Run

logger = logging.getLogger("graphwriter")
# Reading a loss makes the host wait for a GPU, so losses are read in groups.
_STEPS_BETWEEN_READS = 20

Validator = Callable[[TextModel], dict[str, float]]


class Trainer:
    """Each step is seeded by its number, so a resumed run repeats an uninterrupted one exactly.

    Attributes:
        best: The generator at its best validation BLEU, or at its last epoch without early stopping.
    """

    def __init__(
        self,
        generator: TextModel,
        objective: Objective,
        data: Dataset,
        *,
        validate: Validator | None = None,
        run: Run | None = None,
        processes: DistributedContext | None = None,
        progress_bar: bool = True,
        callbacks: Sequence[Callback] = (),
    ) -> None:
        self.generator, self.objective, self.data = generator, objective, data
        self.processes = processes or DistributedContext(generator.device)
        self.validate, self.run, self.progress_bar = validate, run, progress_bar and self.processes.rank == 0
        self.config = generator.config
        self.callbacks = callbacks if self.processes.rank == 0 else ()
        # Reading each step's losses makes the host wait for a GPU, so it is done only for those who ask.
        self._step_callbacks = [each for each in self.callbacks if type(each).on_step is not Callback.on_step]
        shared = {id(part): part for part in (generator.codec, generator.wordings)}
        # `to` joins each copied LSTM's weights again, as cuDNN needs them.
        self.best = copy.deepcopy(generator, shared).to(generator.device).eval()
        self.modules = nn.ModuleDict({"generator": generator, "objective": objective, "best": self.best})
        trained = {"generator": generator} | {f"objective.{name}": part for name, part in objective.named_children()}
        self._names = {part: name for name, part in trained.items()}
        self._optimisers: dict[str, torch.optim.Optimizer] = {}
        self._unread: list[tuple[str, Tensor]] = []
        self.progress = Progress()

    def fit(self) -> TextModel:
        if self.run and (saved := self.run.restore()):
            self._restore(*saved)
            self._save()
        with _deferred_interrupt() as interrupted, ExitStack() as ending:
            for callback in self.callbacks:
                callback.on_start(self.generator)
                ending.callback(callback.on_end, self.best)
            while not self.progress.finished:
                if self._train_epoch(interrupted):
                    self._finish_epoch()
                self._save()
                if self.processes.any(interrupted.is_set()):
                    if self.run:
                        logger.warning("Interrupted. Saved to %s; continue with --resume.", self.run.folder)
                    raise KeyboardInterrupt
        if self.run and self.processes.rank == 0:
            logger.info("Saved the model in %s", self.run.folder)
        return self.best

    def _train_epoch(self, interrupted: threading.Event) -> bool:
        """Returns whether the epoch reached its end."""
        progress, started = self.progress, time.perf_counter()
        plan = self.data.plan(progress.epoch)
        first, end = progress.epoch * len(plan), (progress.epoch + 1) * len(plan)
        title = f"epoch {progress.epoch + 1}/{self.config.epochs}"
        hidden = None if self.progress_bar else True
        with tqdm(desc=title, total=len(plan), initial=progress.step, leave=False, disable=hidden) as bar:
            for step, batch, weight in _one_ahead(partial(self._load, plan), range(first + progress.step, end)):
                seed_torch(self._seed(step) * self.processes.size + self.processes.rank, self.generator.device)
                batch = batch.to(self.generator.device)
                rate = self._learning_rate(step, self.config.epochs * len(plan))
                earlier = len(self._unread)
                for phase in self.objective.phases(self.generator, epoch=progress.epoch, step=step):
                    self.update(phase, batch, rate=rate, weight=weight)
                for callback in self._step_callbacks:
                    callback.on_step(
                        self.generator, step + 1, {name: loss.item() for name, loss in self._unread[earlier:]}
                    )
                progress.step += 1
                bar.update()
                is_read = progress.step % _STEPS_BETWEEN_READS == 0
                if is_read:
                    bar.set_postfix(self._read_losses(), refresh=False)
                if (is_read or self.processes.size == 1) and self.processes.any(interrupted.is_set()):
                    break
        self._read_losses()
        progress.seconds += time.perf_counter() - started
        return progress.step >= len(plan)

    def _seed(self, step: int) -> int:
        return self.config.seed * 1_000_003 + step + 1

    def _load(self, plan: list[list[int]], step: int) -> tuple[int, Batch, float]:
        """The step, this process's part of its batch, and that part's weight."""
        items, weight = self.processes.share(plan[step % len(plan)], self.data.tokens)
        return step, self.data.batch(items, seed=self._seed(step)), weight

    def _learning_rate(self, step: int, steps: int) -> float:
        config = self.config
        warmup = config.warmup * steps
        if step + 1 < warmup:
            return config.learning_rate * (step + 1) / warmup
        return config.learning_rate * (min(1.0, (steps - step) / (steps - warmup)) if config.decay else 1.0)

    def update(self, phase: Phase, batch: Batch, *, rate: float, weight: float = 1.0) -> None:
        self.generator.eval()
        self.objective.eval()
        phase.module.train(phase.dropout)
        if not phase.dropout:
            # cuDNN differentiates an LSTM only in training mode. Ours have no dropout of their own.
            for layer in phase.module.modules():
                layer.training |= isinstance(layer, nn.RNNBase)
        with autocast(self.generator.device, self.config.precision, width=self.generator.width):
            loss = self.processes.loss(phase.module, lambda: weight * phase.loss(batch))
        parameters = [parameter for parameter in phase.module.parameters() if parameter.requires_grad]
        loss.backward(inputs=parameters)
        norm = nn.utils.clip_grad_norm_(parameters, self.config.clip_norm)
        optimiser = self._optimiser(self._names[phase.module])
        for group in optimiser.param_groups:
            group["lr"] = rate
        optimiser.step()
        optimiser.zero_grad()
        # A gradient that is not finite makes the recorded loss NaN too.
        self._unread.append((phase.name, loss.detach() + 0 * norm))

    def _optimiser(self, name: str) -> torch.optim.Optimizer:
        if name not in self._optimisers:
            parameters = list(self.modules.get_submodule(name).parameters())
            groups = [
                {"params": [p for p in parameters if p.dim() > 1], "weight_decay": self.config.weight_decay},
                {"params": [p for p in parameters if p.dim() <= 1], "weight_decay": 0.0},
            ]
            # None lets torch choose among its other kernels, where False would force the slowest.
            fused = has_fused_optimiser(self.generator.device) or None
            self._optimisers[name] = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=fused)
        return self._optimisers[name]

    def _read_losses(self) -> dict[str, float]:
        """Each phase's mean loss in this epoch so far."""
        losses = self.progress.losses
        values = self.processes.mean(torch.stack([loss for _, loss in self._unread])).tolist() if self._unread else []
        for (name, _), value in zip(self._unread, values, strict=True):
            if not math.isfinite(value):
                raise TrainingError(
                    f"the loss is not finite in epoch {self.progress.epoch + 1}. The last saved model is kept; "
                    "try a lower learning_rate, or precision=fp32"
                )
            total, count = losses.get(name, (0.0, 0))
            losses[name] = [total + value, count + 1]
        self._unread.clear()
        return {name: total / count for name, (total, count) in losses.items()}

    def _finish_epoch(self) -> None:
        progress, config = self.progress, self.config
        record = {"epoch": progress.epoch + 1, **self._read_losses(), "seconds": progress.seconds}
        if self.validate:
            record |= self.processes.from_leader(partial(self.validate, self.generator.eval()))
        if self.processes.rank == 0:
            logger.info("  ".join(f"{name} {value:.4g}" for name, value in record.items()))
        history = [*progress.history, record]
        # The best epoch is chosen among those that log the same losses, which excludes an objective's pretraining.
        stage = [earlier for earlier in history if earlier.keys() == record.keys()]
        best = max(stage, key=_quality) if self.validate and config.patience else record
        if best is record:
            self.best.load_state_dict(self.generator.state_dict())
        # BLEU is noisy on few texts, so a run also goes on while its perplexity falls.
        likeliest = min(stage, key=lambda earlier: earlier.get("valid_perplexity", 0.0))
        stalled = 0 < config.patience <= record["epoch"] - max(best["epoch"], likeliest["epoch"])
        stalled &= not (isinstance(self.objective, GuidedObjective) and progress.epoch < config.pretrain_epochs)
        answers = [callback.on_epoch(self.generator.eval(), dict(record)) for callback in self.callbacks]
        stopped = self.processes.any(any(answer is True for answer in answers))
        self.progress = Progress(history=history, finished=stalled or stopped or len(history) == config.epochs)

    def _save(self) -> None:
        if self.run is None or self.processes.rank:
            return
        tensors = dict(self.best.state_dict(prefix="best.") if self.progress.finished else self.modules.state_dict())
        for name, optimiser in self._optimisers.items() if not self.progress.finished else ():
            for index, state in optimiser.state_dict()["state"].items():
                tensors |= {f"optimiser/{name}/{index}/{key}": value for key, value in state.items()}
        # Before the first validation, the weights so far are the best there are.
        self.run.save(tensors, self.progress, self.best if self.progress.history else self.generator)

    def _restore(self, tensors: dict[str, Tensor], progress: Progress) -> None:
        self.progress = progress
        states: dict[str, dict[int, dict[str, Tensor]]] = {}
        for key in [key for key in tensors if key.startswith("optimiser/")]:
            _, name, index, entry = key.split("/")
            states.setdefault(name, {}).setdefault(int(index), {})[entry] = tensors.pop(key)
        if not progress.finished and tensors.keys() != self.modules.state_dict().keys():
            raise TrainingError(
                "cannot resume: the run's objective had other helper models. Finish it with the version that began it, "
                "or start a new run from its model with --init (init=)"
            )
        self.modules.load_state_dict(tensors, strict=not progress.finished)
        for name, state in states.items():
            optimiser = self._optimiser(name)
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})


def _one_ahead[Loaded](load: Callable[[int], Loaded], steps: range) -> Iterator[Loaded]:
    """Yield `load(step)` for each step, with the next one loading in a background thread."""
    with ThreadPoolExecutor(max_workers=1) as thread:
        for loading, _ in pairwise(chain((thread.submit(load, step) for step in steps), [None])):
            yield loading.result()  # type: ignore[union-attr]


def _quality(record: dict[str, float]) -> tuple[float, float]:
    return record["valid_bleu"], -record["valid_perplexity"]


def seed_torch(seed: int, device: torch.device) -> None:
    seed %= 2**64
    torch.default_generator.manual_seed(seed)
    if device.type == "cuda":
        with torch.cuda.device(device):
            torch.cuda.manual_seed(seed)


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Turn the first Ctrl-C into an event, so that training stops between steps. A second acts at once."""
    interrupted = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupted
        return

    def defer(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, previous)

    previous = signal.signal(signal.SIGINT, defer)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)
