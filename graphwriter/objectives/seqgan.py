"""SeqGAN (Yu et al. 2017) with a hierarchical recurrent discriminator (Li et al. 2017)."""

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.vocabulary import PAD
from graphwriter.device import in_fp32
from graphwriter.models.copy_model import GraphWriter
from graphwriter.objectives.base import OBJECTIVES, GuidedObjective, own_samples, sample_limit
from graphwriter.objectives.losses import likelihood_loss, token_mean
from graphwriter.search.sampling import continue_texts
from graphwriter.text_model import chosen_log_probs, shift_right

# Later copy slots share the discriminator's last embedding.
_SLOT_EMBEDDINGS = 64


class Discriminator(nn.Module):
    """One LSTM reads the graph, one reads the text, and a third reads their two results."""

    def __init__(self, generator: GraphWriter) -> None:
        super().__init__()
        codec, word_dim, dim = generator.codec, generator.config.word_dim, generator.config.dim
        self.source_words = nn.Embedding(len(codec.source_words), word_dim, padding_idx=PAD)
        self.symbols = nn.Embedding(len(codec.symbols), word_dim)
        self.words = nn.Embedding(len(codec.words) + _SLOT_EMBEDDINGS, word_dim)
        self.graph_lstm = nn.LSTM(word_dim, dim, batch_first=True)
        self.text_lstm = nn.LSTM(word_dim, dim, batch_first=True)
        self.upper_lstm = nn.LSTM(dim, dim, batch_first=True)
        self.verdict = nn.Linear(dim, 1)

    def forward(self, batch: Batch, texts: Tensor) -> Tensor:
        """[rows] the logit that each text is a reference. A graph's texts are adjacent."""
        nodes = self.source_words(batch.phrases[batch.node_phrases]).sum(1) + self.symbols(batch.symbols)
        embedded = self.words(texts.clamp(max=self.words.num_embeddings - 1))
        with in_fp32(texts.device):
            graphs = _last_state(self.graph_lstm, nn.functional.embedding(batch.nodes, nodes), batch.node_mask)
            read = _last_state(self.text_lstm, embedded, texts != PAD)
            both = torch.stack([graphs.repeat_interleave(len(texts) // len(batch), dim=0), read], dim=1)
            return self.verdict(self.upper_lstm(both)[0][:, -1]).squeeze(-1)


def _last_state(lstm: nn.LSTM, inputs: Tensor, mask: Tensor) -> Tensor:
    return lstm(inputs)[0][torch.arange(len(mask), device=mask.device), (mask.sum(1) - 1).clamp(min=0)]


@OBJECTIVES.register("seqgan")
class SeqGAN(GuidedObjective):
    """Policy gradient on the discriminator's verdict, plus the likelihood of the references.

    As in Li et al., the likelihood term keeps the generator from drifting where rewards say nothing.
    """

    helper: Discriminator

    def setup(self, generator: GraphWriter) -> None:
        self.helper = Discriminator(generator)

    def helper_loss(self, generator: GraphWriter, batch: Batch) -> Tensor:
        real, fake = self.helper(batch, batch.targets), self.helper(batch, own_samples(generator, batch))
        return (nn.functional.softplus(-real) + nn.functional.softplus(fake)).mean() / 2

    def loss(self, generator: GraphWriter, batch: Batch) -> Tensor:
        state = generator.start(batch)
        texts = own_samples(generator, batch, state)
        rewards = self.rewards(generator, batch, texts)
        advantages = rewards - token_mean(rewards, texts)
        prediction, _ = generator.advance(state, shift_right(texts))
        policy = -token_mean(advantages * chosen_log_probs(prediction.log_probs, texts), texts)
        return policy + likelihood_loss(generator, batch)

    @torch.no_grad()
    def rewards(self, generator: GraphWriter, batch: Batch, texts: Tensor) -> Tensor:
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
