"""A table's badge reader. None announces itself as one, so it is named, never guessed."""

import re
from typing import get_args

import tomlkit

from dealer_assist.cli.setup.questions import Questions, one_of
from dealer_assist.core.errors import InputError
from dealer_assist.install.draft import Draft
from dealer_assist.service.badges.config import LINKS, ReaderKind

_USB_IDS = re.compile(r"([0-9A-Fa-f]{4}):([0-9A-Fa-f]{4})(?::(.+))?")
_PLACES = {"port": "serial port", "usb": "USB ids, like 16C0:27DB"}


def fit(draft: Draft, questions: Questions, reader: str | None, place: str | None) -> None:
    """Before the other devices, so that a FEIG reader for badges is not taken for one of the felt."""
    kinds, current = (*get_args(ReaderKind), "none"), str(draft.get("badges.reader", "none")).lower()
    reader = questions.ask(f"Badge reader ({', '.join(kinds)})", one_of(kinds), current, "--badges", reader)
    links = next((links for kind, links in LINKS.items() if kind == reader), ())
    if not links:
        if place:
            raise InputError("--badges-port: give --badges too")
        draft.set("badges", None)
        return

    def link_of(answer: str) -> str:
        if ("usb" if _USB_IDS.fullmatch(answer) else "port") not in links:
            raise InputError(f"give its {wanted}. `dealer-assist devices` lists them")
        return answer

    wanted, kept = " or ".join(_PLACES[link] for link in links), _place(draft) if reader == current else None
    place = questions.ask(f"Its {wanted}", link_of, kept, "--badges-port", place)
    if place == kept:
        return
    link = f"port = {tomlkit.string(place).as_string()}"
    if ids := _USB_IDS.fullmatch(place):
        serial_number = f", serial_number = {tomlkit.string(ids[3]).as_string()}" if ids[3] else ""
        link = f"usb = {{ vendor = 0x{ids[1]}, product = 0x{ids[2]}{serial_number} }}"
        print("Unless it is a FEIG reader or a scanner, it needs a udev rule: see docs/badges.md.")
    draft.replace("badges", f'[badges]\nreader = "{reader}"\n{link}\n')
    print("Try a card with `dealer-assist devices --touch`, and enrol it with `staff badge add`.")


def _place(draft: Draft) -> str | None:
    vendor, product, serial = (
        draft.get(f"badges.usb.{key}") for key in ("vendor", "product", "serial_number")
    )
    if isinstance(vendor, int) and isinstance(product, int):
        return f"{vendor:04X}:{product:04X}" + f":{serial}" * bool(serial)
    port = draft.get("badges.port")
    return None if port is None else str(port)
