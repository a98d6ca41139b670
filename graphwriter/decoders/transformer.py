"""A Transformer decoder whose carry is its cache of keys and values."""

import torch
from torch import Tensor, nn

from graphwriter.config import Config
from graphwriter.decoders.base import DECODERS, Decoded, Decoder, Readers
from graphwriter.nn.attention import Keys, split_heads
from graphwriter.nn.blocks import Dropout, FeedForward, sinusoids
from graphwriter.nn.products import Linear


class CausalAttention(nn.Module):
    def __init__(self, dim: int, *, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(dim)
        self.query = Linear(dim, dim, bias=False)
        self.key_value = Linear(dim, 2 * dim, bias=False)
        self.output = Linear(dim, dim)

    def forward(self, states: Tensor, cache: Tensor) -> tuple[Tensor, Tensor]:
        """cache: [rows, earlier steps, 2 * dim]"""
        states = self.norm(states)
        latest = self.key_value(states)
        cache = torch.cat([cache.to(latest.dtype), latest], dim=1)
        keys, values = (split_heads(part, self.heads) for part in cache.chunk(2, dim=-1))
        steps, total = states.shape[1], cache.shape[1]
        visible = torch.ones(steps, total, dtype=torch.bool, device=states.device).tril(total - steps)
        queries = split_heads(self.query(states), self.heads)
        context = nn.functional.scaled_dot_product_attention(queries, keys, values, attn_mask=visible)
        return self.output(context.transpose(1, 2).flatten(2)), cache


@DECODERS.register("transformer")
class TransformerDecoder(Decoder):
    def __init__(self, config: Config, *, banks: int, features: int) -> None:
        super().__init__()
        dim, layers = config.dim, range(config.decoder_layers)
        self.project = Linear(config.word_dim, dim)
        self.initial = Linear(dim, dim)
        self.attentions = nn.ModuleList(CausalAttention(dim, heads=config.heads) for _ in layers)
        self.readers = nn.ModuleList(Readers(config, banks=banks, features=features) for _ in layers)
        self.reader_norms = nn.ModuleList(nn.LayerNorm(dim) for _ in layers if banks)
        self.mixers = nn.ModuleList(Linear(banks * dim, dim) for _ in layers if banks)
        self.feed_forwards = nn.ModuleList(
            FeedForward(dim, ratio=config.feed_forward_ratio, dropout=config.dropout) for _ in layers
        )
        self.norm = nn.LayerNorm(dim)
        self.dropout = Dropout(config.dropout)

    def start(self, summary: Tensor) -> tuple[Tensor, ...]:
        empty = summary.new_zeros(len(summary), 0, 2 * summary.shape[1])
        return (self.initial(summary), *(empty for _ in self.attentions))

    def forward(
        self, inputs: Tensor, carry: tuple[Tensor, ...], keys: list[list[Keys]], features: Tensor | None
    ) -> Decoded:
        summary, *caches = carry
        states = self.project(inputs) + summary[:, None] + sinusoids(caches[0].shape[1], inputs.shape[1], summary)
        attention = None
        for layer, attend in enumerate(self.attentions):
            context, caches[layer] = attend(states, caches[layer])
            states = states + self.dropout(context)
            if self.mixers:
                contexts, attention = self.readers[layer](self.reader_norms[layer](states), keys[layer], features)
                states = states + self.dropout(self.mixers[layer](torch.cat(contexts, dim=-1)))
            states = self.feed_forwards[layer](states)
        return Decoded(self.norm(states), (summary, *caches), attention)
