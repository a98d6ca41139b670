"""Turn what the model wrote into the sentences that a reader would see, which are then checked."""

from graphwriter.data.forms import FormKind, is_complete, is_name, whole_form
from graphwriter.data.predicates import wording
from graphwriter.data.tokens import GLUE, Piece, ends_sentence, is_punctuation, words
from graphwriter.faithful.plan import Group
from graphwriter.faithful.pronouns import without_gender


def revise(pieces: list[Piece], group: Group) -> list[list[Piece]] | None:
    """None if a gendered pronoun cannot be replaced."""
    subjects = {fact.shown.subject for fact in group}
    return without_gender(_sentences(_completed(_uncapitalised(pieces, label_words(group)), subjects)), subjects)


def label_words(group: Group) -> set[str]:
    return {word for fact in group for word in words(wording(fact.shown).text)}


def _uncapitalised(pieces: list[Piece], labels: set[str]) -> list[Piece]:
    """The model may write a predicate's words as a title, "Prime Minister". A capital would make them a name."""
    return [
        piece.lower() if isinstance(piece, str) and piece.lower() in labels and not ends_sentence(previous) else piece
        for previous, piece in zip([".", *pieces], pieces, strict=False)
    ]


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
            if piece.kind == FormKind.FULL or not (is_complete(piece) or may_shorten):
                piece = whole_form(piece.owner)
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
