"""The shoe's messages: ASCII, ending in ">", with no checksum."""

import re
from dataclasses import dataclass, field
from typing import Literal

from drivers.cards.one_way import UNFINISHED_S

MAX_MESSAGE_BYTES = 128
READING_MODE = "Manual Burn Cards"

_SPACE = b" \t\r\n"
_MESSAGE = re.compile(
    rb"""(?:\[(?P<mode>Game|GameAlarm|Manual\ Burn\ Cards)\]\s*<(?:
            Card:\s*(?P<rank>[2-9TJQKA]|10)(?P<suit>[CDHS])\s*
          | (?P<failed_read>Game)
          | Alarm:(?P<alarm>[ -;=?-Z_-~]*)
        ) | <(?P<warning>W0x[0-9A-F]{1,4}))>\Z""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Message:
    kind: Literal["card", "failed_read", "alarm", "warning", "garbled"]
    # The card, the alarm's text, the warning's code, or the bytes that made no sense.
    text: str = field(default="", repr=False)
    mode: str = ""


def encode(message: Message) -> bytes:
    mode = f"[{message.mode or READING_MODE}]"
    forms = {
        "card": f"{mode}<Card:{message.text.upper()}>",
        "failed_read": f"{mode}<Game>",
        "alarm": f"{mode}<Alarm:{message.text}>",
        "warning": f"<{message.text}>",
        "garbled": message.text,
    }
    return forms[message.kind].encode("latin-1") + b"\r\n"


class MessageParser:
    """Nothing but white space is dropped: any other byte may be what is left of a card."""

    patience_s = UNFINISHED_S

    def __init__(self) -> None:
        self._buffer = b""

    def feed(self, data: bytes) -> tuple[Message, ...]:
        messages: list[Message] = []
        rest = (self._buffer + data).lstrip(_SPACE)
        while (end := rest.find(b">", 0, MAX_MESSAGE_BYTES) + 1) or len(rest) >= MAX_MESSAGE_BYTES:
            end = end or MAX_MESSAGE_BYTES
            messages += _decode(rest[:end])
            rest = rest[end:].lstrip(_SPACE)
        self._buffer = rest
        return tuple(messages)

    def flush(self) -> tuple[Message, ...]:
        rest, self._buffer = self._buffer, b""
        return tuple(_garbled(rest))


def _decode(data: bytes) -> list[Message]:
    found = _MESSAGE.search(data)
    if not found:
        return _garbled(data)
    parts = {name: part.decode("ascii") for name, part in found.groupdict().items() if part is not None}
    mode = parts.get("mode", "")
    if "rank" in parts:
        message = Message("card", parts["rank"].upper().replace("10", "T") + parts["suit"].lower(), mode)
    elif "alarm" in parts:
        message = Message("alarm", parts["alarm"].strip(), mode)
    elif "warning" in parts:
        message = Message("warning", parts["warning"])
    else:
        message = Message("failed_read", mode=mode)
    return [*_garbled(data[: found.start()]), message]


def _garbled(data: bytes) -> list[Message]:
    return [Message("garbled", data.strip(_SPACE).decode("latin-1"))] if data.strip(_SPACE) else []
