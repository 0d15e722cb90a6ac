"""The cells of a list, from a workbook or from text with any separator."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bs4 import UnicodeDammit

from dealer_assist.core.errors import InputError
from dealer_assist.core.text import as_seen
from dealer_assist.files.workbooks import is_workbook, read_workbook

_SEPARATORS = ",;\t|"
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_BYTES_PER_LINE = 16  # The least that a list at its limit has.
_MAX_LINE_CHARACTERS = 100_000


class Saved(NamedTuple):
    name: str
    data: bytes


class Line(NamedTuple):
    number: int
    cells: list[str]
    broken: list[str]  # The cells with a line break, as they were written.


class Grid(NamedTuple):
    lines: Iterator[Line]  # Without the empty ones.
    separator: str = ""  # A workbook has none.
    sheet: str = ""


def load(path: Path, max_bytes: int) -> Saved:
    with path.open("rb") as file:
        return Saved(path.name, file.read(max_bytes + 1))


def grids(file: Saved, max_bytes: int, sheet: str | None = None) -> list[Grid]:
    """Each way in which the file could be divided. Only its header can tell which is meant."""
    if len(file.data) > max_bytes:
        raise InputError(f"is longer than {max_bytes:,} bytes")
    if is_workbook(file.name):
        return [_sheet_of(read_workbook(file.data, max_bytes), sheet)]
    text = UnicodeDammit(file.data, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError("is not text: save it as CSV UTF-8, or as .xlsx")
    if max(map(text.count, "\r\n")) > (most := max_bytes // _BYTES_PER_LINE):
        raise InputError(f"has more than {most:,} lines")
    return [Grid(_filled(_records(text, separator)), separator) for separator in _SEPARATORS]


def _sheet_of(sheets: dict[str, list[tuple[int, list[str]]]], wanted: str | None) -> Grid:
    """None is passed over unasked: a second sheet may list the stolen chips."""
    names = [name for name in sheets if wanted is None or name.casefold() == wanted.casefold()]
    if not sheets:
        raise InputError("is empty")
    if len(names) != 1:
        listed = ", ".join(map(repr, list(sheets)[:10]))
        raise InputError(f"has the sheets {listed}: choose one with --sheet, or save it as a file of its own")
    rows = sheets[names[0]]
    width = max(len(cells) for _, cells in rows)
    return Grid(
        _filled((number, cells + [""] * (width - len(cells))) for number, cells in rows), sheet=names[0]
    )


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the line on which it begins."""
    ended, first = False, 1

    def lines() -> Iterator[str]:
        nonlocal ended
        for number, line in enumerate(_LINE.finditer(text), 1):
            if line.end() - line.start() > _MAX_LINE_CHARACTERS:
                raise InputError(f"line {number}: is longer than {_MAX_LINE_CHARACTERS:,} characters")
            yield line[0]
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # No line is too long for a cell, so only an open quote makes one.
        for record in reader:
            if ended:  # In the middle of this record.
                break
            yield first, record
            first = reader.line_num + 1
        else:
            return
    raise InputError(f'line {first}: a quote (") is never closed, and would swallow the lines after it')


def _filled(records: Iterator[tuple[int, list[str]]]) -> Iterator[Line]:
    for number, record in records:
        if any(record) and any(cells := [_text_of(cell) for cell in record]):
            yield Line(number, cells, [cell for cell in record if "\n" in cell or "\r" in cell])


def _text_of(cell: str) -> str:
    """Without the marks that keep a spreadsheet from taking text for a number or a formula."""
    cell = (cell if cell.isascii() else as_seen(cell)).strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.removeprefix("'")
