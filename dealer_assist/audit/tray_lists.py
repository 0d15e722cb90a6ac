"""The lists about the tray and the drop box: buy-ins, closings and drop counts. Newest first."""

from contextlib import suppress

from sqlite_utils import Database

from dealer_assist.audit.listing import WHEN, Facts, incidents, row_of
from dealer_assist.audit.report_model import Contents, Scope, columns
from dealer_assist.audit.totals import Sums, money_totals
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import entry_numbered
from dealer_assist.journal.reading import intact_event_in
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.incidents import BUY_IN, BUY_IN_REVERSED, CLOSING
from dealer_assist.journal.search.shifts import drop_counts
from dealer_assist.table.format.events import TableClosed
from dealer_assist.wording.language import N_, say

_SHIFT = WHEN + columns(shift=(N_("Shift"), "count"))
_BUY_IN_COLUMNS = _SHIFT + columns(
    kind=(N_("Kind"), "text"),
    seat=(N_("Seat"), "count"),
    drop=(N_("Drop"), "amount"),
    currency=(N_("Currency"), "text"),
    detail=(N_("Reason"), "text"),
    author=(N_("By"), "text"),
    approver=(N_("Approved by"), "text"),
)
_VARIANCE = columns(amount=(N_("Tray variance"), "amount"))
_CLOSING_COLUMNS = (
    *_SHIFT,
    *_VARIANCE,
    *columns(
        currency=(N_("Currency"), "text"),
        author=(N_("By"), "text"),
        approver=(N_("Approved by"), "text"),
        detail=(N_("Journal head"), "text"),
    ),
)
_DROP_COLUMNS = _SHIFT + columns(
    recorded=(N_("Recorded drop"), "amount", "buy-ins"),
    counted=(N_("Counted drop"), "amount"),
    difference=(N_("Difference"), "amount"),
    tips=(N_("Tips"), "amount"),
    currency=(N_("Currency"), "text"),
    counted_by=(N_("Counted by"), "text"),
    counts=(N_("Counts"), "count"),
)


def buy_ins(db: Database, scope: Scope) -> Contents:
    found = incidents(db, scope, [BUY_IN, BUY_IN_REVERSED])
    rows = (row_of(each | {"drop": each["amount"], "round": None}, _BUY_IN_COLUMNS) for each in found)
    return Contents(
        _BUY_IN_COLUMNS, rows, money_totals(db, scope).totals, note=say("Hold is the win ÷ the drop.")
    )


def closings(db: Database, scope: Scope) -> Contents:
    sums = Sums(db, scope)
    sums.add_incidents(CLOSING, amount="sum(amount)")
    rows = (row_of(_closing(each), _CLOSING_COLUMNS) for each in incidents(db, scope, [CLOSING]))
    return Contents(_CLOSING_COLUMNS, rows, sums.contents(_VARIANCE).totals)


def drops(db: Database, scope: Scope) -> Contents:
    """Each closed shift's recorded drop beside the count room's latest count."""
    rows = (row_of(_reconciled(db, each), _DROP_COLUMNS) for each in incidents(db, scope, [CLOSING]))
    return Contents(_DROP_COLUMNS, rows, note=say("To enter a count, open the shift by its number."))


def _closing(incident: Facts) -> Facts:
    return incident | {"rounds": RoundFilter(table=incident["table"], shift=incident["shift"])}


def _reconciled(db: Database, closing: Facts) -> Facts:
    table, shift = closing["table"], closing["shift"]
    counts, entry = drop_counts(db, table, shift), entry_numbered(db, closing["id"])
    facts = _closing(closing) | {"counts": len(counts)}
    if counts:
        facts |= {"counted": counts[-1].amount, "counted_by": counts[-1].by}
    with suppress(StorageError):  # Then nothing is known to have been recorded.
        if entry and isinstance(closed := intact_event_in(entry), TableClosed):
            recorded = closed.report.tray.drop
            facts |= {
                "recorded": recorded,
                "tips": closed.report.tips,
                "difference": counts[-1].amount - recorded if counts else None,
                "scope": Scope(table=table, shift=shift, epoch=entry.epoch),
            }
    return facts
