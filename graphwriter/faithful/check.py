"""Read a candidate text against its facts, and accept it as sentences or refuse it."""

from collections import Counter

from graphwriter.data import english
from graphwriter.data.codec import Codec, Source, predicate_symbol, render
from graphwriter.data.forms import FormKind, is_complete, is_entity, is_name
from graphwriter.data.leads import leads, roles
from graphwriter.data.predicates import wording
from graphwriter.data.tokens import GLUE, Form, Piece, ends_sentence, is_punctuation, plain, words
from graphwriter.data.values import value_kind
from graphwriter.faithful import frames
from graphwriter.faithful.constraints import mention_limits
from graphwriter.faithful.description import Sentence
from graphwriter.faithful.facts import Fact
from graphwriter.faithful.grammar import mend
from graphwriter.faithful.literal import opening
from graphwriter.faithful.plan import Group
from graphwriter.faithful.pronouns import has_stray_relative, named, topics, without_gender

_PAIRED = (("(", ")"), ("《", "》"), ("（", "）"), ("«", "»"))


def accept(pieces: list[Piece], group: Group, source: Source, codec: Codec) -> list[Sentence] | None:
    subjects = {fact.shown.subject for fact in group}
    sentences = without_gender(_sentences(_completed(pieces, subjects)), subjects)
    if sentences is None:
        return None
    forms = (piece for sentence in sentences for piece in sentence if isinstance(piece, Form))
    mentions, limits = Counter((is_entity(form), form.owner) for form in forms), mention_limits(source)
    if mentions - limits or any(entity and not mentions[entity, owner] for entity, owner in limits):
        return None
    if not all(_is_well_formed(sentence, source, codec) for sentence in sentences):
        return None
    if any(_has_wrong_lead(sentence, group, codec) for sentence in sentences):
        return None
    stated = _attach(sentences, group, codec)
    if stated is None:
        return None
    return [_finished(sentence, facts, codec) for sentence, facts in zip(sentences, stated, strict=True)]


def _finished(sentence: list[Piece], facts: list[Fact], codec: Codec) -> Sentence:
    if codec.lexicon.is_english:
        labels = [wording(fact.shown) for fact in facts if fact.is_verbatim]
        nouns = {label.text for label in labels if not label.is_verb}
        sentence = mend(sentence, nouns=nouns, article_heads=codec.lexicon.article_heads)
    return Sentence(opening(render(sentence)), tuple(triple for fact in facts for triple in fact.triples))


def _completed(pieces: list[Piece], subjects: set[str]) -> list[Piece]:
    """Each entity whole at its first mention. Only the start of a name may stand for it after that.

    A subject may go without its qualifier, as in "Mercury (planet)". On a value that could be part of the fact.
    """
    named: set[str] = set()
    completed: list[Piece] = []
    for piece in pieces:
        if is_name(piece):
            may_shorten = piece.owner in named and piece.kind in (FormKind.UNQUALIFIED, FormKind.BEFORE_COMMA)
            may_shorten |= piece.kind == FormKind.UNQUALIFIED and piece.owner in subjects
            if not is_complete(piece) and not may_shorten:
                piece = Form(piece.owner, FormKind.FULL, piece.owner)
            named.add(piece.owner)
        completed.append(piece)
    return completed


def _sentences(pieces: list[Piece]) -> list[list[Piece]]:
    sentences: list[list[Piece]] = [[]]
    for index, piece in enumerate(pieces):
        if index and ends_sentence(pieces[index - 1]) and not (is_punctuation(piece) and piece.startswith(GLUE)):  # type: ignore[union-attr]
            sentences.append([])
        sentences[-1].append(piece)
    return sentences


def _is_well_formed(sentence: list[Piece], source: Source, codec: Codec) -> bool:
    """No stray name, open bracket or stutter, and in English a beginning and an end."""
    written = [piece.strip(GLUE) for piece in sentence if isinstance(piece, str)]
    labels = {word for triple in source.view.example.triples for word in words(wording(triple).text)}
    for index, piece in enumerate(sentence):
        if isinstance(piece, str) and (word := piece.strip(GLUE)) not in labels:
            if any(map(str.isdigit, word)) or (index and word != word.lower()):
                return False
            if index and plain(sentence[index - 1]) == word:
                return False
    if written.count('"') % 2 or any(written.count(left) != written.count(right) for left, right in _PAIRED):
        return False
    if not codec.lexicon.is_english:
        return True
    first, last = sentence[0], sentence[-2:]
    opens = isinstance(first, Form) or first[0].isupper()
    dangles = plain(last[0]) in english.ARTICLES | english.AUXILIARIES | {"and", "of", ","} and isinstance(last[0], str)
    return opens and ends_sentence(last[-1]) and not dangles and len(sentence) > 2


