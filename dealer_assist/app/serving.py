"""A table at work in real time: a thread for each device, and the API on loopback."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from fastapi import FastAPI

from dealer_assist.analysis.watch import watching
from dealer_assist.files.pit_section import PitConfig
from dealer_assist.floor.uplink import Uplink
from dealer_assist.pit.app import pit_app, serving_pit
from dealer_assist.pit.source import Pit, TablePit
from dealer_assist.registries.http.app import registries_app
from dealer_assist.runtime.background import in_background, repeating
from dealer_assist.runtime.listener import listening
from dealer_assist.service.caretaker import Caretaker
from dealer_assist.service.http.badge_routes import badge_routes
from dealer_assist.service.http.display_routes import display_routes
from dealer_assist.service.http.live import LiveView
from dealer_assist.service.http.table_routes import table_routes
from dealer_assist.service.table_service import TableService


@contextmanager
def running(service: TableService) -> Iterator[str]:
    """Gives the API's address."""
    live = LiveView(service)
    config = service.config
    own = table_routes(service, live), badge_routes(service), display_routes(live)
    app = registries_app(
        "Dealer Assist table", service.runner, service.staff, service.chips, service.players, *own
    )
    with ExitStack() as started:
        url = started.enter_context(serving(app, TablePit(service), config.port, config.pit))
        started.callback(live.close)
        started.enter_context(repeating("caretaker", Caretaker(service.runner).look_round, pause_s=1))
        started.enter_context(repeating("erased names", service.players.wipe_log, pause_s=1))
        started.enter_context(repeating("players' cards", service.player_cards.look, pause_s=1))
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
    with ExitStack() as started:
        started.callback(pit.staff.guessing.record, everything=True)
        started.enter_context(repeating("wrong PINs", pit.staff.guessing.record, pause_s=1))
        port = started.enter_context(listening(app, port))
        if pit_config:
            started.enter_context(serving_pit(console, pit_config))
        yield f"http://127.0.0.1:{port}"
