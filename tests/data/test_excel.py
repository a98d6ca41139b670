import datetime

import openpyxl
import pytest

from graphwriter.data.readers import excel, read
from graphwriter.data.typed import Date, Flag, Quantity, Verbatim
from graphwriter.errors import DataError


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def saved(tmp_path):
    def read_saved(book, **options):
        book.save(tmp_path / "book.xlsx")
        return read(tmp_path / "book.xlsx", **options)

    return read_saved


@pytest.mark.parametrize(
    ("value", "style", "text", "typed"),
    [
        (datetime.datetime(1990, 1, 2), "mm-dd-yy", "1990-01-02", Date(1990, 1, 2)),
        (datetime.datetime(1990, 3, 1), "mmm-yy", "1990-03", Date(1990, 3, precision="month")),
        (datetime.datetime(1990, 1, 2, 9, 30), "yyyy-mm-dd hh:mm", "1990-01-02 09:30:00", None),
        (False, "General", "false", Flag(False)),
        (0.07, "0%", "7%", None),
        (0.1 + 0.2, "General", "0.3", Quantity("0.3")),
        (1902, "General", "1902", None),
        (501, "00000", "00501", Verbatim()),
        ("1902", "@", "1902", Verbatim()),
        (1200, '"$"#,##0', "$1200", None),
        (1200, "#,##0 [$€-407]", "€1200", None),
        (72, '0" kg"', "72 kg", None),
    ],
)
def test_a_cell_means_what_its_format_shows(saved, value, style, text, typed):
    book = workbook(firms=[["firm", "figure"], ["Acme", value]])
    book["firms"]["B2"].number_format = style
    [example] = saved(book, name_column="firm")
    assert example.triples == (("Acme", "figure", text),) and example.values.get(example.triples[0]) == typed


def test_sheets_titles_margins_and_merged_cells(saved, caplog):
    facts = [["Our facts"], [], [None, "Subject", "Predicate", "Object"], [None, "A", "p", "B"], [None, None, "q", "C"]]
    people = [["Name", "Age", "Pay"], ["Tom", 30, "#DIV/0!"]]
    book = workbook(facts=facts, people=people, notes=[["Made in May"]], old=[["X", "p", "Y"]])
    book["facts"].merge_cells("B4:B5")
    book["old"].sheet_state = "hidden"
    assert [example.triples for example in saved(book)] == [(("A", "p", "B"), ("A", "q", "C")), (("Tom", "Age", "30"),)]
    assert all(words in caplog.text for words in ("sheet notes", "hidden sheets: 1", "#DIV/0!: 1"))


def test_a_sheet_without_the_named_column_is_left_out(saved, caplog):
    book = workbook(notes=[["Read me"], [None, "by", "Ann", "in May"]], firms=[["firm", "city"], ["Acme", "Oslo"]])
    assert [example.id for example in saved(book, name_column="firm")] == ["Acme"] and "sheet notes" in caplog.text


def test_a_sheet_of_nodes_names_the_edges(saved):
    book = workbook(Edges=[["Source", "Target", "Label"], [1, 2, "knows"]], Nodes=[["Id", "Label"], [1, "A"], [2, "B"]])
    assert [example.triples for example in saved(book)] == [(("A", "knows", "B"),)]


def test_workbooks_that_cannot_be_read(saved, tmp_path, monkeypatch):
    with pytest.raises(DataError, match="B2 has no saved result"):
        saved(workbook(a=[["name", "pay"], ["Tom", "=1+1"]]))
    sparse = workbook(a=[["name", "pay"]])
    sparse["a"]["XFD5000"] = 1
    with pytest.raises(DataError, match="cells"):
        saved(sparse)
    monkeypatch.setattr(excel, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(DataError, match="unpacks to more than"):
        saved(workbook(a=[["A", "p", "B"]]))
    (tmp_path / "text.xlsx").write_text("A,p,B")
    with pytest.raises(DataError, match="not a readable .xlsx"):
        read(tmp_path / "text.xlsx")
