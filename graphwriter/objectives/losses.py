"""Losses, as functions of models and texts."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from graphwriter.codec.batch import Batch
from graphwriter.codec.vocabulary import END, PAD, REPEAT_IDS
from graphwriter.nn.attention import MASKED
from graphwriter.text_model import TextModel, chosen_log_probs, teacher_force

# Below a cutoff, probabilities fall as this power. A hard cut would make the KL divergence infinite.
_TAIL_POWER = 4


def token_mean(values: Tensor, texts: Tensor) -> Tensor:
    mask = texts != PAD
    return (values * mask).sum() / mask.sum()


def likelihood_loss(model: TextModel, batch: Batch, texts: Tensor | None = None) -> Tensor:
    """Cross-entropy per token of `texts`, by default the references, with the model's label smoothing."""
    texts = batch.targets if texts is None else texts
    prediction = teacher_force(model, batch, texts)
    if smoothing := model.config.label_smoothing:
        # Spread over the words alone: probability given to a wrong slot would be a wrong name.
        losses = -_SmoothedLogProbs.apply(prediction.log_probs, texts, smoothing, len(model.codec.words))
    else:
        losses = -chosen_log_probs(prediction.log_probs, texts)
    if prediction.penalty is not None:
        losses = losses + prediction.penalty
    return token_mean(losses, texts)


class _SmoothedLogProbs(torch.autograd.Function):
    """The chosen ids' log-probabilities, mixed with the mean of those of the first `words` ids.

    The gradient is the largest tensor of a step. This writes it once, where autograd would add up one for each term.
    """

    @staticmethod
    def forward(context: Any, log_probs: Tensor, texts: Tensor, smoothing: float, words: int) -> Tensor:
        chosen = texts[..., None]
        context.save_for_backward(chosen)
        context.kept = 1 - smoothing
        context.spread = pad(log_probs.new_full((words,), smoothing / words), (0, log_probs.shape[-1] - words))
        return context.kept * log_probs.gather(2, chosen)[..., 0] + smoothing * log_probs[..., :words].mean(-1)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        (chosen,), gradient = context.saved_tensors, gradient[..., None]
        return (gradient * context.spread).scatter_add_(2, chosen, context.kept * gradient), None, None, None


def weigh_by_tokens(loss: Tensor, batch: Batch, *, most: int) -> Tensor:
    """The same value, with its gradient scaled by the batch's share of `most` tokens.

    Texts are batched by length, so a mean per token weighs a text by one over its length, and the model that
    minimises it writes shorter texts than the data's. This gives every token the same weight.
    """
    return loss.detach() + (batch.targets != PAD).sum() / most * (loss - loss.detach())


def penalise_repeats(log_probs: Tensor, texts: Tensor, references: Tensor, *, penalty: float) -> Tensor:
    """Scores [rows, steps, ids], lower for each id that would repeat a 4-gram of its text.

    A text may have a 4-gram once, or as often as its reference does. The first time too many costs `penalty`, the
    second twice that, and so on.
    """
    own, given = (pad(ids, (REPEAT_IDS - 1, 0)).unfold(1, REPEAT_IDS, 1) for ids in (texts, references))
    matches = own[:, :, None] == own[:, None]
    allowed = (own[:, :, None] == given[:, None]).all(-1).sum(-1).clamp(min=1)
    is_used_up = matches.all(-1).tril().sum(-1) >= allowed
    # [rows, step, earlier step]: the same ids lead to both, so the earlier step's id would be a repeat.
    repeats = matches[..., :-1].all(-1).tril(-1) & is_used_up[:, None]
    return log_probs.scatter_add(2, texts[:, None].expand_as(repeats), -penalty * repeats.to(log_probs.dtype))


def thin_tail(log_probs: Tensor, *, cutoff: float) -> Tensor:
    """Scores, far lower for each id that has less than `cutoff` of the likeliest one's probability.

    The other ids keep their ratios, and so nearly their probabilities, by which a beam search compares its texts.
    """
    if not cutoff:
        return log_probs
    shortfall = (log_probs - log_probs.amax(-1, keepdim=True) - math.log(cutoff)).clamp(max=0)
    return log_probs + (_TAIL_POWER - 1) * shortfall


def with_same_ending(target: Tensor, judged: Tensor, log_probs: Tensor) -> Tensor:
    """Scores in place of `target`. Against them, the KL of `log_probs` is least where END is as likely as in `judged`.

    A step's KL is that of whether to end, plus the KL of what to write otherwise, weighted by the chance of going on.
    A generator can lower the second part by ending early. Here ending costs that part too, so nothing is gained.
    """
    end = torch.tensor([END], device=judged.device)
    wanted, own = (each.index_fill(-1, end, MASKED).log_softmax(-1) for each in (target, log_probs))
    of_going_on = (own.exp() * (own - wanted)).sum(-1, keepdim=True)
    going_on = judged.index_fill(-1, end, MASKED).logsumexp(-1, keepdim=True)
    return wanted.add_(going_on).index_copy_(-1, end, judged[..., END, None] - of_going_on)


def inverse_kl(log_probs: Tensor, judged: Tensor, texts: Tensor, *, gradient: str, discount: float = 0.0) -> Tensor:
    """[rows] for each sampled text, a value whose gradient estimates that of KL(generator || judger).

    The sum of the steps' KL, which is all of the `step` gradient, treats each prefix as given.
    The others add what a choice does to later steps: its score function times the KL still to come.
    """
    mask = texts != PAD
    # The exact KL at each step. Padded slots are finite and add nothing.
    divergences = (log_probs.exp() * (log_probs - judged)).sum(-1) * mask
    if gradient == "step":
        return divergences.sum(1)
    fixed = divergences.detach()
    to_come = _all_to_come(fixed, mask) if gradient == "sequence" else _excess_to_come(fixed, mask, discount)
    chosen = chosen_log_probs(log_probs, texts)
    return (divergences + to_come * (chosen - chosen.detach())).sum(1)


def _all_to_come(divergences: Tensor, mask: Tensor) -> Tensor:
    """Less the other rows' mean, as a baseline."""
    to_come = divergences.sum(1, keepdim=True) - divergences.cumsum(1)
    return to_come - (to_come.sum(0) - to_come) / (mask.sum(0) - mask.long()).clamp(min=1)


def _excess_to_come(divergences: Tensor, mask: Tensor, discount: float) -> Tensor:
    """Only what is above the batch's KL per token, since otherwise every text gains by ending early."""
    excess = (divergences - divergences.sum() / mask.sum().clamp(min=1)) * mask
    steps = torch.arange(mask.shape[1], device=mask.device)
    return excess @ (discount ** (steps[:, None] - steps).clamp(min=0)).tril(-1)
