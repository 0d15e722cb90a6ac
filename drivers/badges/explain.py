"""Bytes from a badge reader, in words. A number is a credential, so only its shape is told."""

from drivers.badges.codec import KEY_REPORT_BYTES, KeyParser
from drivers.badges.driver import number_in
from drivers.cards.explain import Explained
from drivers.cards.one_way import Parser
from drivers.cards.scanner.codec import Message, Scan
from drivers.chips.explain import explain
from drivers.errors import BadFrame


def shape_of(number: str) -> str:
    """
    >>> shape_of("00AB12")
    '6 hex digits'
    """
    is_hex = not number.upper().strip("0123456789ABCDEF")
    return f"{len(number)} {'digits' if number.isdigit() else 'hex digits' if is_hex else 'characters'}"


def explain_messages(kind: type[Parser[Message]], data: bytes) -> Explained:
    parser, size = kind(), KEY_REPORT_BYTES if kind is KeyParser else max(len(data), 1)
    messages = [each for at in range(0, len(data), size) for each in parser.feed(data[at : at + size])]
    return [{"message": "card", "number": shape_of(_number(each))} for each in (*messages, *parser.flush())]


def explain_inventories(data: bytes) -> Explained:
    replies = explain(data)
    for reply in replies:
        if "uids" in reply:
            reply["cards"] = len(reply.pop("uids"))
    return replies


def _number(message: Message) -> str:
    if number := number_in(message):
        return number
    raise BadFrame("a number has 4 to 128 plain characters" if isinstance(message, Scan) else message.reason)
