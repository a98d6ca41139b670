"""What a reader is: the input that it is given, and how it registers its format."""

import itertools
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from graphwriter.data.example import Example
from graphwriter.errors import DataError
from graphwriter.registry import Registry

_HEAD_BYTES = 16_384


@dataclass(frozen=True)
class ReadOptions:
    """The options of one call to `stream`, which describes them."""

    language: str | None = None
    entity: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    keep_all: bool = False
    per_entity: bool = False
    _noticed: set[str] = field(default_factory=set, repr=False)

    def notice(self, origin: str, message: str) -> None:
        """Tell the user something once, however many files and records it holds for."""
        if message not in self._noticed:
            self._noticed.add(message)
            logging.getLogger("graphwriter").warning("%s: %s", origin, message)


class InputFile:
    """Input that can be read once, and whose start can be looked at first.

    Attributes:
        path: None for standard input.
        head: The first lines, without leading white space, for recognising the format.
    """

    def __init__(self, binary_lines: Iterable[bytes], path: Path | None, options: ReadOptions) -> None:
        self.path = path
        self.name = str(path) if path else "standard input"
        self.suffix = path.suffix.lower() if path else ""
        self.options = options
        rest = iter(binary_lines)
        start: list[bytes] = []
        size = 0
        for line in rest:
            start.append(line)
            size += len(line)
            # A program that pipes JSON Lines may wait for our answer before it writes its next record.
            is_record = line.startswith(b"{") and line.rstrip().endswith(b"}")
            if is_record or size >= _HEAD_BYTES:
                break
        self._binary_lines = itertools.chain(start, rest)
        self.head = b"".join(start)[:_HEAD_BYTES].decode("utf-8-sig", "replace").lstrip()
        if not self.head and size < _HEAD_BYTES:
            raise DataError(f"{self.name} is empty")

    def at(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def data(self) -> bytes:
        """Everything at once, for a parser that does its own decoding."""
        return b"".join(self._binary_lines).lstrip()

    def lines(self) -> Iterator[str]:
        """Each line with its ending. Decoding line by line keeps the records before a bad byte."""
        lines = (line for chunk in self._binary_lines for line in chunk.splitlines(keepends=True))
        for number, line in enumerate(lines, 1):
            try:
                text = line.decode().removeprefix("\ufeff")
            except UnicodeDecodeError:
                raise DataError(f"{self.at(number)}: not UTF-8 text. Save the file as UTF-8") from None
            if "\0" in text:
                raise DataError(f"{self.at(number)}: holds a NUL byte. Save the file as plain UTF-8 text")
            yield text

    def filled_lines(self) -> Iterator[tuple[str, str]]:
        """The origin and text of each line that is not blank, without its ending."""
        for number, line in enumerate(self.lines(), 1):
            if line.strip():
                yield self.at(number), line.rstrip("\r\n")


@contextmanager
def open_source(path: Path, options: ReadOptions | None = None) -> Iterator[InputFile]:
    try:
        with path.open("rb") as lines:
            yield InputFile(lines, path, options or ReadOptions())
    except OSError as error:
        raise DataError(f"{str(path)[:300]}: {error.strerror}") from None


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
