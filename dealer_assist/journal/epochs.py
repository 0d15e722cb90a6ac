"""A table that is restored goes on in a new epoch, which branches from an entry of an older one.

Round numbers after that entry are used again. So a round is named by its table, its number and the epoch in
which it ended, and an entry about "round 7" means the one in its own past.
"""

from collections.abc import Iterator

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, select_entries
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.set_aside import branch_to
from dealer_assist.table.events import EpochBegan

# Spelt as in the partial index of that name, or SQLite would not use it.
RECORDS = "INDEXED BY journal_records WHERE kind IN ('round_ended', 'round_corrected')"


def lineage(db: Database, entry: Entry) -> dict[int, int]:
    """The epochs that lead to this entry, newest first, each with the last sequence number that does."""
    epoch, last = entry.epoch, {entry.epoch: entry.sequence}
    while epoch > 1:
        clauses = "WHERE (table_id, epoch, sequence) = (?, ?, 1)"
        first = next(select_entries(db, clauses, (entry.table_id, epoch)), None)
        parent = first and branch_point(db, first)
        if not parent or parent[0] >= epoch:
            break
        epoch, sequence = parent
        last[epoch] = sequence
    return last


def branch_point(db: Database, first: Entry) -> tuple[int, int] | None:
    """The epoch and sequence of the last entry in this file that leads to an epoch's first.

    On a floor, the entries between the two may have been set aside as a fork.
    """
    first = [*branch_to(db, first.previous), first][0]
    if first.sequence > 1:
        return first.epoch, first.sequence - 1
    began = event_in(first)
    return (began.after_epoch, began.after_sequence) if isinstance(began, EpochBegan) else None


def round_so_far(db: Database, entry: Entry) -> list[Entry]:
    """The entries of this entry's round that lead to it, itself included, oldest first."""
    clauses = "INDEXED BY journal_by_round WHERE table_id = ? AND round = ?"
    return _in_past(db, entry, select_entries(db, clauses, (entry.table_id, entry.round)))


def records_so_far(db: Database, entry: Entry) -> list[Entry]:
    """The end of this entry's round, and its corrections up to the entry. Empty before the round ends."""
    clauses = f"{RECORDS} AND table_id = ? AND round = ?"
    return _in_past(db, entry, select_entries(db, clauses, (entry.table_id, entry.round)))


def _in_past(db: Database, entry: Entry, entries: Iterator[Entry]) -> list[Entry]:
    ordered = sorted(entries)
    in_one_epoch = all(other.epoch == entry.epoch for other in ordered)
    last = {entry.epoch: entry.sequence} if in_one_epoch else lineage(db, entry)
    return [other for other in ordered if other.sequence <= last.get(other.epoch, 0)]
