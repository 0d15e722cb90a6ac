"""What is plugged into this computer."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

import usb.core
from serial.tools.list_ports import comports

from drivers.links.usb_link import USB_FAILURES, explain, serial_number_of

_LASTING_NAMES = Path("/dev/serial/by-id")


class Port(NamedTuple):
    port: str  # By its lasting name, if it has one.
    description: str


class UsbFound(NamedTuple):
    vendor: int
    product: int
    serial_number: str | None = None
    problem: str = ""


def serial_ports() -> list[Port]:
    lasting = {str(link.resolve()): str(link) for link in _LASTING_NAMES.glob("*")}
    return sorted(Port(lasting.get(port.device, port.device), port.description) for port in comports())


def usb_devices(known_vendors: Collection[int], backend: Any = None) -> list[UsbFound]:
    """Only devices of known vendors are opened, for their serial numbers. Raises `LinkError`."""
    try:
        devices = list(usb.core.find(find_all=True, backend=backend))
    except USB_FAILURES as error:
        raise explain(error, "USB") from error
    return [_described(device, device.idVendor in known_vendors) for device in devices]


def _described(device: Any, known: bool) -> UsbFound:
    try:
        return UsbFound(device.idVendor, device.idProduct, serial_number_of(device) if known else None)
    except USB_FAILURES as error:
        failure = explain(error, "the device")
        return UsbFound(device.idVendor, device.idProduct, problem=f"{failure} {failure.remedy}")
