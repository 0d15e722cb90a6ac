"""The `[cards]` section of a table's config."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictInt, ValidationInfo, model_validator

from dealer_assist.core.keywords import AnyCase
from dealer_assist.core.model import Model
from dealer_assist.files.decks import load_deck
from dealer_assist.table.settings import CardSourceKind
from drivers.cards.scanner.codec import Layout
from drivers.cards.source import CardSource
from drivers.clock import Clock
from drivers.links import Link
from drivers.registry import CARD_SOURCES

_UsbId = Annotated[StrictInt, Field(ge=0, le=0xFFFF)]
_Text = Annotated[str, Field(min_length=1, max_length=256, coerce_numbers_to_str=True)]

_KEYS_OF = {
    "shuffler": ("port", "baud", "serial_number"),
    "shoe": ("port", "baud"),
    "serial scanner": ("port", "baud", "deck"),
    "USB scanner": ("usb", "layout", "deck"),
    "hand": (),
}


def _deck_file(value: object, info: ValidationInfo) -> dict[str, str]:
    if not isinstance(value, str | Path):
        raise ValueError("must be the path of a CSV or .xlsx file")
    return load_deck(Path((info.context or {}).get("folder", "")) / Path(value).expanduser())


class ScannerIds(Model):
    vendor: _UsbId | None = None  # By default any known maker of scanners.
    product: _UsbId | None = None
    serial_number: _Text | None = None


class CardsConfig(Model):
    source: Annotated[CardSourceKind, AnyCase] = "hand"
    port: _Text | None = None  # A scanner without one is on USB.
    baud: Annotated[int, Field(ge=300, le=4_000_000)] | None = None
    serial_number: _Text | None = None
    usb: ScannerIds | None = None
    layout: Annotated[Layout, AnyCase] | None = None
    deck: Annotated[dict[str, str] | None, BeforeValidator(_deck_file)] = None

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

    def driver(self, clock: Clock, usb_backend: Any = None) -> CardSource:
        kind, usb = CARD_SOURCES[self.source], self.usb or ScannerIds()
        link: Link = (
            kind.serial_link(self.port, self.baud)
            if self.port
            else kind.usb_link(usb.vendor, usb.product, usb.serial_number, usb_backend)
        )
        options = {"serial_number": self.serial_number, "barcodes": self.deck, "layout": self.layout}
        return kind.driver(link, clock, **{name: value for name, value in options.items() if value})
