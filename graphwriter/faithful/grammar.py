"""Mend the English that the model cannot get right, because it does not see inside what it copies."""

from graphwriter.data import english
from graphwriter.data.forms import is_entity
from graphwriter.data.tokens import Form, Piece, plain

_SINGULAR_AND_PLURAL = {word: forms for forms in (("is", "are"), ("was", "were")) for word in forms}


def mend(sentence: list[Piece], nouns: set[str]) -> list[Piece]:
    """`nouns` are the predicates that the sentence states word for word, as nouns."""
    return _with_verbs_agreeing(_with_fitting_articles(_without_echoes(sentence), nouns), nouns)


def _without_echoes(sentence: list[Piece]) -> list[Piece]:
    """Not "the The Hobbit", nor "the 2011 season season"."""
    kept: list[Piece] = []
    for piece in sentence:
        last = kept[-1] if kept else ""
        is_name = isinstance(piece, Form) and is_entity(piece)
        if is_name and isinstance(last, str) and {plain(last), plain(piece).split(" ")[0]} <= english.ARTICLES:
            kept.pop()
        elif not is_name and isinstance(last, Form) and is_entity(last) and plain(last).endswith(" " + plain(piece)):
            continue
        kept.append(piece)
    return kept


def _with_fitting_articles(sentence: list[Piece], nouns: set[str]) -> list[Piece]:
    mended = list(sentence)
    for index, (piece, following) in enumerate(zip(sentence, sentence[1:], strict=False)):
        if isinstance(piece, str) and plain(piece) in ("a", "an") and isinstance(following, Form):
            is_plural = following.owner in nouns and english.has_plural_head(following.text)
            article = "the" if is_plural else english.indefinite_article(following.text)
            mended[index] = article.capitalize() if index == 0 else article
    return mended


def _with_verbs_agreeing(sentence: list[Piece], nouns: set[str]) -> list[Piece]:
    """In "the genres of X are", the verb agrees with the predicate."""
    mended = list(sentence)
    is_plural = None
    for index, piece in enumerate(sentence):
        if isinstance(piece, Form):
            if not is_entity(piece):
                is_plural = english.has_plural_head(piece.text) if piece.owner in nouns else None
        elif piece in _SINGULAR_AND_PLURAL and is_plural is not None:
            mended[index], is_plural = _SINGULAR_AND_PLURAL[piece][is_plural], None
        elif plain(piece) not in ("of", "for", "the"):
            is_plural = None
    return mended
