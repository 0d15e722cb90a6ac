import weakref
from datetime import date, datetime
from decimal import Decimal

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from dealer_assist.files import workbooks
from dealer_assist.files.workbooks import Heading, Sheet, write_workbook


def written(folder, rows):
    write_workbook(folder / "book.xlsx", [Sheet("List", [Heading("=Head")], rows)])
    return load_workbook(folder / "book.xlsx")


def test_text_stays_text_whatever_it_looks_like(tmp_path):
    texts = [
        "007",
        "3/4",
        "=1+1",
        "+1",
        "@A1",
        "#N/A",
        "1e5",
        "TRUE",
        " <b>&\n x",
        "a\0\x1b\rb\uffff",
        "_x0041_",
    ]
    cells = [cell for (cell,) in written(tmp_path, [[text] for text in texts])["List"]]
    assert [unescape(cell.value) for cell in cells] == ["=Head", *texts]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}


def test_numbers_and_times_are_typed(tmp_path):
    headings = [Heading("a", "#,##0.00"), Heading("b"), Heading("c", "yyyy-mm-dd"), Heading("d")]
    row = [Decimal("-1375.50"), 0, date(2026, 6, 15), None]
    write_workbook(tmp_path / "book.xlsx", [Sheet("List", headings, [row])])
    sheet = load_workbook(tmp_path / "book.xlsx")["List"]
    assert list(sheet.values)[1] == (-1375.5, 0, datetime(2026, 6, 15), None)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:D2")


def test_a_cell_takes_nothing_over_from_its_neighbours(tmp_path):
    rows = [[1, None, "a"], [None, 2, 3], ["4", None, None]]
    write_workbook(tmp_path / "book.xlsx", [Sheet("List", [Heading(label) for label in "abc"], rows)])
    assert [list(row) for row in load_workbook(tmp_path / "book.xlsx")["List"].values][1:] == rows


def test_a_list_too_long_for_a_sheet_goes_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "SHEET_ROWS", 3)
    book = written(tmp_path, ([n] for n in range(4)))
    assert {sheet.title: [n for (n,) in sheet.values] for sheet in book} == {
        "List": ["=Head", 0, 1],
        "List 2": ["=Head", 2, 3],
    }


def test_a_long_list_is_never_in_memory(tmp_path):
    class Row(list):
        pass

    alive, most = weakref.WeakValueDictionary(), []

    def rows():
        for n in range(1000):
            alive[n] = row = Row([n])
            most.append(len(alive))
            yield row

    assert written(tmp_path, rows())["List"].max_row == 1001
    assert max(most) < 250
