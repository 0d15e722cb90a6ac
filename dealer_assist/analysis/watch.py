"""Watches a running table for patterns in its ended rounds."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dealer_assist.analysis.jobs import NICENESS, look_for_patterns
from dealer_assist.core.errors import ExplainedError
from dealer_assist.runtime.runner import Runner
from dealer_assist.runtime.workers import Worker
from dealer_assist.table.format.events import Event, RoundEnded
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import RaiseAlert
from drivers.threads import alongside

LOOK_EVERY_ROUNDS = 20
_log = logging.getLogger(__name__)


@contextmanager
def watching(runner: Runner, journal: Path) -> Iterator[None]:
    """Between looks it only waits. A look is made by a worker, on a read-only connection."""
    watcher = _Watcher(runner, journal)
    runner.listeners.append(watcher.hear)
    try:
        with alongside("patterns", watcher.work, watcher.interrupt):
            yield
    finally:
        with runner.lock:
            runner.listeners.remove(watcher.hear)


class _Watcher:
    def __init__(self, runner: Runner, journal: Path) -> None:
        self._runner = runner
        self._journal = journal
        self._due, self._starting = threading.Event(), threading.Lock()
        self._worker: Worker | None = None

    def hear(self, events: list[Event]) -> None:
        if any(
            isinstance(each, RoundEnded) and each.record.number % LOOK_EVERY_ROUNDS == 0 for each in events
        ):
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
                    alerts = worker.run(look_for_patterns, self._journal, self._runner.recorder.table_id)
                for alert in alerts:
                    self._raise(alert)
            except (ExplainedError, OSError) as error:
                if not stop.is_set():
                    _log.error("The look for patterns failed, and is made again later: %s", error)

    def _raise(self, alert: Alert) -> None:
        still_open = self._runner.table.alerts.values()
        if not any((each.kind, each.seat) == (alert.kind, alert.seat) for each in still_open):
            self._runner.submit(RaiseAlert(alert=alert))
