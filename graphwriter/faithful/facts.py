"""Triples as the model is asked to state them: by a learned wording, or in the predicate's own words."""

from collections.abc import Mapping
from typing import NamedTuple

from graphwriter import english
from graphwriter.codec.codec import Codec, predicate_symbol
from graphwriter.codec.mentions import MentionKind, predicate_mentions
from graphwriter.codec.predicates import Phrase, label_of
from graphwriter.codec.senses import has_learned_sense
from graphwriter.data.example import Triple
from graphwriter.data.values import TIME_PREPOSITION, ValueKind, may_be_person, value_kind

# The model words up to this many values of a familiar predicate itself. More become a list.
_MOST_SEPARATE_VALUES = 3
_LONGEST_LIST = 20
_LIKE_KINDS = (
    {ValueKind.NAME, ValueKind.TERM},
    {ValueKind.NUMBER, ValueKind.MEASURE, ValueKind.YEAR},
    {ValueKind.DATE, ValueKind.YEAR},
    {ValueKind.BOOLEAN},
)


class Fact(NamedTuple):
    """Attributes:
    shown: What the model reads. Its predicate is a `Phrase` if it must be said word for word.
    triples: The user's triples that it stands for: several, if its object is a list.
    """

    shown: Triple
    triples: tuple[Triple, ...]

    @property
    def is_verbatim(self) -> bool:
        return isinstance(self.shown.predicate, Phrase)


def gather_facts(triples: tuple[Triple, ...], codec: Codec, phrases: Mapping[str, str]) -> list[Fact]:
    """`phrases` holds the user's wordings, by predicate symbol."""
    alike: dict[tuple, list[Triple]] = {}
    for triple in triples:
        phrase = phrases.get(predicate_symbol(triple.predicate))
        is_flag = value_kind(triple.object) is ValueKind.BOOLEAN
        said = label_of(triple._replace(predicate=Phrase(phrase)) if phrase else triple)
        alike.setdefault((triple.subject, triple.predicate, said, is_flag and triple.object), []).append(triple)
    # A predicate learned in one domain may mean something else in a graph that is plainly from another.
    is_foreign = not all(is_familiar(triple, codec) for triple in triples)
    facts = []
    for (_, predicate, _, flag), members in alike.items():
        phrase = phrases.get(predicate_symbol(predicate))
        # Texts paraphrase a flag ("is not open"), so a model that must copy its value writes nonsense.
        is_learned = not flag and all(is_familiar(triple, codec) for triple in members)
        is_learned &= not is_foreign or _travels(members[0], codec)
        is_learned &= all(has_learned_sense(triple, codec.lexicon) or _is_agent(triple) for triple in members)
        if is_learned and not phrase and len(members) <= _MOST_SEPARATE_VALUES:
            facts += [Fact(triple, (triple,)) for triple in members]
        else:
            lists = -(-len(members) // _LONGEST_LIST)
            bounds = [len(members) * index // lists for index in range(lists + 1)]
            facts += [verbatim(members[a:b], codec, phrase) for a, b in zip(bounds, bounds[1:], strict=False)]
    return facts


def is_familiar(triple: Triple, codec: Codec) -> bool:
    """A known predicate with a new kind of value, such as `location` with a number, means something new."""
    seen = codec.lexicon.value_kinds.get(predicate_symbol(triple.predicate), ())
    kind = value_kind(triple.object)
    return any(kind in kinds and not kinds.isdisjoint(seen) for kinds in _LIKE_KINDS)


def _travels(triple: Triple, codec: Codec) -> bool:
    """Whether its learned wording is safe in a graph from another domain."""
    symbol, lexicon = predicate_symbol(triple.predicate), codec.lexicon
    return symbol in lexicon.general and (symbol not in lexicon.personal or may_be_person(triple.subject))


def _is_agent(triple: Triple) -> bool:
    """A `publisher` has published in any sense, so the model may word it, though only with that verb."""
    return predicate_mentions(label_of(triple))[-1].kind == MentionKind.PARTICIPLE


def verbatim(triples: list[Triple], codec: Codec, phrase: str | None = None) -> Fact:
    """One fact for triples that share their subject and predicate."""
    first, values = triples[0], [triple.object for triple in triples]
    if not codec.lexicon.is_english:
        return Fact(Triple(first.subject, Phrase(phrase or first.predicate), "; ".join(values)), tuple(triples))
    text, is_verb = label_of(first._replace(predicate=Phrase(phrase)) if phrase else first)
    if not phrase and is_familiar(first, codec) and (event := _dated_event(first)):
        text = event
    elif not is_verb:
        is_count = len(values) == 1 and value_kind(first.object) is ValueKind.NUMBER and "." not in first.object
        if is_count and english.has_plural_head(text) and not phrase:
            text = f"number of {text}"
        text = "the " + (english.plural(text) if len(values) > 1 else text)
    return Fact(Triple(first.subject, Phrase(text), english.join_list(values)), tuple(triples))


def _dated_event(triple: Triple) -> str | None:
    """`foundingDate` as "was founded on"."""
    label, when = label_of(triple), TIME_PREPOSITION.get(value_kind(triple.object))
    form = predicate_mentions(label)[-1]
    is_event = form.kind == MentionKind.PARTICIPLE and english.PARTICIPLES.get(form.text) in english.EVENT_VERBS
    return f"was {form.text} {when}" if is_event and when and label.text.split()[1:] in (["date"], ["year"]) else None
