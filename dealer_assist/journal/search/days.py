"""The gaming days on which something happened."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import latest_entries, table_ids


class Recorded(NamedTuple):
    first: date
    last_busy: date  # With a round, a buy-in, a count or an exception.
    last: date  # With any entry, such as a note.


def recorded_days(db: Database, otherwise: date) -> Recorded:
    query = """SELECT min(day) FROM days UNION SELECT max(day) FROM days
        UNION SELECT min(day) FROM incidents UNION SELECT max(day) FROM incidents"""
    busy = _dates([day for (day,) in db.execute(query)])
    latest = _dates([entry.day for table in table_ids(db) for entry in latest_entries(db, table, 1)])
    every = busy + latest or [otherwise]
    return Recorded(min(busy or every), max(busy or every), max(every))


def _dates(texts: list[str | None]) -> list[date]:
    """Without what a damaged journal holds in place of one."""
    days = []
    for text in texts:
        with suppress(ValueError):
            days.append(date.fromisoformat(text or ""))
    return days
