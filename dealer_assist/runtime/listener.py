"""An app served on a thread of its own."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from dealer_assist.core.errors import InputError
from drivers.threads import alongside


@contextmanager
def listening(app: ASGIApp, port: int, host: str = "127.0.0.1", **options: Any) -> Iterator[int]:
    """Gives the port, which 0 leaves to the system. `options` go to uvicorn."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"port: cannot listen on {host}:{port}: {error.strerror}") from None
    # Accepted sockets inherit this. Without it, an answer can wait 40 ms for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_keep_alive=300,
        timeout_graceful_shutdown=2,
        **options,
    )
    server = uvicorn.Server(config)

    def shut_down() -> None:
        server.should_exit = True

    with listener, alongside(f"http {port}", lambda stop: server.run([listener]), shut_down) as thread:
        while not server.started:
            if not thread.is_alive():
                raise InputError(f"port: the server on {host}:{port} did not start")
            time.sleep(0.01)
        yield listener.getsockname()[1]
