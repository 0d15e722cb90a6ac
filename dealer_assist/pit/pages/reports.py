"""A report as a page with charts, and as CSV."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from dealer_assist.audit.report_model import Column, Report, Row, Scope
from dealer_assist.audit.reports import TITLES, ReportName, report
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.rounds import Choices, choices, summary_of
from dealer_assist.pit.pages.charts import Chart, Figure, chart
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import MINUS, Frame, money, render, round_url, shift_url, url, words
from dealer_assist.wording.formats import moment, number

_LISTED_ROWS = 500
_PERIODS = {"Last day": 1, "7 days": 7, "30 days": 30}
_USUAL_DAYS = 7
_PEOPLE = ("dealer", "author", "approver", "closed_by", "counted_by")
_HEADLINES = (
    "rounds",
    "wagered",
    "win",
    "theoretical",
    "drop",
    "hold",
    "margin",
    "pace",
    "errors",
    "error_value",
)


class _Charted(NamedTuple):
    labels: tuple[str, ...]
    figures: tuple[str, ...] = ()  # With none, each label's rows are counted.
    over_time: bool = False


_CHARTS: dict[ReportName, _Charted] = {
    "days": _Charted(("day",), ("win", "wagered"), over_time=True),
    "shifts": _Charted(("table", "shift"), ("win", "wagered"), over_time=True),
    "tables": _Charted(("table",), ("win", "wagered")),
    "games": _Charted(("game",), ("win", "wagered")),
    "bets": _Charted(("bet", "game"), ("win", "wagered")),
    "dealers": _Charted(("name",), ("pace", "errors")),
    "exceptions": _Charted(("kind", "table")),
    "devices": _Charted(("device", "detail")),
    "closings": _Charted(("table", "shift"), ("amount",)),
    "drop": _Charted(("table", "shift"), ("recorded", "difference")),
}


class Cell(NamedTuple):
    text: str
    link: str | None


def page(journal: Path, frame: Frame, name: ReportName, scope: Scope) -> str:
    with open_for_reading(journal) as db:
        offered = choices(db)
        if not (scope.first_day or scope.last_day):
            scope = _last_days(scope, offered, _USUAL_DAYS)
        whole, directory = report(db, name, scope, _LISTED_ROWS), Directory(db)
        columns = _worth_showing(whole)

        def cells(row: Row) -> dict[str, Cell]:
            key = row.round and summary_of(db, row.round.table, row.round.number, row.round.epoch)
            one_round = round_url(key.table, key.number, key.epoch) if key else None
            return {c.key: Cell(_text(row, c, directory), _link(row, c, one_round)) for c in whole.columns}

        shown = whole.rows[-_LISTED_ROWS:] if name == "days" else whole.rows[:_LISTED_ROWS]
        periods = {label: _last_days(scope, offered, days) for label, days in _PERIODS.items()}
        return render(
            "report.html",
            frame,
            report=whole,
            titles=TITLES,
            choices=offered,
            periods=periods | {"All": _last_days(scope, offered, None)},
            columns=columns,
            headlines=[column for key in _HEADLINES for column in columns if column.key == key][:6],
            rows=[cells(row) for row in shown],
            totals=[cells(row) for row in whole.totals],
            cut=not whole.complete or len(shown) < len(whole.rows),
            charts=list(_charts(whole, _CHARTS[name], directory)),
        )


def save_csv(journal: Path, name: ReportName, scope: Scope, target: Path) -> None:
    # The byte order mark makes a spreadsheet read names as UTF-8.
    with open_for_reading(journal) as db, target.open("w", encoding="utf-8-sig", newline="") as out:
        report(db, name, scope, limit=None).write_csv(out)


def _worth_showing(whole: Report) -> list[Column]:
    """Without what another column, or the headline, says already."""
    keys = {column.key for column in whole.columns}
    said = {"day": "at_ms" in keys, "dealer": "name" in keys, "currency": len(whole.totals) == 1}
    return [column for column in whole.columns if not said.get(column.key)]


def _last_days(scope: Scope, offered: Choices, days: int | None) -> Scope:
    last = offered.last_day or date.today()
    first = last - timedelta(days - 1) if days else offered.first_day or last
    return Scope(first_day=first, last_day=last, table=scope.table)


def _text(row: Row, column: Column, directory: Directory) -> str:
    value = row.cells.get(column.key)
    if value is None:
        return ""
    if isinstance(value, str):
        if column.key in _PEOPLE:
            return directory.name(value)
        if column.key == "game":
            return directory.game_title(value)
        if column.key == "bet":
            return directory.bet_label(str(row.cells["game"]), value) or words(value)
        coded = column.key in ("kind", "alert") or (column.key == "detail" and value.isidentifier())
        return words(value) if coded else value
    match column.kind:
        case "amount":
            return money(value)
        case "percent" | "rate":
            return number(value / 100, 1, MINUS) + "%" * (column.kind == "percent")
        case "time":
            return moment(value, directory.zone(str(row.cells["table"])), "day_and_time")
    return str(value) if column.key in ("round", "shift") else number(value)


def _link(row: Row, column: Column, one_round: str | None = None) -> str | None:
    if column.key == "shift" and isinstance(shift := row.cells.get("shift"), int) and shift:
        return shift_url(str(row.cells["table"]), shift)
    if row.round:
        return one_round if column.key in ("at_ms", "round") else None
    rounds = row.links.get(column.key, row.rounds)
    return url("/find", **rounds.query()) if rounds and column.kind != "text" else None


def _charts(whole: Report, charted: _Charted, directory: Directory) -> Iterator[Chart]:
    column = {column.key: column for column in whole.columns}
    varying = [key for key in charted.labels if len({row.cells[key] for row in whole.rows}) > 1]

    def label(row: Row) -> str:
        parts = {key: _text(row, column[key], directory) for key in varying or charted.labels[:1]}
        return " · ".join(f"Shift {text}" if key == "shift" else text for key, text in parts.items())

    if not charted.figures:
        for key in charted.labels:
            counts = Counter(_text(row, column[key], directory) for row in whole.rows)
            title = f"By {column[key].label.lower()}" + f", of the newest {len(whole.rows)}" * (
                not whole.complete
            )
            if counts:
                yield chart(
                    title, [Figure(text, count, number(count)) for text, count in counts.items()], False
                )
    currencies = dict.fromkeys(row.cells.get("currency") for row in whole.rows)
    for currency in currencies:
        rows = [row for row in whole.rows if row.cells.get("currency") == currency]
        for key in charted.figures:
            figures = [
                Figure(
                    label(row),
                    value,
                    _text(row, column[key], directory),
                    _link(row, column[key]),
                    _band(row, key),
                )
                for row in rows
                if isinstance(value := row.cells.get(key), int)
            ]
            unit = f", {currency}" * (column[key].kind == "amount" or len(currencies) > 1)
            # Shifts of several tables follow no one order in time.
            yield chart(column[key].label + unit, figures, charted.over_time and "table" not in varying)


def _band(row: Row, key: str) -> tuple[int, int] | None:
    low, high = row.cells.get("low"), row.cells.get("high")
    return (low, high) if key == "win" and isinstance(low, int) and isinstance(high, int) else None
