"""Training objectives by name. Register a subclass of `Objective`."""

from graphwriter.objectives.base import MLE, OBJECTIVES, Objective, Phase
from graphwriter.objectives.losses import likelihood_loss
from graphwriter.objectives.seqgan import SeqGAN
from graphwriter.objectives.t2t import T2T, CoT

register = OBJECTIVES.register

__all__ = ["MLE", "OBJECTIVES", "T2T", "CoT", "Objective", "Phase", "SeqGAN", "likelihood_loss", "register"]
