"""Bytes from a reader, in words."""

from typing import Any

from drivers.chips import messages as m
from drivers.chips.frames import ANY_READER, Frame, split_frames
from drivers.errors import BadFrame


def explain(data: bytes) -> list[dict[str, Any]]:
    """One entry for each reply. Raises `BadFrame` unless all the bytes are good frames."""
    return [_explain(reply) for reply in split_frames(data)]


def _explain(reply: Frame) -> dict[str, Any]:
    if reply.address == ANY_READER:
        raise BadFrame("address FF: this is a request to a reader, not its reply")
    status = m.status_of(reply)
    found: dict[str, Any] = {
        "address": reply.address,
        "command": m.COMMAND_NAMES.get(reply.command, f"{reply.command:02X}"),
        "status": f"{status:02X}",
        "meaning": m.STATUS_NAMES.get(status, "unknown status"),
    }
    if reply.command == m.INVENTORY:
        found["uids"] = m.uids_in(reply)
    elif reply.command == m.SELECT:
        found["selected"] = m.is_selected(reply)
    elif reply.command == m.VERSION and status == m.OK:
        found |= m.version_in(reply)._asdict()
    return found
