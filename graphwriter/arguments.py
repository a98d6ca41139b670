"""What the public functions take. Each keyword's annotation serves a type checker and the check at run time."""

import math
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol, TypedDict, get_args, get_origin

from graphwriter.errors import ConfigError, unknown_name

if TYPE_CHECKING:
    from graphwriter.data.example import Example
    from graphwriter.verbalize.phrases import Phrases


class DGLGraph(Protocol):
    """Stands for `dgl.DGLGraph`, which has no type annotations."""

    @property
    def canonical_etypes(self) -> object: ...


# `checked` does not look inside a `type` statement, so the aliases that it reads are plain assignments.
Location = str | os.PathLike
# The iterables are a triple, a collection of triples, a pandas frame, and a networkx or rdflib graph.
type Graph = Example | Mapping[str, Any] | Iterable[Any] | DGLGraph
# A file, a folder or a corpus name, one graph, or an iterable of graphs.
type Data = Location | Graph
# A registered name, or the function, class or module itself.
Part = str | Callable[..., object]


@dataclass(frozen=True)
class Range:
    """Finite numbers from `low` to `high`, or with `above` and `below`, without that end."""

    low: float
    high: float = math.inf
    above: bool = False
    below: bool = False

    def __contains__(self, value: float) -> bool:
        is_excluded = value == math.inf or (self.above and value == self.low) or (self.below and value == self.high)
        return self.low <= value <= self.high and not is_excluded

    def __str__(self) -> str:
        start = f"{'above' if self.above else 'from'} {self.low:,}"
        if self.high == math.inf:
            return start if self.above else f"{start} up"
        return f"{start} {'to below' if self.below else 'up to' if self.above else 'to'} {self.high:,}"


# In tokens.
LONGEST_TEXT = 10_000
BeamSize = Annotated[int, Range(1, 256)]
# At twice this, a long text's length to the power would overflow fp32.
LengthPenalty = Annotated[float, Range(-5, 5)]
# A bound on something that the data bounds too, so a huge one costs nothing.
_Cap = Annotated[int, Range(1)]
_Fraction = Annotated[float, Range(0, 1, below=True)]
_Layers = Annotated[int, Range(1, 100)]
_Features = Annotated[int, Range(0, 100_000)]
_Repeats = Annotated[int, Range(1, 1_000_000)]


class WordingOptions(TypedDict, total=False):
    """How checked text says each fact."""

    phrases: "Phrases | None"
    """Wordings by predicate, such as `{"maidenFlight": "first flew on"}`, or a file of them."""
    builtin_wordings: bool
    """False does without the built-in table."""
    date_format: Literal["day-first", "month-first", "as-typed"]
    """By default, day first."""


class BeamOptions(TypedDict, total=False):
    """How texts compete. For raw text the defaults are the model's."""

    beam_size: BeamSize | None
    """The width of the beam or, for checked text, the most candidates that are scored for each passage."""
    length_penalty: LengthPenalty | None
    """A text scores its log-probability over its length to this power."""


class Options(WordingOptions, BeamOptions, total=False):
    """The options of every method that generates. docs/api.md gives their defaults."""

    raw: bool
    """The network's own text, which nothing checks."""
    max_facts: _Cap | None
    """State only this many triples, the most important. `Description.omitted` has the rest."""
    sample: bool
    """Draw a text at random, by its score."""
    temperature: Annotated[float, Range(0, 1000, above=True)]
    """Below 1 sampling favours likely texts more, and above 1 less."""
    seed: Annotated[int, Range(-(2**63), 2**64 - 1)] | None
    """Makes sampling repeatable."""
    max_length: Annotated[int, Range(1, LONGEST_TEXT)] | None
    """In tokens, a name being one: of a raw text, or of a checked sentence that joins facts."""


