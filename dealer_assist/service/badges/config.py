"""The `[badges]` section of a table's config."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictInt, model_validator

from dealer_assist.core.keywords import AnyCase
from dealer_assist.core.model import Model
from drivers.badges.driver import BadgeReader
from drivers.clock import Clock
from drivers.links.discovery import UsbFound
from drivers.registry import BADGE_READERS

ReaderKind = Literal["text", "id12", "keyboard", "hidpos", "feig"]
LINKS: dict[ReaderKind, tuple[str, ...]] = {
    "text": ("port",),
    "id12": ("port",),
    "keyboard": ("usb",),
    "hidpos": ("usb",),
    "feig": ("port", "usb"),
}
_UsbId = Annotated[StrictInt, Field(ge=0, le=0xFFFF)]
_Text = Annotated[str, Field(min_length=1, max_length=256, coerce_numbers_to_str=True)]


class BadgeReaderIds(Model):
    """Nothing is left to a default, which could take the table's real keyboard, or its card scanner."""

    vendor: _UsbId
    product: _UsbId
    serial_number: _Text | None = None

    def names(self, device: UsbFound) -> bool:
        same_model = (device.vendor, device.product) == (self.vendor, self.product)
        return same_model and self.serial_number in (None, device.serial_number)


class BadgesConfig(Model):
    reader: Annotated[ReaderKind, AnyCase]
    port: _Text | None = None
    baud: Annotated[int, Field(ge=300, le=4_000_000)] | None = None
    usb: BadgeReaderIds | None = None

    @model_validator(mode="after")
    def _has_one_link(self) -> Self:
        given, links = [key for key in ("port", "usb") if getattr(self, key)], LINKS[self.reader]
        if len(given) != 1 or given[0] not in links:
            raise ValueError(f'reader = "{self.reader}" needs {" or ".join(links)}, and no other link')
        if self.usb and self.baud:
            raise ValueError("baud: does not apply to a reader on USB")
        return self

    def driver(self, clock: Clock, usb_backend: Any = None) -> BadgeReader:
        kind, usb = BADGE_READERS[self.reader], self.usb
        if usb:
            return kind.driver(kind.usb_link(usb.vendor, usb.product, usb.serial_number, usb_backend), clock)
        return kind.driver(kind.serial_link(self.port or "", self.baud), clock)
