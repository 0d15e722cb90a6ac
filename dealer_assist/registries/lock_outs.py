"""Who is locked out, and where. Each table counts wrong PINs for itself."""

from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import table_ids
from dealer_assist.journal.registry_changes import keeper_of, registry_changes

LOCK_OUT_MS = 5 * 60_000


class LockOut(NamedTuple):
    until_ms: int
    table: str | None = None  # Where it is not here.


def lock_outs(db: Database, now_ms: int) -> dict[str, list[LockOut]]:
    """By staff id. A floor knows those of its tables from their entries."""
    found, keeper = defaultdict(list), keeper_of(db)
    query = "SELECT id, locked_until_ms FROM staff WHERE locked_until_ms - ? BETWEEN 1 AND ?"
    for staff_id, until_ms in db.execute(query, (now_ms, LOCK_OUT_MS)):
        found[staff_id].append(LockOut(until_ms))
    for table in (table for table in table_ids(db) if table != keeper):
        changes = registry_changes(db, table, "staff", ("locked out", "from the floor"))
        seen = set[str]()
        for entry, event in takewhile(lambda change: change.entry.at_ms + LOCK_OUT_MS > now_ms, changes):
            if event.change == "locked out" and seen.isdisjoint(event.subjects):
                found[event.subjects[0]].append(LockOut(entry.at_ms + LOCK_OUT_MS, table))
            seen.update(event.subjects)  # Any change from the floor lifts a lock-out.
    return dict(found)
