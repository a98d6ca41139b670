"""Every setting of a model and of its training, and the presets that name sets of them."""

import dataclasses
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graphwriter.arguments import Location, Part, Settings, checked
from graphwriter.errors import ConfigError, unknown_name

# The encoder of a pretrained model that has no adapters.
NO_ENCODER = "none"
# What a model or a run has that was saved without these settings.
IF_UNSAVED = {"english_hints": False}


@dataclass(frozen=True, kw_only=True)
class Config:
    """The defaults are the `default` preset. docs/models.md explains each setting."""

    # What the model reads and copies
    copy: str = "entities"
    delexicalise: bool = False
    permutations: int = 0
    shortcut_edges: bool = True
    predicate_words: bool = True
    track_copies: bool = True
    english_hints: bool = True
    hide_rate: float = 0.2
    title: bool = True
    min_count: int = 2
    max_vocabulary: int = 20_000
    label_embeddings: str = ""
    node_features: int = 0
    edge_features: int = 0

    # Checked text
    language: str = "auto"
    check: str = "auto"
    learn_wordings: bool = True

    # The network
    pretrained: str = ""
    tune: str = "all"
    encoder: str = "graph-transformer"
    decoder: str = "lstm"
    dim: int = 128
    embedding_dim: int = 0
    heads: int = 4
    encoder_layers: int = 2
    decoder_layers: int = 2
    phrase_layers: int = 1
    feed_forward_ratio: int = 2
    attention: str = "dot"
    input_feeding: bool = False
    coverage_weight: float = 0.0
    tie_embeddings: bool = True
    dropout: float = 0.2

    # The objective
    objective: str = "mle"
    label_smoothing: float = 0.1
    pretrain_epochs: int = 2
    generator_steps: int = 1
    helper_steps: int = 1
    gradient: str = "discounted"
    discount: float = 0.0
    likelihood_weight: float = 4.0
    repeat_penalty: float = 1.0
    greedy_share: float = 0.0
    keep_length: bool = True
    judger_cutoff: float = 0.25
    judger_temperature: float = 1.0
    judger_scale: float = 1.0
    judger: str = ""
    rollouts: int = 2
    rollout_points: int = 4

    # Training
    epochs: int = 20
    learning_rate: float = 4e-3
    warmup: float = 0.05
    decay: bool = True
    weight_decay: float = 0.2
    clip_norm: float = 1.0
    batch_tokens: int = 1024
    batch_size: int = 64
    patience: int = 8
    valid_graphs: int = 500
    precision: str = "auto"
    seed: int = 0

    # Search
    beam_size: int = 4
    length_penalty: float = 0.7

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            annotation = Settings.__annotations__[name]
            # A configuration is saved as JSON, so it holds parts and paths by name.
            object.__setattr__(self, name, checked(name, value, str if annotation in (Part, Location) else annotation))
        if self.dim % math.lcm(2, self.heads):
            raise ConfigError(f"dim={self.dim} must be even and a multiple of heads={self.heads}")
        if self.tie_embeddings and self.word_dim != self.dim:
            raise ConfigError("tie_embeddings needs embedding_dim equal to dim")
        if self.track_copies and self.copy != "entities":
            raise ConfigError("track_copies follows copied entities: set copy=entities or track_copies=false")
        if self.attention == "additive" and not self.input_feeding:
            raise ConfigError("additive attention runs step by step: set input_feeding=true")
        if self.coverage_weight and self.attention != "additive":
            raise ConfigError("coverage is part of additive attention: set attention=additive")
        if self.pretrained:
            self._check_pretrained()
        elif self.encoder == NO_ENCODER or self.tune != "all":
            raise ConfigError(f"encoder={NO_ENCODER} and tune=adapters need a pretrained model: set pretrained=")

    def _check_pretrained(self) -> None:
        for name, value in _FIXED_IF_PRETRAINED.items():
            if getattr(self, name) != value:
                raise ConfigError(f"{name}={getattr(self, name)} does not apply to a pretrained model")
        if self.encoder == NO_ENCODER and self.tune == "adapters":
            raise ConfigError(f"tune=adapters needs adapters, and encoder={NO_ENCODER} has none")

    @property
    def word_dim(self) -> int:
        return self.embedding_dim or self.dim

    @property
    def architecture(self) -> dict[str, Any]:
        """The settings that fix the shapes and the meaning of the weights."""
        return {name: getattr(self, name) for name in _ARCHITECTURE} | {
            "hides": self.hide_rate > 0,
            "covers": self.coverage_weight > 0,
        }

    def replace(self, **settings: Any) -> "Config":
        """A copy with other settings. Strings are converted, so `--set` can pass them as typed."""
        return dataclasses.replace(self, **{name: _convert(name, value) for name, value in settings.items()})

    def widened(self, scale: float) -> "Config":
        unit = math.lcm(2, self.heads)
        dim = max(1, round(self.dim * scale / unit)) * unit
        return self.replace(dim=dim, embedding_dim=0 if self.tie_embeddings else self.embedding_dim)


