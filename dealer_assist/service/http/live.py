"""The view as it changes, worked out once for everyone who sees the same."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from starlette.concurrency import run_in_threadpool

from dealer_assist.api import HEARTBEAT_S, Choice
from dealer_assist.service.table_service import TableService
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import SignedOut
from dealer_assist.view.display import display_view
from dealer_assist.wording.catalogues import language_name, languages
from dealer_assist.wording.language import PLAIN, speaking

# A command's answer carries the view too. It goes first, and a burst of readings makes one event.
_GATHERING_S = 0.02
_DISPLAY_GATHERING_S = 0.15  # By then the kiosk has painted too.


class LiveView:
    def __init__(self, service: TableService) -> None:
        self._service = service
        choices = tuple(Choice(label=language_name(each), value=each) for each in languages())
        self._around = {"languages": choices}
        self._changes = 0
        self._rendered: dict[str, tuple[object, bytes]] = {}
        self._rendering = threading.Lock()
        self._displayed: tuple[object, bytes] = None, b""
        self._wakers: set[Callable[[], object]] = set()
        self._closed = False
        service.runner.listeners.append(self._changed)

    def json_for(self, viewer: Person, plain: bool = False) -> bytes:
        voice = PLAIN if plain else self._service.staff.voice_of(viewer)
        with self._rendering, speaking(voice):
            # Taken before the view, so that a change in between renders again.
            stamp = (self._changes, self._service.health(), self._service.floor_meters(), voice)
            known, body = self._rendered.get(viewer.id, (None, b""))
            if known != stamp:
                body = self._service.view(viewer).model_copy(update=self._around).model_dump_json().encode()
                self._rendered[viewer.id] = stamp, body
            return body

    def display_json(self) -> bytes:
        """It takes no lock, since a state never changes once it is made. Chips that move cost nothing."""
        runner, (known, body) = self._service.runner, self._displayed
        stamp = runner.table, self._service.floor_meters(), runner.halted is not None
        if known != stamp:
            with speaking(self._service.config.voice):
                body = display_view(*stamp).model_dump_json().encode()
            self._displayed = stamp, body
        return body

    def events_for(self, token: str, plain: bool = False) -> AsyncIterator[bytes]:
        return self._events(lambda: self.json_for(self._service.staff.person_for(token), plain), _GATHERING_S)

    def display_events(self) -> AsyncIterator[bytes]:
        return self._events(self.display_json, _DISPLAY_GATHERING_S)

    async def _events(self, render: Callable[[], bytes], gathering_s: float) -> AsyncIterator[bytes]:
        """Server-sent events, until the sign-in or the service ends."""
        changed, loop = asyncio.Event(), asyncio.get_running_loop()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        self._wakers.add(wake)
        try:
            sent = None
            while not self._closed:
                changed.clear()
                body = await run_in_threadpool(render)
                yield b": alive\n\n" if body == sent else b"data: " + body + b"\n\n"
                sent = body
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_S):
                        await changed.wait()
                await asyncio.sleep(gathering_s)
        except SignedOut:
            return
        finally:
            self._wakers.discard(wake)

    def close(self) -> None:
        self._closed = True
        self._changed([])

    def _changed(self, events: object) -> None:
        self._changes += 1
        for wake in tuple(self._wakers):
            with suppress(RuntimeError):  # Its loop has closed.
                wake()
