"""Entries that a floor journal keeps beside its chains."""

import json
from collections.abc import Iterator

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry
from dealer_assist.table.format.causes import Misfit


def set_aside(db: Database, table_id: str, entry: Entry, why: Misfit) -> bool:
    """Says whether this begins a new run of such entries."""
    hash_ = entry.digest()  # Not the one that it claims, which could be another entry's.
    new = why_set_aside(db, hash_) != why and why_set_aside(db, entry.previous) is None
    row = (hash_, table_id, entry.previous, why, json.dumps(entry))
    db.execute(
        "INSERT INTO set_aside VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET why = excluded.why", row
    )
    return new


def why_set_aside(db: Database, hash_: str) -> Misfit | None:
    return next((why for (why,) in db.execute("SELECT why FROM set_aside WHERE hash = ?", (hash_,))), None)


def forks_after(db: Database, table_id: str, hash_: str, limit: int) -> Iterator[Entry]:
    """In the order of their hashes."""
    query = (
        "SELECT entry FROM set_aside WHERE table_id = ? AND why = 'fork' AND hash > ? ORDER BY hash LIMIT ?"
    )
    return (Entry._make(json.loads(entry)) for (entry,) in db.execute(query, (table_id, hash_, limit)))


def branch_to(db: Database, hash_: str) -> list[Entry]:
    """The forked entries that lead to this hash, oldest first. The first one chains to the journal."""
    branch: dict[str, Entry] = {}
    query = "SELECT entry FROM set_aside WHERE hash = ? AND why = 'fork'"
    while hash_ not in branch and (row := db.execute(query, (hash_,)).fetchone()):
        entry = branch[hash_] = Entry._make(json.loads(row[0]))
        hash_ = entry.previous
    return list(reversed(branch.values()))
