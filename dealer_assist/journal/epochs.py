"""A table that is restored goes on in a new epoch, which branches from an entry of an older one.

Round numbers after that entry are used again. So a round is named by its table, its number and the epoch in
which it ended, and an entry about "round 7" means the one in its own past.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, entries_about, entry_at, select_entries
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.set_aside import branch_to
from dealer_assist.table.format.causes import Restored, Salvaged
from dealer_assist.table.format.events import EVENTS, EpochBegan, RoundEvent

_MOST_EPOCHS = 10_000  # A forged entry can name any number.
# Spelt as in the partial index of that name, or SQLite would not use it.
_RECORDS = "INDEXED BY journal_records WHERE kind IN ('round_ended', 'round_corrected')"


def lineage(db: Database, entry: Entry) -> dict[int, int]:
    """The epochs that lead to this entry, newest first, each with the last sequence number that does."""
    epoch, last = entry.epoch, {entry.epoch: entry.sequence}
    while epoch > 1:
        first = entry_at(db, entry.table_id, epoch, 1)
        parent = first and branch_point(db, first)
        if not parent or parent[0] >= epoch:
            break
        epoch, sequence = parent
        last[epoch] = sequence
    return last


def leads_to(db: Database, earlier: Entry, later: Entry) -> bool:
    return earlier.sequence <= lineage(db, later).get(earlier.epoch, 0)


def branch_point(db: Database, first: Entry) -> tuple[int, int] | None:
    """The epoch and sequence of the last entry in this file that leads to an epoch's first.

    On a floor, the entries between the two may have been set aside as a fork.
    """
    first = [*branch_to(db, first.previous), first][0]
    if first.sequence > 1:
        return first.epoch, first.sequence - 1
    began = event_in(first)
    return (began.after_epoch, began.after_sequence) if isinstance(began, EpochBegan) else None


def later_epochs(db: Database, table_id: str) -> Iterator[tuple[Entry, EpochBegan]]:
    """Their first entries, but for those that cannot be read."""
    clauses = (
        f"WHERE table_id = ? AND epoch > 1 AND sequence = 1 AND kind = '{EpochBegan.KIND}' ORDER BY epoch"
    )
    for entry in select_entries(db, clauses, (table_id,)):
        with suppress(ValueError, TypeError):
            if isinstance(began := entry.event(), EpochBegan):
                yield entry, began


def cut_short(epochs: Iterable[tuple[Entry, EpochBegan]]) -> set[int]:
    """The epochs whose end a salvage had to give up. Unlike a restore, it did not mean to."""
    salvages = (
        range(began.after_epoch, entry.epoch)[:_MOST_EPOCHS]
        for entry, began in epochs
        if isinstance(began.cause, Salvaged)
    )
    return set().union(*salvages)


def was_rewound(db: Database, table_id: str, round_: int, epoch: int) -> bool:
    """Whether a restore or a salvage began this epoch in mid-round, and the round has had no step since."""
    first = entry_at(db, table_id, epoch, 1)
    began = event_in(first) if first and first.kind == EpochBegan.KIND else None
    if not (isinstance(began, EpochBegan) and isinstance(began.cause, Restored | Salvaged)):
        return False
    since = (entry for entry in entries_about(db, table_id, round_) if entry.epoch == epoch)
    return not any(issubclass(EVENTS[entry.kind], RoundEvent) for entry in since)


def branch_hashes(db: Database, table_id: str) -> list[str]:
    """Those that the table's later epochs go on from."""
    query = "SELECT previous FROM journal WHERE table_id = ? AND epoch > 1 AND sequence = 1"
    return [hash_ for (hash_,) in db.execute(query, (table_id,))]


def entries_between(db: Database, first: Entry, last: Entry) -> Iterator[Entry]:
    """Both included, by the way that leads to `last`."""
    clauses = "WHERE table_id = ? AND epoch = ? AND sequence BETWEEN ? AND ? ORDER BY sequence"
    for epoch, until in reversed(lineage(db, last).items()):
        if epoch >= first.epoch:
            since = first.sequence if epoch == first.epoch else 1
            yield from select_entries(db, clauses, (last.table_id, epoch, since, until))


def all_records(db: Database) -> Iterator[Entry]:
    """Every round's end and corrections, by table and number."""
    return select_entries(db, f"{_RECORDS} ORDER BY table_id, round, epoch, sequence")


def count_rounds(db: Database) -> int:
    return int(db.execute(f"SELECT count(*) FROM journal {_RECORDS} AND kind = 'round_ended'").fetchone()[0])


def round_so_far(db: Database, entry: Entry, kinds: Sequence[str] = ()) -> list[Entry]:
    """The entries of this entry's round that lead to it, itself included, oldest first."""
    return _in_past(db, entry, entries_about(db, entry.table_id, entry.round, kinds))


def records_so_far(db: Database, entry: Entry) -> list[Entry]:
    """The end of this entry's round, and its corrections up to the entry. Empty before the round ends."""
    clauses = f"{_RECORDS} AND table_id = ? AND round = ?"
    return _in_past(db, entry, select_entries(db, clauses, (entry.table_id, entry.round)))


def _in_past(db: Database, entry: Entry, entries: Iterable[Entry]) -> list[Entry]:
    ordered = sorted(entries)
    in_one_epoch = all(other.epoch == entry.epoch for other in ordered)
    last = {entry.epoch: entry.sequence} if in_one_epoch else lineage(db, entry)
    return [other for other in ordered if other.sequence <= last.get(other.epoch, 0)]
