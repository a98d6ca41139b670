"""Excel workbooks. Each sheet is a table, and cells keep what their formats show of their meaning."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from graphwriter.data.example import Example
from graphwriter.data.limits import MAX_UNPACKED_BYTES, check_padding, too_large
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.readers.cells import Declared
from graphwriter.data.readers.headers import table_of
from graphwriter.data.readers.roles import UnclearTable
from graphwriter.data.readers.rows import examples_from_table, property_graph
from graphwriter.data.readers.table import WORDS, Row, plain
from graphwriter.errors import DataError, import_extra

# openpyxl's streaming reader reports neither of these.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


@file_format("excel", ".xlsx", ".xlsm", signature="PK\x03\x04", reads_tables=True)
def read_excel(source: InputFile) -> Iterator[Example]:
    options, found = source.options, sheets(source)
    node_sheets = [title for title in found if plain(title) in WORDS["node sheet"] and len(found) > 1]
    nodes = [table_of(f"{source.name}, sheet {t}", found.pop(t), options, of_nodes=True) for t in node_sheets]
    unclear = []
    for title, rows in found.items():
        try:
            table = table_of(f"{source.name}, sheet {title}", rows, options.with_nodes(nodes))
            yield from property_graph(nodes, table, options) if nodes else examples_from_table(table, options)
        except UnclearTable as error:
            unclear.append(error)
    if unclear and len(unclear) == len(found):
        raise unclear[0]
    for reason in unclear:
        options.notice(source.name, f"left out a sheet. {reason}")


def sheets(source: InputFile) -> dict[str, list[Row]]:
    """The rows of each visible sheet that has any, by its title."""
    if source.path is None:
        raise DataError("an Excel workbook cannot be read from standard input. Give the file's name")
    openpyxl = import_extra("openpyxl", "excel")
    try:
        with source.path.open("rb") as file, warnings.catch_warnings():
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                raise too_large(source.name)
            # It warns of styles and extensions that it would lose if it saved the workbook.
            warnings.filterwarnings("ignore", module="openpyxl")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            source.options.leave_out("hidden sheets", len(book.worksheets) - len(visible))
            return {sheet.title: rows for sheet in visible if (rows := _rows(sheet, source))}
    except DataError:
        raise
    except Exception as error:  # A damaged workbook can surface from openpyxl as any type of error.
        raise DataError(f"{source.name}: not a readable .xlsx workbook: {str(error)[:200]}") from None


def _rows(sheet: Any, source: InputFile) -> list[Row]:
    name = f"{source.name}, sheet {sheet.title}"
    with sheet._get_source() as part:
        markup = part.read()
    if formula := _UNCALCULATED.search(markup):
        raise DataError(
            f"{name}: the formula in {formula[1].decode()} has no saved result. Open and save the file in a spreadsheet"
        )
    # Some programs record a wrong size for the sheet.
    sheet.reset_dimensions()
    rows: list[list[str]] = []
    width, size = 1, 0
    for cells in sheet.iter_rows():
        width = max(width, len(cells))
        rows.append(["" if cell.value is None else _text(cell, source) for cell in cells])
        size += len(cells) - rows[-1].count("")
        check_padding(name, width * len(rows), size)
    for row in rows:
        row += [""] * (width - len(row))
    for merged in _MERGED.findall(markup):
        column, first, _, last = import_extra("openpyxl.utils", "excel").range_boundaries(merged.decode())
        # A cell merged downwards holds for each of its rows.
        for number in range(first, min(last, len(rows)) if column <= width else 0):
            rows[number][column - 1] = rows[first - 1][column - 1]
    return [(f"{name}, row {number}", cells) for number, cells in enumerate(rows, 1) if any(cells)]


def _text(cell: Any, source: InputFile) -> str:
    value, style = cell.value, (cell.number_format or "").partition(";")[0]
    if cell.data_type == "e":
        source.options.leave_out("cells that show an error, such as #DIV/0!")
        return ""
    if isinstance(value, str):
        return Declared(value.strip(), "string") if style == "@" else value.strip()
    if isinstance(value, bool):
        return Declared(str(value).lower(), "boolean")
    codes = re.sub(r'"[^"]*"|\[[^\]]*\]|[\\_*].', "", style).lower()
    if isinstance(value, datetime.date):
        text = str(value).removesuffix(" 00:00:00")
        # Excel stores "March 2020" as the first of the month, and hides the day.
        return Declared(text if "d" in codes or "y" not in codes else text[: 7 if "m" in codes else 4], "date")
    if not isinstance(value, int | float):
        return str(value)
    # Excel itself keeps 15 digits.
    if "%" in codes:
        return f"{100 * value:.15g}%"
    text = str(value) if isinstance(value, int) else f"{value:.15g}"
    if re.fullmatch("00+", codes) and text.isdigit():
        return Declared(text.zfill(len(codes)), "string")
    if currency := re.search(r"(?<!\[)\$|[€£¥₹]", style):
        return f"{'-' * (value < 0)}{currency[0]}{text.lstrip('-')}"
    unit = re.search(r'[0#] ?"\s*([^"]+)"$', style)
    # A comma at the end of the digits shows thousands, so the unit is not that of the stored number.
    return f"{text} {unit[1].strip()}" if unit and not codes.strip().endswith(",") else Declared(text, "double")
