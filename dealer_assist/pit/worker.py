"""Queries run in processes of low priority. In the service they would compete with the dealer's taps."""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import IO, Any, TypeVar, cast

from dealer_assist.model import ExplainedError

MAX_WORKERS = 3
# Each waiting query holds a thread of the pool that also answers the kiosk.
MAX_QUERIES = 12
_NICENESS = 5  # Behind the dealer, yet not starved on a busy machine.

_Result = TypeVar("_Result")
Progress = Callable[[int, int], object]


class Unanswered(ExplainedError):
    """A query was not run to its end."""


class Workers:
    """A worker starts when none is free, and ends when it is idle or this process has gone."""

    def __init__(self, idle_s: float = 300, limit_s: float = 120) -> None:
        self._idle_s, self._limit_s = idle_s, limit_s
        self._queries = threading.BoundedSemaphore(MAX_QUERIES)
        self._turns = threading.BoundedSemaphore(MAX_WORKERS)
        self._lock = threading.Lock()
        self._idle: dict[_Worker, threading.Timer] = {}

    def run(
        self, query: Callable[..., _Result], *arguments: object, progress: Progress | None = None
    ) -> _Result:
        """A query that is given `progress` gets it as a keyword, and has no time limit."""
        if not self._queries.acquire(blocking=False):
            raise Unanswered("The console is busy with other queries. Try again in a moment.")
        try:
            with self._turns:
                worker = self._take()
                try:
                    return cast(_Result, worker.ask(query, arguments, progress, self._limit_s))
                finally:
                    self._rest(worker)
        finally:
            self._queries.release()

    def _take(self) -> "_Worker":
        with self._lock:
            while self._idle:
                worker, retirement = self._idle.popitem()
                retirement.cancel()
                if worker.alive:
                    return worker
                worker.end()
        return _Worker()

    def _rest(self, worker: "_Worker") -> None:
        with self._lock:
            self._idle[worker] = _after(self._idle_s, partial(self._retire, worker))

    def _retire(self, worker: "_Worker") -> None:
        with self._lock:
            resting = self._idle.pop(worker, None)
        if resting:
            worker.end()


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", f"from {__name__} import _work; _work()"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._queries = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, query: object, arguments: object, progress: Progress | None, limit_s: float) -> object:
        limit = None if progress else _after(limit_s, self._process.kill)
        try:
            _send(self._queries, query, arguments, progress is not None)
            kind, value = pickle.load(self._answers)
            while progress and kind == "progress":
                progress(*value)
                kind, value = pickle.load(self._answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.end()
            raise Unanswered("The query was stopped. If it covered many days, ask for fewer.") from None
        finally:
            if limit:
                limit.cancel()
        if kind == "error":
            raise value
        return value

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):
            self._queries.close()


def _after(seconds: float, action: Callable[[], object]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


def _send(pipe: IO[bytes], *message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _answer(query: Callable[..., object], arguments: tuple[object, ...], options: Any) -> tuple[str, object]:
    try:
        return "done", query(*arguments, **options)
    except ExplainedError as error:
        return "error", error
    except BrokenPipeError:
        raise
    except Exception:
        logging.exception("A query of the pit console failed")
        return "error", Unanswered("The query failed. Run the check under Proof, and see the service's log.")


def _work() -> None:
    os.nice(_NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, whose end closes the pipe.
    with suppress(EOFError, BrokenPipeError), os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # A stray print must not pass for an answer.
        while True:
            query, arguments, tells = pickle.load(sys.stdin.buffer)
            options = {"progress": lambda *state: _send(answers, "progress", state)} if tells else {}
            _send(answers, *_answer(query, arguments, options))
