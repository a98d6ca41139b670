"""SeqGAN (Yu et al. 2017): policy gradient on a discriminator's verdict."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch, collate_pairs, length_buckets
from graphwriter.data.example import Example
from graphwriter.metrics.likelihood import reference_pairs
from graphwriter.objectives.base import OBJECTIVES, GuidedObjective, own_samples, sample_limit, with_likelihood
from graphwriter.objectives.discriminator import Discriminator
from graphwriter.objectives.losses import token_mean
from graphwriter.search.sampling import continue_texts
from graphwriter.text_model import TextModel, chosen_log_probs, shift_right

# Graphs are validated in batches of at most this many nodes, and this many texts.
_BATCH_NODES, _BATCH_TEXTS = 4096, 128


@OBJECTIVES.register("seqgan")
class SeqGAN(GuidedObjective):
    """Policy gradient on the discriminator's verdict, plus the likelihood of the references.

    As in Li et al. (2017), the likelihood term keeps the generator from drifting where rewards say nothing.
    """

    helper: Discriminator

    def setup(self, generator: TextModel) -> None:
        self.helper = Discriminator(generator)

    def helper_loss(self, generator: TextModel, batch: Batch) -> Tensor:
        real, fake = self.helper(batch, batch.targets), self.helper(batch, own_samples(generator, batch))
        return (nn.functional.softplus(-real) + nn.functional.softplus(fake)).mean() / 2

    def loss(self, generator: TextModel, batch: Batch) -> Tensor:
        state = generator.start(batch)
        texts = own_samples(generator, batch, state)
        rewards = self.rewards(generator, batch, texts)
        advantages = rewards - token_mean(rewards, texts)
        prediction, _ = generator.advance(state, shift_right(texts))
        policy = -token_mean(advantages * chosen_log_probs(prediction.log_probs, texts), texts)
        return with_likelihood(policy, generator, batch)

    @torch.no_grad()
    def rewards(self, generator: TextModel, batch: Batch, texts: Tensor) -> Tensor:
        """[rows, steps] each step's value: the mean verdict on Monte Carlo completions of its prefix.

        The text is cut into `rollout_points` stretches, and the steps of a stretch share the value at its end.
        """
        config, steps = generator.config, texts.shape[1]
        rewards = self.helper(batch, texts).sigmoid()[:, None].repeat(1, steps)
        stride = -(-steps // config.rollout_points)
        state, inputs = generator.start(batch), shift_right(texts)
        rows = torch.arange(len(batch), device=texts.device).repeat_interleave(config.rollouts)
        for cut in range(stride, steps, stride):
            _, state = generator.advance(state, inputs[:, cut - stride : cut])
            copies, remaining = generator.select(state, rows, rows), sample_limit(batch) - cut
            endings = continue_texts(generator, copies, texts[rows, cut - 1], max_length=remaining)
            verdicts = self.helper(batch, torch.cat([texts[rows, :cut], endings], dim=1)).sigmoid()
            rewards[:, cut - stride : cut] = verdicts.view(len(batch), -1).mean(1, keepdim=True)
        return rewards

    @torch.no_grad()
    def validate(self, generator: TextModel, examples: Sequence[Example]) -> dict[str, float]:
        """The discriminator's accuracy on the references and as many samples. Chance is 0.5."""
        pairs, right = reference_pairs(generator, examples), 0
        sizes = [(pair.source.structure.size,) for pair in pairs]
        for indices in length_buckets(sizes, max_tokens=_BATCH_NODES, max_size=_BATCH_TEXTS):
            batch = collate_pairs(generator.codec, [pairs[index] for index in indices]).to(generator.device)
            real, fake = self.helper(batch, batch.targets), self.helper(batch, own_samples(generator, batch))
            right += int((real > 0).sum() + (fake <= 0).sum())
        return {"valid_discriminator_accuracy": right / (2 * len(pairs))}
