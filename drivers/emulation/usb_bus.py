"""Wires beneath pyusb: a back end with any number of devices. It exercises pyusb, not libusb."""

import errno
import os
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, NamedTuple

import usb.backend
import usb.core
import usb.util

from drivers.emulation.wire import Connection, Wire

PACKET_BYTES = 64
_GET_DESCRIPTOR, _REPORT_DESCRIPTOR = 6, 0x2200
_SERIAL_NUMBER, _PRODUCT = 1, 2
_ENGLISH = b"\x09\x04"


class Interface(NamedTuple):
    usb_class: int
    protocol: int
    transfer: int
    endpoints: tuple[int, ...]
    report_descriptor: bytes = b""  # Only its beginning. Without one, the request stalls.


BULK = Interface(0xFF, 0, usb.util.ENDPOINT_TYPE_BULK, (0x02, 0x81))
HID = Interface(3, 0, usb.util.ENDPOINT_TYPE_INTR, (0x83,), bytes.fromhex("05 8C 09 02 A1 01 C0"))
VENDOR_HID = Interface(
    3, 0, usb.util.ENDPOINT_TYPE_INTR, (0x85,), bytes.fromhex("06 45 FF 0A 05 8C A1 01 C0")
)
KEYBOARD = Interface(3, 1, usb.util.ENDPOINT_TYPE_INTR, (0x84,))


@dataclass(eq=False)
class UsbDevice:
    wire: Wire
    vendor: int
    product: int
    serial_number: str = ""
    name: str = "Emulated device"
    interfaces: tuple[Interface, ...] = (BULK,)
    permitted: bool = True
    configured: bool = True
    stalled: bool = False  # Transfers fail until the host clears the halt.
    features: list[bytes] | None = None  # Feature reports from the host. With None they stall.


@dataclass(eq=False)
class _Handle:
    device: UsbDevice
    detached: set[int] = field(default_factory=set)
    connection: Connection | None = None


class _Descriptor(SimpleNamespace):
    def __getattr__(self, name: str) -> int:
        """The fields that no driver looks at."""
        return 0


class UsbBus(usb.backend.IBackend):  # type: ignore[misc]
    """Hand it to `usb.core.find(backend=...)`. A device is on the bus while its wire is plugged in."""

    def __init__(self, *devices: UsbDevice) -> None:
        self.devices = list(devices)

    def enumerate_devices(self) -> list[UsbDevice]:
        return [device for device in self.devices if device.wire.plugged]

    def get_device_descriptor(self, device: UsbDevice) -> _Descriptor:
        return _Descriptor(
            idVendor=device.vendor,
            idProduct=device.product,
            iProduct=_PRODUCT,
            iSerialNumber=_SERIAL_NUMBER if device.serial_number else 0,
            bNumConfigurations=1,
            bus=1,
            address=self.devices.index(device) + 1,
        )

    def get_configuration_descriptor(self, device: UsbDevice, configuration: int) -> _Descriptor:
        return _Descriptor(bNumInterfaces=len(device.interfaces), bConfigurationValue=1)

    def get_interface_descriptor(self, device: UsbDevice, number: int, alternate: int, _: int) -> _Descriptor:
        interface = (device.interfaces[number],)[alternate]  # pyusb counts alternates until an IndexError.
        return _Descriptor(
            bInterfaceNumber=number,
            bNumEndpoints=len(interface.endpoints),
            bInterfaceClass=interface.usb_class,
            bInterfaceProtocol=interface.protocol,
        )

    def get_endpoint_descriptor(self, device: UsbDevice, index: int, number: int, *_: int) -> _Descriptor:
        interface = device.interfaces[number]
        address = interface.endpoints[index]
        return _Descriptor(
            bEndpointAddress=address, bmAttributes=interface.transfer, wMaxPacketSize=PACKET_BYTES
        )

    def open_device(self, device: UsbDevice) -> _Handle:
        _require(device.wire.plugged, errno.ENODEV)
        _require(device.permitted, errno.EACCES)
        return _Handle(device)

    def close_device(self, handle: _Handle) -> None:
        self.release_interface(handle, 0)

    def get_configuration(self, handle: _Handle) -> int:
        return int(handle.device.configured)

    def set_configuration(self, handle: _Handle, value: int) -> None:
        _require(not handle.device.configured, errno.EBUSY)
        handle.device.configured = True

    def is_kernel_driver_active(self, handle: _Handle, number: int) -> bool:
        return handle.device.interfaces[number].usb_class == HID.usb_class and number not in handle.detached

    def detach_kernel_driver(self, handle: _Handle, number: int) -> None:
        handle.detached.add(number)

    def attach_kernel_driver(self, handle: _Handle, number: int) -> None:
        handle.detached.remove(number)

    def claim_interface(self, handle: _Handle, number: int) -> None:
        _require(not self.is_kernel_driver_active(handle, number), errno.EBUSY)
        with _as_usb_error():
            handle.connection = handle.device.wire.connect()

    def release_interface(self, handle: _Handle, number: int) -> None:
        if handle.connection:
            handle.connection.close()

    def clear_halt(self, handle: _Handle, endpoint: int) -> None:
        handle.device.stalled = False

    def bulk_write(
        self, handle: _Handle, endpoint: int, number: int, data: "array[int]", timeout: int
    ) -> int:
        with _as_usb_error():
            _transferring(handle).write(data.tobytes())
        return len(data)

    def bulk_read(self, handle: _Handle, endpoint: int, number: int, into: "array[int]", timeout: int) -> int:
        _require(len(into) % PACKET_BYTES == 0, errno.EOVERFLOW)
        _require(timeout > 0, errno.EDEADLK)  # libusb would wait for ever.
        _require(handle.device.interfaces[number] != VENDOR_HID, errno.EPROTO)  # No scan comes that way.
        with _as_usb_error():
            data = _transferring(handle).read(len(into), timeout / 1000)
        if not data:
            raise usb.core.USBTimeoutError("Operation timed out", errno=errno.ETIMEDOUT)
        return _fill(into, data)

    intr_read = bulk_read

    def ctrl_transfer(self, handle: _Handle, kind: int, request: int, value: int, *rest: Any) -> int:
        device, (index, data, _) = handle.device, rest
        if (request, value) == (_GET_DESCRIPTOR, _REPORT_DESCRIPTOR):
            descriptor = device.interfaces[index].report_descriptor
            _require(bool(descriptor), errno.EPIPE)
            return _fill(data, descriptor)
        if request == _GET_DESCRIPTOR:
            strings = {_SERIAL_NUMBER: device.serial_number, _PRODUCT: device.name}
            text = strings[value & 0xFF].encode("utf-16-le") if value & 0xFF else _ENGLISH
            return _fill(data, bytes([len(text) + 2, usb.util.DESC_TYPE_STRING]) + text)
        if device.features is None:
            raise _error(errno.EPIPE)
        device.features.append(data.tobytes())
        return len(data)


def _transferring(handle: _Handle) -> Connection:
    if handle.connection is None:
        raise _error(errno.ENOENT)
    _require(not handle.device.stalled, errno.EPIPE)
    return handle.connection


def _fill(buffer: "array[int]", data: bytes) -> int:
    buffer[: len(data)] = array("B", data)
    return len(data)


def _error(code: int) -> Any:
    return usb.core.USBError(os.strerror(code), errno=code)


def _require(condition: bool, otherwise: int) -> None:
    if not condition:
        raise _error(otherwise)


@contextmanager
def _as_usb_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _error(error.errno or errno.EIO) from None
