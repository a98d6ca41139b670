"""CSV, TSV and `subject | predicate | object` lines, as spreadsheets save them and people type them."""

import csv
import itertools
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from graphwriter.data.collector import collector_paused
from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.headers import TOP_ROWS, filled, is_header, table_of
from graphwriter.data.readers.lists import listed_rows
from graphwriter.data.readers.rows import examples_from_table
from graphwriter.data.readers.table import Row, Table
from graphwriter.errors import DataError

# Excel's `sep=;` line, a Markdown fence, and the rule under a Markdown table's header.
_DECORATION = re.compile(r"sep=.|```\w*|(?=.*---)[-|: ]+")


@file_format("csv", ".csv", signature=r"(?m)(?:.*\n){0,30}?[^,;\n]*[,;][^,;\n]*[,;]", priority=-3, reads_tables=True)
def read_csv(source: InputFile) -> Iterator[Example]:
    return _read_table(source, ",;\t|")


@file_format("tsv", ".tsv", ".tab", signature=r"(?:.*\n){0,30}?[^\t\n|]*\t[^\t\n|]*\t", priority=-1, reads_tables=True)
def read_tsv(source: InputFile) -> Iterator[Example]:
    return _read_table(source, "\t,;|")


@file_format("pipe", ".txt", ".psv", signature=r"(?:.*\n){0,30}?[^|\n]*\|[^|\n]*\|", priority=-2, reads_tables=True)
def read_pipes(source: InputFile) -> Iterator[Example]:
    return _read_table(source, "|\t,;")


def _read_table(source: InputFile, delimiters: str) -> Iterator[Example]:
    return iter(examples_from_table(text_table(source, delimiters), source.options))


@collector_paused()
def text_table(source: InputFile, delimiters: str, *, of_nodes: bool = False) -> Table:
    lines, options = _lines(source), source.options
    heads = partial(is_header, options=options, of_nodes=of_nodes)
    rows = None if of_nodes or options.name_column else listed_rows(lines, source)
    rows = rows or _split(lines, source, delimiters, 2 if of_nodes else 3, heads)
    return table_of(source.name, rows, options, of_nodes=of_nodes)


def split_rows(source: InputFile, delimiters: str, width: int) -> list[Row]:
    """The rows that are not blank, split at whichever delimiter best gives `width` columns."""
    return _split(_lines(source), source, delimiters, width, lambda cells: False)


def _lines(source: InputFile) -> list[str]:
    return ["\n" if _DECORATION.fullmatch(line.strip()) else line for line in source.lines()]


def _split(
    lines: list[str], source: InputFile, delimiters: str, width: int, heads: Callable[[Sequence[str]], bool]
) -> list[Row]:
    top = list(itertools.islice(filter(str.strip, lines), TOP_ROWS))
    fits = {delimiter: _fit(top, delimiter, width, heads) for delimiter in delimiters}
    delimiter, *rivals = (delimiter for delimiter, fit in fits.items() if fit == max(fits.values()))
    # Names hold commas too often for a comma to win a tie.
    if delimiter == "," and rivals and fits[delimiter][1]:
        raise DataError(
            f"{source.name}: both ',' and {rivals[0]!r} could be the separator. "
            "Add a header line, or put the values in double quotes"
        )
    try:
        rows = [row for row in _csv_rows(lines, delimiter, source) if any(row[1])]
    except DataError:
        if delimiter in ",;":
            raise
        # Spreadsheets quote values between tabs too, but people and scripts leave quotes as they are.
        split = ((source.at(n), [cell.strip() for cell in line.split(delimiter)]) for n, line in enumerate(lines, 1))
        rows = [row for row in split if any(row[1])]
    return rows


def _fit(lines: list[str], delimiter: str, width: int, heads: Callable[[Sequence[str]], bool]) -> tuple[int, ...]:
    """A header settles it, then the number of rows that fit, whether quoted values stay whole, and narrower rows."""
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        rows = []
    fitting = [row for row in rows if filled(row) >= width]
    splits_quotes = any(cell.count('"') % 2 for row in fitting for cell in row)
    pairs = 0 if fitting else sum(filled(row) == 2 for row in rows)
    return any(len(row) > 1 and heads(row) for row in rows), len(fitting), not splits_quotes, pairs


def _csv_rows(lines: list[str], delimiter: str, source: InputFile) -> Iterator[Row]:
    # The csv module refuses spaces after a closing quote, unless it also lets an unclosed quote pass.
    padding = re.compile(rf'(?<=[^"{delimiter}\s]") +(?={re.escape(delimiter)}|\r?$)')
    # A quote that was left open takes in the rows below it, as far as one that ends in a measure such as 5".
    separator = r"[,;]\S" if delimiter in ",;" else re.escape(delimiter)
    tidy = (padding.sub("", line) if '"' in line else line for line in lines)
    reader = csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            for cell in cells if reader.line_num > start else ():
                *above, last = cell.splitlines() or [""]
                if above and last[-1:].isdigit() and len(re.findall(separator, last)) >= 2:
                    raise csv.Error('a " is not closed on its line')
            # Names and predicates recur, and a large file needs only one copy of each.
            yield source.at(start), [sys.intern(cell.strip()) for cell in cells]
            start = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f'{source.at(start)}: {error}. A value that starts with " must end with one, '
            'and a " inside it is written ""'
        ) from None
