"""T5 or BART, with graph adapters in its encoder and slots that copy names whole."""

import copy
import dataclasses
import inspect
from contextvars import ContextVar
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from graphwriter.codec.batch import Batch
from graphwriter.codec.codec import Codec
from graphwriter.codec.mentions import MentionKind
from graphwriter.codec.subwords import MARKERS, SubwordCodec
from graphwriter.codec.vocabulary import PAD
from graphwriter.config import NO_ENCODER, Config
from graphwriter.encoders import ENCODERS, GraphEncoder, encoder_class
from graphwriter.encoders.adapters import GraphAdapter, TokenGraph
from graphwriter.errors import ConfigError, DataError
from graphwriter.hub import fetch_network, transformers
from graphwriter.nn.attention import MASKED, look_up
from graphwriter.nn.blocks import embedding
from graphwriter.nn.products import Linear, linear
from graphwriter.text_model import Prediction, TextModel

_AUTO_CLASS = "AutoModelForSeq2SeqLM"
# Adam moves every weight at about the same rate, so scaling a layer's output scales how fast it learns.
# These speed up the embeddings of mention kinds, and slow down the pointer's matrix.
_KIND_SCALE, _POINTER_SHARE = 10.0, 0.25


class Family(NamedTuple):
    """Attributes:
    blocks: The encoder's attribute that lists its blocks.
    dropout: The name of its dropout rate in transformers' configuration.
    no_dropout: The names of its other dropout rates, which are set to 0.
    learning_rate: The default for tuning the whole model.
    """

    blocks: str
    dropout: str
    no_dropout: tuple[str, ...]
    learning_rate: float


FAMILIES = {
    "t5": Family("block", "dropout_rate", (), 8e-4),
    "bart": Family(
        "layers", "dropout", ("attention_dropout", "activation_dropout", "encoder_layerdrop", "decoder_layerdrop"), 1e-4
    ),
}
# transformers calls the encoder's blocks, so their adapters find the graph here. Each thread has its own.
_GRAPH: ContextVar[TokenGraph] = ContextVar("graph")


class Memory(NamedTuple):
    """states: [rows, positions, width]; slots: [rows, slots, width], each slot's embedding; and their masks."""

    states: Tensor
    mask: Tensor
    slots: Tensor
    slot_mask: Tensor


class State(NamedTuple):
    """cache: The decoder's keys and values so far, as transformers keeps them; None before the first step."""

    memory: Memory
    cache: Any = None


