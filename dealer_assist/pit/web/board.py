"""The live tiles: gathered and drawn once, however many watch, and a tile again only when it has changed."""

import threading
import time
from contextlib import suppress
from datetime import UTC, tzinfo
from typing import NamedTuple

from markupsafe import Markup

from dealer_assist.audit.totals import recent_pace
from dealer_assist.core.text import natural
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.players import names_for, sees_names
from dealer_assist.journal.search.open_alerts import open_alerts
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.pit.source import Pit, Tile
from dealer_assist.pit.web.attention import Attention, Matter, is_pressing
from dealer_assist.wording.formats import moment
from dealer_assist.wording.language import say, say_counted

_FRESH_S, _PACE_FRESH_S = 0.5, 15
_ROOMY_TABLES = 4  # Up to so many, each tile shows its whole felt.


class LiveTable(Tile):
    rounds_an_hour: int  # The pace of the rounds that ended in the last hour.
    silent_minutes: int | None  # Of a table that is not online.

    @property
    def troubles(self) -> tuple[bool, ...]:
        """Most urgent first."""
        stopped = self.view is not None and self.view.prompt.tone == "stop"
        faulty = self.view is not None and not all(device.ok for device in self.view.devices)
        return (
            is_pressing(self),
            stopped,
            bool(self.alerts),
            self.link == "offline",
            faulty,
            self.link == "lagging",
        )


class When(NamedTuple):
    clock: str
    age: str


class _Drawn(NamedTuple):
    table: LiveTable
    roomy: bool
    names: dict[str, str]
    html: Markup


class Board:
    def __init__(self, pit: Pit) -> None:
        self._pit = pit
        self._lock = threading.RLock()
        self._tables: list[LiveTable] = []
        self._paces: dict[str, int | None] = {}
        self._zones: dict[str, tzinfo] = {}
        self._raised_ms: dict[str, dict[int, int]] = {}  # By table and alert.
        self._attention = Attention((), 0)
        self._drawn: dict[bool, dict[str, _Drawn]] = {False: {}, True: {}}  # By whether with names.
        self._due_s = self._paces_due_s = 0.0

    def refresh(self) -> None:
        with self._lock:
            self._due_s = 0

    def tables(self) -> list[LiveTable]:
        """Those in trouble first."""
        with self._lock:
            if time.monotonic() >= self._due_s:
                self._tables = self._gather()
                self._attention = Attention(sorted(self._tables, key=_by_name), _now_ms())
                self._due_s = time.monotonic() + _FRESH_S
            return self._tables

    def attention(self) -> Attention:
        with self._lock:
            self.tables()
            return self._attention

    def summons(self, frame: Frame) -> str:
        """For every page. A journal file calls nobody."""
        attention = self.attention()
        matters = attention.summons(frame.viewer) if frame.writable else []
        return render("live_summons.html", frame, count=attention.count, matters=matters, when=self._when)

    def html(self, frame: Frame) -> Markup:
        with self._lock:
            everything, attention = self.tables(), self._attention
            tables = [table for table in everything if table.table != DESK]
            roomy = len(tables) <= _ROOMY_TABLES
            named, names = sees_names(frame.viewer), self._names(tables, frame)
            drawn = {table.table: self._draw(table, roomy, names, self._drawn[named]) for table in tables}
            self._drawn[named], tiles = drawn, [each.html for each in drawn.values()]
        down = any(table.table == DESK and table.link == "offline" for table in everything)
        board = {"tables": tables, "tiles": tiles, "roomy": roomy, "broker_is_down": down}
        board["journal_fault"] = "".join(table.journal_fault for table in everything)
        return Markup(render("live_board.html", frame, **board, attention=attention, when=self._when))

    def _when(self, matter: Matter) -> When | None:
        if not (matter.at_ms and matter.floor_ms):
            return None
        minutes = max(_now_ms() - matter.floor_ms, 0) // 60_000
        zone = self._zones.get(matter.tile.table, UTC)
        clock = moment(matter.at_ms, zone, "day_and_minute" if minutes >= 12 * 60 else "minute")
        return When(clock, _age(minutes))

    def _names(self, tables: list[LiveTable], frame: Frame) -> dict[str, str]:
        """Read each time, so that a name is gone as soon as it is erased."""
        if (players := [player for table in tables for player in _seated(table)]) and sees_names(
            frame.viewer
        ):
            with suppress(StorageError), open_for_reading(self._pit.journal) as db:
                return names_for(db, players, frame.viewer)
        return {}

    def _draw(self, table: LiveTable, roomy: bool, names: dict[str, str], drawn: dict[str, _Drawn]) -> _Drawn:
        table = table.model_copy(update={"seen_ms": None})
        names = {player: names[player] for player in _seated(table) if player in names}
        known = drawn.get(table.table)
        if known and known[:-1] == (table, roomy, names):
            return known
        recorded = not self._pit.writable
        html = render("live_tile.html", None, tile=table, roomy=roomy, names=names, recorded=recorded)
        return _Drawn(table, roomy, names, Markup(html))

    def _gather(self) -> list[LiveTable]:
        tiles, now_ms = self._pit.tiles(), _now_ms()
        if time.monotonic() >= self._paces_due_s:
            # Live must also be able to say that the journal is gone.
            with suppress(StorageError), open_for_reading(self._pit.journal) as db:
                self._paces = {tile.table: recent_pace(db, tile.table, now_ms) for tile in tiles}
            self._paces_due_s = time.monotonic() + _PACE_FRESH_S
            self._zones.clear()
        self._look_up_times(tiles)
        tables = []
        for tile in tiles:
            silent = (now_ms - tile.seen_ms) // 60_000 if tile.seen_ms and tile.link != "online" else None
            pace = round((self._paces.get(tile.table) or 0) / 100)
            times = self._raised_ms.get(tile.table, {})
            alerts = tuple(alert.model_copy(update={"at_ms": times.get(alert.id)}) for alert in tile.alerts)
            tables.append(
                LiveTable(**dict(tile) | {"alerts": alerts}, rounds_an_hour=pace, silent_minutes=silent)
            )
        return sorted(sorted(tables, key=_by_name), key=lambda table: table.troubles, reverse=True)

    def _look_up_times(self, tiles: list[Tile]) -> None:
        """A table's screen does not say when an alert was raised, but its entries do."""
        lacking = [
            tile.table
            for tile in tiles
            if (tile.alerts or tile.asks or tile.orders)
            and (
                tile.table not in self._zones
                or any(a.id not in self._raised_ms[tile.table] for a in tile.alerts)
            )
        ]
        if not lacking:
            return
        with suppress(StorageError, ValueError), open_for_reading(self._pit.journal) as db:
            directory = Directory(db)
            for table in lacking:
                self._raised_ms[table] = {raised.id: at_ms for raised, at_ms in open_alerts(db, table)}
                self._zones[table] = directory.zone(table)


def _age(minutes: int) -> str:
    if minutes < 120:
        return say("{minutes} min ago", minutes=minutes) if minutes else say("just now")
    if minutes < 2880:
        return say("{hours} h ago", hours=minutes // 60)
    return say_counted("{count} day ago", "{count} days ago", minutes // 1440)


def _seated(table: Tile) -> list[str]:
    return [seat.sitting.player for seat in table.view.felt.seats if seat.sitting] if table.view else []


def _now_ms() -> int:
    return time.time_ns() // 1_000_000


def _by_name(table: Tile) -> tuple[int | str, ...]:
    return natural(table.table)
