"""What a journal file remembers beside its entries, such as how far it has come with the broker."""

import json
from typing import Any

from sqlite_utils import Database

COLLECTED = "collected"  # Only a floor's journal has this mark.
DAMAGED = "damaged"  # What a write has met. Only a salvage takes it away.
MENDED = "mended"  # What a repair or a salvage has put right in the schema, until that is on the record.


def read_mark(db: Database, name: str) -> Any:
    row = db.execute("SELECT value FROM floor_marks WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else None


def has_collected(db: Database) -> bool:
    return read_mark(db, COLLECTED) is not None


def is_floors(db: Database) -> bool:
    """As `has_collected`, for a file of any release."""
    return db.table("floor_marks").exists() and has_collected(db)


def write_mark(db: Database, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO floor_marks VALUES (?, ?)", (name, json.dumps(value)))


def position_in(db: Database, name: str, stream: str) -> int:
    """A mark of (stream, position). In a stream that was made anew, nothing has been done yet."""
    known, position = read_mark(db, name) or (stream, 0)
    return int(position) if known == stream else 0
