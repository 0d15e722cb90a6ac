"""A table at work in real time: a thread for each device, and the API on loopback."""

import logging
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext

from fastapi import FastAPI

from dealer_assist.floor.broker import in_background
from dealer_assist.floor.uplink import Uplink
from dealer_assist.journal.database import StorageError
from dealer_assist.luck.watch import watching
from dealer_assist.pit.app import pit_app, serving_pit
from dealer_assist.pit.config import PitConfig
from dealer_assist.pit.source import Pit, TablePit
from dealer_assist.service.caretaker import Caretaker
from dealer_assist.service.http.app import table_app
from dealer_assist.service.http.listener import listening
from dealer_assist.service.http.live import LiveView
from dealer_assist.service.table_service import TableService

_RETRY_S = 0.5
_log = logging.getLogger(__name__)


@contextmanager
def running(service: TableService) -> Iterator[str]:
    """Gives the API's address."""
    live = LiveView(service)
    config = service.config
    with ExitStack() as started:
        url = started.enter_context(
            serving(table_app(service, live), TablePit(service), config.port, config.pit)
        )
        started.callback(live.close)
        started.enter_context(repeating("caretaker", Caretaker(service.runner).look_round, pause_s=1))
        started.enter_context(watching(service.runner, config.journal))
        for device in service.devices:
            started.enter_context(repeating(device.name, device.work))
        if config.floor:
            uplink = Uplink(service, config.floor)
            service.other_health.append(uplink.health)
            started.enter_context(in_background(uplink.run))
        yield url


@contextmanager
def serving(app: FastAPI, pit: Pit, port: int, pit_config: PitConfig | None) -> Iterator[str]:
    """The API and the console on loopback. Only the console is served on its own address too."""
    console = pit_app(pit, pit_config or PitConfig())
    app.mount("/", console)
    with listening(app, port) as port, serving_pit(console, pit_config) if pit_config else nullcontext():
        yield f"http://127.0.0.1:{port}"


@contextmanager
def repeating(name: str, work: Callable[[], None], pause_s: float = 0) -> Iterator[None]:
    """Call `work` over and over on a thread that outlives any failure."""
    stop = threading.Event()

    def repeat() -> None:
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

    thread = threading.Thread(target=repeat, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
