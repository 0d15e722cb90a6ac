"""What the console is built on: one table, a floor, or a journal file."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Literal, Protocol, Self

from dealer_assist import api
from dealer_assist.registries.players import Listed
from dealer_assist.registries.staff import Staff
from dealer_assist.service.table_service import TableService
from dealer_assist.table.commands import Command
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.sittings import Bar
from dealer_assist.table.refusals import require


class OrderView(api.Message):
    """An order that its table did not answer in time."""

    id: str
    title: str
    author: str
    author_id: str
    at_ms: int
    outcome: Literal["unknown", "done", "not_done"]
    reason: str = ""  # Why it was not done.
    expires: bool = True  # Not at a table of an earlier release.


class Tile(api.Message):
    """A table as the pit sees it now."""

    table: str
    view: api.TableView | None = None  # None for a table not heard from, and for the floor desk.
    alerts: tuple[api.AlertView, ...] = ()
    more_alerts: int = 0  # Open, and beyond those listed.
    asks: tuple[api.AskView, ...] = ()
    link: Literal["online", "lagging", "offline"] = "online"
    journal_fault: str = ""  # Of the floor desk: why it takes no more entries.
    behind: int = 0  # Entries not yet received.
    seen_ms: int | None = None
    clock_ahead_ms: int = 0  # Of the console's.
    orders: tuple[OrderView, ...] = ()

    @property
    def open_alerts(self) -> int:
        return len(self.alerts) + self.more_alerts

    @classmethod
    def of(cls, view: api.TableView, **more: Any) -> Self:
        return cls(
            table=view.table,
            view=view,
            alerts=view.alerts,
            more_alerts=view.more_alerts,
            asks=view.asks,
            **more,
        )


class Chips(Protocol):
    def enrol(self, values: Mapping[str, int], by: Person) -> int: ...

    def block(self, uids: Iterable[str], reason: str, by: Person) -> int: ...

    def unblock(self, uids: Iterable[str], reason: str, by: Person) -> int: ...


class Players(Protocol):
    @property
    def kept_at_floor(self) -> bool: ...

    def add(self, players: Sequence[Listed], by: Person | None) -> object: ...

    def bar(self, number: str, bar: Bar, reason: str, until: date | None, by: Person) -> object: ...

    def lift(self, number: str, reason: str, by: Person) -> object: ...

    def erase(self, number: str, by: Person) -> bool: ...


class Pit(Protocol):
    """Called from many threads. Where it is not `writable`, only `staff` is written to, by sign-ins."""

    @property
    def journal(self) -> Path: ...

    @property
    def staff(self) -> Staff: ...

    @property
    def chips(self) -> Chips: ...

    @property
    def players(self) -> Players: ...

    @property
    def writable(self) -> bool: ...

    def tiles(self) -> list[Tile]:
        """Asked about once a second while someone watches, however many do."""

    def command(self, table_id: str, command: Command, author: Person, id: str) -> None:
        """Returns once the command is durable. Raises `Refusal` or `StorageError`. An id acts once.

        A command that needs a second signature becomes a request. On a floor it can end in `OutcomeUnknown`,
        and then stands in the tile's `orders`.
        """

    def dismiss(self, table_id: str, order_id: str) -> None:
        """Takes an order that has ended off the tile."""


class TablePit:
    """The console of one table, inside its service."""

    writable = True

    def __init__(self, service: TableService) -> None:
        self._service = service
        self.journal = service.config.journal
        self.staff = service.staff
        self.chips = service.chips
        self.players = service.players

    def tiles(self) -> list[Tile]:
        return [Tile.of(self._service.view(), seen_ms=self._service.runner.now_ms())]

    def command(self, table_id: str, command: Command, author: Person, id: str) -> None:
        require(table_id == self._service.config.id, "other_table")
        self._service.command(command, author=author, id=id, ask_pit=True)

    def dismiss(self, table_id: str, order_id: str) -> None:
        """Here every order is answered at once, so none is listed."""
