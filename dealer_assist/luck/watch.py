"""Watches a running table for patterns in its ended rounds."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from pydantic import TypeAdapter

from dealer_assist.journal.database import StorageError
from dealer_assist.journal.recorder import Recorder
from dealer_assist.luck.jobs import Child, FindPatterns
from dealer_assist.table.events import Event, RoundEnded
from dealer_assist.table.readings import RaiseAlert
from dealer_assist.table.records import Alert

LOOK_EVERY_ROUNDS = 20
_log = logging.getLogger(__name__)


class _Runner(Protocol):
    """The service's runner, which lies above this layer."""

    recorder: Recorder
    listeners: list[Callable[[list[Event]], None]]

    def submit(self, order: RaiseAlert, /) -> object: ...


@contextmanager
def watching(runner: _Runner, journal: Path) -> Iterator[None]:
    """Between looks it only waits. A look is a child process, on a read-only connection."""
    watcher = _Watcher(runner, journal)
    thread = threading.Thread(target=watcher.work, name="patterns", daemon=True)
    runner.listeners.append(watcher.hear)
    thread.start()
    try:
        yield
    finally:
        watcher.stop()
        thread.join()
        with runner.recorder.store.lock:
            runner.listeners.remove(watcher.hear)


class _Watcher:
    def __init__(self, runner: _Runner, journal: Path) -> None:
        self._runner = runner
        self._job = FindPatterns(journal=journal, table_id=runner.recorder.table_id)
        self._due, self._starting = threading.Event(), threading.Lock()
        self._stopped = False
        self._child: Child | None = None

    def hear(self, events: list[Event]) -> None:
        if any(
            isinstance(each, RoundEnded) and each.record.number % LOOK_EVERY_ROUNDS == 0 for each in events
        ):
            self._due.set()

    def stop(self) -> None:
        with self._starting:
            self._stopped = True
            self._due.set()
            if self._child:
                self._child.stop()

    def work(self) -> None:
        while self._due.wait():
            try:
                with self._starting:
                    if self._stopped:
                        return
                    self._due.clear()
                    self._child = Child(self._job)
                for alert in TypeAdapter(list[Alert]).validate_json(self._child.answer()):
                    self._raise(alert)
            except (OSError, StorageError) as error:
                if not self._stopped:
                    _log.error("The look for patterns failed, and is made again later: %s", error)

    def _raise(self, alert: Alert) -> None:
        still_open = self._runner.recorder.table.alerts.values()
        if not any((each.kind, each.seat) == (alert.kind, alert.seat) for each in still_open):
            self._runner.submit(RaiseAlert(alert=alert))