_TYPES: dict[str, Any] = {setting.name: type(setting.default) for setting in dataclasses.fields(Config)}
_ARCHITECTURE = (
    *("copy", "delexicalise", "shortcut_edges", "predicate_words", "track_copies", "english_hints", "title"),
    *("encoder", "decoder", "dim", "word_dim", "heads", "encoder_layers", "decoder_layers", "phrase_layers"),
    *("feed_forward_ratio", "attention", "input_feeding", "tie_embeddings"),
    *("pretrained", "label_embeddings", "node_features", "edge_features"),
)
_FIXED_IF_PRETRAINED = {
    "copy": "entities",
    "delexicalise": False,
    "predicate_words": False,
    "track_copies": False,
    "english_hints": False,
    "hide_rate": 0.0,
    "label_embeddings": "",
    "decoder": "lstm",
}


def _convert(name: str, value: Any) -> Any:
    if name not in _TYPES:
        raise unknown_name("setting", name, _TYPES)
    kind = _TYPES[name]
    if name == "check":
        return {"true": "on", "false": "off"}.get(str(value).lower(), value)
    if name == "language" and isinstance(value, str) and re.fullmatch(r"(?i)eng?(lish|[-_]\w+)?", value):
        return "en"
    if isinstance(value, str):
        try:
            return {"true": True, "false": False}[value.lower()] if kind is bool else kind(value)
        except (KeyError, ValueError):
            pass  # Config refuses it
    return value


_PUBLISHED = {
    "shortcut_edges": False,
    "predicate_words": False,
    "track_copies": False,
    "english_hints": False,
    "hide_rate": 0.0,
    "tie_embeddings": False,
    "input_feeding": True,
    "decoder_layers": 1,
    "label_smoothing": 0.0,
    "weight_decay": 0.0,
    "learning_rate": 1e-3,
    "batch_size": 32,
    "dropout": 0.1,
    "length_penalty": 1.0,
}
_SEQ2SEQ = _PUBLISHED | {
    "encoder": "lstm",
    "encoder_layers": 1,
    "copy": "none",
    "delexicalise": True,
    "permutations": 2,
    "dim": 128,
    "embedding_dim": 64,
    "attention": "additive",
    "dropout": 0.0,
    "batch_tokens": 6400,
    "warmup": 0.0,
    "decay": False,
    # This network loops far more than the default one, so T2T holds it sooner and more tightly to a sharpened judger.
    "pretrain_epochs": 2,
    "likelihood_weight": 1.0,
    "greedy_share": 0.5,
    "judger_cutoff": 0.0,
    "judger_temperature": 0.5,
}

PRESETS: Mapping[str, Mapping[str, Any]] = {
    "default": {},
    "graphwriter": _PUBLISHED
    | {"dim": 500, "encoder_layers": 6, "phrase_layers": 2, "feed_forward_ratio": 4}
    | {"batch_tokens": 4000, "valid_graphs": 100},
    "seq2seq": _SEQ2SEQ,
    # See et al. weigh coverage by 1, but only once a model is trained. From the start, it spoils attention.
    "pointer-generator": _SEQ2SEQ | {"copy": "words", "coverage_weight": 0.1},
    "neural-wikipedian": _SEQ2SEQ | {"encoder": "feed-forward"},
}
_PRETRAINED = _FIXED_IF_PRETRAINED | {"epochs": 3, "learning_rate": 8e-4, "valid_graphs": 200, "length_penalty": 1.0}
_PRETRAINED |= {"dropout": 0.0, "label_smoothing": 0.0, "weight_decay": 0.0, "batch_size": 32, "batch_tokens": 1500}
# The adapters' width.
_PRETRAINED |= {"dim": 192}


def preset_config(preset: str | None = None, **settings: Any) -> Config:
    """A pretrained model has defaults of its own, and takes no preset."""
    preset = checked("preset", preset, str | None) or "default"
    if preset not in PRESETS:
        raise unknown_name("preset", preset, PRESETS)
    if settings.get("pretrained") and preset != "default":
        raise ConfigError(f"the preset {preset} is a network of its own, and cannot be combined with pretrained=")
    return with_settings(Config(), {**(_PRETRAINED if settings.get("pretrained") else PRESETS[preset]), **settings})


def with_settings(config: Config, settings: Mapping[str, Any]) -> Config:
    """A copy for a new run, whose `pretrain_epochs` suits its objective unless `settings` has it.

    A judger that is still learning has little to teach, so T2T waits for the last fifth of the epochs.
    """
    config = config.replace(**{"pretrain_epochs": Config.pretrain_epochs, **settings})
    if "pretrain_epochs" in settings or config.objective.lower() != "t2t" or config.judger:
        return config
    return config.replace(pretrain_epochs=max(config.pretrain_epochs, config.epochs * 4 // 5))
