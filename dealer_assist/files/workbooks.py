"""Workbooks (.xlsx) whose cells are typed, so that a spreadsheet guesses nothing."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell import Cell

Value = str | int | Decimal | date | None

SHEET_ROWS = 1_048_576  # The most that a spreadsheet opens.
_SAMPLE_ROWS, _WIDEST = 200, 60
# What XML cannot hold or would change, and text that a spreadsheet would take for such an escape.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Heading(NamedTuple):
    label: str
    number_format: str = "General"  # For all that is no text.


class Sheet(NamedTuple):
    title: str
    headings: Sequence[Heading]
    rows: Iterable[Sequence[Value]]


def write_workbook(path: Path, sheets: Iterable[Sheet]) -> None:
    """One row is in memory at a time. Every `str` stays text, and a list too long for a sheet gets more."""
    from openpyxl import Workbook  # It loads NumPy, which a table's own process goes without.

    book = Workbook(write_only=True)
    for sheet in sheets:
        rows = iter(sheet.rows)
        for part in count(1):
            sample = list(islice(rows, min(_SAMPLE_ROWS, SHEET_ROWS - 1)))
            if part > 1 and not sample:
                break
            title = sheet.title if part == 1 else f"{sheet.title} {part}"
            rest = islice(rows, SHEET_ROWS - 1 - len(sample))
            _add_sheet(book, Sheet(title, sheet.headings, chain(sample, rest)), sample)
    book.save(path)


def _add_sheet(book: "Workbook", sheet: Sheet, sample: list[Sequence[Value]]) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    page = book.create_sheet(sheet.title)

    @cache
    def styled(column: int, number_format: str) -> "Cell":
        """A row is written as it is appended, so one cell serves a column. Styling each takes long."""
        cell = WriteOnlyCell(page)
        cell.number_format = number_format
        return cell

    def typed(column: int, value: Value) -> "Cell | None":
        if value in (None, ""):
            return None
        if isinstance(value, str):
            return _with_text(styled(column, "@"), value)
        cell = styled(column, sheet.headings[column].number_format)
        cell.value = value
        return cell

    labels = [heading.label for heading in sheet.headings]
    for number, values in enumerate(zip(labels, *sample, strict=True), 1):
        width = max(len(str(value)) for value in values) + 4  # For separators, and the filter's button.
        page.column_dimensions[get_column_letter(number)].width = min(width, _WIDEST)
    page.freeze_panes = "A2"
    header = [_with_text(WriteOnlyCell(page), label) for label in labels]
    for cell in header:
        cell.font, cell.number_format = Font(name="Calibri", size=11, bold=True), "@"
    page.append(header)
    last = 1
    for row in sheet.rows:
        page.append([typed(column, value) for column, value in enumerate(row)])
        last += 1
    page.auto_filter.ref = f"A1:{get_column_letter(len(labels))}{last}"


def _with_text(cell: "Cell", text: str) -> "Cell":
    cell.value = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    cell.data_type = "s"  # Or "=1+1" would be a formula, and "#N/A" an error.
    return cell
