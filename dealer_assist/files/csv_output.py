"""CSV that a spreadsheet cannot mistake for formulas."""

import csv
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from decimal import Decimal
from typing import TextIO

from dealer_assist.core.money import format_amount

# Also after a semicolon, tab or line break, where a spreadsheet of another locale starts a new cell.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]{0,20}[=+\-@])|^(?=\s)""")


def write_csv(out: TextIO, rows: Iterable[Iterable[object]]) -> None:
    """Every `str` is taken for text: give amounts as `amount_cell`."""
    cells = ([_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(out).writerows(cells)


def amount_cell(amount: int) -> Decimal:
    return Decimal(format_amount(amount))


def time_cell(at_ms: int) -> str:
    return datetime.fromtimestamp(at_ms // 1000, UTC).isoformat().replace("+00:00", "Z")
