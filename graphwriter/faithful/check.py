"""Hold a candidate text against its facts by rule, and accept it as sentences or refuse it."""

from collections import Counter
from itertools import chain

from graphwriter import english
from graphwriter.codec.codec import Codec, render
from graphwriter.codec.mentions import MentionKind, is_entity, is_name
from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import GLUE, Mention, Token, ends_sentence, is_punctuation, plain
from graphwriter.data.values import ValueKind, value_kind
from graphwriter.faithful import frames
from graphwriter.faithful.constraints import mention_limits
from graphwriter.faithful.description import Sentence
from graphwriter.faithful.facts import Fact
from graphwriter.faithful.grammar import mend
from graphwriter.faithful.literal import opening
from graphwriter.faithful.plan import Group
from graphwriter.faithful.pronouns import has_stray_relative, has_stray_there, named, topics
from graphwriter.faithful.revise import label_words
from graphwriter.faithful.wordings import is_cued, misleads, repeats_verb

_PAIRED = (("(", ")"), ("《", "》"), ("（", "）"), ("«", "»"))


def accept(sentences: list[list[Token]], group: Group, codec: Codec) -> list[Sentence] | None:
    pieces, labels = list(chain(*sentences)), label_words(group)
    mentions = Counter((is_entity(piece), piece.referent) for piece in pieces if isinstance(piece, Mention))
    limits = mention_limits([fact.shown for fact in group])
    if mentions - limits or any(entity and not mentions[entity, referent] for entity, referent in limits):
        return None
    if repeats_verb(pieces, group, codec):
        return None
    for sentence in sentences:
        if not _is_well_formed(sentence, labels, codec) or _has_idle_clause(sentence, group):
            return None
        if misleads(sentence, group, codec) or has_stray_relative(sentence, group) or has_stray_there(sentence, group):
            return None
    stated = _attach(sentences, group, codec)
    if stated is None:
        return None
    return [_finished(sentence, facts, codec) for sentence, facts in zip(sentences, stated, strict=True)]


def _finished(sentence: list[Token], facts: list[Fact], codec: Codec) -> Sentence:
    if codec.lexicon.is_english:
        labels = [label_of(fact.shown) for fact in facts if fact.is_verbatim]
        nouns = {label.text for label in labels if not label.is_verb}
        sentence = mend(sentence, nouns=nouns, article_heads=codec.lexicon.article_heads)
    return Sentence(opening(render(sentence)), tuple(triple for fact in facts for triple in fact.triples))


def _is_well_formed(sentence: list[Token], labels: set[str], codec: Codec) -> bool:
    """No stray name, open bracket or stutter, and in English a beginning and an end."""
    written = [piece.strip(GLUE) for piece in sentence if isinstance(piece, str)]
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
    if any(map(_is_headless, sentence, sentence[1:], sentence[2:])):
        return False
    first, last = sentence[0], sentence[-2:]
    opens = isinstance(first, Mention) or first[0].isupper()
    dangles = plain(last[0]) in english.ARTICLES | english.AUXILIARIES | {"and", "of", ","} and isinstance(last[0], str)
    return opens and ends_sentence(last[-1]) and not dangles and len(sentence) > 2


def _is_headless(article: Token, value: Token, after: Token) -> bool:
    """In "has a 5.3 litres," the noun that would say what was measured is missing."""
    is_amount = is_name(value) and value_kind(value.referent) in (ValueKind.NUMBER, ValueKind.MEASURE)
    return article in ("a", "an") and is_amount and (is_punctuation(after) or after == "and")


def _has_idle_clause(sentence: list[Token], group: Group) -> bool:
    """Whether "and" adds a clause with no new value in it, such as "and is also from the country"."""
    values = {fact.shown.object for fact in group}
    links = [index for index, piece in enumerate(sentence) if piece == "and"]
    return any(
        values.intersection(named(sentence[start:end])) <= set(named(sentence[:start]))
        and any(english.is_verb(plain(piece)) for piece in sentence[start:end])
        for start, end in zip(links, [*links[1:], None], strict=False)
    )


def _attach(sentences: list[list[Token]], group: Group, codec: Codec) -> list[list[Fact]] | None:
    """The facts that each sentence states. None if a fact is left over, or a sentence states nothing new."""
    unstated = list(group)
    stated: list[list[Fact]] = []
    symbols: dict[tuple[bool, str], str] = {}

    def symbol(entity: bool, referent: str) -> str:
        return symbols.setdefault((entity, referent), f"{'E' if entity else 'L'}{len(symbols)}")

    def spelled(piece: Token) -> str:
        if isinstance(piece, Mention) and piece.kind != MentionKind.PARTICIPLE:
            return symbol(is_entity(piece), piece.referent)
        return plain(piece)

    for sentence, topic in zip(sentences, topics(sentences, {fact.shown.subject for fact in group}), strict=True):
        names = named(sentence)
        text = "".join(spelled(piece) + " " for piece in sentence)
        facts: list[Fact] = []
        for fact in unstated:
            subject, _, value = fact.shown
            label, is_verb = label_of(fact.shown)
            parts = symbol(True, subject), symbol(False, label), symbol(True, value)
            if fact.is_verbatim:
                holds = frames.states(
                    text, *parts, is_verb=is_verb, kind=value_kind(value), topic=symbol(True, topic or "")
                )
            else:
                stands_together = {subject, value} <= {*names, topic} and (subject in names or value in names)
                holds = stands_together and is_cued(fact.shown, sentence, codec)
                is_reversible = not is_verb and value_kind(value) in (ValueKind.NAME, ValueKind.TERM)
                holds = holds and not (is_reversible and frames.reverses(text, *parts, noun=label.rpartition(" ")[2]))
                # One pair of names cannot show a fact and also one in the other direction.
                is_mutual = subject == value or any(other.shown[::2] == (value, subject) for other in facts)
                holds = holds and (not is_mutual or names.count(value) > 1)
            if holds:
                facts.append(fact)
        used = {name for fact in facts for name in (fact.shown.subject, fact.shown.object)}
        if not facts or not used >= set(names):
            return None
        if any(fact.is_verbatim for fact in facts) and frames.shares_wrong_subject(text):
            return None
        unstated = [fact for fact in unstated if fact not in facts]
        stated.append(facts)
    return None if unstated else stated
