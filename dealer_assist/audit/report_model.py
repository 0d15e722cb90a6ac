"""What every report looks like, and its CSV."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, Self, TextIO

from pydantic import AwareDatetime, Field

from dealer_assist.core.model import Model, added
from dealer_assist.files.csv_output import amount_cell, time_cell, write_csv
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import RoundKey
from dealer_assist.journal.search.sparse_entries import Stretch

ReportName = Literal[
    "days",
    "shifts",
    "tables",
    "games",
    "bets",
    "dealers",
    "exceptions",
    "devices",
    "closings",
    "drop",
    "notes",
    "meters",
    "meter-moves",
    "rounds",
    "wagers",
    "buy-ins",
    "payout-errors",
    "ratings",
    "large-cash",
]
# An amount is in hundredths of the currency, a percentage or a rate in hundredths of itself,
# and a time in milliseconds since 1970.
ColumnKind = Literal["text", "count", "amount", "percent", "rate", "time"]
Cell = int | str | None

_Text = Annotated[str, Field(max_length=100)]
_Number = Annotated[int, Field(ge=0, le=10**15)]
_Moment = Annotated[
    AwareDatetime, Field(gt=datetime(2, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))
]
_PERIOD_AND_TABLE = {"first_day", "last_day", "since", "until", "table"}


class Scope(Model):
    """Gaming days, both included, and one table or all. The rest picks the rows behind a figure."""

    first_day: date | None = None
    last_day: date | None = None
    table: _Text | None = None
    since: _Moment | None = added(None)  # Both included.
    until: _Moment | None = added(None)
    shift: _Number | None = added(None)
    epoch: _Number | None = added(None)  # Without what a restore had cut off from this epoch's past.
    dealer: _Text | None = added(None)
    game: _Text | None = added(None)
    bet: _Text | None = added(None)
    currency: _Text | None = added(None)
    player: _Text | None = added(None)
    kind: _Text | None = added(None)  # Of an exception.
    device: _Text | None = added(None)
    fault: Annotated[str, Field(max_length=500)] | None = added(None)

    @property
    def narrowing(self) -> dict[str, Cell]:
        return self.model_dump(exclude=_PERIOD_AND_TABLE)

    def widened(self) -> Self:
        return self.model_copy(update=dict.fromkeys(self.narrowing))

    def narrowed(self, cells: Mapping[str, Cell]) -> Self:
        """To the row that these cells name."""
        named: dict[str, object] = dict(cells)
        if day := named.pop("day", None):
            named["first_day"] = named["last_day"] = date.fromisoformat(str(day))
        return self.model_copy(update=named)

    def rounds(self, **more: object) -> RoundFilter:
        return RoundFilter.model_validate(self.model_dump(include=set(RoundFilter.model_fields)) | more)

    def stretch(self) -> Stretch:
        days = {"first_day": self.first_day, "last_day": self.last_day}
        moments = {"since_ms": self.since, "until_ms": self.until}
        given: dict[str, object] = {name: str(day) for name, day in days.items() if day}
        given |= {name: round(at.timestamp() * 1000) for name, at in moments.items() if at}
        return Stretch._make((Stretch(table=self.table)._asdict() | given).values())

    def query(self) -> dict[str, Cell]:
        """For a URL. Validating it gives this scope again."""
        return self.model_dump(mode="json", exclude_none=True)


class Column(Model):
    key: str
    label: str
    kind: ColumnKind
    behind: ReportName | None = None  # The list whose rows, within a row's `scope`, give the figure.


class Row(Model):
    cells: dict[str, Cell]  # By column key.
    scope: Scope | None = None  # What the row's figures are made of.
    rounds: RoundFilter | None = None  # The rounds behind the row.
    links: dict[str, RoundFilter] = Field(default_factory=dict)  # By key, for cells that count only some.
    round: RoundKey | None = None  # In a list, the one round that the row is about. It may be in play.


class Tally(Model):
    """How many of a list's rows have each value in these columns. Of the whole list, also if it is cut."""

    keys: tuple[str, ...]
    rows: tuple[Row, ...]  # Each with a cell `count`.


class Contents(NamedTuple):
    columns: Sequence[Column]
    rows: Iterable[Row]  # A list's are made as they are read, and only once.
    totals: Sequence[Row] = ()
    tallies: Sequence[Tally] = ()
    note: str = ""
    pending: bool = False

    def write_csv(self, out: TextIO) -> None:
        """Without the totals, so that a column adds up."""
        write_csv(out, [[column.label for column in self.columns]])
        write_csv(out, ([_csv_cell(row.cells.get(c.key), c.kind) for c in self.columns] for row in self.rows))


class Report(Model):
    name: str
    title: str
    scope: Scope
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    totals: tuple[Row, ...] = ()  # One for each currency.
    tallies: tuple[Tally, ...] = ()
    complete: bool = True  # False where a list was cut to its first rows.
    note: str = ""  # To show under the table.
    pending: bool = False  # Some theoretical win is still being computed: ask again.
    warning: str = ""  # Why the figures are not to be trusted.


def columns(**labelled: tuple[str, ColumnKind] | tuple[str, ColumnKind, ReportName]) -> tuple[Column, ...]:
    return tuple(
        Column.model_validate(dict(zip(Column.model_fields, (key, *rest), strict=False)))
        for key, rest in labelled.items()
    )


def inserted(heads: Sequence[Column], after: str, more: Iterable[Column]) -> tuple[Column, ...]:
    place = [column.key for column in heads].index(after) + 1
    return (*heads[:place], *more, *heads[place:])


def hundredths(part: int, whole: int) -> int | None:
    """The ratio in hundredths, to the nearest."""
    return (part * 200 + whole) // (2 * whole) if whole else None


def _csv_cell(cell: Cell, kind: ColumnKind) -> Cell | Decimal:
    if not isinstance(cell, int) or kind in ("text", "count"):
        return cell
    return time_cell(cell) if kind == "time" else amount_cell(cell)
