"""A cable on loopback that can stall: what is sent meanwhile arrives later, and in order."""

import socket
import threading
from contextlib import ExitStack, contextmanager, suppress


class Relay:
    def __init__(self, port):
        self._target, self._opened = ("127.0.0.1", port), ExitStack()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._flowing = {"out": threading.Event(), "back": threading.Event()}
        for each in self._flowing.values():
            each.set()

    @contextmanager
    def stalled(self, *ways):
        """ "out" is from the client. Both, unless one is named."""
        held = [self._flowing[way] for way in ways or self._flowing]
        for each in held:
            each.clear()
        try:
            yield
        finally:
            for each in held:
                each.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._opened.enter_context(self._listener.accept()[0])
                server = self._opened.enter_context(socket.create_connection(self._target))
                for ends in ((client, server, "out"), (server, client, "back")):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink, way):
        with suppress(OSError):
            while data := source.recv(65536):
                self._flowing[way].wait()
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._accepting.start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._accepting.join()
        self._listener.close()
        self._opened.close()
