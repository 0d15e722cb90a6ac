"""Turns scans into cards. An unknown code is never guessed at."""

from drivers.cards.one_way import OneWayDriver
from drivers.cards.scanner.barcodes import SUIT_AND_RANK, Barcodes, codes_that_need_an_ending
from drivers.cards.scanner.codec import Layout, LineParser, Message, NoScan, ReportParser, Scan
from drivers.cards.source import Card, Garbled, Report, Unread
from drivers.clock import Clock
from drivers.links import Link, UsbLink

HONEYWELL = 0x0C2E
VENDORS = {HONEYWELL: "Honeywell", 0x05E0: "Zebra", 0x05F9: "Datalogic", 0x1EAB: "Newland"}
ENABLE_REPORTS = b"\xfe\x01"
# A card that lingers in the beam is read again within this time. Later, it may be a second such card.
_REPEAT_S = 2.0


def enable_reports(link: Link) -> None:
    if isinstance(link, UsbLink) and link.vendor == HONEYWELL:
        link.set_feature(ENABLE_REPORTS)


class ScannerDriver(OneWayDriver[Message]):
    def __init__(
        self, link: Link, clock: Clock, barcodes: Barcodes = SUIT_AND_RANK, layout: Layout | None = None
    ) -> None:
        super().__init__(link, ReportParser(layout) if isinstance(link, UsbLink) else LineParser(), clock)
        self._barcodes = barcodes
        self._need_an_ending = codes_that_need_an_ending(barcodes)
        self._last_card: str | None = None
        self._lingers_until = 0.0

    def _open(self) -> None:
        super()._open()
        enable_reports(self._link)

    def _interpret(self, message: Message) -> list[Report]:
        if isinstance(message, NoScan):
            return []
        card = self._card_of(message) if isinstance(message, Scan) else None
        if card is None:
            self._lingers_until = 0.0
            return [Unread() if isinstance(message, Scan) and message.ended else Garbled()]
        now = self._clock.now()
        repeated, at_once = card == self._last_card, now < self._lingers_until
        self._last_card, self._lingers_until = card, now + _REPEAT_S
        return [Card(card, ("sure" if at_once else "perhaps") if repeated else None)]

    def _card_of(self, scan: Scan) -> str | None:
        code = scan.code.strip()
        return self._barcodes.get(code) if scan.ended or code not in self._need_an_ending else None
