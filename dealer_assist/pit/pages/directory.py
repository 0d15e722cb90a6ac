"""Staff names and tables' time zones."""

import sqlite3
from contextlib import suppress
from zoneinfo import ZoneInfo

from sqlite_utils import Database

from dealer_assist.audit.search import dealer_name


class Directory:
    """For one page."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._zones: dict[str | None, ZoneInfo] = {}

    def name(self, staff_id: str) -> str:
        account = self._db.execute("SELECT name FROM staff WHERE id = ?", (staff_id,)).fetchone()
        return str(account[0]) if account else dealer_name(self._db, staff_id)

    def zone(self, table_id: str | None = None) -> ZoneInfo:
        """As the table is set now. With no table, that of the one that dealt last."""
        query = """SELECT json_extract(body, '$.settings.gaming_day.time_zone') FROM journal
            WHERE id = (SELECT configured_id FROM contexts
                WHERE table_id = coalesce(?, (SELECT table_id FROM rounds ORDER BY id DESC LIMIT 1))
                ORDER BY epoch DESC, sequence DESC LIMIT 1)"""
        if table_id not in self._zones:
            self._zones[table_id] = ZoneInfo("UTC")
            # A damaged entry must not close the page that reports it.
            with suppress(sqlite3.Error, KeyError, TypeError, ValueError):
                for (name,) in self._db.execute(query, (table_id,)).fetchall():
                    self._zones[table_id] = ZoneInfo(name)
        return self._zones[table_id]
