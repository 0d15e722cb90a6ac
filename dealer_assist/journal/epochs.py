"""A table that is restored goes on in a new epoch, which branches from an entry of an older one.

Round numbers after that entry are used again. So a round is named by its table, its number and the epoch in
which it ended, and an entry about "round 7" means the one in its own past.
"""

from collections.abc import Iterator

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, select_entries
from dealer_assist.journal.reading import event_in
from dealer_assist.table.events import EpochBegan

# Spelt as in the partial index of that name, or SQLite would not use it.
RECORDS = "INDEXED BY journal_records WHERE kind IN ('round_ended', 'round_corrected')"


def lineage(db: Database, entry: Entry) -> dict[int, int]:
    """The epochs that lead to this entry, newest first, each with the last sequence number that does."""
    epoch, last = entry.epoch, {entry.epoch: entry.sequence}
    while epoch > 1:
        clauses = "WHERE (table_id, epoch, sequence) = (?, ?, 1)"
        began = next(map(event_in, select_entries(db, clauses, (entry.table_id, epoch))), None)
        if not isinstance(began, EpochBegan) or began.after_epoch >= epoch:
            break
        epoch = began.after_epoch
        last[epoch] = began.after_sequence
    return last


def round_so_far(db: Database, entry: Entry) -> list[Entry]:
    """The entries of this entry's round that lead to it, itself included, oldest first."""
    clauses = "INDEXED BY journal_by_round WHERE table_id = ? AND round = ?"
    return _in_past(db, entry, select_entries(db, clauses, (entry.table_id, entry.round)))


def records_so_far(db: Database, entry: Entry) -> list[Entry]:
    """The end of this entry's round, and its corrections up to the entry. Empty before the round ends."""
    clauses = f"{RECORDS} AND table_id = ? AND round = ?"
    return _in_past(db, entry, select_entries(db, clauses, (entry.table_id, entry.round)))


def _in_past(db: Database, entry: Entry, entries: Iterator[Entry]) -> list[Entry]:
    last = lineage(db, entry)
    return sorted(other for other in entries if other.sequence <= last.get(other.epoch, 0))
