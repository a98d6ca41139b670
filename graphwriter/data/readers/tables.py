"""CSV, TSV and `subject | predicate | object` lines, as spreadsheets save them and people type them."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence

from graphwriter.data.example import Example, Triple
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.rows import column_roles, examples_from_rows, names_a_triple
from graphwriter.errors import DataError

Row = tuple[str, list[str]]

_TOP_ROWS = 30  # The header, and the evidence for a delimiter, are looked for in these.
# Excel's `sep=;` line, a Markdown fence, and the rule under a Markdown table's header.
_DECORATION = re.compile(r"sep=.|```\w*|(?=.*---)[-|: ]+")


@file_format("csv", ".csv", signature=r"(?m)(?:.*\n){0,30}?[^,;\n]*[,;][^,;\n]*[,;]", priority=-3)
def read_csv(source: InputFile) -> Iterator[Example]:
    return _read_table(source, ",;\t|")


@file_format("tsv", ".tsv", ".tab", signature=r"(?:.*\n){0,30}?[^\t\n|]*\t[^\t\n|]*\t", priority=-1)
def read_tsv(source: InputFile) -> Iterator[Example]:
    return _read_table(source, "\t,;|")


@file_format("pipe", ".txt", ".psv", signature=r"(?:.*\n){0,30}?[^|\n]*\|[^|\n]*\|", priority=-2)
def read_pipes(source: InputFile) -> Iterator[Example]:
    return _read_table(source, "|\t,;")


def split_rows(source: InputFile, delimiters: str, width: int) -> list[Row]:
    """The rows that are not blank, split at whichever delimiter best gives `width` columns."""
    lines = ["\n" if _DECORATION.fullmatch(line.strip()) else line for line in source.lines()]
    top = list(itertools.islice(filter(str.strip, lines), _TOP_ROWS))
    fits = {delimiter: _fit(top, delimiter, width) for delimiter in delimiters}
    delimiter, *rivals = (delimiter for delimiter, fit in fits.items() if fit == max(fits.values()))
    # Names hold commas too often for a comma to win a tie.
    if delimiter == "," and rivals and fits[delimiter][1]:
        raise DataError(
            f"{source.name}: both ',' and {rivals[0]!r} could be the separator. "
            "Add a header line, or put the values in double quotes"
        )
    try:
        rows = list(_csv_rows(lines, delimiter, source))
    except DataError:
        if delimiter in ",;":
            raise
        # Spreadsheets quote values between tabs too, but people and scripts leave quotes as they are.
        rows = [(source.at(n), [cell.strip() for cell in line.split(delimiter)]) for n, line in enumerate(lines, 1)]
    return [(origin, cells) for origin, cells in rows if any(cells)]


def _fit(lines: list[str], delimiter: str, width: int) -> tuple[bool, int, bool]:
    """A header settles it, then the number of rows that fit, then whether quoted values stay whole."""
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        rows = []
    fitting = [row for row in rows if _filled(row) >= width]
    splits_quotes = any(cell.count('"') % 2 for row in fitting for cell in row)
    return any(map(names_a_triple, rows)), len(fitting), not splits_quotes


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _csv_rows(lines: list[str], delimiter: str, source: InputFile) -> Iterator[Row]:
    # The csv module refuses spaces after a closing quote, unless it also lets an unclosed quote pass.
    padding = re.compile(rf'(?<=[^"{delimiter}\s]") +(?={re.escape(delimiter)}|\r?$)')
    tidy = (padding.sub("", line) for line in lines)
    reader = csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield source.at(start), [cell.strip() for cell in cells]
            start = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f'{source.at(start)}: {error}. A value that starts with " must end with one, '
            'and a " inside it is written ""'
        ) from None


def _read_table(source: InputFile, delimiters: str) -> Iterator[Example]:
    rows = split_rows(source, delimiters, width=3)
    kept = [(origin, cells) for origin, cells in rows if not (cells[0][:1] == "#" and _filled(cells) < 3)]
    if len(kept) < len(rows):
        source.options.notice(source.name, "left out comment lines, which start with #")
    header, body = _header_and_body(kept, source)
    columns = [n for n, name in enumerate(header) if name]
    _refuse_shifted_rows(header, body)
    table = [(origin, [cells[n] if n < len(cells) else "" for n in columns]) for origin, cells in body]
    names = [header[n] for n in columns]
    _refuse_swallowed_rows(table, names)
    return examples_from_rows(names, table, source.name, source.options)


def _header_and_body(rows: list[Row], source: InputFile) -> tuple[list[str], list[Row]]:
    for position, (origin, cells) in enumerate(rows[:_TOP_ROWS]):
        if header := _as_header(cells, first=position == 0):
            if any(_filled(above) >= _filled(header) for _, above in rows[:position]):
                raise DataError(f"{origin}: this header has rows of values above it. Move it to the top")
            if position:
                source.options.notice(origin, "left out the lines above this header")
            # Files that were joined repeat their header.
            return header, [row for row in rows[position + 1 :] if row[1] != cells]
    margin = min((next(n for n, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    for origin, cells in rows:
        if any(cells[margin + 3 :]) or len(cells) < margin + 3 or _filled(cells) == 1:
            found = ", ".join(repr(cell[:30]) for cell in cells[:8] if cell)
            advice = (
                "Put a value that holds the separator in double quotes. Further columns need a header, "
                "such as id,subject,predicate,object,text"
                if _filled(cells) > 3
                else "A title or comment line must start with #"
            )
            raise DataError(f"{origin}: expected subject, predicate and object, but found {found}. {advice}")
    return [""] * margin + list(Triple._fields), rows


def _as_header(cells: list[str], first: bool) -> list[str] | None:
    if names_a_triple(cells):
        return cells
    # Two known names in their usual places mark a header whose third name is the user's own.
    known = column_roles(cells)
    in_place = sum(known.get(role) == n and len(cells[n]) > 1 for n, role in enumerate(Triple._fields))
    return list(Triple._fields) if first and len(cells) == 3 and in_place == 2 else None


def _refuse_shifted_rows(header: list[str], body: list[Row]) -> None:
    """An unquoted separator inside a value moves the rest of its row to the right."""
    # A row index, as pandas and R write it, is a first column with no name.
    allowed = {0, *(n for n, name in enumerate(header) if name)}
    # Where the last column may be empty, a shifted row shows only by having one cell more than the others.
    last_is_optional = column_roles(header)["object"] < len(header) - 1
    usual = max(len(header), min((len(cells) for _, cells in body), default=0))
    for origin, cells in body:
        is_shifted = last_is_optional and len(cells) > usual and cells[len(header) - 1]
        if is_shifted or any(cell for n, cell in enumerate(cells) if n not in allowed):
            raise DataError(
                f"{origin}: more values than the columns {', '.join(filter(None, header))}. "
                "Put a value that holds the separator in double quotes, and name every column"
            )


def _refuse_swallowed_rows(table: list[Row], header: list[str]) -> None:
    """An unclosed quote takes in the rows below it, up to the next quote."""
    roles = column_roles(header)
    for origin, cells in table:
        for role in Triple._fields:
            _, *later_lines = cells[roles[role]].splitlines() or [""]
            if any(line.count(delimiter) >= 2 for line in later_lines for delimiter in ",;\t|"):
                raise DataError(f'{origin}: the {role} starts with a " that is not closed on its line')
