"""A table's open alerts, without replaying its journal."""

from sqlite_utils import Database

from dealer_assist.journal.entries import latest_entries, select_entries
from dealer_assist.journal.epochs import lineage
from dealer_assist.table.format.events import AlertRaised

_OPEN = """WHERE id IN (SELECT id FROM incidents INDEXED BY incidents_open
    WHERE table_id = ? AND subject IS NOT NULL AND closed_ms IS NULL AND subject LIKE 'alert:%')
    ORDER BY id"""


def open_alerts(db: Database, table_id: str) -> list[tuple[AlertRaised, int]]:
    """Each with its time, oldest first. Not those of a branch that a restore left behind."""
    last = next(latest_entries(db, table_id, 1), None)
    ends = lineage(db, last) if last else {}
    return [
        (event, entry.at_ms)
        for entry in select_entries(db, _OPEN, (table_id,))
        if entry.sequence <= ends.get(entry.epoch, 0) and isinstance(event := entry.event(), AlertRaised)
    ]
