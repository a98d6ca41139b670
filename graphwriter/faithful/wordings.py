"""Whether the words around a familiar fact are its own, and not another's."""

from collections import Counter
from collections.abc import Iterator

from graphwriter import english
from graphwriter.codec.codec import Codec, predicate_symbol
from graphwriter.codec.leads import leads, roles
from graphwriter.codec.lexicon import Lexicon
from graphwriter.codec.mentions import is_name
from graphwriter.codec.predicates import label_of, predicate_words
from graphwriter.codec.senses import has_learned_sense
from graphwriter.codec.tokens import Mention, Token, is_punctuation, plain
from graphwriter.data.example import Triple
from graphwriter.faithful.plan import Group
from graphwriter.faithful.pronouns import unnamed


def cue_ids(triple: Triple, lexicon: Lexicon) -> list[int]:
    """The words, beyond its own, that can state a predicate. Out of its learned sense there are none."""
    return lexicon.cues.get(predicate_symbol(triple.predicate), []) if has_learned_sense(triple, lexicon) else []


def is_cued(triple: Triple, sentence: list[Token], codec: Codec) -> bool:
    # "The floor" does not say that it is the 2nd.
    for ordinal in english.ORDINALS.keys() & predicate_words(triple.predicate):
        said = "".join(unnamed(sentence))
        if ordinal not in said and english.ORDINALS[ordinal] not in said:
            return False
    return not _needs_cue(triple, codec.lexicon) or any(_is_cue(piece, triple, codec) for piece in sentence)


def repeats_verb(pieces: list[Token], group: Group, codec: Codec) -> bool:
    """Whether a verb such as "graduated" is said more often than the graph has facts for it."""
    verbs = Counter(piece for piece in pieces if isinstance(piece, str) and english.is_participle(piece))
    learned = [fact.shown for fact in group if not fact.is_verbatim]
    return any(count > 1 and 0 < sum(_is_cue(verb, t, codec) for t in learned) < count for verb, count in verbs.items())


def misleads(sentence: list[Token], group: Group, codec: Codec) -> bool:
    """Whether some name in the sentence gets a role that the graph does not give it."""
    said = " ".join(unnamed(sentence))
    learned = [fact.shown for fact in group if not fact.is_verbatim]
    return (
        _has_wrong_lead(sentence, group, codec.lexicon)
        or _lists_unlike_values(sentence, said, group)
        or any(_borrows_lead(t, sentence, group, codec) or _drops_modifier(t, said, group) for t in learned)
    )


def _needs_cue(triple: Triple, lexicon: Lexicon) -> bool:
    return lexicon.needs_cue.get(predicate_symbol(triple.predicate)) or not has_learned_sense(triple, lexicon)


def _is_cue(piece: Token, triple: Triple, codec: Codec) -> bool:
    """Whether it is the triple's predicate, or a word that training aligned with that."""
    if is_name(piece):
        return False
    word = piece.referent if isinstance(piece, Mention) else piece
    return codec.words.id(word) in cue_ids(triple, codec.lexicon) or plain(word) == label_of(triple).text.lower()


def _has_wrong_lead(sentence: list[Token], group: Group, lexicon: Lexicon) -> bool:
    """Whether words such as "born in" lead to a name in a role that training never gave them."""
    held, usual = roles(fact.shown for fact in group), lexicon.leads
    # Frames already fix where the arguments of a verbatim fact stand.
    framed = {name for fact in group if fact.is_verbatim for name in (fact.shown.subject, fact.shown.object)}
    return any(
        name not in framed and held[name].isdisjoint(usual[lead]) for lead, name in leads(sentence) if lead in usual
    )


def _borrows_lead(triple: Triple, sentence: list[Token], group: Group, codec: Codec) -> bool:
    """In "founded in 2001 in Brazil", a firm's location has become the place of its founding."""
    lead = None if _needs_cue(triple, codec.lexicon) else _distant_lead(triple, sentence)
    if lead is None:
        return False
    cued = [fact for fact in group if _is_cue(lead, fact.shown, codec)]
    if any(fact.shown.object == triple.object for fact in cued):
        return False
    return any(
        f.shown.subject == triple.subject and (f.is_verbatim or _needs_cue(f.shown, codec.lexicon)) for f in cued
    )


def _distant_lead(triple: Triple, sentence: list[Token]) -> Token | None:
    """The last telling word of the value's clause, if another name or only a comma stands between them."""
    lead, is_distant = None, False
    for previous, piece in zip(["", *sentence], sentence, strict=False):
        if is_name(piece):
            if piece.referent == triple.object:
                return lead if is_distant or plain(previous) == "," else None
            lead, is_distant = None if piece.referent == triple.subject else lead, True
        elif (word := plain(piece)) not in english.NEUTRAL_WORDS and not is_punctuation(piece):
            lead, is_distant = piece, False
        elif english.is_verb(word) and not is_name(previous):
            lead = None
    return None


def _drops_modifier(triple: Triple, said: str, group: Group) -> bool:
    """A vice president is no president."""
    label = predicate_words(triple.predicate)
    for modifier, noun in zip(label, label[1:], strict=False):
        if modifier in english.ESSENTIAL_MODIFIERS:
            labels = (predicate_words(fact.shown.predicate) for fact in group)
            unmodified = sum(noun in other and modifier not in other for other in labels)
            if said.count(noun) - said.count(f"{modifier} {noun}") > unmodified:
                return True
    return False


def _lists_unlike_values(sentence: list[Token], said: str, group: Group) -> bool:
    """A list gives its members one role, so the graph must too."""
    listed = list(_listed(sentence))
    if not listed:
        return False
    held: dict[str, set[tuple[str, str, str]]] = {}
    for fact in group:
        # A main ingredient can be listed among "the ingredients", but an ingredient not among "the main" ones.
        label = label_of(fact.shown).text.lower().removesuffix("s")
        role = label if label in said else label.rpartition(" ")[2]
        held.setdefault(fact.shown.subject, set()).add(("", role, fact.shown.object))
        held.setdefault(fact.shown.object, set()).add((fact.shown.subject, role, ""))
    return any(held[first].isdisjoint(held[second]) for first, second in listed)


def _listed(sentence: list[Token]) -> Iterator[tuple[str, str]]:
    """Neighbours in a list. In "is A and B is", they are none, and nor in "in Lyon, France"."""
    pieces = ["", *(piece for piece in sentence if piece not in ("the", "The"))]
    pieces = [p for p, after in zip(pieces, [*pieces[1:], ""], strict=True) if (plain(p), after) != (",", "and")]
    for before, first, link, second, after in zip(*(pieces[start:] for start in range(5)), strict=False):
        if is_name(first) and is_name(second):
            opens_clause = not before or (before in ("and", "where") and after in ("are", "were"))
            is_closed = opens_clause or after == "and" or is_punctuation(after)
            if (link == "and" and is_closed) or (plain(link) == "," and before == "are"):
                yield first.referent, second.referent
