"""A report as a page."""

import time
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.audit.meter_days import LINES, kept_elsewhere
from dealer_assist.audit.report_model import Column, Report, ReportName, Row
from dealer_assist.audit.reports import NAME_COLUMNS, TITLES, as_reported, report, takes_hours
from dealer_assist.audit.theory_columns import THEORY_COLUMNS
from dealer_assist.audit.totals import FIGURES
from dealer_assist.core.text import natural
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import table_ids
from dealer_assist.journal.search.days import recorded_days
from dealer_assist.journal.search.rounds import summary_of
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.meters import statements
from dealer_assist.pit.pages.rendering import Frame, render, round_url
from dealer_assist.pit.pages.report_cells import heading_of, link_of, narrowing_words, report_url, text_of
from dealer_assist.pit.pages.report_charts import charts_of
from dealer_assist.pit.pages.report_periods import Choice, hours_of, is_backwards, presets, with_days
from dealer_assist.pit.pages.report_verdict import finding_of
from dealer_assist.wording.language import N_, say

_LISTED_ROWS = 500
_BEHIND_FIGURES = ("rounds", "wagers", "buy-ins", "payout-errors", "meter-moves")  # They have no tab.
# Columns that most tables, or most days, have no use for.
_RARE = ("extra", "from_meter", *LINES)
# A page shows no ids, so it need not say that these are names.
_OF_NAMES = {
    "author_name": N_("By"),
    "approver_name": N_("Approved by"),
    "closed_by_name": N_("Acknowledged by"),
    "signer_name": N_("Signed by"),
    "counted_by_name": N_("Counted by"),
}
_FIGURES = FIGURES | {column.key: column for column in THEORY_COLUMNS}
_OF_MONEY = ("rounds", "wagered", "win", "theoretical", "drop", "hold")
_HEADLINES = {
    "bets": ("placed", "wagered", "win", "theoretical", "margin"),
    "wagers": ("placed", "wagered", "win", "margin"),
    "dealers": ("rounds", "pace", "errors", "error_value"),
    "payout-errors": ("errors", "error_value", "overruled"),
    "rounds": ("rounds", "pace", "wagered", "win", "theoretical", "low", "high"),
    "buy-ins": ("drop", "win", "hold"),
    "closings": ("amount",),
    "ratings": ("played", "rounds", "wagered", "buy_ins", "net", "theoretical"),
    "meters": (),  # Each meter has its statement.
}


class Cell(NamedTuple):
    text: str
    link: str | None


class Heading(NamedTuple):
    column: Column
    label: str
    link: str  # Sorts by it.
    order: str  # As `aria-sort` has it.


def page(
    journal: Path, frame: Frame, name: ReportName, choice: Choice, warning: str = "", unproven: bool = False
) -> str:
    with open_for_reading(journal) as db:
        db.execute("BEGIN")  # So that the totals are those of the rows, while the tables deal on.
        directory = Directory(db)
        clock = directory.gaming_day(choice.scope.table)
        today = clock.of(time.time_ns() // 1_000_000)
        recorded = recorded_days(db, today)
        scope = as_reported(name, with_days(choice, recorded, today).resolved(clock))
        sort = choice.sort or "name" * (name == "dealers")
        whole = report(db, name, scope, _LISTED_ROWS, sort=sort)
        columns = _worth_showing(whole)
        own = {column.key: column for column in whole.columns}
        headlines = [(_FIGURES | own)[key] for key in _HEADLINES.get(name, _OF_MONEY)]
        shown = (
            whole.rows[-_LISTED_ROWS:]
            if name in ("days", "meters") and not sort
            else whole.rows[:_LISTED_ROWS]
        )

        def cells(row: Row, heads: list[Column]) -> dict[str, Cell]:
            one_round = _round_link(db, row)
            links = {c.key: one_round if c.key in ("at_ms", "round") else link_of(row, c) for c in heads}
            return {c.key: Cell(text_of(row, c, directory), _elsewhere(links[c.key], name)) for c in heads}

        meters = {}
        if name == "meters":
            moves = report(db, "meter-moves", scope, _LISTED_ROWS)
            meters = {
                "statements": list(statements(db, scope)),
                "elsewhere": kept_elsewhere(db),
                "moves": [cells(row, list(moves.columns)) for row in moves.rows],
                "complete": moves.complete,
            }
        return render(
            "report.html",
            frame,
            report=whole,
            warning=warning,
            unproven=unproven,
            sort=choice.sort,
            tabs={each: say(title) for each, title in TITLES.items() if each not in _BEHIND_FIGURES},
            report_url=report_url,
            narrowing=narrowing_words(scope, directory),
            tables=sorted(set(table_ids(db)) - {DESK}, key=natural),
            periods={
                label: scope.model_copy(
                    update={"first_day": first, "last_day": last, "since": None, "until": None}
                )
                for label, (first, last) in presets(recorded, today).items()
            },
            meters=meters,
            takes_hours=takes_hours(name),
            hours=hours_of(scope, clock),
            backwards=is_backwards(scope),
            finding=finding_of(whole, directory),
            headings=[_heading(column, whole, sort) for column in columns],
            headlines=headlines,
            currency=_only_currency(whole),
            rows=[(row.cells.get("verdict"), cells(row, columns)) for row in shown],
            totals=[
                (row.cells.get("verdict"), row.cells["currency"], cells(row, columns + headlines))
                for row in whole.totals
            ],
            cut=not whole.complete or len(shown) < len(whole.rows),
            charts=list(charts_of(whole, directory)),
        )


def _worth_showing(whole: Report) -> list[Column]:
    """Without what another column, or the heading, says already, and without rare ones that are empty."""
    keys = {column.key for column in whole.columns}
    said = {"day": "at_ms" in keys, "currency": bool(_only_currency(whole))} | dict.fromkeys(
        NAME_COLUMNS, True
    )
    rare = keys.intersection(_RARE)
    said |= {key: True for key in rare if not any(row.cells[key] for row in whole.rows)}
    said |= {f"reserve_{line}": True for line in ("opening", *LINES)}  # The statement has them.
    if whole.name == "meters" and len({(row.cells["meter"], row.cells["table"]) for row in whole.rows}) == 1:
        said |= {"meter": True, "table": True}
    return [column for column in whole.columns if not said.get(column.key)]


def _only_currency(whole: Report) -> str:
    currencies = {row.cells.get("currency") for row in (*whole.rows, *whole.totals)} - {None, ""}
    return str(currencies.pop()) if len(currencies) == 1 else ""


def _heading(column: Column, whole: Report, sort: str) -> Heading:
    """The first tap puts names in order, and the largest or newest figure first."""
    first, second = column.key, f"-{column.key}"
    if column.kind != "text":
        first, second = second, first
    order = {column.key: "ascending", f"-{column.key}": "descending"}.get(sort, "")
    link = report_url(whole.name, whole.scope, sort=second if sort == first else first)
    return Heading(
        column, say(_OF_NAMES[column.key]) if column.key in _OF_NAMES else heading_of(column), link, order
    )


def _round_link(db: Database, row: Row) -> str | None:
    """None for a round that is still in play."""
    key = row.round and summary_of(db, row.round.table, row.round.number, row.round.epoch)
    return round_url(key.table, key.number, key.epoch) if key else None


def _elsewhere(link: str | None, name: ReportName) -> str | None:
    """A list's total is made of the rows above it."""
    return None if link and link.startswith(f"/reports/{name}?") else link
