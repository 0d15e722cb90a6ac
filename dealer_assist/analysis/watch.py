"""Watches a running table, or a floor, for patterns in its ended rounds."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dealer_assist.analysis.jobs import NICENESS, look_across_tables, look_for_patterns
from dealer_assist.core.errors import ExplainedError
from dealer_assist.runtime.runner import Runner
from dealer_assist.runtime.workers import Worker
from dealer_assist.table.format.causes import PlayEvidence
from dealer_assist.table.format.events import Event, RoundEnded
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import RaiseAlert
from drivers.threads import alongside

LOOK_EVERY_ROUNDS = 20
_log = logging.getLogger(__name__)


@contextmanager
def watching(runner: Runner, journal: Path) -> Iterator[None]:
    """Between looks it only waits. A look is made by a worker, on a read-only connection."""
    watcher = _Watcher(runner, journal, look_for_patterns)
    runner.listeners.append(watcher.hear)
    try:
        with alongside("patterns", watcher.work, watcher.interrupt):
            yield
    finally:
        with runner.lock:
            runner.listeners.remove(watcher.hear)


@contextmanager
def watching_floor(
    desk: Runner, journal: Path, listeners: list[Callable[[str, int], None]]
) -> Iterator[None]:
    """The `listeners` are told each round that arrives, by its table and number."""
    watcher = _Watcher(desk, journal, look_across_tables)
    listeners.append(watcher.note_round)
    with alongside("patterns", watcher.work, watcher.interrupt):
        yield


class _Watcher:
    def __init__(self, runner: Runner, journal: Path, look: Callable[[Path, str], list[Alert]]) -> None:
        self._look = look
        self._tables: set[str] = set()  # Those at which a look is due.
        self._runner = runner
        self._journal = journal
        self._due, self._starting = threading.Event(), threading.Lock()
        self._worker: Worker | None = None

    def hear(self, events: list[Event]) -> None:
        for each in events:
            if isinstance(each, RoundEnded):
                self.note_round(self._runner.recorder.table_id, each.record.number)

    def note_round(self, table_id: str, number: int) -> None:
        if number % LOOK_EVERY_ROUNDS == 0:
            self._tables.add(table_id)
            self._due.set()

    def interrupt(self) -> None:
        with self._starting:
            self._due.set()
            if self._worker:
                self._worker.stop()

    def work(self, stop: threading.Event) -> None:
        while self._due.wait():
            try:
                with self._starting:
                    if stop.is_set():
                        return
                    self._due.clear()
                    self._worker = Worker(NICENESS)
                with self._worker as worker:
                    while self._tables:
                        for alert in worker.run(self._look, self._journal, self._tables.pop()):
                            self._raise(alert)
            except (ExplainedError, OSError) as error:
                if not stop.is_set():
                    _log.error("The look for patterns failed, and is made again later: %s", error)

    def _raise(self, alert: Alert) -> None:
        still_open = self._runner.table.alerts.values()
        if _subject(alert) not in map(_subject, still_open):
            self._runner.submit(RaiseAlert(alert=alert))


def _subject(alert: Alert) -> tuple[str, str | int | None]:
    return alert.kind, (isinstance(alert.cause, PlayEvidence) and alert.cause.player) or alert.seat
