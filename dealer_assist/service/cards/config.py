"""The `[cards]` section of a table's config."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from dealer_assist.games.rules import AnyCase
from dealer_assist.model import Model
from dealer_assist.service.devices import Surroundings
from dealer_assist.table.settings import CardSourceKind
from drivers.cards.scanner.barcodes import SUIT_AND_RANK
from drivers.cards.scanner.codec import Layout
from drivers.cards.scanner.driver import VENDORS, ScannerDriver
from drivers.cards.shoe.driver import ShoeDriver
from drivers.cards.shuffler.driver import ShufflerDriver
from drivers.cards.source import CardSource
from drivers.clock import Clock
from drivers.links import Link, SerialLink, UsbLink

_UsbId = Annotated[int, Field(ge=0, le=0xFFFF, strict=True)]
_Text = Annotated[str, Field(min_length=1, max_length=256, coerce_numbers_to_str=True)]

_KEYS_OF = {
    "shuffler": ("port", "baud", "serial_number"),
    "shoe": ("port", "baud"),
    "serial scanner": ("port", "baud", "deck"),
    "USB scanner": ("vendor", "product", "serial_number", "layout", "deck"),
    "hand": (),
}


class CardsConfig(Model):
    source: Annotated[CardSourceKind, AnyCase] = "hand"
    port: _Text | None = None  # A scanner without one is on USB.
    baud: Annotated[int, Field(ge=300, le=4_000_000)] | None = None
    vendor: _UsbId | None = None
    product: _UsbId | None = None
    serial_number: _Text | None = None
    layout: Annotated[Layout, AnyCase] | None = None

    @model_validator(mode="after")
    def _keys_suit_the_source(self) -> Self:
        kind = f"{'serial' if self.port else 'USB'} scanner" if self.source == "scanner" else self.source
        what = 'source = "hand"' if kind == "hand" else f"a {kind}"
        given = (key for key, value in self if value is not None and key != "source")
        faults = [f"{key}: does not apply to {what}" for key in given if key not in _KEYS_OF[kind]]
        if not self.port and "port" in _KEYS_OF[kind]:
            faults.append(f"port: is required for {what}")
        if faults:
            raise ValueError("\n".join(faults))
        return self

    @property
    def name(self) -> str:
        """Of the device, on the kiosk and in the journal."""
        return self.source.capitalize()


def driver_for(config: CardsConfig, clock: Clock, surroundings: Surroundings) -> CardSource:
    link = _link(config, surroundings)
    if config.source == "shuffler":
        return ShufflerDriver(link, clock, config.serial_number)
    if config.source == "shoe":
        return ShoeDriver(link, clock)
    return ScannerDriver(link, clock, SUIT_AND_RANK, config.layout)


def _link(config: CardsConfig, surroundings: Surroundings) -> Link:
    if config.port:
        return SerialLink(config.port, config.baud or (38400 if config.source == "shuffler" else 9600))
    vendors = VENDORS if config.vendor is None else (config.vendor,)
    backend = surroundings.usb_backend
    return UsbLink(vendors, config.product, config.serial_number, transfers="hid", backend=backend)
