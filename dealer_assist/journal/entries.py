"""One entry of the journal, and its link in the hash chain."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import orjson
from sqlite_utils import Database

from dealer_assist.table.format.converters import read_event
from dealer_assist.table.format.events import Event

GENESIS = "0" * 64
_END = 2**62


class Head(NamedTuple):
    """The end of a table's chain."""

    epoch: int = 1
    sequence: int = 0
    hash: str = GENESIS

    def __str__(self) -> str:
        return f"{self.epoch}:{self.sequence}:{self.hash}"


class Entry(NamedTuple):
    table_id: str
    epoch: int
    sequence: int  # From 1 in each epoch.
    at_ms: int
    day: str
    round: int | None
    kind: str
    version: int
    author: str | None
    approver: str | None
    request: str | None
    body: str
    previous: str  # The hash of the entry before, also across a change of epoch.
    hash: str = ""

    @property
    def head(self) -> Head:
        return Head(self.epoch, self.sequence, self.hash)

    def digest(self) -> str:
        """What `hash` should be: SHA-256 of all other fields as a compact ASCII JSON array."""
        return hashlib.sha256(_compact(self[:-1])).hexdigest()

    @property
    def is_intact(self) -> bool:
        try:
            return self.hash == self.digest()
        except TypeError:  # A column holds bytes.
            return False

    def event(self) -> Event:
        """Raises `ValueError` for an entry that this release cannot read."""
        return read_event(self.kind, self.version, self.body)


def _compact(fields: tuple[object, ...]) -> bytes:
    """The format is what `json` writes. orjson takes a quarter of the time, and agrees up to the tilde.

    It writes infinity as null, so it gets no float.
    """
    try:
        text = orjson.dumps(fields)
        if text.isascii() and b"\x7f" not in text and float not in map(type, fields):
            return text
    except orjson.JSONEncodeError:  # A lone surrogate, or a number past 64 bits.
        pass
    return json.dumps(fields, separators=(",", ":")).encode()


COLUMNS = ", ".join(Entry._fields)
as_entry = partial(tuple.__new__, Entry)  # As `Entry._make`, without a call into Python for each row.
INSERT_ENTRY = f"INSERT INTO journal ({COLUMNS}) VALUES ({', '.join('?' * len(Entry._fields))})"


def select_entries(db: Database, clauses: str, parameters: Sequence[object] = ()) -> Iterator[Entry]:
    """Stream entries. `clauses` is SQL of the program's own that follows the FROM."""
    return map(as_entry, db.execute(f"SELECT {COLUMNS} FROM journal {clauses}", parameters))


def entry_numbered(db: Database, entry_id: int) -> Entry | None:
    """By its id in this file, which the search tables refer to."""
    return next(select_entries(db, "WHERE id = ?", (entry_id,)), None)


def entries_after(db: Database, table_id: str, head: Head, limit: int = -1) -> Iterator[Entry]:
    clauses = "WHERE table_id = ? AND (epoch, sequence) > (?, ?) ORDER BY epoch, sequence LIMIT ?"
    return select_entries(db, clauses, (table_id, head.epoch, head.sequence, limit))


def latest_entries(db: Database, table_id: str, count: int) -> Iterator[Entry]:
    """Newest first."""
    return select_entries(
        db, "WHERE table_id = ? ORDER BY epoch DESC, sequence DESC LIMIT ?", (table_id, count)
    )


def head_of(db: Database, table_id: str) -> Head:
    return next((entry.head for entry in latest_entries(db, table_id, 1)), Head())


def entry_at(db: Database, table_id: str, epoch: int, sequence: int) -> Entry | None:
    return next(
        select_entries(db, "WHERE (table_id, epoch, sequence) = (?, ?, ?)", (table_id, epoch, sequence)), None
    )


def entry_hashed(db: Database, digits: str) -> Entry | None:
    """By the first digits of its hash. This reads the whole journal."""
    return next(select_entries(db, "WHERE substr(hash, 1, ?) = ? LIMIT 1", (len(digits), digits)), None)


def last_entry_until(db: Database, table_id: str, epoch: int, sequence: int = _END) -> Entry | None:
    """Of this epoch alone."""
    clauses = "WHERE table_id = ? AND epoch = ? AND sequence <= ? ORDER BY sequence DESC LIMIT 1"
    return next(select_entries(db, clauses, (table_id, epoch, sequence)), None)


def entries_about(db: Database, table_id: str, round_: int | None, kinds: Sequence[str] = ()) -> list[Entry]:
    """Of every epoch, oldest first. Of every kind, unless some are named."""
    clauses = "INDEXED BY journal_by_round WHERE table_id = ? AND round = ?"
    if kinds:
        clauses += f" AND kind IN ({', '.join('?' * len(kinds))})"
    return sorted(select_entries(db, clauses, (table_id, round_, *kinds)))


def count_entries(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM journal").fetchone()[0])


def hash_at(db: Database, table_id: str, epoch: int, sequence: int) -> str | None:
    query = "SELECT hash FROM journal WHERE (table_id, epoch, sequence) = (?, ?, ?)"
    return next((found for (found,) in db.execute(query, (table_id, epoch, sequence))), None)


def table_ids(db: Database) -> Iterator[str]:
    """By one index look-up each, where DISTINCT would read every entry."""
    query, last = "SELECT min(table_id) FROM journal WHERE table_id > ?", ""
    while last := db.execute(query, (last,)).fetchone()[0]:
        yield last
