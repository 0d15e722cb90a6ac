"""A command's id acts once."""

import hashlib
import json

from sqlite_utils import Database

from dealer_assist.journal.entries import Head
from dealer_assist.table.decision import Request
from dealer_assist.table.refusals import require


def was_taken(db: Database, request: Request) -> bool:
    """Raises `Refusal` if the id came with another command, or from someone else."""
    rows = db.execute("SELECT digest FROM requests WHERE id = ?", (request.id,)).fetchall()
    require(all(digest in (None, _digest(request)) for (digest,) in rows), "id_reused")
    return bool(rows)


def is_taken(db: Database, request_id: str) -> bool:
    return bool(db.execute("SELECT 1 FROM requests WHERE id = ?", (request_id,)).fetchall())


def has_request_after(db: Database, table_id: str, head: Head, request_id: str | None) -> bool:
    """By the entries, which is all that a floor has."""
    query = "SELECT 1 FROM journal WHERE table_id = ? AND (epoch, sequence) > (?, ?) AND request = ? LIMIT 1"
    return bool(db.execute(query, (table_id, head.epoch, head.sequence, request_id)).fetchall())


def note_taken(db: Database, request: Request) -> None:
    db.execute("INSERT INTO requests VALUES (?, ?)", (request.id, _digest(request)))


def _digest(request: Request) -> str:
    # Without defaults, so that a field that a later release adds changes nothing.
    order = request.order.model_dump(mode="json", exclude_defaults=True)
    parts = request.author and request.author.id, getattr(request.order, "type", ""), order
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
