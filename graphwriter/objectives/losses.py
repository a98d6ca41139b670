"""Losses, as functions of models and texts."""

import torch
from torch import Tensor

from graphwriter.codec.batch import Batch
from graphwriter.codec.vocabulary import PAD
from graphwriter.models.copy_model import GraphWriter
from graphwriter.text_model import chosen_log_probs, teacher_force

# What a choice is charged for a later step falls by this factor a step. Distant steps are mostly noise.
DISCOUNT = 0.95


def token_mean(values: Tensor, texts: Tensor) -> Tensor:
    mask = texts != PAD
    return (values * mask).sum() / mask.sum()


def likelihood_loss(model: GraphWriter, batch: Batch, texts: Tensor | None = None) -> Tensor:
    """Cross-entropy per token of `texts`, by default the references, with the model's label smoothing."""
    texts = batch.targets if texts is None else texts
    prediction = teacher_force(model, batch, texts)
    losses = -chosen_log_probs(prediction.log_probs, texts)
    if smoothing := model.config.label_smoothing:
        # Spread over the words alone: probability given to a wrong slot would be a wrong name.
        uniform = -prediction.log_probs[..., : len(model.codec.words)].mean(-1)
        losses = (1 - smoothing) * losses + smoothing * uniform
    if prediction.penalty is not None:
        losses = losses + prediction.penalty
    return token_mean(losses, texts)


def inverse_kl(log_probs: Tensor, judged: Tensor, texts: Tensor, *, gradient: str) -> Tensor:
    """[rows] for each sampled text, a value whose gradient estimates that of KL(generator || judger).

    The sum of the steps' KL, which is all of the `step` gradient, treats each prefix as given.
    The others add what a choice does to later steps: its score function times the KL still to come.
    """
    mask = texts != PAD
    # The exact KL at each step. Padded slots are finite and add nothing.
    divergences = (log_probs.exp() * (log_probs - judged)).sum(-1) * mask
    if gradient == "step":
        return divergences.sum(1)
    to_come = {"sequence": _all_to_come, "discounted": _excess_to_come}[gradient](divergences.detach(), mask)
    chosen = chosen_log_probs(log_probs, texts)
    return (divergences + to_come * (chosen - chosen.detach())).sum(1)


def _all_to_come(divergences: Tensor, mask: Tensor) -> Tensor:
    """Less the other rows' mean, as a baseline."""
    to_come = divergences.sum(1, keepdim=True) - divergences.cumsum(1)
    return to_come - (to_come.sum(0) - to_come) / (mask.sum(0) - mask.long()).clamp(min=1)


def _excess_to_come(divergences: Tensor, mask: Tensor) -> Tensor:
    """Only what is above the batch's KL per token, since otherwise every text gains by ending early."""
    excess = (divergences - divergences.sum() / mask.sum()) * mask
    steps = torch.arange(mask.shape[1], device=mask.device)
    return excess @ (DISCOUNT ** (steps[:, None] - steps - 1).clamp(min=0)).tril(-1)
