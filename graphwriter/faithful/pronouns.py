"""What the pronouns of a text will be read as."""

from graphwriter import english
from graphwriter.codec.mentions import MentionKind, is_name
from graphwriter.codec.tokens import GLUE, Mention, Token, plain
from graphwriter.data.values import may_be_person
from graphwriter.faithful.plan import Group

# A search that may not write these loses its thread, so it writes them and they are replaced afterwards.
REPLACEABLE = ("he", "she", "his")


def named(pieces: list[Token]) -> list[str]:
    return [piece.referent for piece in pieces if is_name(piece)]


def unnamed(pieces: list[Token]) -> list[str]:
    """The words around the names, in lower case."""
    return [word for piece in pieces if not is_name(piece) for word in plain(piece).split()]


def topics(sentences: list[list[Token]], subjects: set[str]) -> list[str | None]:
    """For each sentence, the subject that the latest sentence to open with one was about."""
    found: list[str | None] = []
    topic = None
    for sentence in sentences:
        names = named(sentence)
        if names and names[0] in subjects and plain(sentence[0]) not in english.PRONOUNS:
            topic = names[0]
        elif topic is None:
            topic = next((name for name in names if name in subjects), None)
        found.append(topic)
    return found


def without_gender(sentences: list[list[Token]], subjects: set[str]) -> list[list[Token]] | None:
    """The topic's name in place of "he" and "she", which the graph does not tell apart. None if it is no person."""
    replaced: list[list[Token]] = []
    for sentence, topic in zip(sentences, topics(sentences, subjects), strict=True):
        pieces: list[Token] = []
        for piece in sentence:
            if isinstance(piece, Mention) or plain(piece) not in REPLACEABLE:
                pieces.append(piece)
            elif topic is None or not may_be_person(topic):
                return None
            elif piece == "his" and topic in named(pieces):
                pieces.append("their")
            elif plain(piece) == "his":
                pieces += [Mention(topic, MentionKind.FULL, topic), GLUE + "'s"]
            elif not pieces and replaced and _is_one_clause_about(replaced[-1], topic):
                pieces = [*replaced.pop()[:-1], "and"]
            elif pieces[-1:] != ["and"] or not _is_one_clause_about(pieces[:-1], topic):
                pieces.append(Mention(topic, MentionKind.FULL, topic))
        replaced.append(pieces)
    return replaced


def _is_one_clause_about(pieces: list[Token], topic: str) -> bool:
    """Then "and" can add a verb to it, and the name need not be said again."""
    said = {plain(piece) for piece in pieces if isinstance(piece, str)}
    return named(pieces[:1]) == [topic] and said.isdisjoint({"and", "'s", *english.RELATIVES})


def has_stray_relative(sentence: list[Token], group: Group) -> bool:
    """Whether "A, which ... B" or "A, which ... and has B" joins two entities that no fact joins."""
    joined = {frozenset((fact.shown.subject, fact.shown.object)) for fact in group}
    antecedent, awaits_name = None, False
    for index, piece in enumerate(sentence):
        if piece in ("which", "who", "whose"):
            before = [earlier for earlier in sentence[:index] if plain(earlier) != ","]
            # In "A is a singer who", the singer is A.
            is_equated = before[-3:-1] in (["is", "a"], ["is", "an"], ["was", "a"], ["was", "an"])
            antecedent, awaits_name = next(iter(named(before[-4:-3] if is_equated else before[-1:])), None), True
        elif is_name(piece):
            if antecedent and awaits_name and frozenset((antecedent, piece.referent)) not in joined:
                return True
            awaits_name = False
        elif plain(piece) == "," and not awaits_name:
            antecedent = None
        elif index and sentence[index - 1] == "and" and english.is_verb(plain(piece)):
            awaits_name = True
    return False


def has_stray_there(sentence: list[Token], group: Group) -> bool:
    """The word "there" can stand for a fact's subject. In "A was born in B and worked as C there", it adds a fact."""
    for index in (index for index, piece in enumerate(sentence) if piece == "there"):
        names = named(sentence[:index])
        if english.AUXILIARIES.isdisjoint(sentence[index + 1 : index + 2]) and not any(
            [fact.shown.object] == names[-1:] and fact.shown.subject != names[0] for fact in group
        ):
            return True
    return False
