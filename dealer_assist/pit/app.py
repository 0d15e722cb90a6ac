"""The console as an ASGI app, and on an address of its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import FastAPI
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from dealer_assist.files.pit_section import PitConfig
from dealer_assist.pit.source import Pit
from dealer_assist.pit.web import (
    form_routes,
    page_routes,
    player_routes,
    registry_routes,
    report_routes,
    sessions,
)
from dealer_assist.pit.web.console import Console
from dealer_assist.pit.web.errors import answer_people
from dealer_assist.pit.web.gate import RequestGate
from dealer_assist.pit.web.json_api import json_app
from dealer_assist.pit.web.pasted import PastedText
from dealer_assist.pit.web.voices import BrowsersVoice
from dealer_assist.runtime.listener import listening


def pit_app(pit: Pit, config: PitConfig) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.console = console = Console(pit)
    answer_people(app)
    for routes in (sessions, page_routes, report_routes, form_routes, registry_routes, player_routes):
        # `include_router` would analyse each route again, while the first page waits.
        app.router.routes += routes.router.routes
    # The kiosk's font too, so that both screens are of one family.
    app.mount("/pit/static", StaticFiles(packages=[(__package__, "static"), ("kiosk", "art/fonts")]))
    app.mount("/pit", json_app(console))
    app.add_middleware(PastedText)
    app.add_middleware(RequestGate, hosts=config.allowed_hosts)
    app.add_middleware(BrowsersVoice, house=pit.staff.voice)
    return app


@contextmanager
def serving_pit(app: ASGIApp, config: PitConfig) -> Iterator[str]:
    """Gives the console's address."""
    tls = {"ssl_certfile": config.certificate, "ssl_keyfile": config.key} if config.certificate else {}
    with listening(app, config.port, config.host, **tls) as port:
        host = config.names[0] if config.names else config.host
        yield f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"
