"""Workbooks (.xlsx) whose cells are typed, so that a spreadsheet guesses nothing."""

import re
import warnings
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from io import BytesIO
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zipfile import ZipFile

from dealer_assist.core.errors import InputError

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell import Cell

Value = str | int | Decimal | date | None

SHEET_ROWS = 1_048_576  # The most that a spreadsheet opens.
_SAMPLE_ROWS, _WIDEST = 200, 60
MAX_COLUMNS = 256
# What XML cannot hold or would change, and text that a spreadsheet would take for such an escape.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Heading(NamedTuple):
    label: str
    number_format: str = "General"  # For all that is no text.


class Sheet(NamedTuple):
    title: str
    headings: Sequence[Heading]
    rows: Iterable[Sequence[Value]]


def is_workbook(name: str) -> bool:
    return name.lower().endswith((".xlsx", ".xlsm"))


def read_workbook(data: bytes, max_bytes: int) -> dict[str, list[tuple[int, list[str]]]]:
    """Each sheet's filled rows with their numbers, as text. A formula gives the value that was saved."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > max_bytes:
            raise InputError(f"is longer than {max_bytes:,} bytes once unpacked: save it as CSV")
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions, which hold no cells.
            book = load_workbook(BytesIO(data), read_only=True, data_only=True)
            return {page.title: rows for page in book.worksheets if (rows := _rows_of(page))}
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise.
        raise InputError("is not a workbook that can be read: save it as .xlsx, without a password") from None


def _rows_of(page: Any) -> list[tuple[int, list[str]]]:
    page.reset_dimensions()  # Some programs state too few rows, and the rest would be dropped.
    rows = []
    for number, values in enumerate(page.iter_rows(values_only=True), 1):
        if number > SHEET_ROWS or len(values) > MAX_COLUMNS:
            raise InputError(f"has more than {SHEET_ROWS:,} rows or {MAX_COLUMNS} columns")
        if any(cells := [_text_in(value) for value in values]):
            rows.append((number, cells))
    return rows


def _text_in(value: object) -> str:
    """A spreadsheet shows 15 digits."""
    return "" if value is None else f"{value:.15G}" if isinstance(value, float) else str(value)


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
