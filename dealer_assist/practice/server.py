"""The session on loopback, for its window alone: it shows one seat's face-down cards."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, NamedTuple

from fastapi import Body, Depends, FastAPI
from fastapi.responses import StreamingResponse
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from dealer_assist.api import HEARTBEAT_S
from dealer_assist.api.practice import Move
from dealer_assist.practice.session import Session
from dealer_assist.registries.http.callers import Token
from dealer_assist.runtime.background import repeating
from dealer_assist.runtime.http_errors import answer_errors
from dealer_assist.runtime.listener import listening
from dealer_assist.table.refusals import SignedOut

_TICK_S = 0.1
_MAX_REQUEST_BYTES = 4096


class Door(NamedTuple):
    url: str
    token: str


@contextmanager
def playing(session: Session) -> Iterator[Door]:
    token, over = secrets.token_urlsafe(32), threading.Event()
    with repeating("practice", session.tick, _TICK_S), listening(_app(session, token, over), 0) as port:
        try:
            yield Door(f"http://127.0.0.1:{port}", token)
        finally:
            with session.changed:
                over.set()
                session.changed.notify_all()


def _app(session: Session, token: str, over: threading.Event) -> FastAPI:
    def admit(given: Token) -> None:
        if not secrets.compare_digest(given.encode(), token.encode()):
            raise SignedOut("not_practice_token")

    def views() -> Iterator[str]:
        sent = None
        while not over.is_set():
            with session.changed:
                if session.view is sent:
                    session.changed.wait(HEARTBEAT_S)
                view = session.view
            yield ": alive\n\n" if view is sent else f"data: {view.model_dump_json()}\n\n"
            sent = view

    app = FastAPI(openapi_url=None, dependencies=[Depends(admit)])
    answer_errors(app)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=_MAX_REQUEST_BYTES)

    @app.get("/stream")
    def stream() -> StreamingResponse:
        return StreamingResponse(views(), media_type="text/event-stream")

    @app.post("/moves", status_code=204)
    def move(move: Annotated[Move, Body()]) -> None:
        session.make(move)

    return app
