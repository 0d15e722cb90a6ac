"""A report as a file to take away: CSV for programs, and a workbook or a locale's CSV for spreadsheets."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from pathlib import Path

from dealer_assist.analysis.theory import TheoryMissing
from dealer_assist.audit.report_model import Column, ColumnKind, Contents, ReportName, Row, Scope
from dealer_assist.audit.reports import TITLES, as_reported, await_figures, contents
from dealer_assist.core.errors import InputError
from dealer_assist.files.csv_output import Percentage
from dealer_assist.files.workbooks import Heading, Sheet, Value, write_workbook
from dealer_assist.journal.database import open_for_reading
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.report_cells import heading_of, narrowing_words, text_of
from dealer_assist.pit.pages.report_periods import Choice, is_backwards
from dealer_assist.pit.queries import Unanswered
from dealer_assist.wording.conventions import spreadsheet
from dealer_assist.wording.formats import moment
from dealer_assist.wording.language import PLAIN, say, say_in, speaking

_THEORY_WAIT_S = 80  # A query may take two minutes in all.
_FORMATS: dict[ColumnKind, str] = {
    "text": "yyyy-mm-dd",  # Of these only the gaming day is no text.
    "count": "0",
    "amount": "#,##0.00",
    "percent": "0.00%",
    "rate": "0.00",
    "time": "yyyy-mm-dd hh:mm:ss",
}
_TOTALS = "currency rounds voids wagered win theoretical low high drop hold variance"
_RELEASED = {
    "days": f"day {_TOTALS}",
    "shifts": f"table shift {_TOTALS}",
    "tables": f"table {_TOTALS}",
    "games": f"game {_TOTALS}",
    "bets": "game bet currency rounds placed wagered win theoretical low high margin",
    "dealers": "name dealer currency rounds pace errors error_value voids by_hand corrected",
    "exceptions": (
        "at_ms day table round kind seat amount currency detail dealer author approver alert closed_by"
    ),
    "devices": "at_ms day table round device detail seconds",
    "closings": "at_ms day table shift amount currency author approver detail",
    "drop": "at_ms day table shift recorded counted difference tips currency counted_by counts",
}


def save(
    journal: Path, name: ReportName, choice: Choice, target: Path, warning: str = "", for_people: bool = False
) -> None:
    """With every row, in the type of file that the target's name ends in."""
    with open_for_reading(journal) as db:
        directory = Directory(db)
        scope = as_reported(name, choice.resolved(directory.gaming_day(choice.scope.table)))
        if is_backwards(scope):
            raise InputError(say("The period ends before it begins."))
        db.execute("BEGIN")  # One snapshot, so that no round under new rules comes in after the wait.
        try:
            await_figures(db, name, scope, _THEORY_WAIT_S)
        except TheoryMissing as missing:
            raise Unanswered(
                say("Nothing was exported. {missing} Try again in a minute.", missing=missing)
            ) from None
        if target.suffix == ".xlsx":
            made = contents(db, name, scope)
            title = say(TITLES[name])
            about = Sheet(
                say("About"),
                [Heading(say("Report")), Heading(title)],
                _about(scope, made, directory, warning),
            )
            rows = _sheet(title, made, directory)
            with _scratch_in(target.parent):
                write_workbook(target, [about, rows] if warning else [rows, about])
        elif for_people and (locale := spreadsheet()):
            sheet = _sheet(say(TITLES[name]), contents(db, name, scope), directory)
            with target.open("w", encoding="utf-8-sig", newline="") as out:
                locale.write(out, chain([[each.label for each in sheet.headings]], sheet.rows))
        else:
            # The byte order mark makes a spreadsheet read names as UTF-8.
            with target.open("w", encoding="utf-8-sig", newline="") as out, speaking(PLAIN):
                _released_columns_first(name, contents(db, name, scope)).write_csv(out)


def _released_columns_first(name: ReportName, made: Contents) -> Contents:
    """A program may read them by position."""
    places = {key: place for place, key in enumerate(_RELEASED.get(name, "").split())}
    return made._replace(columns=sorted(made.columns, key=lambda column: places.get(column.key, len(places))))


@contextmanager
def _scratch_in(folder: Path) -> Iterator[None]:
    """openpyxl spools each sheet to a temporary file, which a worker that is stopped would leave behind."""
    usual, tempfile.tempdir = tempfile.tempdir, str(folder)
    try:
        yield
    finally:
        tempfile.tempdir = usual


def _sheet(title: str, made: Contents, directory: Directory) -> Sheet:
    """A cell cannot hold a time zone, so times are on the table's clock, and a last column names it."""
    timed = next((column.key for column in made.columns if column.kind == "time"), None)

    def values(row: Row) -> list[Value]:
        cells = [_typed(row, column, directory) for column in made.columns]
        return [*cells, str(directory.zone(str(row.cells["table"])))] if timed else cells

    headings = [Heading(heading_of(column), _FORMATS[column.kind]) for column in made.columns]
    return Sheet(title, headings + [Heading(say("Time zone"))] * bool(timed), map(values, made.rows))


def _typed(row: Row, column: Column, directory: Directory) -> Value:
    cell = row.cells.get(column.key)
    if isinstance(cell, str):
        return date.fromisoformat(cell) if column.key == "day" else text_of(row, column, directory)
    if cell is None or column.kind == "count":
        return cell
    if column.kind == "time":
        zone = directory.zone(str(row.cells["table"]))
        return datetime.fromtimestamp(cell // 1000, zone).replace(tzinfo=None)
    return Percentage(Decimal(cell).scaleb(-4)) if column.kind == "percent" else Decimal(cell).scaleb(-2)


def _about(scope: Scope, made: Contents, directory: Directory, warning: str) -> Iterator[tuple[str, str]]:
    zone = directory.zone(scope.table)

    def when(at_ms: float) -> str:
        return moment(round(at_ms), zone, "with_zone")

    lines = {
        say("Warning"): warning,
        say("First gaming day"): str(scope.first_day or say("The first")),
        say("Last gaming day"): str(scope.last_day or say("The last")),
        say("From"): scope.since and when(scope.since.timestamp() * 1000),
        say("Until"): scope.until and when(scope.until.timestamp() * 1000),
        say("Table"): scope.table or say_in("tables", "All"),
        say("Only"): ", ".join(narrowing_words(scope, directory)),
        say("Exported"): when(time.time() * 1000),
        say("Note"): made.note,
    }
    return ((label, text) for label, text in lines.items() if text)
