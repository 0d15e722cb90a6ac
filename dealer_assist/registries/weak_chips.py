"""The chips that a table's readers have found weak. The entries are the only list of them."""

from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, table_ids
from dealer_assist.journal.registry_changes import registry_changes
from dealer_assist.table.format.registries import ChipRating


class WeakChip(NamedTuple):
    uid: str
    value: int
    rating: ChipRating
    table: str
    found_ms: int


def weak_chips(db: Database) -> list[WeakChip]:
    """Newest first, by the latest finding of any table. A chip that is blocked is out of play already."""
    findings = [
        change
        for table in table_ids(db)
        for change in registry_changes(db, table, "chips", ("found weak", "found sound"))
    ]
    latest: dict[str, tuple[ChipRating | None, Entry]] = {}
    for entry, event in sorted(findings, key=lambda change: change.entry.at_ms, reverse=True):
        for uid in event.subjects:
            latest.setdefault(uid, (event.rating, entry))
    return [
        WeakChip(uid, value, rating, entry.table_id, entry.at_ms)
        for uid, (rating, entry) in latest.items()
        if rating
        for (value,) in db.execute("SELECT value FROM chips WHERE uid = ? AND NOT blocked", (uid,))
    ]
