"""What a badge reader sends beside a scanner's lines and reports: a keyboard's keys, or a checked frame."""

import re
from dataclasses import replace
from functools import reduce
from operator import xor

from drivers.cards.one_way import UNFINISHED_S
from drivers.cards.scanner.codec import Damaged, LineParser, Message, Scan

KEY_REPORT_BYTES = 8  # Modifiers, a reserved byte, and up to six keys that are down.
_SHIFT = 0x22  # Left and right.
_ROLL_OVER = 0x01
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
# By usage id from 04 on, as a US keyboard has them. Escape, Backspace and one non-US key are NUL.
_PLAIN = dict(enumerate(f"{_LETTERS}1234567890\r\0\0\t -=[]\\\0;'`,./", 0x04))
_SHIFTED = dict(enumerate(f'{_LETTERS.upper()}!@#$%^&*()\r\0\0\t _+{{}}|\0:"~<>?', 0x04))
_KEYPAD = dict(enumerate("/*-+\r1234567890.", 0x54))
_LOCKS = (0x39, 0x53)  # Caps and Num.


class KeyParser(LineParser):
    """Takes one report at a time. Some readers put a report id before it."""

    def __init__(self) -> None:
        super().__init__()
        self._down = b""

    def feed(self, data: bytes) -> tuple[Message, ...]:
        # NUL stands for what is lost, and spoils the number that it falls into.
        if len(data) not in (KEY_REPORT_BYTES, KEY_REPORT_BYTES + 1) or _ROLL_OVER in data[-6:]:
            return super().feed(b"\0")
        modifiers, _, *keys = data[-KEY_REPORT_BYTES:]
        pressed = [key for key in keys if key and key not in self._down and key not in _LOCKS]
        self._down, table = bytes(keys), _KEYPAD | (_SHIFTED if modifiers & _SHIFT else _PLAIN)
        return super().feed("".join(table.get(key, "\0") for key in pressed).encode())

    def flush(self) -> tuple[Message, ...]:
        self._down = b""
        return super().flush()


class CheckedParser(LineParser):
    """The ID-12's frame: STX, ten hex digits, two for the XOR of their bytes, CR, LF and ETX."""

    patience_s = UNFINISHED_S

    def feed(self, data: bytes) -> tuple[Message, ...]:
        return tuple(map(_checked, super().feed(data)))

    def flush(self) -> tuple[Message, ...]:
        return tuple(Damaged("the frame is cut short") for _ in super().flush())


def _checked(message: Message) -> Message:
    if not isinstance(message, Scan):
        return message
    if not re.fullmatch(r"[0-9A-Fa-f]{12}", message.code):
        return Damaged("a frame holds twelve hex digits")
    if reduce(xor, bytes.fromhex(message.code)):
        return Damaged("the checksum is wrong")
    return replace(message, code=message.code[:10])


def encode_keys(text: str) -> list[bytes]:
    """A report for each key as it goes down, and one as it comes up."""
    keys = {character: (_SHIFT & 0x0F, key) for key, character in _SHIFTED.items()}
    keys |= {character: (0, key) for key, character in _PLAIN.items()}
    downs = (bytes([keys[character][0], 0, keys[character][1]]) for character in text)
    return [report.ljust(KEY_REPORT_BYTES, b"\0") for down in downs for report in (down, b"")]


def encode_checked(number: str) -> bytes:
    data = bytes.fromhex(number.zfill(10))
    return f"\x02{data.hex().upper()}{reduce(xor, data):02X}\r\n\x03".encode()
