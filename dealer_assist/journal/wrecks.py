"""What can still be read from a journal file in any state."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from dealer_assist.journal.carving import carved_rows
from dealer_assist.journal.database import (
    StorageError,
    connect,
    refuse_strangers,
    release_gap,
    storage_errors,
)
from dealer_assist.journal.entries import COLUMNS, Entry
from dealer_assist.journal.marks import COLLECTED
from dealer_assist.journal.schema_check import schema_differences
from dealer_assist.journal.write_ahead_log import strands_steps
from dealer_assist.table.format.differences import Difference

Place = tuple[int, int]  # Epoch and sequence.
# SQLite's own message can quote damaged bytes, and then fails to be decoded.
UNREADABLE = (sqlite3.Error, UnicodeDecodeError)
_HAS_TABLE = "SELECT 1 FROM sqlite_schema WHERE name = ?"


class Wreck:
    def __init__(self, path: Path, db: Database | None, older: bool = False) -> None:
        self.path, self._db, self._older = path, db, older
        self.torn: set[str] = set()  # The tables that could not be read whole.
        # The table of the file's last sound entry, and the last of the garbled rows that follow on from it.
        self._reached: tuple[str, Place] | None = None

    def entries(self) -> Iterator[Entry]:
        """Those that match their hashes. One may come twice."""
        last: Entry | None = None
        garbled = 0
        try:
            for row in self._execute(f"SELECT {COLUMNS} FROM journal"):
                if entry := _intact(row):
                    last, garbled = entry, 0
                    yield entry
                else:
                    garbled += bool(last and row[1:3] == (last.epoch, last.sequence + garbled + 1))
                    self.torn.add("journal")
        except UNREADABLE:
            self.torn.add("journal")
        if last and garbled and not self.is_floor():  # Theirs may be the table id that was garbled.
            self._reached = last.table_id, (last.epoch, last.sequence + garbled)
        if "journal" in self.torn and self.path.exists():
            with storage_errors(self.path):
                yield from filter(None, map(_intact, carved_rows(self.path)))

    def forks(self) -> Iterator[Entry]:
        """What a floor has set aside, and a later epoch may go on from."""
        for row in self.rows("set_aside", ["hash"]):
            with suppress(ValueError, TypeError, KeyError):
                if row["why"] == "fork" and (entry := _intact(json.loads(row["entry"]))):
                    yield entry

    def checkpoints(self, table_id: str) -> list[dict[str, Any]]:
        return [row for row in self.rows("checkpoints", ["table_id"]) if row.get("table_id") == table_id]

    def planted(self) -> list[Difference]:
        """Tables, triggers and the like that no migration made."""
        with suppress(*UNREADABLE, StorageError):
            if self._db:
                return [each for each in schema_differences(self._db) if each.how == "planted"]
        return []

    def is_floor(self) -> bool:
        return any(row.get("name") == COLLECTED for row in self.rows("floor_marks", ["name"]))

    def end_of(self, table_id: str, last_read: Entry | None) -> Place | None:
        """Where the table's entries ended, if that can be told. The index has pages of its own."""
        query = "SELECT epoch, sequence FROM journal WHERE table_id = ? ORDER BY 1 DESC, 2 DESC LIMIT 1"
        read = [(last_read.epoch, last_read.sequence)] if last_read else []
        if self._reached and self._reached[0] == table_id:
            read.append(self._reached[1])
        try:
            ends = self._execute(query, table_id).fetchall()
        except UNREADABLE:
            ends = []
        if not ends and "journal" in self.torn:
            return None
        ends += [(row.get("epoch"), row.get("sequence")) for row in self.checkpoints(table_id)]
        return max((end for end in ends + read if all(isinstance(n, int) for n in end)), default=None)

    def rows(self, table: str, keys: Sequence[str]) -> Iterator[dict[str, Any]]:
        """From the front up to any damage, and then from the back. One may come twice."""
        backwards = f"ORDER BY {', '.join(f'{key} DESC' for key in keys)}"
        for order in ("", backwards):
            try:
                # An older release's file has fewer tables.
                if not self._older or self._execute(_HAS_TABLE, table).fetchall():
                    cursor = self._execute(f"SELECT * FROM {table} NOT INDEXED {order}")
                    names = [name for name, *_ in cursor.description]
                    yield from (dict(zip(names, row, strict=True)) for row in cursor)
                return
            except UNREADABLE:
                self.torn.add(table)

    def _execute(self, query: str, *parameters: object) -> sqlite3.Cursor:
        if self._db is None:
            raise sqlite3.DatabaseError
        return self._db.conn.execute(query, parameters)


@contextmanager
def open_wreck(path: Path) -> Iterator[Wreck]:
    """A file that SQLite cannot open still has its pages."""
    with storage_errors(path):
        size = path.stat().st_size
        db = connect(path, "ro") if size else None  # SQLite would delete the log of an empty file.
    gap = 0
    try:
        if db:
            with suppress(*UNREADABLE):
                # Or a file that was cut short would be refused as a whole.
                db.execute("PRAGMA writable_schema = ON")
                db.execute("BEGIN")
                if (gap := release_gap(db)) > 0:  # Any other oddity may be damage.
                    refuse_strangers(db, path)
        wreck = Wreck(path, db, older=gap < 0)
        if strands_steps(path):  # SQLite then shows the file as it was some steps ago.
            wreck.torn |= {"journal", "staff", "chips", "badges", "players", "player_names", "vault"}
        yield wreck
    finally:
        if db:
            db.close()


def _intact(row: Sequence[Any]) -> Entry | None:
    with suppress(TypeError):
        entry = Entry._make(row)
        return entry if entry.is_intact else None
    return None
