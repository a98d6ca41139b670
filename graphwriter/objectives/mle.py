"""Maximum likelihood."""

from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.models.copy_model import GraphWriter
from graphwriter.objectives.base import OBJECTIVES, Objective
from graphwriter.objectives.losses import likelihood_loss


@OBJECTIVES.register("mle")
class MLE(Objective):
    def loss(self, generator: GraphWriter, batch: Batch) -> Tensor:
        return likelihood_loss(generator, batch)
