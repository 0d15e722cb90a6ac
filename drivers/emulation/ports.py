"""A wire as a port that another process can open, in real time: a loopback socket, or a pty."""

import os
import select
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path

from drivers.emulation.wire import Wire
from drivers.threads import alongside

_PAUSE_S = 0.1
_CHUNK_BYTES = 4096


@contextmanager
def socket_port(wire: Wire, port: int = 0) -> Iterator[str]:
    """Yields a socket:// URL. While the wire is unplugged, connections are refused."""
    listener = socket.create_server(("127.0.0.1", port))
    address = listener.getsockname()

    def serve(stop: threading.Event) -> None:
        nonlocal listener
        if not wire.plugged:
            listener.close()
            stop.wait(_PAUSE_S)
        elif listener.fileno() < 0:
            listener = socket.create_server(address)
        elif select.select([listener], [], [], _PAUSE_S)[0]:
            with listener.accept()[0] as host:
                host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                host.settimeout(1)
                _carry(wire, host.fileno(), host.recv, host.sendall, stop)

    try:
        with _repeating(serve):
            yield f"socket://{address[0]}:{address[1]}"
    finally:
        listener.close()


@contextmanager
def pty_port(wire: Wire, path: Path) -> Iterator[str]:
    """Yields `path`, which names a terminal while the wire is plugged in, as /dev/serial/by-id does."""
    import tty  # POSIX only.

    ready = threading.Event()

    def serve(stop: threading.Event) -> None:
        if not wire.plugged:
            ready.set()
            stop.wait(_PAUSE_S)
            return
        # A new terminal for each host, since one that was killed leaves its own locked.
        master, slave = os.openpty()
        try:
            tty.setraw(slave)
            path.unlink(missing_ok=True)
            path.symlink_to(os.ttyname(slave))
            os.close(slave)
            os.set_blocking(master, False)
            ready.set()
            hung_up = select.poll()
            hung_up.register(master, select.POLLHUP)
            while hung_up.poll(0):
                if stop.wait(_PAUSE_S / 5) or not wire.plugged:
                    return
            _carry(wire, master, partial(os.read, master), partial(os.write, master), stop)
        finally:
            path.unlink(missing_ok=True)
            os.close(master)

    with _repeating(serve):
        ready.wait(10)
        yield str(path)


def _repeating(serve: Callable[[threading.Event], None]) -> AbstractContextManager[object]:
    def run(stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                serve(stop)
            except OSError:  # The host left, or the wire was unplugged.
                stop.wait(_PAUSE_S)

    return alongside("emulated port", run)


def _carry(
    wire: Wire,
    descriptor: int,
    receive: Callable[[int], bytes],
    send: Callable[[bytes], object],
    stop: threading.Event,
) -> None:
    """Both ways, until either end hangs up."""
    connection = wire.connect()

    def to_host(_: threading.Event) -> None:
        with suppress(OSError):
            while True:
                if data := connection.read(_CHUNK_BYTES, _PAUSE_S):
                    send(data)
        connection.close()

    with alongside("emulated port", to_host, interrupt=connection.close):
        while connection.alive and not stop.is_set():
            if select.select([descriptor], [], [], _PAUSE_S)[0]:
                if not (data := receive(_CHUNK_BYTES)):
                    break
                connection.write(data)
