"""What is plugged in, as sections for a table's config."""

from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from typing import NamedTuple

from dealer_assist.service.badges.config import BadgesConfig
from dealer_assist.service.cards import CardsConfig
from dealer_assist.service.cards.fitting import LISTEN_S
from dealer_assist.service.chips.config import ReaderConfig, UsbIds
from dealer_assist.service.devices import Surroundings
from drivers.errors import DriverError, LinkError
from drivers.links.discovery import UsbFound, serial_ports, usb_devices
from drivers.registry import CARD_SOURCES, CHIP_READER

ADAPTERS = "/dev/serial/by-id/"


class Found(NamedTuple):
    readers: list[ReaderConfig]  # Named and mapped later.
    shufflers: list[str]
    scanners: list[UsbFound]
    silent: list[str]  # Ports that answer nothing, as a shoe's or a serial scanner's does.
    problems: list[str]


def find_devices(
    named_ports: Collection[str],
    known: Collection[ReaderConfig],
    around: Surroundings,
    badges: BadgesConfig | None = None,
) -> Found:
    """A built-in port may be a console or a UPS, so only USB adapters and the named ports are spoken to."""
    found = Found([], [], [], [], [])
    adapters = (each.port for each in serial_ports() if each.port.startswith(ADAPTERS))
    baud_of = {reader.port: reader.baud for reader in known if reader.port}
    for port in dict.fromkeys((*baud_of, *named_ports, *adapters)):
        if badges and port == badges.port:
            continue
        if _answers(reader := ReaderConfig(name="new", port=port, baud=baud_of.get(port)), around):
            found.readers.append(reader)
        elif _is_shuffler(port, around):
            found.shufflers.append(port)
        else:
            found.silent.append(port)
    for device in _on_usb(around, found.problems):
        if badges and badges.usb and badges.usb.names(device):
            continue
        if device.problem:
            found.problems.append(device.problem)
        elif device.vendor in CHIP_READER.usb_vendors:
            ids = UsbIds(vendor=device.vendor, serial_number=device.serial_number)
            found.readers.append(ReaderConfig(name="new", usb=ids))
        else:
            found.scanners.append(device)
    return found


def _on_usb(around: Surroundings, problems: list[str]) -> Iterator[UsbFound]:
    vendors = {*CHIP_READER.usb_vendors, *CARD_SOURCES["scanner"].usb_vendors}
    try:
        yield from (each for each in usb_devices(vendors, around.usb_backend) if each.vendor in vendors)
    except LinkError as error:
        problems.append(f"{error} {error.remedy}")


def _answers(config: ReaderConfig, around: Surroundings) -> bool:
    with suppress(DriverError), closing(config.driver(around.clock_for(config.name))) as reader:
        reader.identify()
        return True
    return False


def _is_shuffler(port: str, around: Surroundings) -> bool:
    config = CardsConfig(source="shuffler", port=port)
    with suppress(LinkError), closing(config.driver(around.clock_for(config.name))) as source:
        while not (source.fault or source.identity):
            source.poll(LISTEN_S)
        return bool(source.identity)
    return False
