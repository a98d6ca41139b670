"""Turn what the model wrote into the sentences that a reader would see, which are then checked."""

from graphwriter.codec.mentions import MentionKind, is_complete, is_name, whole_form
from graphwriter.codec.predicates import label_of
from graphwriter.codec.tokens import GLUE, Mention, Token, ends_sentence, is_punctuation, words
from graphwriter.faithful.plan import Group
from graphwriter.faithful.pronouns import without_gender


def revise(pieces: list[Token], group: Group) -> list[list[Token]] | None:
    """None if a gendered pronoun cannot be replaced."""
    subjects = {fact.shown.subject for fact in group}
    return without_gender(_sentences(_completed(_uncapitalised(pieces, label_words(group)), subjects)), subjects)


def label_words(group: Group) -> set[str]:
    return {word for fact in group for word in words(label_of(fact.shown).text)}


def _uncapitalised(pieces: list[Token], labels: set[str]) -> list[Token]:
    """The model may write a predicate's words as a title, "Prime Minister". A capital would make them a name."""
    return [
        piece.lower() if isinstance(piece, str) and piece.lower() in labels and not ends_sentence(previous) else piece
        for previous, piece in zip([".", *pieces], pieces, strict=False)
    ]


def first_mention(name: Mention, subjects: set[str]) -> Mention:
    """A subject may go without its qualifier, as in "Mercury (planet)". On a value that could be part of the fact."""
    is_enough = is_complete(name) or (name.kind == MentionKind.UNQUALIFIED and name.referent in subjects)
    return name if is_enough and name.kind != MentionKind.FULL else whole_form(name.referent)


def _completed(pieces: list[Token], subjects: set[str]) -> list[Token]:
    """Each entity whole at its first mention. Only the start of a name may stand for it after that."""
    named: set[str] = set()
    completed: list[Token] = []
    for piece in pieces:
        if is_name(piece):
            if piece.referent not in named or piece.kind not in (MentionKind.UNQUALIFIED, MentionKind.BEFORE_COMMA):
                piece = first_mention(piece, subjects)
            named.add(piece.referent)
        completed.append(piece)
    return completed


def _sentences(pieces: list[Token]) -> list[list[Token]]:
    sentences: list[list[Token]] = [[]]
    for index, piece in enumerate(pieces):
        if index and ends_sentence(pieces[index - 1]) and not (is_punctuation(piece) and piece.startswith(GLUE)):  # type: ignore[union-attr]
            sentences.append([])
        sentences[-1].append(piece)
    return sentences
