"""Where each player sat down last, and barred players at a table that had not heard of the bar."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.floor.messages import Seated, Status
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.players import holder_of
from dealer_assist.journal.registry_changes import registry_changes
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.causes import BarredPlayer
from dealer_assist.table.format.events import SittingOpened
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.sittings import Sitting
from dealer_assist.table.readings import SeatedElsewhere

_REMEMBERED_PLAYERS = 20_000


class _Arrival(NamedTuple):
    at_ms: int  # By the floor's clock.
    table: str


class Whereabouts:
    """Each heartbeat tells it all again, so no message needs to arrive, and a restart loses little."""

    def __init__(self) -> None:
        self._since: dict[str, dict[Seated, int]] = {}  # By table.
        self._last: dict[str, _Arrival] = {}  # By player.

    def gone_from(self, table: str, status: Status, now_ms: int) -> tuple[Seated, ...]:
        ahead_ms, known = (status.wall_ms or now_ms) - now_ms, self._since.get(table, {})
        # As first heard: neither a slow heartbeat nor a clock that is set later brings a player back.
        self._since[table] = since = {
            each: known.get(each, each.since_ms - ahead_ms) for each in status.seated
        }
        for each, at_ms in since.items():
            arrival = _Arrival(at_ms, table)
            self._last[each.player] = max(self._last.pop(each.player, arrival), arrival)
        while len(self._last) > _REMEMBERED_PLAYERS:
            del self._last[next(iter(self._last))]
        return tuple(each for each in since if self._last[each.player].table != table)


def seated(sitting: Sitting) -> Seated:
    return Seated(player=sitting.player, sitting=sitting.sitting, since_ms=sitting.seen_ms)


def let_go(runner: Runner, gone: tuple[Seated, ...]) -> None:
    """At a table. A player who has moved here since that heartbeat is back."""
    with runner.lock:
        for sitting in runner.table.sittings.values():
            if seated(sitting) in gone:
                runner.submit(SeatedElsewhere(sitting=sitting.sitting))


def unheard_bar(db: Database, entry: Entry, event: SittingOpened) -> Iterator[Alert]:
    """The player may be gone before the bar arrives, and the table would never tell."""
    day, player = date.fromisoformat(entry.day), holder_of(db, event.rated.player)
    if not (bar := player.bar_on(day)):
        return
    [barred_ms] = db.execute("SELECT changed_ms FROM players WHERE number = ?", (player.number,)).fetchone()
    last = next(registry_changes(db, entry.table_id, "players", ("from the floor",), player.number), None)
    heard = last and any(
        each.number == event.rated.player and each.bar_on(day) for each in last.event.players
    )
    if barred_ms <= entry.at_ms and not heard:
        cause = BarredPlayer(player=player.number, bar=bar, table=entry.table_id)
        yield Alert(kind="barred_player", cause=cause)
