"""Entries as events and records, where a damaged one must come out as a message."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from sqlite_utils import Database

from dealer_assist.journal.database import JournalDamaged, StorageError
from dealer_assist.journal.entries import COLUMNS, Entry, as_entry, select_entries
from dealer_assist.table.format.events import Event, RoundCorrected, RoundEnded
from dealer_assist.table.format.records import EndedRound

_AHEAD = 64
_Item = TypeVar("_Item")
_IN_ORDER = "ORDER BY table_id, epoch, sequence"


def all_entries(db: Database, kinds: Sequence[str] = ()) -> Iterator[Entry]:
    """Table by table, in the order of the chains. Of every kind, unless some are named."""
    where = f"WHERE kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
    return read_ahead(select_entries(db, f"{where} {_IN_ORDER}", kinds))


def numbered_entries(db: Database, but: Sequence[str] = ()) -> Iterator[tuple[int, Entry]]:
    """In that order with their ids, but for those of some kinds."""
    where = f"WHERE kind NOT IN ({', '.join('?' * len(but))})" if but else ""
    rows = db.execute(f"SELECT id, {COLUMNS} FROM journal {where} {_IN_ORDER}", but)
    return read_ahead((row[0], as_entry(row[1:])) for row in rows)


def refuse_altered(path: Path, entries: Iterable[Entry]) -> None:
    """SQLite has no checksums, so it finds no fault in a changed byte."""
    for entry in entries:
        if not entry.is_intact:
            place = f"entry {entry.epoch}:{entry.sequence} of table {entry.table_id}"
            raise JournalDamaged(path, f"{place} does not match its hash")


def read_ahead(items: Iterator[_Item]) -> Iterator[_Item]:
    """The same items, and any error in its place. One kind of work at a time suits the processor's caches."""
    while True:
        batch: list[_Item] = []
        try:
            batch.extend(islice(items, _AHEAD))
        except Exception:
            yield from batch
            raise
        if not batch:
            return
        yield from batch


def event_or_none(entry: Entry) -> Event | None:
    try:
        return entry.event()
    except Exception:  # A forged row can hold anything.
        return None


def event_in(entry: Entry) -> Event:
    try:
        return entry.event()
    except (ValueError, TypeError):
        raise _damaged(entry) from None


def intact_event_in(entry: Entry) -> Event:
    """For an entry that is relied on without being shown."""
    if not entry.is_intact:
        raise _damaged(entry)
    return event_in(entry)


def record_in(entry: Entry) -> EndedRound:
    event = event_in(entry)
    if not isinstance(event, RoundEnded | RoundCorrected):
        raise _damaged(entry)
    return event.record


def _damaged(entry: Entry) -> StorageError:
    return StorageError(f"entry {entry.epoch}:{entry.sequence} of table {entry.table_id} is damaged")
