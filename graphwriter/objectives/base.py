"""The seam between an objective and the trainer."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.vocabulary import START
from graphwriter.data.example import Example
from graphwriter.objectives.losses import likelihood_loss
from graphwriter.registry import Registry
from graphwriter.search.sampling import continue_texts
from graphwriter.text_model import TextModel


class Phase(NamedTuple):
    """One update. The trainer puts `module` in training mode and all others in evaluation mode.

    Attributes:
        name: The loss's name in the metrics log.
        module: The generator or one of the objective's helpers: the only one that the update changes.
        dropout: False to keep `module` in evaluation mode too.
    """

    name: str
    module: nn.Module
    loss: Callable[[Batch], Tensor]
    dropout: bool = True


class Objective(nn.Module):
    """Write `loss` for one update a batch. For more, make helpers in `setup` and list `phases`.

    Each child module is a helper, with its own optimiser. Helpers are saved for resuming only.
    """

    def setup(self, generator: TextModel) -> None:
        """Called once, before training."""

    def loss(self, generator: TextModel, batch: Batch) -> Tensor:
        raise NotImplementedError

    def phases(self, generator: TextModel, *, epoch: int, step: int) -> list[Phase]:
        """The updates to make, in order, on one batch. Epochs and steps count from 0."""
        return [Phase("loss", generator, partial(self.loss, generator))]

    def validate(self, generator: TextModel, examples: Sequence[Example]) -> dict[str, float]:
        """Further figures for the metrics log, from the validation examples. Called after each epoch."""
        return {}


OBJECTIVES: Registry[Callable[[], Objective]] = Registry("objective")


@OBJECTIVES.register("mle")
class MLE(Objective):
    """Maximum likelihood."""

    def loss(self, generator: TextModel, batch: Batch) -> Tensor:
        return likelihood_loss(generator, batch)


class GuidedObjective(Objective):
    """MLE pretraining, then turns of updating a helper and updating the generator against it."""

    helper: nn.Module

    def helper_loss(self, generator: TextModel, batch: Batch) -> Tensor:
        raise NotImplementedError

    def trains_helper(self, generator: TextModel, epoch: int) -> bool:
        """A helper that learns from the generator's samples starts once those are worth learning from."""
        return epoch >= generator.config.pretrain_epochs - 1

    def phases(self, generator: TextModel, *, epoch: int, step: int) -> list[Phase]:
        config = generator.config
        helper = Phase("helper", self.helper, partial(self.helper_loss, generator))
        helpers = [helper] if self.trains_helper(generator, epoch) else []
        if epoch < config.pretrain_epochs:
            return [*helpers, Phase("loss", generator, partial(likelihood_loss, generator))]
        turn = step % max(config.generator_steps, config.helper_steps)
        # Without dropout, the loss is computed under the distribution that drew the samples.
        guided = Phase("guided", generator, partial(self.loss, generator), dropout=False)
        return helpers * (turn < config.helper_steps) + [guided] * (turn < config.generator_steps)


def with_likelihood(loss: Tensor, generator: TextModel, batch: Batch) -> Tensor:
    """The weighted mean of a loss on samples and the references' cross-entropy. It turns the generator's dropout on."""
    weight = generator.config.likelihood_weight
    return (loss + weight * likelihood_loss(generator.train(), batch)) / (1 + weight) if weight else loss


def sample_limit(batch: Batch) -> int:
    """Samples are cut off well past the batch's references, since one runaway text would hold up the rest."""
    return int(1.5 * batch.targets.shape[1]) + 8


def own_samples(generator: TextModel, batch: Batch, state: Any = None, *, greedy: bool = False) -> Tensor:
    """Texts from the unfiltered model, as the expectation in a loss requires.

    `state` is `generator.start(batch)`, if the caller has it already.
    """
    with torch.no_grad():
        state = generator.start(batch) if state is None else state
    start = torch.full_like(batch.roots, START)
    texts = continue_texts(generator, state, start, max_length=sample_limit(batch), temperature=0.0 if greedy else 1.0)
    # In older torch, weights that autocast converted for the search would be used again, and get no gradient.
    torch.clear_autocast_cache()
    return texts
