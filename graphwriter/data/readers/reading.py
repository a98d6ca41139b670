"""From what the user names to the files, and from each file to its reader."""

import dataclasses
import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from graphwriter.data import corpora
from graphwriter.data.collector import collector_paused
from graphwriter.data.example import Example
from graphwriter.data.readers.base import Format, InputFile, ReadOptions, formats, open_source
from graphwriter.data.readers.json_records import json_values
from graphwriter.data.readers.tables import split_rows
from graphwriter.data.validation import as_label
from graphwriter.errors import DataError

PathLike = str | os.PathLike[str]


def stream(
    source: PathLike,
    *,
    format: str | None = None,
    language: str | None = None,
    entity: str | None = None,
    labels: Mapping[str, str] | PathLike | None = None,
    keep_all: bool = False,
) -> Iterator[Example]:
    """The examples of a source, in its order. JSON Lines are read one record at a time.

    Args:
        source: A file, a folder, `-` for standard input, or a corpus name with an optional `:split`.
        format: A name in `formats`. By default the suffix and the start of each file decide.
        language: Of RDF labels and values (default `en`), or of the texts in a multilingual WebNLG file.
        entity: The RDF node to describe, by its IRI, local name or label.
        labels: Names for RDF identifiers, or a file of them.
        keep_all: Keep RDF bookkeeping, other languages and nodes that have no name.
    """
    options = ReadOptions(language, entity, _label_map(labels), keep_all)
    chosen = formats[format] if format else None
    if name := corpora.parse_name(source):
        return _stream_corpus(*name, options)
    if source == "-":
        return _stream_standard_input(chosen, options)
    return _stream_path(Path(source).expanduser(), chosen, options)


@collector_paused()
def read(
    source: PathLike,
    *,
    format: str | None = None,
    language: str | None = None,
    entity: str | None = None,
    labels: Mapping[str, str] | PathLike | None = None,
    keep_all: bool = False,
) -> list[Example]:
    """All the examples of a source. `stream` describes the arguments."""
    return list(stream(source, format=format, language=language, entity=entity, labels=labels, keep_all=keep_all))


def _label_map(labels: Mapping[str, str] | PathLike | None) -> dict[str, str]:
    """Names for RDF identifiers, from a mapping, a JSON object, or a two-column table of identifier and name."""
    if labels is None or isinstance(labels, Mapping):
        rows = [("labels", list(pair)) for pair in (labels or {}).items()]
    else:
        with open_source(Path(labels).expanduser()) as source:
            rows = _json_labels(source) if source.head.startswith("{") else split_rows(source, "\t,;|", width=2)
    names = {}
    for origin, cells in rows:
        if len(cells) < 2 or any(cells[2:]):
            raise DataError(f"{origin}: expected two columns, an identifier and its name")
        names[as_label(cells[0], "identifier", origin).strip("<>")] = as_label(cells[1], "name", origin)
    return names


def _json_labels(source: InputFile) -> list[tuple[str, list[str]]]:
    rows = []
    for origin, value in json_values(source):
        if not isinstance(value, Mapping):
            raise DataError(f'{origin}: expected {{"identifier": "name"}}')
        rows += [(f"{origin}, key {key!r}", [key, name]) for key, name in value.items()]
    return rows


def _stream_corpus(name: str, split: str, options: ReadOptions) -> Iterator[Example]:
    corpus = corpora.CORPORA[name]
    options = dataclasses.replace(options, language=options.language or corpus.language)
    for example in _stream_path(corpora.locate(name, split), formats[corpus.format], options):
        if corpus.required_type is None or corpus.required_type in example.types.values():
            yield dataclasses.replace(example, benchmark=corpus.benchmark)


def _stream_standard_input(format: Format | None, options: ReadOptions) -> Iterator[Example]:
    yield from _stream_source(InputFile(sys.stdin.buffer, None, options), format)


def _stream_path(path: Path, format: Format | None, options: ReadOptions) -> Iterator[Example]:
    if re.fullmatch(r"[\w:-]{1,40}", str(path)) and not path.exists():
        raise DataError(f"{path}: no such file, folder or corpus. The corpora are {', '.join(corpora.CORPORA)}")
    # Unlike Path.is_dir, this does not raise on text that is too long to be a path.
    for file in _data_files(path, format, options) if os.path.isdir(path) else [path]:  # noqa: PTH112
        with open_source(file, options) as source:
            yield from _stream_source(source, format)


def _data_files(folder: Path, format: Format | None, options: ReadOptions) -> list[Path]:
    suffixes = format.suffixes if format else {suffix for name in formats for suffix in formats[name].suffixes}
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    files = [path for path in visible if path.suffix.lower() in suffixes]
    if not files:
        raise DataError(f"{folder}: no file in this folder ends in {', '.join(sorted(suffixes))}")
    if others := [path.name for path in visible if path.suffix.lower() not in suffixes]:
        options.notice(str(folder), f"left out {len(others)} of its files for their suffix, such as {others[0]}")
    return files


def _stream_source(source: InputFile, format: Format | None) -> Iterator[Example]:
    examples = (format or _detect_format(source)).read(source)
    first = next(examples, None)
    if first is None:
        raise DataError(f"{source.name} holds no graphs")
    yield first
    yield from examples


def _detect_format(source: InputFile) -> Format:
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
