"""The live tiles: gathered and drawn once, however many watch, and a tile again only when it has changed."""

import threading
import time
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from dealer_assist.audit.totals import recent_pace
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.pit.source import Pit, Tile

_FRESH_S, _PACE_FRESH_S = 0.5, 15
_ROOMY_TABLES = 4  # Up to so many, each tile shows its whole felt.
_LISTED_ALERTS = 100


class LiveTable(Tile):
    rounds_an_hour: int  # The pace of the rounds that ended in the last hour.
    silent_minutes: int | None  # Of a table that is not online.

    @property
    def troubles(self) -> tuple[bool, ...]:
        """Most urgent first."""
        stopped = self.view is not None and self.view.prompt.tone == "stop"
        faulty = self.view is not None and not all(device.ok for device in self.view.devices)
        return (
            bool(self.asks),
            stopped,
            bool(self.alerts),
            self.link == "offline",
            faulty,
            self.link == "lagging",
        )


class _Drawn(NamedTuple):
    table: LiveTable
    roomy: bool
    html: Markup


class Board:
    def __init__(self, pit: Pit) -> None:
        self._pit = pit
        self._lock = threading.RLock()
        self._tables: list[LiveTable] = []
        self._paces: dict[str, int | None] = {}
        self._drawn: dict[str, _Drawn] = {}
        self._due_s = self._paces_due_s = 0.0

    def refresh(self) -> None:
        with self._lock:
            self._due_s = 0

    def tables(self) -> list[LiveTable]:
        """Those in trouble first."""
        with self._lock:
            if time.monotonic() >= self._due_s:
                self._tables = self._gather()
                self._due_s = time.monotonic() + _FRESH_S
            return self._tables

    def html(self, frame: Frame) -> Markup:
        with self._lock:
            everything = self.tables()
            tables = [table for table in everything if table.table != DESK]
            roomy = len(tables) <= _ROOMY_TABLES
            self._drawn = {table.table: self._draw(table, roomy) for table in tables}
            tiles = [drawn.html for drawn in self._drawn.values()]
        # By table and id, so that a button keeps its place while tiles change theirs.
        by_name = sorted(everything, key=lambda table: (table.table != DESK, _by_name(table)))
        asks = [(table, ask) for table in by_name for ask in table.asks]
        alerts = [(table, alert) for table in by_name for alert in table.alerts]
        lists = {"asks": asks, "alerts": alerts[:_LISTED_ALERTS], "open_alerts": len(alerts)}
        fault = "".join(table.journal_fault for table in everything)
        down = any(table.table == DESK and table.link == "offline" for table in everything)
        board = {
            "tables": tables,
            "tiles": tiles,
            "roomy": roomy,
            "broker_is_down": down,
            "journal_fault": fault,
        }
        return Markup(render("live_board.html", frame, **board, **lists))

    def _draw(self, table: LiveTable, roomy: bool) -> _Drawn:
        table = table.model_copy(update={"seen_ms": None})
        known = self._drawn.get(table.table)
        if known and (known.table, known.roomy) == (table, roomy):
            return known
        html = render("live_tile.html", None, tile=table, roomy=roomy, recorded=not self._pit.writable)
        return _Drawn(table, roomy, Markup(html))

    def _gather(self) -> list[LiveTable]:
        tiles, now_ms = self._pit.tiles(), time.time_ns() // 1_000_000
        if time.monotonic() >= self._paces_due_s:
            # Live must also be able to say that the journal is gone.
            with suppress(StorageError), open_for_reading(self._pit.journal) as db:
                self._paces = {tile.table: recent_pace(db, tile.table, now_ms) for tile in tiles}
            self._paces_due_s = time.monotonic() + _PACE_FRESH_S
        tables = []
        for tile in tiles:
            silent = (now_ms - tile.seen_ms) // 60_000 if tile.seen_ms and tile.link != "online" else None
            pace = round((self._paces.get(tile.table) or 0) / 100)
            tables.append(LiveTable(**dict(tile), rounds_an_hour=pace, silent_minutes=silent))
        return sorted(sorted(tables, key=_by_name), key=lambda table: table.troubles, reverse=True)


def _by_name(table: Tile) -> tuple[str, int, str]:
    """T2 before T10."""
    return table.table.rstrip("0123456789"), len(table.table), table.table