def _has_wrong_lead(sentence: list[Piece], group: Group, codec: Codec) -> bool:
    """Whether words such as "born in" lead to a name in a role that training never gave them."""
    held, usual = roles(fact.shown for fact in group), codec.lexicon.leads
    # Frames already fix where the arguments of a verbatim fact stand.
    framed = {name for fact in group if fact.is_verbatim for name in (fact.shown.subject, fact.shown.object)}
    return any(
        name not in framed and held[name].isdisjoint(usual[lead]) for lead, name in leads(sentence) if lead in usual
    )


def _attach(sentences: list[list[Piece]], group: Group, codec: Codec) -> list[list[Fact]] | None:
    """The facts that each sentence states. None if a fact is left over, or a sentence states nothing new."""
    unstated = list(group)
    stated: list[list[Fact]] = []
    symbols: dict[tuple[bool, str], str] = {}

    def symbol(entity: bool, owner: str) -> str:
        return symbols.setdefault((entity, owner), f"{'E' if entity else 'L'}{len(symbols)}")

    for sentence, topic in zip(sentences, topics(sentences, {fact.shown.subject for fact in group}), strict=True):
        names = named(sentence)
        text = "".join((symbol(is_entity(p), p.owner) if isinstance(p, Form) else plain(p)) + " " for p in sentence)
        facts: list[Fact] = []
        for fact in unstated:
            subject, _, value = fact.shown
            label, is_verb = wording(fact.shown)
            if fact.is_verbatim:
                parts = symbol(True, subject), symbol(False, label), symbol(True, value)
                holds = frames.states(
                    text, *parts, is_verb=is_verb, kind=value_kind(value), topic=symbol(True, topic or "")
                )
            else:
                stands_together = {subject, value} <= {*names, topic} and (subject in names or value in names)
                holds = stands_together and _is_cued(fact, sentence, codec)
                # One pair of names cannot show a fact and also one in the other direction.
                is_mutual = subject == value or any(other.shown[::2] == (value, subject) for other in facts)
                holds = holds and (not is_mutual or names.count(value) > 1)
            if holds:
                facts.append(fact)
        used = {name for fact in facts for name in (fact.shown.subject, fact.shown.object)}
        if not facts or not used >= set(names):
            return None
        if _lists_unlike_values(sentence, group) or has_stray_relative(sentence, group):
            return None
        if any(fact.is_verbatim for fact in facts) and frames.shares_wrong_subject(text):
            return None
        unstated = [fact for fact in unstated if fact not in facts]
        stated.append(facts)
    return None if unstated else stated


def _lists_unlike_values(sentence: list[Piece], group: Group) -> bool:
    """Whether "A and B" ends a clause, which gives both the same role, though the graph does not."""
    roles: dict[str, set[tuple[str, bool]]] = {}
    for fact in group:
        subject, predicate, value = fact.shown
        # By the last word, so that "ingredient" and "main ingredients" can share a list.
        head = predicate_symbol(predicate).split()[-1].removesuffix("s")
        roles.setdefault(subject, set()).add((head, False))
        roles.setdefault(value, set()).add((head, True))
    pieces = [piece for piece in sentence if piece != "the"]
    return any(
        roles[first.owner].isdisjoint(roles[second.owner])
        for first, link, second, after in zip(pieces, pieces[1:], pieces[2:], pieces[3:], strict=False)
        if link == "and" and is_punctuation(after)
        if is_name(first) and is_name(second)
    )


def _is_cued(fact: Fact, sentence: list[Piece], codec: Codec) -> bool:
    symbol, label = predicate_symbol(fact.shown.predicate), wording(fact.shown).text
    if not codec.lexicon.needs_cue.get(symbol):
        return True
    cues = {*(plain(codec.words.entries[index]) for index in codec.lexicon.cues[symbol]), label.lower()}
    return any((piece.owner if isinstance(piece, Form) else plain(piece)).lower() in cues for piece in sentence)
