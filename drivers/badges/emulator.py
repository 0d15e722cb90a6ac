"""Badge readers, byte for byte."""

from collections.abc import Callable, Sequence
from typing import Protocol

from drivers.badges.codec import encode_checked, encode_keys
from drivers.cards.scanner.codec import encode_line, encode_reports
from drivers.cards.scanner.driver import HONEYWELL
from drivers.chips.emulator import EmulatedReader
from drivers.emulation.felt import Felt, Spot
from drivers.emulation.usb_bus import HID, KEYBOARD, Interface, UsbDevice
from drivers.emulation.wire import Wire

KEYBOARD_IDS = 0x16C0, 0x27DB  # Of a common reader that types.
_PAD = Spot(1, "pad")
_HELD_S = 0.5


class EmulatedBadgeReader(Protocol):
    wire: Wire

    def usb_device(self, serial_number: str) -> UsbDevice:
        """To put on a bus, for a kind that can be there."""

    def touch(self, number: str) -> None: ...


class _Talking:
    def __init__(
        self,
        wire: Wire,
        frames: Callable[[str], Sequence[bytes]],
        ids: tuple[int, int] = (0, 0),
        interfaces: tuple[Interface, ...] = (),
    ) -> None:
        self.wire, self._frames, self._ids, self._interfaces = wire, frames, ids, interfaces

    def usb_device(self, serial_number: str) -> UsbDevice:
        return UsbDevice(self.wire, *self._ids, serial_number, "Emulated badge reader", self._interfaces)

    def touch(self, number: str) -> None:
        with self.wire.lock:
            for frame in self._frames(number):
                self.wire.send(frame)


def line_reader(wire: Wire) -> EmulatedBadgeReader:
    return _Talking(wire, lambda number: [encode_line(number, aim_id="")])


def checked_reader(wire: Wire) -> EmulatedBadgeReader:
    return _Talking(wire, lambda number: [encode_checked(number)])


def keyboard_reader(wire: Wire) -> EmulatedBadgeReader:
    return _Talking(wire, lambda number: encode_keys(f"{number}\r"), KEYBOARD_IDS, (KEYBOARD,))


def barcode_reader(wire: Wire) -> EmulatedBadgeReader:
    return _Talking(wire, lambda number: encode_reports(number, "honeywell"), (HONEYWELL, 2), (KEYBOARD, HID))


class EmulatedPad(EmulatedReader):
    """A FEIG reader whose one antenna lies under a pad. A number is a UID."""

    def __init__(self, wire: Wire) -> None:
        self._pad, self._leaves_s = Felt(spot_names=(_PAD.name,)), 0.0
        super().__init__(self._pad, wire, {_PAD: ()})

    def touch(self, number: str, held_s: float = _HELD_S) -> None:
        with self.wire.lock:
            self._pad.take(_PAD)
            self._pad.put(_PAD, [number])
            self._leaves_s = self.wire.clock.now() + held_s

    def receive(self, data: bytes) -> None:
        if self.wire.clock.now() >= self._leaves_s:
            self._pad.take(_PAD)
        super().receive(data)
