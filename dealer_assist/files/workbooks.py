"""Workbooks (.xlsx) whose cells are typed, so that a spreadsheet guesses nothing."""

import re
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from io import BytesIO
from itertools import chain, count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from dealer_assist.core.errors import InputError

if TYPE_CHECKING:
    from openpyxl import Workbook
    from openpyxl.cell import Cell

Value = str | int | Decimal | date | None

SHEET_ROWS = 1_048_576  # The most that a spreadsheet opens.
_SAMPLE_ROWS, _WIDEST = 200, 60
MAX_COLUMNS = 256
UNSAVED = "(a formula with no saved value)"
_XML = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
# In a number format: quoted text, a currency, an escaped or bare sign; padding and colours; the number.
_FORMAT_PART = re.compile(r'"([^"]*)"|\[\$([^\]-]*)[^\]]*\]|\\(.)|([$€£¥¢])|[_*].|\[[^\]]*\]|([0#?]|General)')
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
    """Each sheet's filled rows with their numbers, as text. A formula gives its saved value, or `UNSAVED`."""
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
    rows: dict[int, list[str]] = {}
    for number, row in enumerate(page.iter_rows(), 1):
        if number > SHEET_ROWS or len(row) > MAX_COLUMNS:
            raise InputError(f"has more than {SHEET_ROWS:,} rows or {MAX_COLUMNS} columns")
        if any(cells := [_text_in(cell) for cell in row]):
            rows[number] = cells
    unsaved, merged = _unsaved_and_merged(page)
    for number, column in unsaved:
        _put(rows.setdefault(number, []), column, UNSAVED)
    numbers, covered = sorted(rows), set[tuple[int, int]]()
    for column, top, _, bottom in merged:  # A merged cell speaks for every row beside it.
        text = "".join(rows.get(top, [])[column - 1 : column])
        for number in numbers[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
            if (number, column) in covered or column > MAX_COLUMNS:
                raise InputError(f"line {number}: has merged cells that cannot be read: unmerge them")
            covered.add((number, column))
            _put(rows[number], column, text)
    return [(number, rows[number]) for number in numbers]


def _unsaved_and_merged(page: Any) -> tuple[list[tuple[int, int]], list[Any]]:
    """openpyxl tells neither while it streams, and its other mode builds every cell of a merged range."""
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

    unsaved, merged = [], []
    with page._get_source() as source:
        for _, element in iterparse(source):
            if element.tag == f"{_XML}mergeCell":
                merged.append(range_boundaries(element.attrib["ref"]))
            elif element.tag == f"{_XML}row":
                element.clear()
            elif element.tag == f"{_XML}c" and element.find(f"{_XML}f") is not None:
                saved = element.findtext(f"{_XML}v")
                if not saved and (saved, element.get("t")) != ("", "str"):  # Empty text is a value.
                    unsaved.append(coordinate_to_tuple(element.attrib["r"]))
    return unsaved, merged


def _put(cells: list[str], column: int, text: str) -> None:
    cells += [""] * (column - len(cells))
    cells[column - 1] = text


def _text_in(cell: Any) -> str:
    """A spreadsheet shows 15 digits, and the currency or unit that the cell's format adds."""
    if (value := cell.value) is None or type(value) not in (int, float):
        return "" if value is None else str(value)
    before, after = _units_of(cell.number_format)
    return f"{before}{format(value, '.15G') if isinstance(value, float) else value} {after}".strip()


@lru_cache(maxsize=256)
def _units_of(number_format: str) -> tuple[str, str]:
    sides, past_number = ["", ""], False
    for *texts, number in _FORMAT_PART.findall(number_format.partition(";")[0][:255]):
        past_number |= bool(number)
        sides[past_number] += "".join(texts)
    before, after = (side.strip() if past_number and re.search(r"[\w$€£¥¢]", side) else "" for side in sides)
    return before, after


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
