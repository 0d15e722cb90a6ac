"""The reports, by name."""

from typing import Literal

from sqlite_utils import Database

from dealer_assist.audit.incident_lists import closings, device_faults, drops, exceptions
from dealer_assist.audit.report_model import Report, Scope
from dealer_assist.audit.theory_columns import with_theory
from dealer_assist.audit.totals import bet_totals, dealer_totals, money_totals

ReportName = Literal[
    "days", "shifts", "tables", "games", "bets", "dealers", "exceptions", "devices", "closings", "drop"
]

TITLES: dict[ReportName, str] = {
    "days": "By gaming day",
    "shifts": "By shift",
    "tables": "By table",
    "games": "By game",
    "bets": "By bet",
    "dealers": "By dealer",
    "exceptions": "Exceptions",
    "devices": "Device faults",
    "closings": "Closings",
    "drop": "Drop",
}
_MONEY_KEYS = {"days": ("day",), "shifts": ("table", "shift"), "tables": ("table",), "games": ("game",)}
_LISTS = {"exceptions": exceptions, "devices": device_faults, "closings": closings, "drop": drops}


def report(
    db: Database, name: ReportName, scope: Scope, limit: int | None = 500, theory: bool = True
) -> Report:
    """`limit` cuts a list to its newest rows; totals are always whole. `theory` adds the theoretical win."""
    if name in _LISTS:
        contents = _LISTS[name](db, scope, limit)
    elif name in _MONEY_KEYS:
        contents = money_totals(db, scope, _MONEY_KEYS[name])
    else:
        contents = (bet_totals if name == "bets" else dealer_totals)(db, scope)
    if theory and any(column.key == "win" for column in contents.columns):
        contents = with_theory(db, contents)
    return Report(name=name, title=TITLES[name], scope=scope, **contents._asdict())
