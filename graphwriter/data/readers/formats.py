"""The registry of file formats, and the choice of one for a file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from graphwriter.data.example import Example
from graphwriter.data.readers.input_file import InputFile
from graphwriter.errors import DataError
from graphwriter.registry import Registry

Reader = Callable[[InputFile], Iterator[Example]]


@dataclass(frozen=True)
class Format:
    read: Reader
    suffixes: tuple[str, ...]
    signature: str | None
    priority: int


formats: Registry[Format] = Registry("format")


def file_format(
    name: str, *suffixes: str, signature: str | None = None, priority: int = 0
) -> Callable[[Reader], Reader]:
    """A decorator that registers a reader.

    Args:
        suffixes: Those that files of this format have, in lower case.
        signature: A regular expression that matches the start of such a file. It tells apart formats
            that share a suffix, and recognises standard input.
        priority: Lower for a loose signature that would also match the files of other formats.
    """

    def register(read: Reader) -> Reader:
        formats.register(name)(Format(read, suffixes, signature, priority))
        return read

    return register


def known_suffixes() -> set[str]:
    return {suffix for name in formats for suffix in formats[name].suffixes}


def detect_format(source: InputFile) -> Format:
    """The format whose suffix and signature fit, else the signature alone, else the suffix alone."""
    every = sorted((formats[name] for name in formats), key=lambda format: -format.priority)
    by_suffix = [format for format in every if source.suffix in format.suffixes]
    # A .txt file can hold anything, so its suffix rules nothing out.
    for format in by_suffix if by_suffix and source.suffix != ".txt" else every:
        if format.signature and re.match(format.signature, source.head):
            return format
    if by_suffix:
        return by_suffix[-1]
    next(source.lines())  # Bytes that are not text are the likelier cause, and have their own message.
    raise DataError(
        f"{source.name}: cannot tell the format of {source.head[:40]!r}. "
        f"Name it with --format: {', '.join(sorted(formats))}"
    )
