"""Triple-to-Text (Zhu et al. 2019): minimise KL(generator || judger) on the generator's own samples."""

import torch
from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.codec.vocabulary import PAD
from graphwriter.errors import ConfigError
from graphwriter.models.checkpoint import load_model
from graphwriter.models.copy_model import GraphWriter
from graphwriter.objectives.base import OBJECTIVES, GuidedObjective, own_samples
from graphwriter.objectives.losses import inverse_kl, likelihood_loss
from graphwriter.text_model import shift_right, teacher_force


class InverseKL(GuidedObjective):
    """The generator minimises its KL divergence to the helper, on its own samples."""

    helper: GraphWriter

    def loss(self, generator: GraphWriter, batch: Batch) -> Tensor:
        state = generator.start(batch)
        texts = own_samples(generator, batch, state)
        with torch.no_grad():
            judged = teacher_force(self.helper, batch, texts).log_probs
        log_probs = generator.advance(state, shift_right(texts))[0].log_probs
        return inverse_kl(log_probs, judged, texts, gradient=generator.config.gradient).sum() / (texts != PAD).sum()


@OBJECTIVES.register("t2t")
class T2T(InverseKL):
    """The helper is the judger: a second model, trained by MLE on the references, or loaded and fixed."""

    def setup(self, generator: GraphWriter) -> None:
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

    def trains_helper(self, generator: GraphWriter, epoch: int) -> bool:
        return not generator.config.judger

    def helper_loss(self, generator: GraphWriter, batch: Batch) -> Tensor:
        return likelihood_loss(self.helper, batch)


@OBJECTIVES.register("cot")
class CoT(InverseKL):
    """Cooperative Training (Lu et al. 2019): T2T with a mediator in the judger's place.

    The mediator has twice the width, and models an even mixture of references and samples.
    """

    def setup(self, generator: GraphWriter) -> None:
        self.helper = _wider_model(generator, 2.0)

    def helper_loss(self, generator: GraphWriter, batch: Batch) -> Tensor:
        samples = own_samples(generator, batch)
        return (likelihood_loss(self.helper, batch) + likelihood_loss(self.helper, batch, samples)) / 2


def _wider_model(generator: GraphWriter, scale: float) -> GraphWriter:
    """A fresh model that reads and writes the generator's ids. It estimates the data, so is not smoothed."""
    config = generator.config.widened(scale).replace(label_smoothing=0.0)
    return generator.sibling(config)


def _reading(codec: Codec) -> tuple:
    config = codec.config
    settings = (config.copy, config.delexicalise, config.shortcut_edges, config.predicate_words)
    vocabularies = (codec.words.entries, codec.source_words.entries, codec.symbols.entries)
    return settings, codec.reads_sequence, vocabularies