class Settings(TypedDict, total=False):
    """The fields of `Config`, which has their defaults. docs/models.md explains each."""

    # What the model reads and copies
    copy: Literal["entities", "words", "none"]
    delexicalise: bool
    permutations: Annotated[int, Range(0, 1000)]
    shortcut_edges: bool
    predicate_words: bool
    track_copies: bool
    english_hints: bool
    hide_rate: _Fraction
    title: bool
    min_count: _Cap
    max_vocabulary: _Cap
    label_embeddings: Location
    node_features: _Features
    edge_features: _Features

    # Checked text
    language: str
    check: Literal["auto", "on", "off"]
    learn_wordings: bool

    # The network
    pretrained: Location
    tune: Literal["all", "adapters"]
    encoder: Part
    decoder: Part
    dim: Annotated[int, Range(2, 8192)]
    embedding_dim: Annotated[int, Range(0, 8192)]
    heads: Annotated[int, Range(1, 256)]
    encoder_layers: _Layers
    decoder_layers: _Layers
    phrase_layers: _Layers
    feed_forward_ratio: Annotated[int, Range(1, 64)]
    attention: Literal["dot", "additive"]
    input_feeding: bool
    coverage_weight: Annotated[float, Range(0, 100)]
    tie_embeddings: bool
    dropout: _Fraction

    # The objective
    objective: Part
    label_smoothing: _Fraction
    pretrain_epochs: Annotated[int, Range(0, 1_000_000)]
    generator_steps: _Repeats
    helper_steps: _Repeats
    gradient: Literal["discounted", "step", "sequence"]
    discount: _Fraction
    likelihood_weight: Annotated[float, Range(0, 100)]
    repeat_penalty: Annotated[float, Range(0, 100)]
    greedy_share: Annotated[float, Range(0, 1)]
    keep_length: bool
    judger_cutoff: Annotated[float, Range(0, 1)]
    judger_temperature: Annotated[float, Range(0, 1000, above=True)]
    judger_scale: Annotated[float, Range(0, 32, above=True)]
    judger: Location
    rollouts: Annotated[int, Range(1, 1000)]
    rollout_points: _Cap

    # Training
    epochs: _Repeats
    learning_rate: Annotated[float, Range(0, 1, above=True)]
    warmup: _Fraction
    decay: bool
    weight_decay: Annotated[float, Range(0, 100)]
    clip_norm: Annotated[float, Range(0, 10**12, above=True)]
    batch_tokens: _Cap
    batch_size: _Cap
    patience: Annotated[int, Range(0)]
    valid_graphs: _Cap
    precision: Literal["auto", "fp32", "bf16"]
    seed: Annotated[int, Range(0, 2**64 - 1)]

    # Search
    beam_size: BeamSize
    length_penalty: LengthPenalty


# For each plain annotation, the classes that pass for it, and its words in a message.
_PLAIN: dict[Any, tuple[Any, str]] = {
    bool: (bool, "true or false"),
    str: (str, "a name"),
    Location: (Location, "a path"),
    Callable: (Callable, "a function"),
    Part: (str | Callable, "a name, a function, a class or a module"),
}


def checked(name: str, value: Any, annotation: Any) -> Any:
    """`value` as plain Python, or a `ConfigError` that says what `name` must be.

    It knows numbers with a `Range`, literals and the plain annotations above, each with or without `| None` at its
    end. Any other annotation lets all values pass.
    """
    # A numpy or torch scalar.
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if type(None) in get_args(annotation):
        return None if value is None else checked(name, value, reduce(or_, get_args(annotation)[:-1]))
    if annotation is bool and isinstance(value, int) and value in (0, 1):
        return bool(value)
    if get_origin(annotation) is Annotated:
        kind, allowed = get_args(annotation)
        if isinstance(value, int | kind) and not isinstance(value, bool) and value in allowed:
            return kind(value)
        wanted = f"{'a whole number' if kind is int else 'a number'} {allowed}"
    elif get_origin(annotation) is Literal:
        if isinstance(value, str) and value in get_args(annotation):
            return value
        raise unknown_name(name, str(value), get_args(annotation))
    else:
        classes, wanted = _PLAIN.get(annotation, (object, ""))
        if isinstance(value, classes):
            return value
    raise ConfigError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def checked_options(options: Mapping[str, object], allowed: type = Options) -> dict[str, Any]:
    """The options that are not None, each `checked` against its annotation in the typed dict `allowed`."""
    annotations = allowed.__annotations__
    for name in options:
        if name not in annotations:
            raise unknown_name("option", name, annotations)
    return {name: checked(name, value, annotations[name]) for name, value in options.items() if value is not None}
