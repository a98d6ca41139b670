"""Triple-to-Text (Zhu et al. 2019): minimise KL(generator || judger) on the generator's own samples."""

from collections.abc import Callable

import torch
from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.codec.vocabulary import PAD
from graphwriter.config import Config
from graphwriter.errors import ConfigError
from graphwriter.models.checkpoint import load_model
from graphwriter.objectives.base import OBJECTIVES, GuidedObjective, Phase, own_samples, with_likelihood
from graphwriter.objectives.losses import (
    inverse_kl,
    likelihood_loss,
    penalise_repeats,
    thin_tail,
    weigh_by_tokens,
    with_same_ending,
)
from graphwriter.text_model import TextModel, shift_right, teacher_force


class InverseKL(GuidedObjective):
    """The generator minimises its KL divergence to the helper, on its own samples."""

    helper: TextModel

    def judge(self, config: Config, batch: Batch, texts: Tensor, log_probs: Tensor) -> Tensor:
        """[rows, steps, ids] the scores that the generator's `log_probs` along its texts are compared with."""
        return teacher_force(self.helper, batch, texts).log_probs

    def divergence(self, generator: TextModel, batch: Batch, *, greedy: bool = False) -> Tensor:
        """The KL per token along the generator's samples, or along its greedy texts."""
        config, state = generator.config, generator.start(batch)
        texts = own_samples(generator, batch, state, greedy=greedy)
        log_probs = generator.advance(state, shift_right(texts))[0].log_probs
        # Greedy texts are followed in order to end them sooner, so their length is not kept.
        config = config.replace(keep_length=False) if greedy else config
        with torch.no_grad():
            judged = self.judge(config, batch, texts, log_probs)
        # The other gradients have a score-function term, which holds only for sampled texts.
        gradient = "step" if greedy else config.gradient
        divergences = inverse_kl(log_probs, judged, texts, gradient=gradient, discount=config.discount)
        # An untrained generator can write PAD at once, which leaves every text empty.
        return divergences.sum() / (texts != PAD).sum().clamp(min=1)


@OBJECTIVES.register("t2t")
class T2T(InverseKL):
    """The helper is the judger: a second model, trained by MLE on the references, or loaded and fixed.

    The KL alone can at best make the generator a copy of the judger, loops and stray words included. So the judger
    is made to dislike repeats and its unlikely words, and the generator goes on learning from the references.
    """

    def setup(self, generator: TextModel) -> None:
        config = generator.config
        if not config.judger:
            self.helper = _wider_model(generator, config.judger_scale)
            return
        self.helper = load_model(config.judger)
        if _reading(self.helper.codec) != _reading(generator.codec):
            raise ConfigError(
                f"the judger in {config.judger} has other vocabularies or reads its input differently: "
                "train it on the same data with the same preset"
            )

    def trains_helper(self, generator: TextModel, epoch: int) -> bool:
        return not generator.config.judger

    def helper_loss(self, generator: TextModel, batch: Batch) -> Tensor:
        return likelihood_loss(self.helper, batch)

    def judge(self, config: Config, batch: Batch, texts: Tensor, log_probs: Tensor) -> Tensor:
        judged = super().judge(config, batch, texts, log_probs)
        judged = penalise_repeats(judged, texts, batch.targets, penalty=config.repeat_penalty).log_softmax(-1)
        target = thin_tail(judged, cutoff=config.judger_cutoff) / config.judger_temperature
        return with_same_ending(target, judged, log_probs) if config.keep_length else target.log_softmax(-1)

    def loss(self, generator: TextModel, batch: Batch) -> Tensor:
        # Samples seldom loop, so some batches may follow the greedy texts, which do.
        share = generator.config.greedy_share
        greedy = bool(share and torch.rand(()) < share)
        return with_likelihood(self.divergence(generator, batch, greedy=greedy), generator, batch)

    def phases(self, generator: TextModel, *, epoch: int, step: int) -> list[Phase]:
        """Every token weighs the same, as in the paper's random batches. Otherwise the judger favours short texts."""

        def weighed(loss: Callable[[Batch], Tensor]) -> Callable[[Batch], Tensor]:
            return lambda batch: weigh_by_tokens(loss(batch), batch, most=generator.config.batch_tokens)

        return [phase._replace(loss=weighed(phase.loss)) for phase in super().phases(generator, epoch=epoch, step=step)]


@OBJECTIVES.register("cot")
class CoT(InverseKL):
    """Cooperative Training (Lu et al. 2019): T2T with a mediator in the judger's place.

    The mediator has twice the width, and models an even mixture of references and samples.
    """

    def setup(self, generator: TextModel) -> None:
        self.helper = _wider_model(generator, 2.0)

    def helper_loss(self, generator: TextModel, batch: Batch) -> Tensor:
        samples = own_samples(generator, batch)
        return (likelihood_loss(self.helper, batch) + likelihood_loss(self.helper, batch, samples)) / 2

    def loss(self, generator: TextModel, batch: Batch) -> Tensor:
        return self.divergence(generator, batch)


def _wider_model(generator: TextModel, scale: float) -> TextModel:
    """A fresh model that reads and writes the generator's ids. It estimates the data, so is not smoothed."""
    config = generator.config.widened(scale).replace(label_smoothing=0.0)
    return generator.sibling(config)


def _reading(codec: Codec) -> tuple:
    config = codec.config
    settings = (config.copy, config.delexicalise, config.shortcut_edges, config.predicate_words)
    vocabularies = (codec.words.entries, codec.source_words.entries, codec.symbols.entries)
    return settings, codec.reads_sequence, vocabularies
