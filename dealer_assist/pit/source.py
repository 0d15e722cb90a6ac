"""What the console is built on: one table, a floor, or a journal file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Protocol

from dealer_assist import api
from dealer_assist.registries.staff import Staff
from dealer_assist.service.table_service import TableService
from dealer_assist.table.commands import Command
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import require


class Tile(api.Message):
    """A table as the pit sees it now."""

    table: str
    view: api.TableView | None = None  # None for a table not heard from, and for the floor desk.
    alerts: tuple[api.AlertView, ...] = ()
    asks: tuple[api.AskView, ...] = ()
    link: Literal["online", "lagging", "offline"] = "online"
    journal_fault: str = ""  # Of the floor desk: why it takes no more entries.
    behind: int = 0  # Entries not yet received.
    seen_ms: int | None = None


class Chips(Protocol):
    def block(self, uids: Iterable[str], reason: str, by: Person) -> int: ...

    def unblock(self, uids: Iterable[str], reason: str, by: Person) -> int: ...


class Pit(Protocol):
    """Called from many threads. Where it is not `writable`, only `staff` is written to, by sign-ins."""

    @property
    def journal(self) -> Path: ...

    @property
    def staff(self) -> Staff: ...

    @property
    def chips(self) -> Chips: ...

    @property
    def writable(self) -> bool: ...

    def tiles(self) -> list[Tile]:
        """Asked about once a second while someone watches, however many do."""

    def command(self, table_id: str, command: Command, author: Person, id: str) -> None:
        """Returns once the command is durable. Raises `Refusal` or `StorageError`. An id acts once.

        A command that needs a second signature becomes a request.
        """


class TablePit:
    """The console of one table, inside its service."""

    writable = True

    def __init__(self, service: TableService) -> None:
        self._service = service
        self.journal = service.config.journal
        self.staff = service.staff
        self.chips = service.chips

    def tiles(self) -> list[Tile]:
        view, now_ms = self._service.view(), self._service.runner.now_ms()
        return [Tile(table=view.table, view=view, alerts=view.alerts, asks=view.asks, seen_ms=now_ms)]

    def command(self, table_id: str, command: Command, author: Person, id: str) -> None:
        require(table_id == self._service.config.id, "other_table")
        self._service.command(command, author=author, id=id, ask_pit=True)
