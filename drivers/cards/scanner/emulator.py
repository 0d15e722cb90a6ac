"""A barcode scanner that each card passes as it is drawn."""

from drivers.cards.hands import EmulatedCardSource
from drivers.cards.scanner.barcodes import SUIT_AND_RANK, Barcodes
from drivers.cards.scanner.codec import Layout, encode_line, encode_reports
from drivers.cards.scanner.driver import ENABLE_REPORTS, HONEYWELL
from drivers.emulation.felt import Felt
from drivers.emulation.usb_bus import HID, KEYBOARD, VENDOR_HID, UsbDevice
from drivers.emulation.wire import Wire

_VENDOR_OF = {"honeywell": HONEYWELL, "shifted": 0x05F9, "newland": 0x1EAB}
_SMUDGED = "0000"


class EmulatedScanner(EmulatedCardSource):
    """With a layout it speaks HID POS: put `usb_device` on a bus. Without one it is a serial scanner."""

    def __init__(
        self, felt: Felt, wire: Wire, layout: Layout | None = None, barcodes: Barcodes = SUIT_AND_RANK
    ) -> None:
        super().__init__(felt, wire)
        self.prefix, self.suffix = "", "\r\n"  # Around a code on a serial port.
        self._layout = layout
        self._code_of = {card: code for code, card in barcodes.items()}
        self._next_fault: str | None = None
        # USB checks its own packets, so neither noise nor a split reaches the host.
        line_faults = ("late", "repeat") if layout else ("late", "repeat", "noise", "split")
        self.faults = ("unread_card", "read_again", "double_scan", "cut_short", "unplug", *line_faults)
        self.usb_device = UsbDevice(
            wire,
            vendor=_VENDOR_OF[layout or "honeywell"],
            product=0x0001,
            serial_number="E-0002",
            name="Emulated scanner",
            interfaces=(KEYBOARD, VENDOR_HID, HID),
            features=[] if layout == "honeywell" else None,
        )

    def draw(self) -> tuple[str, ...]:
        with self.wire.lock:
            cards = self.felt.draw()
            for code in (self._code_of[card] for card in cards):
                fault, self._next_fault = self._next_fault, None
                if fault in ("unread_card", "read_again"):
                    self.scan(_SMUDGED)
                if fault == "double_scan":
                    self.scan(code)
                if fault == "cut_short":
                    self._send(self._frames(code)[0][:5])
                elif fault != "unread_card":
                    self.scan(code)
            return cards

    def scan(self, code: str) -> None:
        """Hold any barcode in the beam."""
        features = self.usb_device.features
        if features is None or ENABLE_REPORTS in features:
            for frame in self._frames(code):
                self._send(frame)

    def _frames(self, code: str) -> list[bytes]:
        return (
            encode_reports(code, self._layout)
            if self._layout
            else [encode_line(code, prefix=self.prefix, suffix=self.suffix)]
        )

    def _suffer(self, fault: str) -> None:
        self._next_fault = fault
