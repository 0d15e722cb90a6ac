"""Entries as events and records, where a damaged one must come out as a message."""

from collections.abc import Iterator, Sequence

from sqlite_utils import Database

from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import COLUMNS, Entry
from dealer_assist.table.format.events import Event, RoundCorrected, RoundEnded
from dealer_assist.table.format.records import EndedRound


def numbered_entries(
    db: Database, only: Sequence[str] = (), but: Sequence[str] = ()
) -> Iterator[tuple[int, Entry]]:
    """Entries with their ids, table by table, in the order of the chains. `only` or `but` names kinds."""
    kinds = only or but
    where = f"WHERE kind {'IN' if only else 'NOT IN'} ({', '.join('?' * len(kinds))})" if kinds else ""
    rows = db.execute(f"SELECT id, {COLUMNS} FROM journal {where} ORDER BY table_id, epoch, sequence", kinds)
    return ((row[0], Entry._make(row[1:])) for row in rows)


def event_in(entry: Entry) -> Event:
    try:
        return entry.event()
    except (ValueError, TypeError):
        raise _damaged(entry) from None


def intact_event_in(entry: Entry) -> Event:
    """For an entry that is relied on without being shown."""
    if entry.digest() != entry.hash:
        raise _damaged(entry)
    return event_in(entry)


def record_in(entry: Entry) -> EndedRound:
    event = event_in(entry)
    if not isinstance(event, RoundEnded | RoundCorrected):
        raise _damaged(entry)
    return event.record


def _damaged(entry: Entry) -> StorageError:
    return StorageError(f"entry {entry.epoch}:{entry.sequence} of table {entry.table_id} is damaged")
