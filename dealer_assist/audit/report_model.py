"""What every report looks like, and its CSV."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, TextIO

from pydantic import Field

from dealer_assist.core.model import Model
from dealer_assist.files.csv_output import amount_cell, time_cell, write_csv
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import RoundKey

# An amount is in hundredths of the currency, a percentage or a rate in hundredths of itself,
# and a time in milliseconds since 1970.
ColumnKind = Literal["text", "count", "amount", "percent", "rate", "time"]
Cell = int | str | None


class Scope(Model):
    """Gaming days, both included, and one table or all."""

    first_day: date | None = None
    last_day: date | None = None
    table: Annotated[str, Field(max_length=100)] | None = None

    def rounds(self, **narrowed: object) -> RoundFilter:
        return RoundFilter.model_validate(self.model_dump() | narrowed)


class Column(Model):
    key: str
    label: str
    kind: ColumnKind


class Row(Model):
    cells: dict[str, Cell]  # By column key.
    rounds: RoundFilter | None = None  # The rounds behind the row.
    links: dict[str, RoundFilter] = Field(default_factory=dict)  # By key, for cells that count only some.
    round: RoundKey | None = None  # In a list, the one round that the row is about. It may be in play.


class Contents(NamedTuple):
    columns: Sequence[Column]
    rows: Sequence[Row]
    totals: Sequence[Row] = ()
    complete: bool = True
    note: str = ""
    pending: bool = False


class Report(Model):
    name: str
    title: str
    scope: Scope
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    totals: tuple[Row, ...] = ()  # One for each currency.
    complete: bool = True  # False where a list was cut to its newest rows.
    note: str = ""  # To show under the table.
    pending: bool = False  # Some theoretical win is still being computed: ask again.

    def write_csv(self, out: TextIO) -> None:
        """Without the totals, so that a column adds up."""
        rows = (
            [_csv_cell(row.cells.get(column.key), column.kind) for column in self.columns]
            for row in self.rows
        )
        write_csv(out, [[column.label for column in self.columns], *rows])


def columns(**labelled: tuple[str, ColumnKind]) -> tuple[Column, ...]:
    return tuple(Column(key=key, label=label, kind=kind) for key, (label, kind) in labelled.items())


def hundredths(part: int, whole: int) -> int | None:
    """The ratio in hundredths, to the nearest."""
    return (part * 200 + whole) // (2 * whole) if whole else None


def _csv_cell(cell: Cell, kind: ColumnKind) -> Cell | Decimal:
    if not isinstance(cell, int) or kind in ("text", "count"):
        return cell
    return time_cell(cell) if kind == "time" else amount_cell(cell)
