"""What a reader is: the input that it is given, and how it registers its format."""

import dataclasses
import gzip
import io
import itertools
import json
import logging
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphwriter.data.example import Example
from graphwriter.data.limits import MAX_UNPACKED_BYTES, too_large
from graphwriter.data.readers.table import Table
from graphwriter.errors import DataError
from graphwriter.registry import Registry

_HEAD_CHARACTERS = 16_384
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!(?i:utf))([\w.:-]+)""")
_UNDECODED = re.compile(r"[\ud800-\udfff]")
_LOGGER = logging.getLogger("graphwriter")


@dataclass(frozen=True)
class ReadOptions:
    """The options of one call to `stream`, which describes them."""

    language: str | None = None
    entity: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    keep_all: bool = False
    per_entity: bool = False
    nodes: Sequence[Table] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    name_column: str | None = None
    encoding: str | None = None
    _noticed: set[str] = field(default_factory=set, repr=False)
    _left_out: Counter[str] = field(default_factory=Counter, repr=False)

    @property
    def is_for_tables(self) -> bool:
        return bool(self.nodes or self.columns or self.name_column)

    def with_nodes(self, tables: Sequence[Table]) -> "ReadOptions":
        return dataclasses.replace(self, nodes=[*self.nodes, *tables])

    def notice(self, origin: str, message: str) -> None:
        """Tell the user something once, however many files and records it holds for."""
        if message not in self._noticed:
            self._noticed.add(message)
            _LOGGER.warning("%s: %s", origin, message)

    def leave_out(self, what: str, count: int = 1) -> None:
        """Count something that is not read, for `report`."""
        self._left_out[what] += count

    def report(self, origin: str) -> None:
        """Warn of all that was left out since the last report."""
        for what, count in self._left_out.items():
            if count > 0:
                _LOGGER.warning("%s: left out %s: %s", origin, what, f"{count:,}")
        self._left_out.clear()


def format_suffix(path: Path) -> str:
    """The suffix that shows a file's format: ".ttl" for `x.TTL.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


class InputFile:
    """Text that can be read once, and whose start can be looked at first.

    Its encoding is the one in the options, or else the one that its byte-order mark or XML declaration gives,
    or else UTF-8.

    Attributes:
        path: None for standard input.
        head: The first lines, without leading white space, for recognising the format.
    """

    def __init__(self, binary: Any, path: Path | None, options: ReadOptions) -> None:
        self.path = path
        self.name = str(path) if path else "standard input"
        self.suffix = format_suffix(path) if path else ""
        self.options = options
        binary = binary if hasattr(binary, "peek") else io.BufferedReader(binary)
        opening = binary.peek(200)
        declared = _XML_ENCODING.match(opening)
        self._encoding = options.encoding or (declared[1].decode() if declared else json.detect_encoding(opening))
        try:
            # Bad bytes are refused at their line, which keeps the records before them.
            self._text = io.TextIOWrapper(binary, self._encoding, "surrogateescape", newline="")
        except LookupError:
            raise DataError(f"{self.name}: unknown encoding {self._encoding!r}. Give --encoding") from None
        self._start: list[str] = []
        size = 0
        with self._decoding():
            for line in self._text:
                self._start.append(line)
                size += len(line)
                # A program that pipes JSON Lines may wait for our answer before it writes its next record.
                is_record = line.startswith("{") and line.rstrip().endswith("}")
                if is_record or size >= _HEAD_CHARACTERS:
                    break
        self.head = "".join(self._start)[:_HEAD_CHARACTERS].removeprefix("\ufeff").lstrip()
        if not self.head and size < _HEAD_CHARACTERS:
            raise DataError(f"{self.name} is empty")

    def detach(self) -> None:
        """Leave the stream open when this object goes."""
        self._text.detach()

    def at(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def data(self) -> bytes:
        """Everything at once as UTF-8, for a parser that takes bytes. An XML declaration is changed to say so."""
        data = "".join(self.lines()).lstrip().encode()
        return re.sub(rb"""\A(<\?xml[^>]*?encoding\s*=\s*["'])[\w.:-]+""", rb"\1UTF-8", data, count=1)

    def lines(self) -> Iterator[str]:
        """Each line with its ending."""
        with self._decoding():
            for number, line in enumerate(itertools.chain(self._start, self._text), 1):
                if "\0" in line:
                    raise DataError(f"{self.at(number)}: holds a NUL byte. Save the file as plain text or as .xlsx")
                if not line.isascii() and _UNDECODED.search(line):
                    raise self._not_text(self.at(number))
                yield line.removeprefix("\ufeff")

    def filled_lines(self) -> Iterator[tuple[str, str]]:
        """The origin and text of each line that is not blank, without its ending."""
        for number, line in enumerate(self.lines(), 1):
            if line.strip():
                yield self.at(number), line.rstrip("\r\n")

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise self._not_text(self.name) from None

    def _not_text(self, origin: str) -> DataError:
        return DataError(
            f"{origin}: not {self._encoding.upper().removesuffix('-SIG')} text. "
            "Name its encoding, such as --encoding cp1252 for Western Windows, or save it as UTF-8"
        )


@contextmanager
def open_source(path: Path, options: ReadOptions | None = None) -> Iterator[InputFile]:
    """A file, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            binary: Any = file
            if file.peek(2).startswith(b"\x1f\x8b"):
                binary = gzip.GzipFile(fileobj=file)
                # The size that the file records cannot be trusted, and skipping through it takes no memory.
                if binary.seek(MAX_UNPACKED_BYTES + 1) > MAX_UNPACKED_BYTES:
                    raise too_large(str(path))
                binary.seek(0)
            yield InputFile(binary, path, options or ReadOptions())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{path}: a damaged gzip file: {error}") from None
    except OSError as error:
        raise DataError(f"{str(path)[:300]}: {error.strerror or error}") from None


Reader = Callable[[InputFile], Iterator[Example]]


@dataclass(frozen=True)
class Format:
    read: Reader
    suffixes: tuple[str, ...]
    signature: str | None
    priority: int
    reads_tables: bool
    selects_entities: bool


formats: Registry[Format] = Registry("format")


def file_format(
    name: str,
    *suffixes: str,
    signature: str | None = None,
    priority: int = 0,
    reads_tables: bool = False,
    selects_entities: bool = False,
) -> Callable[[Reader], Reader]:
    """A decorator that registers a reader.

    Args:
        suffixes: Those that files of this format have, in lower case.
        signature: A regular expression that matches the start of such a file. It tells apart formats
            that share a suffix, and recognises standard input.
        priority: Lower for a loose signature that would also match the files of other formats.
        reads_tables: Whether the reader applies `nodes`, `columns` and `name_column`. Otherwise they are refused.
        selects_entities: Whether it applies `entity` and `per_entity`. Otherwise they are applied to its examples.
    """

    def register(read: Reader) -> Reader:
        formats.register(name)(Format(read, suffixes, signature, priority, reads_tables, selects_entities))
        return read

    return register
