"""Mend the English that the model cannot get right, because it does not see inside what it copies."""

import datetime
from collections.abc import Collection

from graphwriter import english
from graphwriter.codec.mentions import is_entity, is_name
from graphwriter.codec.tokens import GLUE, Mention, Token, is_punctuation, plain
from graphwriter.data.values import TIME_PREPOSITION, ValueKind, parse_date, value_kind


def mend(sentence: list[Token], *, nouns: set[str], article_heads: Collection[str]) -> list[Token]:
    """`nouns` are the predicates that the sentence states word for word, as nouns."""
    sentence = _with_dates_led(_without_comma_before_verb(_without_stray_words(sentence, article_heads)))
    return _with_commas(_with_verbs_agreeing(_with_fitting_leads(sentence, nouns), nouns), nouns)


def _with_commas(sentence: list[Token], nouns: set[str]) -> list[Token]:
    """In a run of clauses such as "and the height is 2", only the last keeps its "and"."""
    links = [
        index
        for index, (link, article, label) in enumerate(zip(sentence, sentence[1:], sentence[2:], strict=False))
        if link == "and" and article in ("the", "its") and isinstance(label, Mention) and label.referent in nouns
    ]
    spare = {index for index in links[:-1] if is_name(sentence[index - 1])}
    return [GLUE + "," if index in spare else piece for index, piece in enumerate(sentence)]


def _without_comma_before_verb(sentence: list[Token]) -> list[Token]:
    """Not "the mass of X, is": a comma there can only close an aside that another opened."""
    said = list(map(plain, sentence))
    first = sentence.index(GLUE + ",") if GLUE + "," in sentence else 0
    is_stray = first and said[first + 1] in ("is", "was", "has") and len([*filter(is_name, sentence[:first])]) == 1
    is_stray = is_stray and english.FUNCTION_WORDS.intersection(said[:first]) <= {"the", "of", "for"}
    return sentence[:first] + sentence[first + 1 :] if is_stray and ", " not in said[first - 1] else sentence


def _with_dates_led(sentence: list[Token]) -> list[Token]:
    """Not "was founded 1901"."""
    mended = sentence[:2]
    for auxiliary, verb, value in zip(sentence, sentence[1:], sentence[2:], strict=False):
        is_passive = auxiliary in ("was", "were") and english.is_participle(plain(verb))
        when = TIME_PREPOSITION.get(value_kind(value.referent)) if is_passive and is_name(value) else None
        mended += [when, value] if when else [value]
    return mended


def _without_stray_words(sentence: list[Token], article_heads: Collection[str]) -> list[Token]:
    """Not "the The Hobbit", "in the Norway", "the 2011 season season" or "Oslo, Norway, Norway"."""
    kept: list[Token] = []
    for piece, following in zip(sentence, [*sentence[1:], "."], strict=True):
        last = kept[-1] if kept else "."
        if is_name(piece) and isinstance(last, str) and plain(last) in english.ARTICLES:
            # In "the Lazio region" the article belongs to the noun that follows.
            is_modifier = not is_punctuation(following) and not _may_follow_name(following)
            is_stray = plain(last) == "the" and not is_modifier and english.name_head(plain(piece)) not in article_heads
            is_stray &= value_kind(piece.referent) is not ValueKind.DATE
            if is_stray or plain(piece).split(" ")[0] in english.ARTICLES:
                kept.pop()
        if not is_name(piece) and is_name(last) and _ends_with(plain(last), plain(piece)):
            continue
        if is_name(piece) and _repeats_place(kept, piece):
            kept.pop()
            continue
        kept.append(piece)
    return kept


def _ends_with(name: str, word: str) -> bool:
    return name.endswith(("!", "?")) if word == "." else name.endswith(" " + word)


def _repeats_place(before: list[Token], name: Token) -> bool:
    if len(before) < 2 or not is_name(before[-2]):
        return False
    return plain(before[-1]) in (",", "in") and plain(before[-2]).endswith(", " + plain(name))


def _may_follow_name(piece: Token) -> bool:
    word = plain(piece).split(" ")[0]
    return (
        word in english.FUNCTION_WORDS or word in english.PRESENT or english.is_participle(word) or word in english.PAST
    )


def _with_fitting_leads(sentence: list[Token], nouns: set[str]) -> list[Token]:
    """The word before a copy: "an apoapsis", "on 11 May 2001", "in 2001"."""
    mended = list(sentence)
    for index, (piece, following) in enumerate(zip(sentence, sentence[1:], strict=False)):
        if not isinstance(piece, str) or not isinstance(following, Mention):
            continue
        word = plain(piece)
        if word in ("a", "an"):
            is_plural = following.referent in nouns and english.has_plural_head(following.text)
            word = "the" if is_plural else english.indefinite_article(following.text)
        elif word in ("in", "on") and is_entity(following):
            word = TIME_PREPOSITION.get(value_kind(following.referent), word)
        if word != plain(piece):
            mended[index] = word.capitalize() if index == 0 else word
    return mended


def _with_verbs_agreeing(sentence: list[Token], nouns: set[str]) -> list[Token]:
    """In "the genres of X are", the verb agrees with the predicate. It is past only for a past date."""
    mended = list(sentence)
    is_plural = None
    for index, piece in enumerate(sentence):
        if isinstance(piece, Mention):
            if not is_entity(piece):
                is_plural = english.has_plural_head(piece.text) if piece.referent in nouns else None
        elif piece in ("is", "are", "was", "were") and is_plural is not None:
            value = next((later.referent for later in sentence[index:] if isinstance(later, Mention)), "")
            forms = ("was", "were") if piece[0] == "w" and _is_past(value) else ("is", "are")
            mended[index], is_plural = forms[is_plural], None
        elif plain(piece) not in ("of", "for", "the"):
            is_plural = None
    return mended


def _is_past(value: str) -> bool:
    date = datetime.date(int(value), 12, 31) if value_kind(value) is ValueKind.YEAR else parse_date(value)
    return date is not None and date < datetime.date.today()
