"""The console as an ASGI app, and on an address of its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import FastAPI
from starlette.types import ASGIApp

from dealer_assist.pit.config import PitConfig
from dealer_assist.pit.source import Pit
from dealer_assist.service.http.listener import listening


def pit_app(pit: Pit, config: PitConfig) -> ASGIApp:
    return FastAPI(title="Dealer Assist pit", docs_url=None, redoc_url=None, openapi_url=None)


@contextmanager
def serving_pit(app: ASGIApp, config: PitConfig) -> Iterator[str]:
    """Gives the console's address."""
    tls = {"ssl_certfile": config.certificate, "ssl_keyfile": config.key} if config.certificate else {}
    with listening(app, config.port, config.host, **tls) as port:
        host = config.names[0] if config.names else config.host
        yield f"{'https' if tls else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"
