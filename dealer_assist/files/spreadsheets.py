"""CSV as spreadsheets save it."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from dealer_assist.core.errors import InputError
from dealer_assist.files.documents import ENCODING, reading

_SEPARATORS = ",;\t|"
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_MAX_TITLE_ROWS = 20
_CHARACTERS_PER_LINE = 16  # The least that a list at its limit has.
_MAX_LINE_CHARACTERS = 100_000


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # By column. Empty where the file has no such column.
    separator: str  # With any but a comma, a comma in a number may be the decimal sign.


def read_rows(
    path: Path, columns: Mapping[str, Collection[str]], required: Collection[str], max_characters: int
) -> Iterator[Row]:
    """`columns` gives each column's other names. Titles, empty rows and further columns are passed over."""
    names = {_plain(name): column for column, others in columns.items() for name in (column, *others)}
    with reading(path), path.open(encoding=ENCODING, newline="") as file:
        text = file.read(max_characters + 1)
        if len(text) > max_characters:
            raise InputError(f"is longer than {max_characters:,} characters")
        if max(map(text.count, "\r\n")) > (most := max_characters // _CHARACTERS_PER_LINE):
            raise InputError(f"has more than {most:,} lines")
        for separator in _SEPARATORS:
            lines = _lines(text, separator)
            for _, (line, cells) in zip(range(_MAX_TITLE_ROWS), lines, strict=False):
                header = [names.get(_plain(cell)) for cell in cells]
                if set(required) <= set(header):
                    if twice := [column for column in columns if header.count(column) > 1]:
                        raise InputError(f"line {line}: two columns give the {twice[0]}: remove one")
                    yield from _rows(lines, header, cells, columns, separator)
                    return
        raise InputError(f"has no header row that names the columns {' and '.join(required)}")


def _rows(
    lines: Iterator[tuple[int, list[str]]],
    header: list[str | None],
    titles: list[str],
    columns: Collection[str],
    separator: str,
) -> Iterator[Row]:
    for line, cells in lines:
        if any(cells[len(header) :]):
            raise InputError(
                f"line {line}: has more cells than the header: quote a cell that holds {separator!r}"
            )
        if cells != titles:  # Joined files repeat their header.
            given = {column: cell for column, cell in zip(header, cells, strict=False) if column}
            yield Row(line, dict.fromkeys(columns, "") | given, separator)


def _lines(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(_short_lines(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(row) and any(cells := [_text_of(cell) for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: is not CSV: {error}") from None


def _short_lines(text: str) -> Iterator[str]:
    for number, line in enumerate(_LINE.finditer(text), 1):
        if line.end() - line.start() > _MAX_LINE_CHARACTERS:
            raise InputError(f"line {number}: is longer than {_MAX_LINE_CHARACTERS:,} characters")
        yield line[0]


def _text_of(cell: str) -> str:
    """Without the marks that keep a spreadsheet from taking text for a number or a formula."""
    cell = cell.strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.removeprefix("'")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())
