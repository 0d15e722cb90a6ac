"""Bytes from a card source, as plain values. Each raises `BadFrame` unless all the bytes are good."""

from dataclasses import asdict
from typing import Any

from drivers.cards.scanner.barcodes import SUIT_AND_RANK, Barcodes
from drivers.cards.scanner.codec import Damaged, Layout, ReportParser, Scan
from drivers.cards.shoe.codec import MessageParser
from drivers.cards.shuffler.codec import FrameParser
from drivers.errors import BadFrame

Explained = list[dict[str, Any]]

_TEXT_IS = {"card": "card", "alarm": "alarm", "warning": "code"}


def explain_shuffler(data: bytes) -> Explained:
    explained = []
    for number, line in enumerate(data.splitlines(), 1):
        messages = FrameParser().feed(line + b"\n") if line.startswith(b"$") and line.count(b"$") == 1 else ()
        if not messages:
            raise BadFrame(f"frame {number}: {_quoted(line)} has a wrong CRC, type or field")
        fields = {name: value for name, value in asdict(messages[0]).items() if value is not None}
        explained.append({"kind": type(messages[0]).__name__.lower()} | fields)
    return explained


def explain_shoe(data: bytes) -> Explained:
    parser, explained = MessageParser(), []
    for number, message in enumerate(parser.feed(data) + parser.flush(), 1):
        if message.kind == "garbled":
            text = _quoted(message.text.encode("latin-1"))
            raise BadFrame(f"message {number}: {text} is garbled, cut short or unknown")
        fields = {"kind": message.kind, _TEXT_IS.get(message.kind, ""): message.text, "mode": message.mode}
        explained.append({name: value for name, value in fields.items() if value})
    return explained


def explain_reports(
    data: bytes, barcodes: Barcodes = SUIT_AND_RANK, layout: Layout | None = None
) -> Explained:
    parser = ReportParser(layout)
    explained: Explained = []
    for number, message in enumerate(parser.feed(data) + parser.flush(), 1):
        if isinstance(message, Damaged):
            raise BadFrame(f"message {number}: {message.reason}")
        if isinstance(message, Scan):
            scan = {"code": message.code, "aim_id": message.aim_id, "layout": message.layout}
            explained.append({"kind": "scan", "card": barcodes.get(message.code.strip())} | scan)
        else:
            explained.append({"kind": "no_scan", "reason": message.reason})
    return explained


def _quoted(data: bytes) -> str:
    return repr(data[:60]).removeprefix("b")
