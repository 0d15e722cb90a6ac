"""Work that goes on beside a block: a step that is repeated, or a coroutine."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from threading import Event

from dealer_assist.journal.database import StorageError
from drivers.threads import alongside

_RETRY_S = 0.5
_log = logging.getLogger(__name__)


def repeating(name: str, work: Callable[[], object], pause_s: float = 0) -> AbstractContextManager[object]:
    """Call `work` over and over on a thread that outlives any failure."""

    def repeat(stop: Event) -> None:
        while not stop.wait(pause_s):
            try:
                work()
            except StorageError:
                stop.wait(_RETRY_S)
            except Exception as error:
                # Without its message, which could quote a face-down card.
                where = "".join(traceback.format_tb(error.__traceback__))
                _log.error("%s failed with %s, and starts again:\n%s", name, type(error).__name__, where)
                stop.wait(_RETRY_S)

    return alongside(name, repeat)


def in_background(work: Callable[[], Awaitable[None]]) -> AbstractContextManager[object]:
    """On an event loop of its own."""

    async def until(stop: Event) -> None:
        task = asyncio.ensure_future(work())
        # Cancelled over and over, since a library's timeout can swallow one cancellation.
        while not task.done():
            if stop.is_set():
                task.cancel()
            await asyncio.wait([task], timeout=0.25)

    return alongside("event loop", lambda stop: asyncio.run(until(stop)))
