"""An objective of one's own: focal loss, which weighs the tokens that the model still gets wrong."""

from pathlib import Path

import graphwriter as gw
from graphwriter.objectives.losses import token_mean
from graphwriter.text_model import chosen_log_probs, teacher_force

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"


@gw.objectives.register("focal")
class Focal(gw.objectives.Objective):
    def loss(self, generator, batch):
        log_probs = chosen_log_probs(teacher_force(generator, batch).log_probs, batch.targets)
        return token_mean(-(1 - log_probs.exp()) * log_probs, batch.targets)


writer = gw.train(SAMPLE / "train.jsonl", objective="focal", dim=64, epochs=5)
print(writer.generate([("Ivo Brandt", "birthPlace", "Dunwick")]))
