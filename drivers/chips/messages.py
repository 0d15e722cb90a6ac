"""The four commands that a table needs, and what their replies mean."""

from functools import cache
from typing import NamedTuple

from drivers.chips.frames import ANY_READER, Frame
from drivers.errors import BadFrame

VENDOR = 0x0AB1

VERSION, RF_RESET, INVENTORY, SELECT = COMMANDS = bytes.fromhex("65 69 B0 BF")
COMMAND_NAMES = {VERSION: "version", RF_RESET: "RF reset", INVENTORY: "inventory", SELECT: "select antenna"}

OK = 0x00
NO_TAG = 0x01
AIR_ERROR = 0x02
BAD_PARAMETER = 0x11
UNKNOWN_COMMAND = 0x80
NOT_IN_HOST_MODE = 0x82
PARTIAL = (0x83, 0x93)
RF_WARNING = 0x84
MORE = 0x94
STATUS_NAMES = {
    OK: "complete",
    NO_TAG: "no tag",
    AIR_ERROR: "error on the air",
    BAD_PARAMETER: "bad parameter",
    UNKNOWN_COMMAND: "unknown command",
    0x81: "bad length",
    NOT_IN_HOST_MODE: "the reader is not in host mode",
    **dict.fromkeys(PARTIAL, "partial list"),
    RF_WARNING: "RF warning: check the antenna",
    MORE: "more tags wait",
}

FIRST_PAGE, NEXT_PAGE = b"\x01\x00", b"\x01\x80"
SELECT_PREFIX = bytes.fromhex("01 00 20 02 1F 02 DD FE")
ISO_15693 = 0x03
_TAG_BYTES = 10
_MODELS = {0x4D: "MR102", 0x2D: "LR1002"}


class Version(NamedTuple):
    model: str
    firmware: str


@cache
def request(command: int, data: bytes = b"") -> bytes:
    return Frame(ANY_READER, command, data).encode()


def selection(level: int, output: int) -> bytes:
    return SELECT_PREFIX + bytes((level, output, 0))


def status_of(reply: Frame) -> int:
    if not reply.payload:
        raise BadFrame("the reply has no status")
    return reply.payload[0]


def is_selected(reply: Frame) -> bool:
    """Both the reader and the multiplexer must agree. A warning is about the antenna, not the switch."""
    return reply.payload[:3] in (bytes(3), bytes([RF_WARNING, 0, 0]))


def version_in(reply: Frame) -> Version:
    data = reply.payload[1:]
    if len(data) < 7:
        raise BadFrame("the version is cut short")
    return Version(_MODELS.get(data[4], f"type {data[4]:02X}"), f"{data[0]}.{data[1]}.{data[2]}")


def uids_in(reply: Frame) -> list[str]:
    """Of one inventory page, as 16 hex digits each."""
    payload = reply.payload
    if len(payload) < 2:
        if status_of(reply) in (OK, MORE):
            raise BadFrame("the tag list is missing")
        return []
    count, records = payload[1], payload[2:]
    if records[::_TAG_BYTES].strip(bytes([ISO_15693])):
        raise BadFrame("a tag is not of type 03, ISO 15693")
    if len(records) != count * _TAG_BYTES:
        raise BadFrame(f"{count} tags need {count * _TAG_BYTES} bytes, not {len(records)}")
    digits = records.hex().upper()
    return [digits[at + 4 : at + 20] for at in range(0, len(digits), 2 * _TAG_BYTES)]