class PretrainedWriter(TextModel):
    """The pieces' embeddings are in the order of the codec's words, and are never trained.

    A slot is written and read as one piece. Its embedding is the sum of its entity's marker, the encoder's state
    at that marker, and its kind of mention.
    """

    codec: SubwordCodec

    def __init__(self, codec: SubwordCodec) -> None:
        assert codec.backbone is not None
        config, family, architecture = codec.config, family_of(codec), codec.backbone.architecture
        dropouts = dict.fromkeys(family.no_dropout, 0.0) | {family.dropout: config.dropout}
        network = codec.backbone.blank(_AUTO_CLASS, **dropouts)
        super().__init__(codec, width=(width := network.config.d_model))
        self.encoder, self.decoder = _stacks(network)
        self.pieces = nn.Parameter(torch.zeros(len(codec.words), width))
        # transformers calls every T5 tied. Those that do not scale their outputs, such as Flan-T5, are not.
        is_tied = all(architecture.get(name, True) for name in ("tie_word_embeddings", "scale_decoder_outputs"))
        self.output = None if is_tied else nn.Parameter(torch.zeros_like(self.pieces))
        self.output_bias = nn.Parameter(torch.zeros(len(codec.words)))
        self.input_scale = width**0.5 if architecture.get("scale_embedding") else 1.0
        self.output_scale = width**-0.5 if architecture.get("scale_decoder_outputs") else 1.0
        self.longest = architecture.get("max_position_embeddings", torch.inf)
        # The standard deviations of the pretrained embeddings, encoder states and output layer. New weights
        # are scaled by these, so that one learning rate suits it in any model.
        self.units = nn.Parameter(torch.ones(3))
        self.requires_grad_(False)
        for stack in (self.encoder, self.decoder):
            stack.requires_grad_(config.tune == "all")
        self.markers = embedding(MARKERS, width, std=1.0)
        self.mention_kinds = embedding(len(MentionKind), width, std=0.0)
        self.pointer = Linear(width, width, bias=False)
        nn.init.zeros_(self.pointer.weight)
        self.adapters = nn.ModuleList()
        if config.encoder != NO_ENCODER:
            layers = graph_encoder(config)
            for block in getattr(self.encoder, family.blocks):
                self.adapters.append(adapter := _Hook(layers.make_layer(), config, width=width))
                block.register_forward_pre_hook(adapter.before_block)
        # transformers is renaming this argument.
        arguments = inspect.signature(self.decoder.forward).parameters
        self._cache_name = "cache" if "cache" in arguments else "past_key_values"

    @torch.no_grad()
    def load_pretrained(self) -> None:
        assert self.codec.backbone is not None
        network, special = fetch_network(self.config.pretrained, _AUTO_CLASS), self.codec.backbone.special_ids
        ids = [special["pad"], special["unk"], network.config.decoder_start_token_id, special["eos"]]
        ids += self.codec.piece_ids
        table, output = network.get_input_embeddings().weight, network.get_output_embeddings().weight
        self.pieces.copy_(table[ids])
        if self.output is not None:
            self.output.copy_(output[ids])
        if hasattr(network, "final_logits_bias"):
            self.output_bias.copy_(network.final_logits_bias[0, ids])
        states = network.get_encoder()(input_ids=torch.tensor([ids[4:68]])).last_hidden_state
        self.units.copy_(torch.stack([table.std(), states.std(), output.std()]))
        # Markers start from T5's sentinel tokens, which it was pretrained to use as stand-ins for spans of text.
        sentinels = [self.codec.splitter.token_to_id(f"<extra_id_{number}>") for number in range(MARKERS)]
        sentinels = [index for index in sentinels if index is not None]
        self.markers.weight[: len(sentinels)] = table[sentinels] / table.std()
        for own, given in zip((self.encoder, self.decoder), _stacks(network), strict=True):
            own.load_state_dict(given.state_dict())

    def sibling(self, config: Config) -> "PretrainedWriter":
        model = PretrainedWriter(dataclasses.replace(self.codec, config=config))
        weights = {name: part for name, part in self.state_dict().items() if not name.startswith("adapters.")}
        model.load_state_dict(weights, strict=False)
        return model

    def start(self, batch: Batch) -> State:
        if batch.sequence.shape[1] > self.longest:
            raise DataError(
                f"a graph makes {batch.sequence.shape[1]:,} pieces, and {self.config.pretrained} reads at most "
                f"{self.longest:,}. Split it into smaller graphs"
            )
        size, mask = len(self.pieces), batch.sequence != PAD
        markers = self.markers((batch.sequence - size).clamp(min=0))
        inputs = self._embed(batch.sequence, markers)
        token = _GRAPH.set(TokenGraph.of(batch)) if self.adapters else None
        try:
            states = self.encoder(inputs_embeds=inputs, attention_mask=mask).last_hidden_state
        finally:
            if token is not None:
                _GRAPH.reset(token)
        positions, kinds, _ = batch.pointers.unbind(-1)
        pointed = self.pointer(look_up(states, positions) / self.units[1]) * _POINTER_SHARE
        slots = look_up(markers, positions) + self.mention_kinds(kinds) * _KIND_SCALE + pointed
        return State(Memory(states, mask, slots, batch.pointer_mask))

    def advance(self, state: State, ids: Tensor) -> tuple[Prediction, State]:
        memory, library = state.memory, transformers()
        copied = (ids - len(self.pieces)).clamp(min=0)
        cache = _fork(state.cache) if state.cache else None
        cache = cache or library.EncoderDecoderCache(library.DynamicCache(), library.DynamicCache())
        if cache.get_seq_length() + ids.shape[1] > self.longest:
            raise DataError(f"{self.config.pretrained} cannot write a text of more than {self.longest:,} pieces")
        states = self.decoder(
            inputs_embeds=self._embed(ids, look_up(memory.slots, copied)),
            encoder_hidden_states=memory.states,
            encoder_attention_mask=memory.mask,
            use_cache=True,
            **{self._cache_name: cache},
        ).last_hidden_state
        states = states * self.output_scale
        written = linear(states, self.pieces if self.output is None else self.output, self.output_bias)
        copying = (states * self.units[2] @ memory.slots.mT).masked_fill(~memory.slot_mask[:, None], MASKED)
        log_probs = torch.cat([written, copying], dim=-1).log_softmax(-1, dtype=torch.float32)
        return Prediction(log_probs), State(memory, cache)

    def select(self, state: State, rows: Tensor, graphs: Tensor | None = None) -> State:
        # Reordering a beam leaves each row with its own graph, whose memory is much the larger part of a state.
        keeps_memory = graphs is None and len(rows) == len(state.memory.mask)
        cache = _fork(state.cache) if state.cache else None
        if cache:
            (cache.self_attention_cache if keeps_memory else cache).reorder_cache(rows)
        return State(state.memory if keeps_memory else Memory(*(part[rows] for part in state.memory)), cache)

    def _embed(self, ids: Tensor, others: Tensor) -> Tensor:
        """Embed ids. The id of a marker or a slot takes its vector from `others` [rows, steps, width]."""
        size = len(self.pieces)
        pieces = nn.functional.embedding(ids.clamp(max=size - 1), self.pieces)
        return torch.where((ids >= size)[..., None], others * self.units[0], pieces) * self.input_scale


class _Hook(GraphAdapter):
    def before_block(self, _: nn.Module, arguments: tuple) -> tuple:
        return self(_GRAPH.get(), arguments[0]), *arguments[1:]


def family_of(codec: Codec) -> Family:
    assert codec.backbone is not None
    kind = codec.backbone.architecture["model_type"]
    if kind not in FAMILIES:
        raise ConfigError(f"pretrained= takes a T5 or BART model, and {codec.config.pretrained} is a {kind}")
    return FAMILIES[kind]


def _stacks(network: Any) -> tuple[Any, Any]:
    """The encoder and the decoder, without the embeddings that they share."""
    stacks = network.get_encoder(), network.get_decoder()
    for stack in stacks:
        del stack.embed_tokens
    return stacks


def graph_encoder(config: Config) -> GraphEncoder:
    kind = encoder_class(ENCODERS[config.encoder])
    if not issubclass(kind, GraphEncoder):
        raise ConfigError(f"an adapter needs a graph encoder, such as gat, or {NO_ENCODER}; not {config.encoder}")
    return kind(Codec(config))


def _fork(cache: Any) -> Any:
    """A cache that can grow apart from this one. They share their tensors, which transformers only replaces."""
    forked = copy.copy(cache)
    forked.is_updated = dict(cache.is_updated)
    for name in ("self_attention_cache", "cross_attention_cache"):
        part = copy.copy(getattr(cache, name))
        part.layers = list(map(copy.copy, part.layers))
        setattr(forked, name, part)
    return forked
