"""Cooperative Training (Lu et al. 2019): T2T with a mediator in the judger's place."""

from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.models.copy_model import GraphWriter
from graphwriter.objectives.base import OBJECTIVES, own_samples
from graphwriter.objectives.losses import likelihood_loss
from graphwriter.objectives.t2t import InverseKL, wider_model


@OBJECTIVES.register("cot")
class CoT(InverseKL):
    """The mediator has twice the width, and models an even mixture of references and samples."""

    def setup(self, generator: GraphWriter) -> None:
        self.helper = wider_model(generator, 2.0)

    def helper_loss(self, generator: GraphWriter, batch: Batch) -> Tensor:
        samples = own_samples(generator, batch)
        return (likelihood_loss(self.helper, batch) + likelihood_loss(self.helper, batch, samples)) / 2
