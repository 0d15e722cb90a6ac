"""A wire beneath pyserial, within the process. pyserial finds its wire:// handler by this file's name."""

import errno
import itertools
import weakref
from typing import Any

import serial

from drivers.emulation.wire import Connection, Wire

_wires: weakref.WeakValueDictionary[str, Wire] = weakref.WeakValueDictionary()
_numbers = itertools.count(1)


def serial_url(wire: Wire) -> str:
    """A port name that pyserial opens for as long as the wire exists. It needs no thread."""
    if __package__ not in serial.protocol_handler_packages:
        serial.protocol_handler_packages.append(__package__)
    url = f"wire://{next(_numbers)}"
    _wires[url] = wire
    return url


class Serial(serial.SerialBase):
    _connection: Connection

    def open(self) -> None:
        wire = _wires.get(self.port or "")
        if wire is None:
            raise serial.SerialException(errno.ENOENT, "No such wire")
        self._connection = wire.connect()
        self.is_open = True

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._connection.close()

    @property
    def in_waiting(self) -> int:
        return self._connection.waiting()

    def read(self, size: int = 1, /) -> bytes:
        return self._connection.read(size, self.timeout or 0)

    def write(self, data: Any, /) -> int:
        self._connection.write(bytes(data))
        return len(data)

    def _reconfigure_port(self) -> None:
        """A wire has no baud rate."""
