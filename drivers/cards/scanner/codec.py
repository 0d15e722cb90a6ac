"""A scanner's output: 64-byte HID POS reports in three layouts, or text on a serial port."""

import re
from dataclasses import dataclass, field
from typing import Literal

from drivers.cards.one_way import UNFINISHED_S

Layout = Literal["honeywell", "shifted", "newland"]

REPORT_BYTES = 64
MAX_CODE_BYTES = 256
_SCAN_REPORT = 0x02
_MAX_DATA_BYTES = 56
_DATA_AT: dict[Layout, int] = {"honeywell": 5, "shifted": 6, "newland": 2}
_AIM_ID = re.compile(rb"\][A-Za-z][0-9A-Za-z]")
_COMMAND_REPLIES = ("]X0", "]Z6")
_CODE_128 = "]C0"
_STX, _ENDINGS = b"\x02", b"\r\n\t\x03"
# Scanners send a code in one go. Where nothing ends it, the next card must not be taken for its rest.
_PAUSE_S = 0.1


@dataclass(frozen=True)
class Scan:
    code: str = field(repr=False)
    aim_id: str = ""  # Names the symbology.
    layout: Layout | None = None
    ended: bool = True  # If not, only a pause followed, and this may be a part of a code, or several.


@dataclass(frozen=True)
class Damaged:
    reason: str


@dataclass(frozen=True)
class NoScan:
    reason: str


Message = Scan | Damaged | NoScan


def encode_reports(code: str, layout: Layout, aim_id: str = _CODE_128) -> list[bytes]:
    data, start = code.encode("latin-1"), _DATA_AT[layout]
    prefix = b"" if layout == "newland" else aim_id.encode("ascii").rjust(start - 2, b"\0")
    parts = [data[at : at + _MAX_DATA_BYTES] for at in range(0, len(data), _MAX_DATA_BYTES)]
    reports = []
    for number, part in enumerate(parts, 1):
        report = bytes([_SCAN_REPORT, len(part)]) + prefix + part
        reports.append(report.ljust(REPORT_BYTES - 1, b"\0") + bytes([number < len(parts)]))
    return reports


def encode_line(code: str, aim_id: str = _CODE_128, prefix: str = "", suffix: str = "\r\n") -> bytes:
    return f"{prefix}{aim_id}{code}{suffix}".encode("latin-1")


class ReportParser:
    """Takes whole transfers, as USB delivers them. Without a layout, the place of the AIM id tells it."""

    patience_s = UNFINISHED_S

    def __init__(self, layout: Layout | None = None) -> None:
        self._layout = layout
        self._begun: Scan | None = None

    def feed(self, data: bytes) -> tuple[Message, ...]:
        reports = (data[at : at + REPORT_BYTES] for at in range(0, len(data), REPORT_BYTES))
        return tuple(message for report in reports if (message := self._take(report)))

    def flush(self) -> tuple[Message, ...]:
        begun, self._begun = self._begun, None
        return (Damaged("the rest of a long code did not come"),) if begun else ()

    def _take(self, report: bytes) -> Message | None:
        if report[0] != _SCAN_REPORT:
            return NoScan(f"report id {report[0]:02X}")
        begun, self._begun = self._begun, None
        if len(report) < REPORT_BYTES:
            return Damaged(f"a report has {REPORT_BYTES} bytes, not {len(report)}")
        if report[1] > _MAX_DATA_BYTES:
            return Damaged(f"a report holds at most {_MAX_DATA_BYTES} data bytes, not {report[1]}")
        layout = self._layout or (begun and begun.layout) or _layout_of(report)
        start = _DATA_AT[layout]
        aim_id = "" if layout == "newland" else report[start - 3 : start].decode("latin-1")
        code = (begun.code if begun else "") + report[start : start + report[1]].decode("latin-1")
        if len(code) > MAX_CODE_BYTES:
            return Damaged(f"a code is longer than {MAX_CODE_BYTES} bytes")
        if report[-1] & 1:
            self._begun = Scan(code, aim_id, layout)
            return None
        if aim_id in _COMMAND_REPLIES:
            return NoScan("a reply to a command")
        return Scan(code.strip((_STX + _ENDINGS).decode()), aim_id, layout)


class LineParser:
    """A code may begin with STX, and ends in CR, LF, Tab, ETX or a pause."""

    def __init__(self) -> None:
        self._buffer = b""
        self._last_was_ended = False

    @property
    def patience_s(self) -> float:
        return UNFINISHED_S if self._last_was_ended or self._buffer.startswith(_STX) else _PAUSE_S

    def feed(self, data: bytes) -> tuple[Message, ...]:
        *lines, rest = re.split(b"[%s]" % _ENDINGS, self._buffer + data)
        self._buffer = rest[: MAX_CODE_BYTES + 1]
        self._last_was_ended |= bool(lines)
        return tuple(_line(line, ended=True) for line in lines if line)

    def flush(self) -> tuple[Message, ...]:
        rest, self._buffer = self._buffer, b""
        if not rest:
            return ()
        self._last_was_ended = False
        return (_line(rest, ended=False),)


def _layout_of(report: bytes) -> Layout:
    return "honeywell" if _AIM_ID.match(report, 2) else "shifted" if _AIM_ID.match(report, 3) else "newland"


def _line(line: bytes, ended: bool) -> Message:
    if len(line) > MAX_CODE_BYTES:
        return Damaged(f"a code is longer than {MAX_CODE_BYTES} bytes")
    line = line.removeprefix(_STX)
    if _STX in line:
        return Damaged("a code began before the last one had ended")
    text, start = line.decode("latin-1"), 3 if _AIM_ID.match(line) else 0
    return Scan(text[start:], text[:start], ended=ended)
