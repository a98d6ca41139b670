"""What the training texts show about their words: which state a predicate, and which state nothing."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Lexicon:
    """Predicates are keyed by `codec.predicate_symbol`.

    Attributes:
        tokens_per_node: The most ids that a usual text spends on each entity and triple.
        short_text, longest_text: In ids. A tenth of the texts are shorter than the first.
        states_triples: Whether the texts verbalise their triples, as an abstract does not.
        neutral: Word ids that assert nothing, and may stand in any text.
        cues: For each predicate, the word ids that state it.
        needs_cue: For each predicate, whether texts seldom leave it to a preposition or a comma.
        general: Predicates seen with many subjects, in more than one category if the data has several.
        senses: For each predicate that could mean something else in another topic, the words of its values, sorted.
        leads: For words such as "born in", the `leads.roles` of the names that follow them.
        personal: Predicates whose subjects could all be people.
        article_heads: The `english.name_head` of names that take "the".
        value_kinds: For each predicate, the `ValueKind`s of its objects.
    """

    tokens_per_node: float = 0.0
    short_text: int = 0
    longest_text: int = 0
    states_triples: bool = False
    is_english: bool = False
    neutral: list[int] = field(default_factory=list)
    cues: dict[str, list[int]] = field(default_factory=dict)
    needs_cue: dict[str, bool] = field(default_factory=dict)
    general: list[str] = field(default_factory=list)
    senses: dict[str, list[str]] = field(default_factory=dict)
    leads: dict[str, list[str]] = field(default_factory=dict)
    personal: list[str] = field(default_factory=list)
    article_heads: list[str] = field(default_factory=list)
    value_kinds: dict[str, list[int]] = field(default_factory=dict)
