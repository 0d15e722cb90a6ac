"""A table's state without replaying its whole life."""

import hashlib
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError
from sqlite_utils import Database

from dealer_assist.journal.database import StorageError, lenient_text
from dealer_assist.journal.entries import Head, entries_after, entry_at
from dealer_assist.table.apply import apply
from dealer_assist.table.state import Table

_STATE = TypeAdapter(Table)
# Raise this when `apply` or the state changes meaning: older checkpoints are then passed over.
_STATE_VERSION = 3


def save_checkpoint(db: Database, table_id: str, head: Head, table: Table) -> None:
    state = _STATE.dump_json(table).decode()
    row = (table_id, head.epoch, head.sequence, state, _checksum(head, state))
    db.execute("INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?)", row)


def load_checkpoint(db: Database, table_id: str) -> tuple[Table, Head]:
    """A checkpoint that does not fit the journal counts as none."""
    query = """SELECT epoch, sequence, CAST(state AS BLOB), CAST(checksum AS BLOB) FROM checkpoints
        WHERE table_id = ?"""
    for epoch, sequence, *texts in db.execute(query, (table_id,)).fetchall():
        state, checksum = (lenient_text(text or b"") for text in texts)
        entry = entry_at(db, table_id, epoch, sequence)
        if entry and checksum == _checksum(entry.head, state):
            with suppress(ValidationError):
                return _STATE.validate_json(state), entry.head
    return Table(), Head()


def orphaned_checkpoints(db: Database) -> list[tuple[str, int, int]]:
    """The table, epoch and sequence of each that was made at an entry which is gone."""
    query = """SELECT table_id, epoch, sequence FROM checkpoints
        EXCEPT SELECT table_id, epoch, sequence FROM checkpoints
        JOIN journal USING (table_id, epoch, sequence)"""
    return db.execute(query).fetchall()


def is_orphaned(db: Database, table_id: str) -> bool:
    """Such a checkpoint shows `verify` that the journal was cut short, so it is not replaced early."""
    return any(table == table_id for table, _, _ in orphaned_checkpoints(db))


def checkpointed_tables(db: Database) -> list[str]:
    return [table_id for (table_id,) in db.execute("SELECT table_id FROM checkpoints")]


def recover(db: Database, table_id: str) -> tuple[Table, Head]:
    """The table as its last entry left it."""
    table, head = load_checkpoint(db, table_id)
    for entry in entries_after(db, table_id, head):
        try:
            if entry.previous != head.hash or not entry.is_intact:
                raise ValueError("it does not fit the hash chain")
            table, head = apply(table, entry.event()), entry.head
        except ValueError as error:
            place = f"entry {entry.epoch}:{entry.sequence} of table {table_id}"
            raise StorageError(f"the journal is damaged at {place}: {error}") from None
    return table, head


def _checksum(head: Head, state: str) -> str:
    return hashlib.sha256(f"{_STATE_VERSION}:{head}:{state}".encode()).hexdigest()
