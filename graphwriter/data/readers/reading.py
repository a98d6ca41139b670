"""From what the user names to the files, and from each file to its reader."""

import dataclasses
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from graphwriter.arguments import Data, Location
from graphwriter.data import corpora
from graphwriter.data.collector import collector_paused
from graphwriter.data.example import Example
from graphwriter.data.readers.base import Format, InputFile, ReadOptions, format_suffix, formats, open_source
from graphwriter.data.readers.excel import sheets
from graphwriter.data.readers.headers import table_of
from graphwriter.data.readers.json_records import json_records, json_values
from graphwriter.data.readers.node_link import objects_table
from graphwriter.data.readers.roles import NAMES
from graphwriter.data.readers.selection import UnknownEntity, selected, without_reverse_edges
from graphwriter.data.readers.table import Row, Table, frame_table
from graphwriter.data.readers.tables import split_rows, text_table
from graphwriter.data.validation import as_label
from graphwriter.errors import ConfigError, DataError, unknown_name

# A file, a data frame, or a list of them.
Nodes = Location | Iterable[Any]


def stream(
    source: Data,
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    name_column: str | None = None,
    nodes: Nodes | None = None,
    labels: Mapping[str, str] | Location | None = None,
    language: str | None = None,
    entity: str | None = None,
    per_entity: bool = False,
    keep_all: bool = False,
) -> Iterator[Example]:
    """The examples of a source, in its order. JSON Lines are read one record at a time.

    Args:
        source: A file, a folder, `-` for standard input, a corpus name with an optional `:split`,
            or a Python object that holds graphs, such as a data frame.
        format: A name in `formats`. By default the suffix and the start of each file decide.
        encoding: Of text files. By default UTF-8, or UTF-16 where a file is marked so.
        columns: The column of each role, such as `{"subject": "x"}`: a name, or a number from 1 if there is no header.
        name_column: The column that names each row's entity, or each node.
        nodes: The file or data frame of a property graph's nodes, or a list of them. `source` holds the edges.
        labels: Names for identifiers, or a file of them.
        language: Of RDF labels and values (default `en`), or of the texts in a multilingual WebNLG file.
        entity: The one entity to describe, by its name or identifier.
        per_entity: One example for each subject, with the subject's name as its `id`.
        keep_all: Keep bookkeeping, other languages and nodes that have no name.
    """
    roles = {role: "" if column is None else str(column) for role, column in (columns or {}).items()}
    if unknown := roles.keys() - NAMES.keys():
        raise unknown_name("role of a column", str(min(unknown)), NAMES)
    if len(set(filter(None, roles.values()))) < sum(map(bool, roles.values())):
        raise ConfigError(f"one column cannot have two roles: {roles}")
    options = ReadOptions(
        language, entity, _label_map(labels, encoding), keep_all, per_entity, (), roles, name_column, encoding
    )
    node_sources = [] if nodes is None else nodes if isinstance(nodes, list | tuple) else [nodes]
    options = options.with_nodes([table for each in node_sources for table in _node_tables(each, options)])
    chosen = formats[format] if format else None
    if not isinstance(source, str | os.PathLike):
        # That module builds on this one.
        from graphwriter.data.objects import graphs_in

        return _reported(selected(graphs_in(source, options), "the graph", options), "the graph", options)
    if name := corpora.parse_name(source):
        return _stream_corpus(*name, chosen, options)
    if source == "-":
        return _stream_standard_input(chosen, options)
    return _stream_path(Path(source).expanduser(), chosen, options)


@collector_paused()
def read(
    source: Data,
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str | int] | None = None,
    name_column: str | None = None,
    nodes: Nodes | None = None,
    labels: Mapping[str, str] | Location | None = None,
    language: str | None = None,
    entity: str | None = None,
    per_entity: bool = False,
    keep_all: bool = False,
) -> list[Example]:
    """All the examples of a source. `stream` describes the arguments."""
    return list(stream(**locals()))


def _node_tables(nodes: Any, options: ReadOptions) -> list[Table]:
    if hasattr(nodes, "columns"):
        return [frame_table("the nodes", nodes)]
    if not isinstance(nodes, str | os.PathLike):
        raise ConfigError(f"nodes must be a file or a data frame, or a list of them, not {type(nodes).__name__}")
    with open_source(Path(nodes).expanduser(), options) as source:
        if source.suffix in formats["excel"].suffixes:
            tables = [table_of(source.name, rows, options, of_nodes=True) for rows in sheets(source).values()]
        elif source.head.startswith(("{", "[")):
            tables = [objects_table(source.name, list(json_records(source)))]
        else:
            tables = [text_table(source, ",;\t|" if source.suffix == ".csv" else "\t|,;", of_nodes=True)]
        options.report(source.name)
    return tables


