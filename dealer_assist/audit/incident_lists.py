"""The reports that list: exceptions, device faults and closings. Newest first."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Any

from sqlite_utils import Database

from dealer_assist.audit.report_model import Column, Contents, Row, Scope, columns
from dealer_assist.games import Rules
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import entry_numbered
from dealer_assist.journal.reading import event_in, intact_event_in
from dealer_assist.journal.search.contexts import configuration_at
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.incidents import BUY_IN, CLOSING, DEVICE_FAULT, DROP_COUNTED
from dealer_assist.journal.search.rounds import RoundKey
from dealer_assist.journal.search.shifts import drop_counts
from dealer_assist.table.format.events import TableClosed
from dealer_assist.table.state import Table
from dealer_assist.view.events import detail_of

_NEXT_ROUND_MS = 5 * 60_000
_Incident = dict[str, Any]

_WHEN = columns(at_ms=("Time", "time"), day=("Gaming day", "text"), table=("Table", "text"))
_EXCEPTION_COLUMNS = columns(
    round=("Round", "count"),
    kind=("Kind", "text"),
    seat=("Seat", "count"),
    amount=("Amount", "amount"),
    currency=("Currency", "text"),
    detail=("Detail", "text"),
    dealer=("Dealer id", "text"),
    author=("By", "text"),
    approver=("Approved by", "text"),
    alert=("Alert", "text"),
    closed_by=("Acknowledged by", "text"),
)
_FAULT_COLUMNS = columns(
    round=("Round", "count"),
    device=("Device", "text"),
    detail=("Fault", "text"),
    seconds=("Lasted, seconds", "count"),
)
_CLOSING_COLUMNS = columns(
    shift=("Shift", "count"),
    amount=("Tray variance", "amount"),
    currency=("Currency", "text"),
    author=("By", "text"),
    approver=("Approved by", "text"),
    detail=("Journal head", "text"),
)


_DROP_COLUMNS = columns(
    shift=("Shift", "count"),
    recorded=("Recorded drop", "amount"),
    counted=("Counted drop", "amount"),
    difference=("Difference", "amount"),
    tips=("Tips", "amount"),
    currency=("Currency", "text"),
    counted_by=("Counted by", "text"),
    counts=("Counts", "count"),
)


def incidents_in(scope: Scope) -> tuple[str, dict[str, object]]:
    """SQL to follow a FROM, ending in a condition, and its parameters."""
    source = """incidents INDEXED BY incidents_by_day
        WHERE day BETWEEN :first_day AND :last_day AND (:table IS NULL OR table_id = :table)"""
    days = {"first_day": str(scope.first_day or date.min), "last_day": str(scope.last_day or date.max)}
    return source, {**days, "table": scope.table}


def exceptions(db: Database, scope: Scope, limit: int | None) -> Contents:
    others = f"kind NOT IN ('{BUY_IN}', '{CLOSING}', '{DEVICE_FAULT}', '{DROP_COUNTED}')"
    return _listed(db, scope, others, limit, _EXCEPTION_COLUMNS, _exception)


def device_faults(db: Database, scope: Scope, limit: int | None) -> Contents:
    return _listed(db, scope, f"kind = '{DEVICE_FAULT}'", limit, _FAULT_COLUMNS, _device_fault)


def closings(db: Database, scope: Scope, limit: int | None) -> Contents:
    return _listed(db, scope, f"kind = '{CLOSING}'", limit, _CLOSING_COLUMNS, _closing)


def drops(db: Database, scope: Scope, limit: int | None) -> Contents:
    """Each closed shift's recorded drop beside the count room's latest count."""

    def reconcile(incident: _Incident) -> RoundFilter:
        entry, counts = (
            entry_numbered(db, incident["id"]),
            drop_counts(db, incident["table"], incident["shift"]),
        )
        closed = entry and intact_event_in(entry)
        report = closed.report if isinstance(closed, TableClosed) else None
        incident |= {
            "recorded": report and report.tray.drop,
            "tips": report and report.tips,
            "counted": counts[-1].amount if counts else None,
            "counted_by": counts[-1].by if counts else None,
            "difference": counts[-1].amount - report.tray.drop if counts and report else None,
            "counts": len(counts),
        }
        return _closing(incident)

    contents = _listed(db, scope, f"kind = '{CLOSING}'", limit, _DROP_COLUMNS, reconcile)
    return contents._replace(note="To enter a count, open the shift by its number.")


def _listed(
    db: Database,
    scope: Scope,
    condition: str,
    limit: int | None,
    heads: tuple[Column, ...],
    complete: Callable[[_Incident], RoundFilter | None],
) -> Contents:
    source, parameters = incidents_in(scope)
    query = f"""SELECT *, table_id AS "table" FROM {source} AND {condition}
        ORDER BY day DESC, at_ms DESC, id DESC LIMIT :limit"""
    found = list(db.query(query, parameters | {"limit": -1 if limit is None else limit + 1}))
    rows = []
    for incident in found[:limit]:
        incident["detail"] = incident["detail"] or _worded(db, incident["id"])
        rounds, number = complete(incident), incident["round"]
        key = RoundKey(table=incident["table"], epoch=incident["epoch"], number=number) if number else None
        cells = {column.key: incident[column.key] for column in (*_WHEN, *heads)}
        rows.append(Row(cells=cells, rounds=rounds, round=key))
    return Contents((*_WHEN, *heads), rows, complete=len(rows) == len(found))


def _worded(db: Database, entry_id: int) -> str:
    """The search tables hold people's own words. The program's are made from the entry's facts."""
    entry = entry_numbered(db, entry_id)
    if entry is None:
        return ""

    def rules() -> Rules:
        configured = configuration_at(db, entry.table_id, entry.epoch, entry.sequence)
        return configured.rules.live() if configured else Table().rules

    try:
        return detail_of(event_in(entry), rules)
    except StorageError as damage:  # One damaged entry must not close the report.
        return str(damage)


# Each adds its list's own cells to the incident, and gives the rounds behind it.


def _exception(incident: _Incident) -> RoundFilter | None:
    incident["alert"] = incident["subject"] and ("open" if incident["closed_ms"] is None else "acknowledged")
    if incident["round"]:
        return RoundFilter(table=incident["table"], round=incident["round"])
    return _closing(incident) if incident["kind"] == "tray_variance" else None


def _device_fault(incident: _Incident) -> RoundFilter:
    began_ms, ended_ms = incident["at_ms"], incident["closed_ms"]
    incident["device"] = incident["subject"].partition(":")[2]
    incident["seconds"] = None if ended_ms is None else max(round((ended_ms - began_ms) / 1000), 0)
    until = None if ended_ms is None else _moment(ended_ms + _NEXT_ROUND_MS)
    return RoundFilter(table=incident["table"], since=_moment(began_ms), until=until)


def _closing(incident: _Incident) -> RoundFilter:
    return RoundFilter(table=incident["table"], shift=incident["shift"])


def _moment(at_ms: int) -> datetime:
    return datetime.fromtimestamp(at_ms // 1000, UTC)
