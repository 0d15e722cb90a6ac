"""The one way to run work in another process, where it cannot hold up the dealer's taps."""

import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, Self, TypeVar, cast

from dealer_assist.core.errors import ExplainedError
from drivers.threads import start_thread

Progress = Callable[[int, int], object]  # Told how much is done, and how much there is in all.
_Result = TypeVar("_Result")


class WorkStopped(ExplainedError):
    """The process ended before its answer."""


class WorkFailed(ExplainedError):
    """The function raised what it should not have. The log has the traceback."""


class Worker:
    """Runs one function at a time. It never outlives this process, even in the middle of its work."""

    def __init__(self, niceness: int) -> None:
        command = [sys.executable, "-P", "-c", f"from {__name__} import _work; _work({niceness})"]
        # A session of its own keeps a terminal's Ctrl-C from it.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._calls = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(
        self, function: Callable[..., _Result], *arguments: object, progress: Progress | None = None
    ) -> _Result:
        """The function gets `progress` as a keyword, if it is given. An `ExplainedError` is passed on."""
        try:
            _send(self._calls, function, arguments, progress is not None)
            kind, value = pickle.load(self._answers)
            while progress and kind == "progress":
                progress(*value)
                kind, value = pickle.load(self._answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            raise WorkStopped(f"the work ended with status {self._process.returncode}") from None
        if kind == "error":
            raise value
        return cast(_Result, value)

    def stop(self) -> None:
        """From any thread."""
        self._process.kill()

    def close(self) -> None:
        self.stop()
        self._process.wait()
        self._answers.close()
        with suppress(OSError):
            self._calls.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _send(pipe: IO[bytes], *message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _answer(
    function: Callable[..., object], arguments: tuple[object, ...], options: Any
) -> tuple[str, object]:
    try:
        return "done", function(*arguments, **options)
    except ExplainedError as error:
        return "error", error
    except BrokenPipeError:
        raise
    except Exception as error:
        logging.exception("%s failed", function.__name__)
        return "error", WorkFailed(f"the work failed with {type(error).__name__}")


def _work(niceness: int) -> None:
    os.nice(max(niceness - os.nice(0), 0))
    calls: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(sys.stdin.buffer))
        except EOFError:  # The parent has gone.
            pass
        except Exception:
            logging.exception("A call could not be read")
        os._exit(1)

    with suppress(BrokenPipeError), os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # A stray print must not pass for an answer.
        start_thread("calls", listen)
        while True:
            function, arguments, tells = calls.get()
            options = {"progress": lambda *state: _send(answers, "progress", state)} if tells else {}
            _send(answers, *_answer(function, arguments, options))
    os._exit(1)
