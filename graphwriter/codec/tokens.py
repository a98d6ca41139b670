"""Text to tokens and back, with case and spacing kept."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

# Marks the side of a token that touches its neighbour. No token holds white space, so no text
# can be mistaken for the mark.
GLUE = "\t"

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff65"
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_WORD = regex.compile(rf"\d+(?:[.,]\d+)*|['’]s\b|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+|\S", flags=regex.VERSION1)
_TOKEN = regex.compile(rf"(\s*)({_WORD.pattern})", flags=regex.VERSION1)
_SENTENCE_ENDS = frozenset(".!?。！？")


class Mention(NamedTuple):
    """One way to write an entity or a predicate, which the decoder copies whole.

    Attributes:
        kind: A `MentionKind`.
        referent: The entity's name, or the predicate's whole label.
    """

    text: str
    kind: int
    referent: str


Token = str | Mention
"""What the decoder emits at one step: a word with its `GLUE` marks, or a copied mention."""


def scan(text: str) -> tuple[Sequence[str], Sequence[str]]:
    """The white space before each word, and the words."""
    return tuple(zip(*_TOKEN.findall(text), strict=True)) or ((), ())  # type: ignore[return-value]


def words(text: str) -> list[str]:
    return _WORD.findall(text)


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A token without case, accents or punctuation. Numbers keep their separators: 1.5 is not 15."""
    if word[0].isdigit():
        return word
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))


def plain(token: Token) -> str:
    """A token's text in lower case, without glue marks."""
    return (token.text if isinstance(token, Mention) else token.strip(GLUE)).lower()


def is_unspaced(token: Token) -> bool:
    """Whether this is a character of a script that is written without spaces."""
    return isinstance(token, str) and not token.isascii() and _IS_UNSPACED.match(token.lstrip(GLUE)) is not None


def is_punctuation(token: Token) -> bool:
    return isinstance(token, str) and not token.strip(GLUE)[0].isalnum()


def ends_sentence(token: Token) -> bool:
    return isinstance(token, str) and token.lstrip(GLUE) in _SENTENCE_ENDS


def mark_glue(spaces: Sequence[str], unmarked: Sequence[Token]) -> list[Token]:
    """Add `GLUE` wherever no space parts two tokens, on the punctuation if possible, so a word keeps one spelling."""
    tokens = list(unmarked)
    for index in [index for index, space in enumerate(spaces) if not space and index]:
        tokens[index - 1 : index + 1] = _glued(tokens[index - 1], tokens[index])
    # Interning saves memory: a corpus then stores each distinct word once.
    return [sys.intern(token) if type(token) is str else token for token in tokens]


def _glued(left: Token, right: Token) -> tuple[Token, Token]:
    if is_unspaced(left) or is_unspaced(right):
        return left, right
    if isinstance(right, str) and (is_punctuation(right) or not is_punctuation(left)):
        return left, GLUE + right
    return left + GLUE if isinstance(left, str) else left, right


def tokenise(text: str) -> list[Token]:
    return mark_glue(*scan(text))


def detokenise(tokens: Iterable[Token]) -> str:
    parts: list[str] = []
    previous: Token = GLUE
    for token in tokens:
        text = token.text if isinstance(token, Mention) else token.strip(GLUE)
        # A name such as "Acme Inc." supplies the sentence's full stop.
        if not (text == "." and isinstance(previous, Mention) and previous.text.endswith(".")):
            parts.append(text if _touch(previous, token) else " " + text)
        previous = token
    return "".join(parts)


def _touch(left: Token, right: Token) -> bool:
    if isinstance(left, Mention) and isinstance(right, Mention):
        return is_unspaced(left.text[-1]) and is_unspaced(right.text[0])
    return (
        (isinstance(left, str) and left.endswith(GLUE))
        or (isinstance(right, str) and right.startswith(GLUE))
        or is_unspaced(left)
        or is_unspaced(right)
    )
