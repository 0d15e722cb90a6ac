"""The entries about one shift's money."""

from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, latest_entries, select_entries
from dealer_assist.journal.epochs import lineage
from dealer_assist.journal.lookups import closing_entry
from dealer_assist.journal.search.contexts import context_at
from dealer_assist.journal.search.incidents import drop_of

_KINDS = """'table_opened', 'bought_in', 'tray_filled', 'tray_credited', 'paper_reversed', 'debt_settled',
    'table_closed'"""


class DropCount(NamedTuple):
    amount: int
    by: str
    at_ms: int
    request: str | None


def drop_counts(db: Database, table_id: str, shift: int) -> list[DropCount]:
    """Oldest first."""
    query = """SELECT amount, i.author, i.at_ms, request FROM incidents i JOIN journal USING (id)
        WHERE i.table_id = ? AND subject = ? AND closed_ms IS NULL ORDER BY id"""
    return [DropCount(*row) for row in db.execute(query, (table_id, drop_of(shift)))]


def shift_hours(db: Database, table_id: str, shift: int) -> tuple[int | None, int | None]:
    """When it opened, and when it closed. The latest of each, where a restore has used the number again."""
    query = """SELECT c.epoch, at_ms FROM contexts c CROSS JOIN journal j USING (table_id, epoch, sequence)
        WHERE c.table_id = ? AND shift = ? AND kind = 'table_opened' ORDER BY c.epoch DESC LIMIT 1"""
    epoch, opened_ms = db.execute(query, (table_id, shift)).fetchone() or (0, None)
    closing = closing_entry(db, table_id, shift)
    return opened_ms, closing.at_ms if closing and closing.epoch >= epoch else None


def shift_entries(db: Database, table_id: str, shift: int) -> list[Entry]:
    """From its opening to its closing, or to now. Empty if there is no such shift."""
    last = closing_entry(db, table_id, shift) or next(latest_entries(db, table_id, 1), None)
    if last is None or context_at(db, table_id, last.epoch, last.sequence).shift != shift:
        return []
    clauses = (
        f"WHERE table_id = ? AND epoch = ? AND sequence <= ? AND kind IN ({_KINDS}) ORDER BY sequence DESC"
    )
    found = []
    for epoch, until in lineage(db, last).items():
        for entry in select_entries(db, clauses, (table_id, epoch, until)):
            found.append(entry)
            if entry.kind == "table_opened":
                return found[::-1]
    return []
