"""The lists of exceptions and of notes. Newest first."""

import json

from sqlite_utils import Database

from dealer_assist.audit.listing import WHEN, Facts, detail, facts_of, incidents, incidents_in, row_of, tally
from dealer_assist.audit.report_model import Contents, Row, Scope, columns
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.epochs import records_so_far
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.incidents import BUY_IN, CLOSING, DEVICE_FAULT, DROP_COUNTED
from dealer_assist.journal.search.sparse_entries import NOTES, acknowledgement, sparse_entries
from dealer_assist.table.format.events import NoteAdded
from dealer_assist.wording.language import N_, say

_NO_EXCEPTIONS = (BUY_IN, CLOSING, DEVICE_FAULT, DROP_COUNTED)
_EXCEPTION_COLUMNS = WHEN + columns(
    round=(N_("Round"), "count"),
    kind=(N_("Kind"), "text"),
    seat=(N_("Seat"), "count"),
    amount=(N_("Amount"), "amount"),
    currency=(N_("Currency"), "text"),
    detail=(N_("Detail"), "text"),
    dealer=(N_("Dealer id"), "text"),
    author=(N_("By"), "text"),
    approver=(N_("Approved by"), "text"),
    alert=(N_("Alert"), "text"),
    closed_by=(N_("Acknowledged by"), "text"),
)
_NOTE_COLUMNS = WHEN + columns(
    round=(N_("Round"), "count"),
    kind=(N_("Kind"), "text"),
    detail=(N_("Note"), "text"),
    author=(N_("By"), "text"),
)


def exceptions(db: Database, scope: Scope) -> Contents:
    source, parameters = incidents_in(db, scope, _NO_EXCEPTIONS, but=True)
    query = f'SELECT kind, table_id AS "table", count(*) AS count FROM {source} GROUP BY 1, 2'
    counts = list(db.query(query, parameters))
    return Contents(
        _EXCEPTION_COLUMNS,
        (_exception(db, incident) for incident in incidents(db, scope, _NO_EXCEPTIONS, but=True)),
        tallies=[tally(scope, counts, kind="kind"), tally(scope, counts, table="table")],
    )


def notes(db: Database, scope: Scope) -> Contents:
    return Contents(
        _NOTE_COLUMNS,
        (_note(db, entry) for entry in sparse_entries(db, NOTES, scope.stretch())),
        note=say("A note counts on the day on which it was signed, which may be later than its round's."),
    )


def _exception(db: Database, incident: Facts) -> Row:
    incident["detail"] = detail(db, incident)
    if incident["subject"]:
        incident |= _alert_state(db, incident)
    if incident["round"]:
        incident["rounds"] = RoundFilter(table=incident["table"], round=incident["round"])
    elif incident["kind"] == "tray_variance":
        incident["rounds"] = RoundFilter(table=incident["table"], shift=incident["shift"])
    return row_of(incident, _EXCEPTION_COLUMNS)


def _alert_state(db: Database, raised: Facts) -> Facts:
    """The search table has only the author of the closing entry, which at the kiosk is the dealer."""
    if raised["closed_ms"] is None:
        return {"alert": "open"}
    alert = int(raised["subject"].partition(":")[2])
    entry = acknowledgement(db, raised["table"], raised["round"], raised["id"], alert, raised["closed_ms"])
    if entry is None:
        return {"alert": "acknowledged", "closed_by": None}
    withdrawn = json.loads(entry.body).get("withdrawn")
    return {
        "alert": "withdrawn" if withdrawn else "acknowledged",
        "closed_by": entry.approver or entry.author,
    }


def _note(db: Database, entry: Entry) -> Row:
    facts = facts_of(entry) | {"kind": "note" if entry.kind == NoteAdded.KIND else "reviewed", "detail": ""}
    try:
        if isinstance(event := event_in(entry), NoteAdded):
            facts["detail"] = event.text
        facts["epoch"] = [*records_so_far(db, entry), entry][0].epoch
    except StorageError as damage:
        facts["detail"] = str(damage)
    return row_of(facts, _NOTE_COLUMNS)
