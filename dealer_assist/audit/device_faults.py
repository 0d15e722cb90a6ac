"""The list of device faults: the states that a device reported, and the cards that it failed to read."""

import heapq
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from sqlite_utils import Database

from dealer_assist.audit.listing import WHEN, Facts, detail, facts_of, incidents, row_of, tally
from dealer_assist.audit.report_model import Contents, Scope, columns
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.search.contexts import configuration_at
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.incidents import DEVICE_FAULT
from dealer_assist.journal.search.sparse_entries import MISREADS, sparse_entries
from dealer_assist.table.format.events import CardsDealt, CardsTurned, RoundStopped
from dealer_assist.wording.language import N_, say

_NEXT_ROUND_MS = 5 * 60_000
_COLUMNS = WHEN + columns(
    round=(N_("Round"), "count"),
    device=(N_("Device"), "text"),
    detail=(N_("Fault"), "text"),
    seconds=(N_("Lasted, seconds"), "count"),
)
# The journal does not say which of a shoe's messages put a card in doubt.
MISREAD_WORDS = {
    CardsDealt.KIND: N_("A failed read, an alarm or a repeated card."),
    CardsTurned.KIND: N_("A card came out unread."),
    RoundStopped.KIND: N_("A card may have been missed."),
}


def device_faults(db: Database, scope: Scope) -> Contents:
    counts = Counter((f["table"], f["device"], f["detail"]) for f in _faults(db, scope))
    found = [{"table": t, "device": d, "detail": text, "count": n} for (t, d, text), n in counts.items()]
    return Contents(
        _COLUMNS,
        (row_of(fault, _COLUMNS) for fault in _faults(db, scope)),
        tallies=[tally(scope, found, table="table", device="device"), tally(scope, found, detail="fault")],
    )


def _faults(db: Database, scope: Scope) -> Iterator[Facts]:
    states = (_state(db, incident) for incident in incidents(db, scope, [DEVICE_FAULT]))
    misreads = (_misread(db, entry) for entry in sparse_entries(db, MISREADS, scope.stretch()))
    both = heapq.merge(states, filter(None, misreads), key=lambda f: (f["day"], f["at_ms"]), reverse=True)
    return (f for f in both if scope.device in (None, f["device"]) and scope.fault in (None, f["detail"]))


def _state(db: Database, incident: Facts) -> Facts:
    began_ms, ended_ms = incident["at_ms"], incident["closed_ms"]
    until = None if ended_ms is None else _moment(ended_ms + _NEXT_ROUND_MS)
    return incident | {
        "detail": detail(db, incident),
        "device": incident["subject"].partition(":")[2],
        "seconds": None if ended_ms is None else max(round((ended_ms - began_ms) / 1000), 0),
        "rounds": RoundFilter(table=incident["table"], since=_moment(began_ms), until=until),
    }


def _misread(db: Database, entry: Entry) -> Facts | None:
    source = "card source"
    with suppress(StorageError):
        if configured := configuration_at(db, entry.table_id, entry.epoch, entry.sequence):
            source = configured.settings.card_source
    if entry.kind == CardsTurned.KIND and source != "shuffler":
        return None  # Any other source's unread card was listed when it was drawn.
    return facts_of(entry) | {
        "device": source.capitalize(),
        "detail": say(MISREAD_WORDS[entry.kind]),
        "rounds": RoundFilter(table=entry.table_id, round=entry.round),
    }


def _moment(at_ms: int) -> datetime:
    return datetime.fromtimestamp(at_ms // 1000, UTC)
