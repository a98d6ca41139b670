"""SeqGAN's discriminator: a convolutional classifier that is told how a text uses its graph's names."""

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.mentions import MentionKind
from graphwriter.codec.vocabulary import PAD
from graphwriter.text_model import TextModel

_WIDTH = 64
_WINDOW = 3
_TOKEN_FEATURES = _TEXT_FEATURES = 4


class Discriminator(nn.Module):
    """Samples are fluent, and give themselves away by the names that they omit, repeat or invent.

    A network needs far more updates to learn that counting than a run has, so the counts are among its inputs.
    """

    is_name: Tensor

    def __init__(self, generator: TextModel) -> None:
        super().__init__()
        self.size = len(generator.codec.words)
        # A copied slot is read as its kind of mention, since its number means nothing outside its graph.
        is_name = torch.tensor([False] * self.size + [kind < MentionKind.NOUN for kind in MentionKind])
        if generator.config.delexicalise:
            is_name[list(generator.codec.placeholder_ids.values())] = True
        self.register_buffer("is_name", is_name, persistent=False)
        self.tokens = nn.Embedding(len(is_name), _WIDTH)
        nn.init.normal_(self.tokens.weight, std=0.1)
        self.features = nn.Linear(_TOKEN_FEATURES, _WIDTH)
        self.windows = nn.Linear(_WINDOW * _WIDTH, _WIDTH)
        self.verdict = nn.Sequential(nn.Linear(2 * _WIDTH + _TEXT_FEATURES, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1))

    def forward(self, batch: Batch, texts: Tensor) -> Tensor:
        """[rows] the logit that each text is a reference. A graph's texts are adjacent.

        Padding must not reach it: a batch's references are of one length and its samples are not.
        """
        graphs = torch.arange(len(texts), device=texts.device) // (len(texts) // len(batch))
        mask = texts != PAD
        tokens, referents = self._resolve(batch, graphs, texts)
        is_unwritable = batch.unwritable[graphs[:, None], texts] & mask
        is_name = self.is_name[tokens] & ~is_unwritable
        earlier = (referents[:, :, None] == referents[:, None]).tril(-1).sum(-1)
        of_tokens = torch.stack([earlier.log1p(), is_name * earlier.log1p(), is_name, is_unwritable], dim=-1)
        inputs = nn.functional.pad(self.tokens(tokens) + self.features(of_tokens), (0, 0, _WINDOW - 1, 0))
        found = self.windows(inputs.unfold(1, _WINDOW, 1).flatten(2)).relu() * mask[..., None]

        # An untrained generator can draw PAD at once, which leaves an empty text.
        length, triples = mask.sum(1).clamp(min=1), batch.triple_mask.sum(1)[graphs]
        entities = batch.node_mask.sum(1)[graphs] - 2 * triples - 1
        unsaid = (entities - (is_name & (earlier == 0)).sum(1)).clamp(min=0)
        repeated = (is_name & (earlier > 0)).sum(1) / triples.clamp(min=1)
        wordiness = (length / (entities + triples).clamp(min=1)).log()
        of_text = torch.stack([unsaid.log1p(), repeated, wordiness, triples.log1p()], dim=-1)
        pooled = torch.cat([found.amax(1), found.sum(1) / length[:, None], of_text], dim=-1)
        return self.verdict(pooled).squeeze(-1).float()

    def _resolve(self, batch: Batch, graphs: Tensor, texts: Tensor) -> tuple[Tensor, Tensor]:
        """[rows, steps] each id's row in `tokens`, and a number that all mentions of one node share."""
        positions, kinds, slots = batch.pointers[graphs].unbind(-1)
        # Padded pointers come last, so a slot's first match is one of its own.
        pointers = (texts[..., None] == self.size + slots[:, None]).byte().argmax(-1)
        is_word = texts < self.size
        tokens = texts.where(is_word, self.size + kinds.gather(1, pointers))
        return tokens, texts.where(is_word, self.size + positions.gather(1, pointers))
