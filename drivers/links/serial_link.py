"""A serial port, or any URL that pyserial opens, such as socket://host:10001."""

import errno
import select
import socket
import sys
from contextlib import suppress

import serial
from serial.urlhandler import protocol_socket

from drivers.errors import LinkError

if sys.platform == "win32":
    _FAILURES: tuple[type[Exception], ...] = (OSError, ValueError)
else:
    import fcntl
    import termios

    # After an unplug some calls raise termios.error, which is no OSError.
    _FAILURES = (OSError, ValueError, termios.error)

_MAX_READ_BYTES = 4096
_WRITE_TIMEOUT_S = 1.0
# A probe after two quiet seconds, then one a second. The third without an answer ends the link.
_KEEPALIVE = {"TCP_KEEPIDLE": 2, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3}
_CHECK_CABLE = "Check the cable and the power."


class SerialLink:
    """Eight data bits and one stop bit; the parity is "N", "E" or "O"."""

    def __init__(self, port: str, baud: int = 9600, parity: str = "N") -> None:
        self._name = port
        self._baud = baud
        self._parity = parity
        self._port: serial.Serial | None = None

    @property
    def is_open(self) -> bool:
        # pyserial's own flag stays true after an unplug.
        return self._port is not None

    def open(self) -> None:
        if self._port is not None:
            return
        try:
            self._port = serial.serial_for_url(
                self._name,
                self._baud,
                parity=self._parity,
                timeout=0,
                write_timeout=_WRITE_TIMEOUT_S,
                exclusive=True,
            )
            _keep_others_out(self._port, True)
            _keep_alive(self._port)
        except _FAILURES as error:
            self.close()
            raise self._cannot_open(error) from error

    def read(self, timeout_s: float) -> bytes:
        try:
            return _whatever_comes(self._opened(), max(timeout_s, 0))
        except _FAILURES as error:
            raise self._lost() from error

    def write(self, data: bytes) -> None:
        try:
            self._opened().write(data)
        except serial.SerialTimeoutException as error:
            self.close()
            raise LinkError("stuck", f"{self._name} takes no data.", _CHECK_CABLE) from error
        except _FAILURES as error:
            raise self._lost() from error

    def close(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            with suppress(*_FAILURES):
                _keep_others_out(port, False)
            with suppress(*_FAILURES):
                port.close()

    def _opened(self) -> serial.Serial:
        if self._port is None:
            raise self._lost()
        return self._port

    def _lost(self) -> LinkError:
        self.close()
        return LinkError("unplugged", f"{self._name} was disconnected.", _CHECK_CABLE)

    def _cannot_open(self, error: Exception) -> LinkError:
        name, code = self._name, getattr(error, "errno", None)
        if code in (errno.EACCES, errno.EPERM):
            remedy = "Add the service's user to the dialout group, then restart the service."
            return LinkError("permission", f"No permission to open {name}.", remedy)
        if code in (errno.EBUSY, errno.EAGAIN):
            remedy = "Stop the program that holds it: a running table service, a terminal or ModemManager."
            return LinkError("busy", f"{name} is in use.", remedy)
        if code in (errno.ENOENT, errno.ENODEV, errno.ENXIO, errno.EIO):
            renamed = " Its name may have changed: use its /dev/serial/by-id path."
            remedy = _CHECK_CABLE + (renamed if name.startswith("/dev/tty") else "")
            return LinkError("absent", f"{name} is not connected.", remedy)
        if "://" in name and isinstance(error, OSError):
            return LinkError("absent", f"{name} does not answer.", f"{_CHECK_CABLE} Check the address.")
        remedy = "Check the port's name and baud rate in the table's config."
        return LinkError("unsuitable", f"{name} does not work as a serial port: {error}", remedy)


def _whatever_comes(port: serial.Serial, timeout_s: float) -> bytes:
    """Never waits for more than has come: an unplug within a longer read loses what was gathered."""
    if sys.platform != "win32" and isinstance(port, serial.Serial | protocol_socket.Serial):
        # The port's own timeout stays 0. A new one would set it up again, which some refuse with parity on.
        ready, _, _ = select.select([port], [], [], timeout_s)
        return port.read(_MAX_READ_BYTES) if ready else b""
    if port.timeout != timeout_s:
        port.timeout = timeout_s
    data = port.read(1)
    with suppress(*_FAILURES):  # The next read fails in the same way.
        while data and len(data) < _MAX_READ_BYTES and (waiting := port.in_waiting):
            data += port.read(min(waiting, _MAX_READ_BYTES - len(data)))
    return data


def _keep_others_out(port: serial.Serial, exclusive: bool) -> None:
    """pyserial's lock is only advisory, and a second reader would see face-down cards."""
    if sys.platform != "win32" and isinstance(port, serial.Serial):
        fcntl.ioctl(port.fileno(), termios.TIOCEXCL if exclusive else termios.TIOCNXCL)


def _keep_alive(port: serial.Serial) -> None:
    """A device server that has lost power says no goodbye, and would look idle for ever."""
    if isinstance(port, protocol_socket.Serial):
        with socket.fromfd(port.fileno(), socket.AF_INET, socket.SOCK_STREAM) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name, value in _KEEPALIVE.items():
                if hasattr(socket, name):  # Not every system has each.
                    connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
