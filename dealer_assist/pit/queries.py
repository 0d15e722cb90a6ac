"""Queries run in processes of low priority. In the service they would compete with the dealer's taps."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from dealer_assist.core.errors import ExplainedError
from dealer_assist.runtime.workers import Progress, Worker, WorkFailed, WorkStopped
from dealer_assist.wording.language import Voice, say, speaking, voice
from drivers.threads import after

MAX_WORKERS = 3
# Each waiting query holds a thread of the pool that also answers the kiosk.
MAX_QUERIES = 12
_NICENESS = 5  # Behind the dealer, yet not starved on a busy machine.

_Result = TypeVar("_Result")


class Unanswered(ExplainedError):
    """A query was not run to its end."""


class QueryPool:
    """A worker starts when none is free, and ends when it is idle."""

    def __init__(self, idle_s: float = 300, limit_s: float = 120) -> None:
        self._idle_s, self._limit_s = idle_s, limit_s
        self._queries = threading.BoundedSemaphore(MAX_QUERIES)
        self._turns = threading.BoundedSemaphore(MAX_WORKERS)
        self._lock = threading.Lock()
        self._idle: dict[Worker, Callable[[], None]] = {}  # Each with the way to call off its retirement.

    def run(
        self, query: Callable[..., _Result], *arguments: object, progress: Progress | None = None
    ) -> _Result:
        """A query that is given `progress` gets it as a keyword, and has no time limit."""
        if not self._queries.acquire(blocking=False):
            raise Unanswered(say("The console is busy with other queries. Try again in a moment."))
        try:
            with self._turns, self._borrowed(timed=progress is None) as worker:
                answer: _Result = worker.run(_in_voice, voice(), query, *arguments, progress=progress)
                return answer
        except WorkStopped:
            raise Unanswered(say("The query was stopped. If it covered many days, ask for fewer.")) from None
        except WorkFailed:
            raise Unanswered(
                say("The query failed. Run the check under Proof, and see the service's log.")
            ) from None
        finally:
            self._queries.release()

    @contextmanager
    def _borrowed(self, timed: bool) -> Iterator[Worker]:
        worker = self._take()
        lift_limit = after(self._limit_s, worker.stop) if timed else None
        try:
            yield worker
        finally:
            if lift_limit:
                lift_limit()
            with self._lock:
                self._idle[worker] = after(self._idle_s, lambda: self._retire(worker))

    def _take(self) -> Worker:
        with self._lock:
            while self._idle:
                worker, keep_on = self._idle.popitem()
                keep_on()
                if worker.alive:
                    return worker
                worker.close()
        return Worker(_NICENESS)

    def _retire(self, worker: Worker) -> None:
        with self._lock:
            resting = self._idle.pop(worker, None)
        if resting:
            worker.close()


def _in_voice(
    readers: Voice, query: Callable[..., _Result], *arguments: object, **options: object
) -> _Result:
    """A worker serves one reader after another."""
    with speaking(readers):
        return query(*arguments, **options)
