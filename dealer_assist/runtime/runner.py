"""The one door to the table. Commands and readings take turns; each is decided, stored, and then shown."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlite_utils import Database

from dealer_assist.journal.database import JournalDamaged, StorageError
from dealer_assist.journal.lookups import last_written_ms
from dealer_assist.journal.recorder import Recorder
from dealer_assist.table.commands import Command
from dealer_assist.table.decision import Request
from dealer_assist.table.format.events import Event
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import BadgeUse
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.readings import Reading
from dealer_assist.table.state import Table

_log = logging.getLogger(__name__)

Listener = Callable[[list[Event]], None]


class Runner:
    def __init__(self, recorder: Recorder, now_ms: Callable[[], int]) -> None:
        self.recorder = recorder
        self.lock = recorder.store.lock
        self.now_ms = now_ms
        self.felt: Callable[[], tuple[Stack, ...]] = tuple
        self.halted: StorageError | None = None  # Play stands still until a write succeeds.
        # Called under the lock after each change, so they must be quick and must not submit.
        self.listeners: list[Listener] = []
        with recorder.store.reading() as db:
            self.stopped_ms = last_written_ms(db, recorder.table_id)  # Before this start.

    @property
    def table(self) -> Table:
        return self.recorder.table

    def submit(
        self,
        order: Command | Reading,
        *,
        author: Person | None = None,
        approver: Person | None = None,
        id: str | None = None,
        version: int | None = None,
        ask_pit: bool = False,
        read_back: bool = False,
        seen: str = "",
        badge: BadgeUse | None = None,
        also: Callable[[Database], object] | None = None,
    ) -> list[Event]:
        """Returns once the events are durable. Raises `Refusal` or `StorageError`. An id acts once."""
        with self.lock:
            request = Request(
                order, self.now_ms(), id, author, approver, ask_pit, version, read_back, seen, badge
            )
            with self._halting():
                try:
                    events = self._record(request, also)
                except JournalDamaged as damage:
                    if self.recorder.store.damage:
                        raise
                    self.recorder.store.note_damage(damage)
                    events = self._record(request, also)
            if events:
                self.halted = None
                self.check_journal()
                self.announce(events)
            return events

    def check_journal(self) -> None:
        """Halts if the next step could not be stored, so that the dealer does not begin it."""
        with self.lock, suppress(StorageError), self._halting():
            self._require_journal()

    def _record(self, request: Request, also: Callable[[Database], object] | None) -> list[Event]:
        self._require_journal()
        if self.halted:
            # A commit that reported failure may have reached the disk.
            self.recorder.reload()
        return self.recorder.record(request, self.felt(), also)

    def _require_journal(self) -> None:
        """A damaged file takes the rest of the round in play, and no more."""
        self.recorder.store.check()
        if not self.table.round.begun:
            self.recorder.store.require_sound()

    @contextmanager
    def _halting(self) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            if str(self.halted) != str(error):
                _log.error("Play stops: %s", error)
                self.halted = error
                self.announce()
            raise

    def announce(self, events: list[Event] | None = None) -> None:
        """Without events: the view has changed all the same, as when a chip is placed."""
        with self.lock:
            for listener in self.listeners:
                listener(events or [])
