"""Every kind of device: its link, its driver, its emulator, and how its bytes are explained."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Literal, TypeVar

from drivers.badges import emulator as badges
from drivers.badges.codec import CheckedParser, KeyParser
from drivers.badges.driver import BadgeReader, PolledReader, TalkingReader
from drivers.badges.explain import explain_inventories, explain_messages
from drivers.cards.explain import Explained, explain_reports, explain_shoe, explain_shuffler
from drivers.cards.hands import EmulatedCardSource
from drivers.cards.one_way import Parser
from drivers.cards.scanner.codec import LineParser, Message, ReportParser
from drivers.cards.scanner.driver import VENDORS, ScannerDriver
from drivers.cards.scanner.emulator import EmulatedScanner
from drivers.cards.shoe.driver import ShoeDriver
from drivers.cards.shoe.emulator import EmulatedShoe
from drivers.cards.shuffler import codec
from drivers.cards.shuffler.driver import ShufflerDriver
from drivers.cards.shuffler.emulator import EmulatedShuffler
from drivers.cards.source import CardSource
from drivers.chips import reader
from drivers.chips.emulator import EmulatedReader
from drivers.chips.explain import explain
from drivers.chips.messages import VENDOR
from drivers.links import SerialLink, UsbLink
from drivers.links.usb_link import Transfers

_Driver = TypeVar("_Driver")
_Emulator = TypeVar("_Emulator")


@dataclass(frozen=True)
class DeviceKind(Generic[_Driver, _Emulator]):
    protocol: str
    driver: Callable[..., _Driver]  # Of a link, a clock and the kind's own options.
    emulator: Callable[..., _Emulator]  # Of a felt, a wire and the kind's own options.
    explain: Callable[..., Explained]  # Of bytes and the kind's own options.
    baud: int = 9600
    parity: Literal["N", "E"] = "N"
    usb_vendors: Mapping[int, str] = field(default_factory=dict)  # What a device of each is called.
    usb_transfers: Transfers = "hid"

    def serial_link(self, port: str, baud: int | None = None) -> SerialLink:
        return SerialLink(port, baud or self.baud, parity=self.parity)

    def usb_link(
        self, vendor: int | None, product: int | None, serial_number: str | None, backend: Any
    ) -> UsbLink:
        """Without a vendor, any that is known to make this kind."""
        vendors = tuple(self.usb_vendors) if vendor is None else (vendor,)
        return UsbLink(vendors, product, serial_number, transfers=self.usb_transfers, backend=backend)


CARD_SOURCES: Mapping[str, DeviceKind[CardSource, EmulatedCardSource]] = {
    "shuffler": DeviceKind("shuffler", ShufflerDriver, EmulatedShuffler, explain_shuffler, codec.BAUD),
    "shoe": DeviceKind("beetek", ShoeDriver, EmulatedShoe, explain_shoe),
    "scanner": DeviceKind(
        "hidpos",
        ScannerDriver,
        EmulatedScanner,
        explain_reports,
        usb_vendors={vendor: f"{maker} scanner" for vendor, maker in VENDORS.items()},
    ),
}
CHIP_READER = DeviceKind(
    "feig", reader.Reader, EmulatedReader, explain, reader.BAUD, "E", {VENDOR: "FEIG reader"}, "bulk"
)


def _talking(
    name: str, parser: type[Parser[Message]], emulator: Callable[..., Any], transfers: Transfers = "hid"
) -> DeviceKind[BadgeReader, badges.EmulatedBadgeReader]:
    driver, explained = partial(TalkingReader, parser), partial(explain_messages, parser)
    return DeviceKind(f"badge-{name}", driver, emulator, explained, usb_transfers=transfers)


# Their emulators need only a wire. They name no vendor, since none is taken for a badge reader unasked.
BADGE_READERS: Mapping[str, DeviceKind[BadgeReader, badges.EmulatedBadgeReader]] = {
    "text": _talking("text", LineParser, badges.line_reader),
    "id12": _talking("id12", CheckedParser, badges.checked_reader),
    "keyboard": _talking("keyboard", KeyParser, badges.keyboard_reader, "keyboard"),
    "hidpos": _talking("hidpos", ReportParser, badges.barcode_reader),
    "feig": DeviceKind(
        "badge-feig", PolledReader, badges.EmulatedPad, explain_inventories, reader.BAUD, "E", {}, "bulk"
    ),
}
DEVICES: Mapping[str, DeviceKind[Any, Any]] = {
    **CARD_SOURCES,
    "reader": CHIP_READER,
    **{kind.protocol: kind for kind in BADGE_READERS.values()},
}
