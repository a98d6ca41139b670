"""Finding the header among the rows of a text file or a sheet, or finding that there is none."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from graphwriter.data.example import Triple
from graphwriter.data.limits import check_padding
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.nodes import name_columns
from graphwriter.data.readers.roles import NAMES, positions, triple_columns, unclear
from graphwriter.data.readers.table import WORDS, Row, Table, columns_of, find_column, plain
from graphwriter.data.values import NUMBER
from graphwriter.english.dictionary import is_word
from graphwriter.english.labels import predicate_words, verb_phrase
from graphwriter.english.reading import is_common_words, is_relation
from graphwriter.errors import DataError

TOP_ROWS = 30  # The header, and the evidence for a delimiter, are looked for in these.
_SAMPLE_ROWS = 2_000
_COUNTER = re.compile(rf"(?:{'|'.join(WORDS['counter'])})?(\d)")


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def is_header(cells: Sequence[str], options: ReadOptions, *, of_nodes: bool = False) -> bool:
    """Whether a row has the columns that the options name, or else names that settle what the table holds."""
    header = columns_of(cells)
    if options.name_column and (of_nodes or not options.nodes) and name_columns(header, options.name_column):
        return True
    if of_nodes:
        return filled(cells) > 1 and bool(positions(header, WORDS["node id"] + WORDS["name"]))
    if chosen := [name for name in options.columns.values() if name]:
        return all(find_column(header, name) is not None for name in chosen)
    return bool(triple_columns(header))


def table_of(name: str, rows: list[Row], options: ReadOptions, *, of_nodes: bool = False) -> Table:
    """The table that these rows of text hold. One without a header gets one."""
    narrowest = min(3, max((filled(cells) for _, cells in rows[:TOP_ROWS]), default=0))
    kept = [row for row in rows if not (row[1][0][:1] == "#" and filled(row[1]) < max(2, narrowest))]
    options.leave_out("comment lines, which start with #", len(rows) - len(kept))
    while len(kept) > 1 and narrowest == 3 and filled(kept[-1][1]) == 1 and kept[-1][1][0].endswith(tuple(".!?")):
        options.leave_out("closing remarks")
        kept.pop()
    if not kept:
        raise DataError(f"{name} holds no graphs")
    top = [cells for _, cells in kept[:TOP_ROWS]]
    position = next((n for n, cells in enumerate(top) if is_header(cells, options, of_nodes=of_nodes)), None)
    chosen = [column for column in options.columns.values() if column]
    if chosen and not of_nodes and all(map(str.isdigit, chosen)) and not (position == 0 and _is_numbered(top[0])):
        width = max(len(cells) for _, cells in kept)
        return _table(name, [str(n + 1) for n in range(width)], kept)
    # Titles and notes above a header are narrower than it is.
    widest = max(range(len(top)), key=lambda n: min(filled(top[n]), filled(top[len(top) // 2]), 3))
    if position is None and of_nodes:
        position = widest
    elif position is None and (chosen or (options.name_column and not options.nodes)):
        # Its reader says which of the columns is missing.
        return Table(name, columns_of(filter(None, top[widest])), [])
    if position is None:
        position = next((n for n in range(len(top)) if _heads_entities(top, n)), None)
    if position is None:
        return _three_columns(name, kept, widest, options)
    origin, header = kept[position]
    if any(filled(above) >= filled(header) for above in top[:position]):
        raise DataError(f"{origin}: this header has rows of values above it. Move it to the top")
    options.leave_out("lines above the header", position)
    if not header[0]:
        row_names = sum(bool(cells[0]) and not cells[0].isdigit() for _, cells in kept[position + 1 :])
        options.leave_out("values in the first column, which has no name", row_names)
    # Files that were joined repeat their header.
    return _table(name, header, [row for row in kept[position + 1 :] if row[1] != header])


def _is_numbered(cells: Sequence[str]) -> bool:
    """Whether these are the names that pandas, R or a spreadsheet gives to columns that have none."""
    numbers = [match and match[1] for match in (_COUNTER.fullmatch(plain(cell)) for cell in cells if cell)]
    return numbers in (list("012"), list("123"))


def _is_heading(cell: str) -> bool:
    return all(word.lower() in WORDS["heading"] for word in predicate_words(cell.rstrip("0123456789")))


def _heads_entities(top: list[Sequence[str]], position: int) -> bool:
    """Whether a row has a `name` column, and is neither the triple `Tom,name,Thomas` nor the pair `name,Tom`."""
    cells, below = top[position], top[position + 1 :]
    column = next(iter(positions(columns_of(cells), WORDS["name"])), None)
    if column is None or filled(cells) < 2 or any(filled(above) >= filled(cells) for above in top[:position]):
        return False
    names = [row[column] for row in below if len(row) > column]
    is_data = cells[column] in names[:1] or 2 * sum(map(_is_heading, names)) >= len(names)
    if filled(cells) == 3 and column == 1 and cells[0] and not _is_heading(cells[0]):
        return False
    return not is_data and not any(map(NUMBER.fullmatch, cells))


def _three_columns(name: str, rows: list[Row], widest: int, options: ReadOptions) -> Table:
    """Rows of subject, predicate and object, under no header or one whose names settle nothing by themselves."""
    if all(filled(cells) == 1 for _, cells in rows[:widest]):
        options.leave_out("title lines", widest)
        rows, widest = rows[widest:], 0
    top = [cells for _, cells in rows[:TOP_ROWS]]
    margin = min(next(n for n, cell in enumerate(cells) if cell) for _, cells in rows)
    # The row index that pandas and R write has no name.
    margin += not top[0][margin] and filled(top[0]) == 3 and all(cells[margin].isdigit() for cells in top[1:])
    if not any(filled(cells[margin:]) == 3 for cells in top):
        raise unclear(rows[widest][0], columns_of(top[widest]))
    for origin, cells in rows:
        if any(cells[margin + 3 :]) or len(cells) < margin + 3 or filled(cells) == 1:
            found = ", ".join(repr(cell[:30]) for cell in cells[:8] if cell)
            advice = (
                "Put a value that holds the separator in double quotes. Further columns need a header, "
                "and --columns or --name-column if its names are your own"
                if filled(cells) > 3
                else "A title or comment line must start with #"
            )
            raise DataError(f"{origin}: expected subject, predicate and object, but found {found}. {advice}")
    body = [(origin, cells[margin : margin + 3]) for origin, cells in rows] if margin else rows
    if _starts_with_header(body):
        options.notice(rows[0][0], "read this row as the header of subject, predicate and object")
        body = body[1:]
    _check_order(name, body)
    return _table(name, Triple._fields, body)


def _check_order(name: str, rows: list[Row]) -> None:
    """Refuse rows whose predicates seem to be in the first or the last column."""
    sample = [cells[:3] for _, cells in rows[:: 1 + len(rows) // _SAMPLE_ROWS]]
    first, middle, last = (list(dict.fromkeys(filter(None, column))) for column in zip(*sample, strict=True))
    for own, other, roles in (
        (last, first, "subject=1,predicate=3,object=2"),
        (first, last, "subject=2,predicate=1,object=3"),
    ):
        if len(own) <= len(middle) and _are_predicates(own, middle, set(other)):
            raise DataError(
                f"{name}: {own[0][:40]!r} looks more like a predicate than {middle[0][:40]!r} in the second column. "
                f"Give the order, such as --columns {roles}, or subject=1,predicate=2,object=3 if it is the usual one"
            )


def _are_predicates(own: list[str], middle: list[str], other: set[str]) -> bool:
    """Whether an outer column's values are likelier to be the predicates than the middle one's. Each is listed once."""
    # In any language, predicates are few, and it is entities that stand in two columns.
    are_entities = 5 * len(other.intersection(middle)) >= len(middle) >= 2 * len(own)
    if are_entities and {*other, *middle}.isdisjoint(own):
        return True
    own, middle = own[:TOP_ROWS], middle[:TOP_ROWS]
    # Plain words, such as "spouse", may be objects, so they count only beside several names or numbers.
    is_predicate = is_common_words if len(middle) > 1 and are_values(middle) else is_relation
    return 2 * sum(map(is_predicate, own)) > len(own) and not any(map(is_relation, middle))


def _starts_with_header(rows: list[Row]) -> bool:
    """Raises `UnclearTable` where the first row looks like a header but could be a triple."""
    origin, first = rows[0][0], rows[0][1][:3]
    below = [cells for _, cells in rows[1:TOP_ROWS]]
    if _is_numbered(first):
        return bool(below) and not below[0][1].isdigit()
    if not below or not all(first) or any(cells[n] == first[n] for _, cells in rows[1:] for n in range(3)):
        return False
    header = columns_of(first)
    known = [
        len(column.key) > 1 and column.key in NAMES[role] for column, role in zip(header, Triple._fields, strict=True)
    ]
    is_vague = header[1].key in WORDS["vague predicate"]
    # Two known names in their usual places mark a header whose third name is the user's own.
    if sum(known) == 2 and not (is_vague and known[1]) and header[0].key not in WORDS["name"]:
        return True
    headings = [is_known or _is_heading(cell) for is_known, cell in zip(known, first, strict=True)]
    styles, columns = {_style(cell) for cell in first}, [{_style(cells[n]) for cells in below} for n in range(3)]
    is_doubtful = headings[0] and any(headings[1:])
    if len(styles) == 1 and styles != {"number"}:
        # Objects are of all kinds, so one row below proves nothing about them.
        stands_out = any(styles.isdisjoint(own) for own in columns[: 2 + (len(below) > 1)])
        heads_values = are_values(cells[1] for cells in below) and not are_values(first[1:2])
        is_doubtful = headings[0] or stands_out or heads_values or _stands_apart(rows)
    is_doubtful = is_doubtful or (known[1] and not is_vague)
    # A lone word with a capital may be of another language, as "Was" is.
    if is_doubtful and not re.fullmatch("[A-Z][a-z]+", first[1]):
        is_doubtful = not verb_phrase([word.lower() for word in predicate_words(first[1])], "other")
    if is_doubtful or (columns[1] == {"number"} and _style(first[1]) != "number"):
        raise unclear(origin, header)
    return False


def _stands_apart(rows: list[Row]) -> bool:
    """Whether the first row shares no value with the others, though nearly all of them share their predicates."""
    uses = Counter(cells[1] for _, cells in rows)
    # The share of predicates that are used once is the chance that a row of data has a new one (Good 1953).
    is_unlikely = 5 * list(uses.values()).count(1) <= len(rows)
    first = set(rows[0][1][:3])
    return is_unlikely and all(first.isdisjoint(cells) for _, cells in rows[1:])


def are_values(texts: Iterable[str]) -> bool:
    """Whether a column holds numbers and proper names, where predicates would be ordinary words."""
    votes = [
        _style(text) == "number"
        or (_style(text) == "title" and not all(is_word(word.lower()) for word in predicate_words(text)))
        for text in islice(texts, TOP_ROWS)
    ]
    return 2 * sum(votes) > len(votes)


def _style(cell: str) -> str:
    if re.match(r"\W?\d", cell):
        return "number"
    return "upper" if cell.isupper() else "title" if cell[:1].isupper() else "lower"


def _table(name: str, header: Sequence[str], body: list[Row]) -> Table:
    """Refuses a row that an unquoted separator inside a value has shifted to the right."""
    columns = [n for n, label in enumerate(header) if label]
    # A row index is a first column with no name.
    blank = [n for n, label in enumerate(header) if n and not label]
    width = len(header)
    # Where the last column may be empty, a shifted row shows only by having one cell more than the others.
    last_is_optional = triple_columns(columns_of(header)).get("object", 0) < width - 1
    usual = max(width, min((len(cells) for _, cells in body), default=0))
    check_padding(name, width * len(body), sum(len(cells) for _, cells in body))
    rows: list[Row] = []
    for row in body:
        origin, cells = row
        if len(cells) != width or len(columns) != width:
            is_shifted = last_is_optional and len(cells) > usual and cells[width - 1]
            if is_shifted or any(cells[width:]) or any(cells[n] for n in blank if n < len(cells)):
                raise DataError(
                    f"{origin}: more values than the columns {', '.join(filter(None, header))}. "
                    "Put a value that holds the separator in double quotes, and name every column"
                )
            row = origin, [cells[n] if n < len(cells) else "" for n in columns]
        rows.append(row)
    return Table(name, columns_of(header[n] for n in columns), rows)
