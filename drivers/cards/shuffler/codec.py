"""Frames of the packet shuffler protocol: `$TYPE,field,...*CRC` and a line feed."""

import re
import zlib
from dataclasses import astuple, dataclass, field
from typing import Any

VERSION = 1
BAUD = 38400
MAX_FRAME_BYTES = 200
UNREAD = "??"
NO_FAULT = "ok"
USUAL_PACKETS = 5, 2  # Cards in the first, and in each later one.


@dataclass(frozen=True)
class Hello:
    pass


@dataclass(frozen=True)
class Packets:
    """The cards that each is to have, from the next deal on."""

    first: int
    later: int


@dataclass(frozen=True)
class Status:
    version: int
    model: str
    serial_number: str
    run: str  # Chosen anew at each power-up.
    state: str
    fault: str
    deal: int
    taken: int  # Packets of this deal; 0 once it has ended.
    waiting: int  # Events that are not acknowledged yet.
    packets: tuple[int, int] | None = None  # Only from a machine that obeys `Packets`.


@dataclass(frozen=True)
class _Numbered:
    run: str
    sequence: int


@dataclass(frozen=True)
class Ack(_Numbered):
    pass


@dataclass(frozen=True)
class Taken(_Numbered):
    deal: int
    packet: int  # From 1.
    cards: str = field(repr=False)  # Two letters each, with a space between.


@dataclass(frozen=True)
class Unloaded(_Numbered):
    pass


@dataclass(frozen=True)
class Aborted(_Numbered):
    pass


Event = Taken | Unloaded | Aborted
Message = Hello | Packets | Status | Ack | Event

_FIELDS = {
    "n": r"\d{1,10}",
    "w": r"[\w .\-/]{1,24}",
    "r": r"[0-9A-F]{8}",
    "c": r"(?:[2-9TJQKA][cdhs]|\?\?)(?: (?:[2-9TJQKA][cdhs]|\?\?)){0,9}",
}
_LAYOUTS: dict[type[Message], str] = {
    Hello: "",
    Packets: "nn",
    Status: "nwwrwwnnn",
    Ack: "rn",
    Taken: "rnnnc",
    Unloaded: "rn",
    Aborted: "rn",
}
_KINDS = {kind.__name__.upper(): kind for kind in _LAYOUTS}
# It bears its name, since an older machine may send fields of its own in that place.
_PACKETS = re.compile(r"packets=(\d{1,2})/(\d{1,2})")
_FRAME = re.compile(rb"\$([ -#%-)+-~]+)\*([0-9A-F]{8})\r?\Z")


def encode(message: Message) -> bytes:
    fields = [type(message).__name__.upper(), *astuple(message)[: len(_LAYOUTS[type(message)])]]
    if isinstance(message, Status) and message.packets:
        fields.append("packets={}/{}".format(*message.packets))
    body = ",".join(map(str, fields)).encode("ascii")
    return b"$%s*%08X\n" % (body, zlib.crc32(body))


class FrameParser:
    """Passes over whatever is damaged or unknown: the sender repeats all that matters."""

    def __init__(self) -> None:
        self._buffer = b""

    def feed(self, data: bytes) -> tuple[Message, ...]:
        *lines, rest = (self._buffer + data).split(b"\n")
        self._buffer = rest[-MAX_FRAME_BYTES:]
        return tuple(message for line in lines if (message := _decode(line[-MAX_FRAME_BYTES:])))


def _decode(line: bytes) -> Message | None:
    frame = _FRAME.search(line)
    if not frame or zlib.crc32(frame[1]) != int(frame[2], 16):
        return None
    name, *texts = frame[1].decode("ascii").split(",")
    kind = _KINDS.get(name)
    if kind is None or len(texts) < len(_LAYOUTS[kind]):
        return None
    values: list[Any] = []
    # A later version may add fields at the end.
    for form, text in zip(_LAYOUTS[kind], texts, strict=False):
        if not re.fullmatch(_FIELDS[form], text):
            return None
        values.append(int(text) if form == "n" else text)
    if kind is Status and (sizes := next(filter(None, map(_PACKETS.fullmatch, texts[len(values) :])), None)):
        values.append((int(sizes[1]), int(sizes[2])))
    return kind(*values)
