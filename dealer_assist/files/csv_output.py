"""CSV that a spreadsheet cannot mistake for formulas."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import NamedTuple, TextIO

from dealer_assist.core.money import format_amount

# Also after a semicolon, tab or line break, where a spreadsheet of another locale starts a new cell.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]{0,20}[=+\-@])|^(?=\s)""")
_AFTER_A_COMMA = re.compile(r"""(?<=,)(?=[ "]{0,20}[=+\-@])""")  # Unquoted between semicolons.


def write_csv(out: TextIO, rows: Iterable[Iterable[object]]) -> None:
    """Every `str` is taken for text: give amounts as `amount_cell`."""
    cells = ([_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(out).writerows(cells)


class Spreadsheet(NamedTuple):
    """CSV as a spreadsheet of some locale opens it, with a double click."""

    delimiter: str
    point: str
    day: str  # As for `strftime`.

    def write(self, out: TextIO, rows: Iterable[Iterable[object]]) -> None:
        """The file must begin with a byte order mark, or its accents are misread."""
        csv.writer(out, delimiter=self.delimiter).writerows(map(self._cell, row) for row in rows)

    def _cell(self, cell: object) -> object:
        match cell:
            case str():
                return _AFTER_A_COMMA.sub("'", _FORMULA.sub("'", cell))
            case Percentage():
                return f"{cell.scaleb(2):f}%".replace(".", self.point)
            case Decimal():
                return f"{cell:f}".replace(".", self.point)
            case date():
                return cell.strftime(self.day + " %H:%M:%S" * isinstance(cell, datetime))
        return cell


class Percentage(Decimal):
    """A fraction of one."""


def begin_csv(
    out: TextIO, header: Sequence[str], spreadsheet: Spreadsheet | None
) -> Callable[[Iterable[Iterable[object]]], None]:
    """Gives the writer of its rows. A column `day` holds days, and `at` or `…_at` what `time_cell` gives."""
    if spreadsheet is None:
        write_csv(out, [header])
        return lambda rows: write_csv(out, rows)
    timed = {name for name in header if name.rpartition("_")[2] == "at"}

    def typed(name: str, cell: object) -> object:
        if cell and isinstance(cell, str) and (name in timed or name == "day"):
            return (date if name == "day" else datetime).fromisoformat(cell)
        return cell

    out.write("\ufeff")
    spreadsheet.write(out, [[name + " (UTC)" * (name in timed) for name in header]])
    return lambda rows: spreadsheet.write(out, (map(typed, header, row) for row in rows))


def amount_cell(amount: int) -> Decimal:
    return Decimal(format_amount(amount))


def time_cell(at_ms: int) -> str:
    return datetime.fromtimestamp(at_ms // 1000, UTC).isoformat().replace("+00:00", "Z")
