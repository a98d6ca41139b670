"""Turn what the model wrote into the sentences that a reader would see, which are then checked."""

from graphwriter.data.forms import FormKind, is_complete, is_name, whole_form
from graphwriter.data.predicates import wording
from graphwriter.data.tokens import GLUE, Form, Piece, ends_sentence, is_punctuation, words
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


def first_mention(name: Form, subjects: set[str]) -> Form:
    """A subject may go without its qualifier, as in "Mercury (planet)". On a value that could be part of the fact."""
    is_enough = is_complete(name) or (name.kind == FormKind.UNQUALIFIED and name.owner in subjects)
    return name if is_enough and name.kind != FormKind.FULL else whole_form(name.owner)


def _completed(pieces: list[Piece], subjects: set[str]) -> list[Piece]:
    """Each entity whole at its first mention. Only the start of a name may stand for it after that."""
    named: set[str] = set()
    completed: list[Piece] = []
    for piece in pieces:
        if is_name(piece):
            if piece.owner not in named or piece.kind not in (FormKind.UNQUALIFIED, FormKind.BEFORE_COMMA):
                piece = first_mention(piece, subjects)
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
