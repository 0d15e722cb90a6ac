"""The reports, by name."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.audit import incident_lists, play_lists, player_lists, totals, tray_lists
from dealer_assist.audit.device_faults import device_faults
from dealer_assist.audit.meter_days import meter_days
from dealer_assist.audit.meter_moves import meter_moves
from dealer_assist.audit.ordering import sorted_rows
from dealer_assist.audit.report_model import Column, Contents, Report, ReportName, Row, Scope
from dealer_assist.audit.theory_columns import wait_for_theory, with_theory, with_theory_by_round
from dealer_assist.core.errors import InputError
from dealer_assist.journal.search.names import Names
from dealer_assist.wording.language import N_, say

_PLAY = ("shift", "dealer", "game", "currency")


class _Definition(NamedTuple):
    title: str
    make: Callable[[Database, Scope], Contents]
    narrows: tuple[str, ...] = _PLAY  # The fields of a scope that it obeys, beside the period and the table.
    theory: Callable[[Database, Scope, Contents], Contents] | None = None
    whole_days: bool = False  # It takes no hours.
    wait: Callable[[Database, Scope, float], None] | None = None  # For figures other than those of `theory`.


_SUMMARIES: dict[ReportName, _Definition] = {
    "days": _Definition(N_("By gaming day"), partial(totals.money_totals, keys=("day",)), theory=with_theory),
    "shifts": _Definition(N_("By shift"), totals.shift_totals, theory=with_theory),
    "tables": _Definition(N_("By table"), partial(totals.money_totals, keys=("table",)), theory=with_theory),
    "games": _Definition(N_("By game"), partial(totals.money_totals, keys=("game",)), theory=with_theory),
    "bets": _Definition(N_("By bet"), totals.bet_totals, (*_PLAY, "bet"), with_theory),
    "dealers": _Definition(N_("By dealer"), totals.dealer_totals),
    "meters": _Definition(N_("Meter"), meter_days, (), whole_days=True),
}
_REPORTS: dict[ReportName, _Definition] = {
    **_SUMMARIES,
    "exceptions": _Definition(N_("Exceptions"), incident_lists.exceptions, (*_PLAY, "kind")),
    "devices": _Definition(N_("Device faults"), device_faults, ("device", "fault")),
    "closings": _Definition(N_("Closings"), tray_lists.closings),
    "drop": _Definition(N_("Drop"), tray_lists.drops),
    "notes": _Definition(N_("Notes"), incident_lists.notes, ()),
    "ratings": _Definition(
        N_("Ratings"), player_lists.sittings, ("player",), whole_days=True, wait=player_lists.wait_for_ratings
    ),
    "large-cash": _Definition(N_("Large cash"), player_lists.large_cash, (), whole_days=True),
    "rounds": _Definition(N_("Rounds"), play_lists.rounds, (*_PLAY, "bet"), with_theory_by_round),
    "wagers": _Definition(N_("Bets placed"), play_lists.wagers, (*_PLAY, "bet")),
    "buy-ins": _Definition(N_("Buy-ins"), tray_lists.buy_ins, (*_PLAY, "epoch")),
    "payout-errors": _Definition(N_("Payout errors"), play_lists.payout_errors),
    "meter-moves": _Definition(N_("Wins and adjustments"), meter_moves, (), whole_days=True),
}
TITLES = {name: definition.title for name, definition in _REPORTS.items()}
# For each column of staff ids, that of their names.
NAME_COLUMNS = {
    key: Column(key=name_key, label=label, kind="text")
    for key, name_key, label in (
        ("dealer", "name", N_("Dealer")),
        ("author", "author_name", N_("By (name)")),
        ("approver", "approver_name", N_("Approved by (name)")),
        ("closed_by", "closed_by_name", N_("Acknowledged by (name)")),
        ("signer", "signer_name", N_("Signed by (name)")),
        ("counted_by", "counted_by_name", N_("Counted by (name)")),
    )
}


def report(
    db: Database, name: ReportName, scope: Scope, limit: int | None = 500, theory: bool = True, sort: str = ""
) -> Report:
    """`limit` cuts a list to its first rows, never a summary. `sort` is a key, or "-key" to descend."""
    made, limit = contents(db, name, scope, theory), None if name in _SUMMARIES else limit
    key, most = sort.removeprefix("-"), None if limit is None else limit + 1
    if sort and all(column.key != key for column in made.columns):
        raise InputError(
            say("{report} has no column {key} to sort by.", report=say(TITLES[name]), key=repr(key[:40]))
        )
    rows = sorted_rows(made.rows, key, key != sort, most) if sort else list(islice(made.rows, most))
    cut = made._replace(rows=rows[:limit])
    scope = as_reported(name, scope)
    return Report(name=name, title=TITLES[name], scope=scope, complete=len(rows) != most, **cut._asdict())


def contents(db: Database, name: ReportName, scope: Scope, theory: bool = True) -> Contents:
    """With every row. `theory` adds the theoretical win, as far as it is known by now."""
    definition = _REPORTS[name]
    for field in scope.narrowing.keys() - definition.narrows:
        raise InputError(
            say("{report} cannot be narrowed by {field}.", report=say(definition.title), field=field)
        )
    made = definition.make(db, as_reported(name, scope))
    if theory and definition.theory:
        made = definition.theory(db, scope, made)
    return _with_names(made, Names(db))


def takes_hours(name: ReportName) -> bool:
    return not _REPORTS[name].whole_days


def as_reported(name: ReportName, scope: Scope) -> Scope:
    return scope if takes_hours(name) else scope.model_copy(update={"since": None, "until": None})


def await_figures(db: Database, name: ReportName, scope: Scope, wait_s: float) -> None:
    """Until nothing in the report is pending. Raises `TheoryMissing` if that was not long enough."""
    if _REPORTS[name].theory:
        wait_for_theory(db, scope, wait_s)
    if wait := _REPORTS[name].wait:
        wait(db, scope, wait_s)


def _with_names(made: Contents, names: Names) -> Contents:
    people = {column.key: NAME_COLUMNS[column.key] for column in made.columns if column.key in NAME_COLUMNS}

    def named(row: Row) -> Row:
        for key, column in people.items():
            row.cells[column.key] = names.of(str(row.cells[key])) if row.cells[key] else None
        return row

    heads = [each for column in made.columns for each in (people.get(column.key), column) if each]
    return made._replace(columns=heads, rows=map(named, made.rows))