def _label_map(labels: Mapping[str, str] | Location | None, encoding: str | None) -> dict[str, str]:
    """Names for identifiers, from a mapping, a JSON object, or a two-column table of identifier and name."""
    if labels is None or isinstance(labels, Mapping):
        rows: list[Row] = [("labels", list(pair)) for pair in (labels or {}).items()]
    else:
        with open_source(Path(labels).expanduser(), ReadOptions(encoding=encoding)) as source:
            rows = _json_labels(source) if source.head.startswith("{") else split_rows(source, "\t,;|", width=2)
    names = {}
    for origin, cells in rows:
        if len(cells) < 2 or any(cells[2:]):
            raise DataError(f"{origin}: expected two columns, an identifier and its name")
        names[as_label(cells[0], "identifier", origin).strip("<>")] = as_label(cells[1], "name", origin)
    return names


def _json_labels(source: InputFile) -> list[Row]:
    rows: list[Row] = []
    for origin, value in json_values(source):
        if not isinstance(value, Mapping):
            raise DataError(f'{origin}: expected {{"identifier": "name"}}')
        rows += [(f"{origin}, key {key!r}", [key, name]) for key, name in value.items()]
    return rows


def _stream_corpus(name: str, split: str, format: Format | None, options: ReadOptions) -> Iterator[Example]:
    corpus = corpora.CORPORA[name]
    whole = dataclasses.replace(options, language=options.language or corpus.language, entity=None, per_entity=False)
    examples = (
        dataclasses.replace(example, benchmark=corpus.benchmark)
        for example in _stream_path(corpora.locate(name, split), format or formats[corpus.format], whole)
        if corpus.required_type is None or corpus.required_type in example.types.values()
    )
    yield from _reported(selected(examples, name, options), name, options)


def _stream_standard_input(format: Format | None, options: ReadOptions) -> Iterator[Example]:
    source = InputFile(sys.stdin.buffer, None, options)
    try:
        yield from _stream_source(source, format)
    finally:
        source.detach()


def _stream_path(path: Path, format: Format | None, options: ReadOptions) -> Iterator[Example]:
    if re.fullmatch(r"[\w:-]{1,40}", str(path)) and not path.exists():
        raise DataError(f"{path}: no such file, folder or corpus. The corpora are {', '.join(corpora.CORPORA)}")
    # Unlike Path.is_dir, this does not raise on text that is too long to be a path.
    files = _data_files(path, format, options) if os.path.isdir(path) else [path]  # noqa: PTH112
    absent = []
    for file in files:
        try:
            with open_source(file, options) as source:
                yield from _stream_source(source, format)
        except UnknownEntity as error:
            absent.append(error)
    if len(absent) == len(files):
        raise absent[0]


def _data_files(folder: Path, format: Format | None, options: ReadOptions) -> list[Path]:
    suffixes = format.suffixes if format else {suffix for name in formats for suffix in formats[name].suffixes}
    # Excel keeps a lock file named ~$book.xlsx beside an open workbook.
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    node_files = {Path(table.name).resolve() for table in options.nodes}
    files = [path for path in visible if format_suffix(path) in suffixes and path.resolve() not in node_files]
    if not files:
        raise DataError(f"{folder}: no file in this folder ends in {', '.join(sorted(suffixes))}")
    if others := [path.name for path in visible if format_suffix(path) not in suffixes]:
        options.notice(str(folder), f"left out {len(others)} of its files for their suffix, such as {others[0]}")
    return files


def _stream_source(source: InputFile, format: Format | None) -> Iterator[Example]:
    format, options = format or _detect_format(source), source.options
    if options.is_for_tables and not format.reads_tables:
        raise DataError(f"{source.name}: --columns, --name-column and --nodes are for tables, and this file is none")
    examples: Iterable[Example] = (without_reverse_edges(example, options) for example in format.read(source))
    is_empty = True
    for example in _reported(
        examples if format.selects_entities else selected(examples, source.name, options), source.name, options
    ):
        is_empty = False
        yield example
    if is_empty:
        raise DataError(f"{source.name} holds no graphs")


def _reported(examples: Iterable[Example], origin: str, options: ReadOptions) -> Iterator[Example]:
    try:
        yield from examples
    finally:
        options.report(origin)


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
