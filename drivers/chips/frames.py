"""FEIG frames, without I/O.

advanced   02 LENhi LENlo ADR CMD [STATUS] data CRClo CRChi
standard   LEN ADR CMD [STATUS] data CRClo CRChi
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fastcrc import crc16

from drivers.errors import BadFrame

ANY_READER = 0xFF
MAX_FRAME_BYTES = 2560  # A page of 255 tags.
_ADVANCED = 0x02
_MIN_BODY_BYTES = 4  # Address, command and CRC.


class Frame(NamedTuple):
    address: int
    command: int
    payload: bytes = b""  # In a reply, the status comes first.

    def encode(self) -> bytes:
        length = (len(self.payload) + 7).to_bytes(2)
        head = bytes((_ADVANCED, *length, self.address, self.command)) + self.payload
        return head + crc16.mcrf4xx(head).to_bytes(2, "little")


def split_frames(data: bytes) -> Iterator[Frame]:
    """Frames of either form, with nothing between them."""
    while True:
        body, end = _extent(data, 0) if data else (1, 0)
        if end - body < _MIN_BODY_BYTES:
            raise BadFrame("too short for a frame")
        if end > len(data):
            raise BadFrame(f"the frame is cut short: its length is {end} bytes, but there are {len(data)}")
        given, right = data[end - 2 : end], crc16.mcrf4xx(data[: end - 2]).to_bytes(2, "little")
        if given != right:
            raise BadFrame(f"the CRC is {given.hex(' ').upper()}, but should be {right.hex(' ').upper()}")
        yield Frame(data[body], data[body + 1], data[body + 2 : end - 2])
        if not (data := data[end:]):
            return


class FrameParser:
    """Finds the frames of these commands in a stream, whatever lies between them."""

    def __init__(self, commands: bytes) -> None:
        self._commands = commands
        self.pending = b""  # What has come since the last frame.

    def feed(self, data: bytes) -> tuple[Frame, ...]:
        frames, self.pending = _find_frames(self.pending + data, self._commands)
        return frames


@lru_cache(256)  # A table at rest sends the same bytes over and over.
def _find_frames(stream: bytes, commands: bytes) -> tuple[tuple[Frame, ...], bytes]:
    frames, start, used = [], 0, 0
    # Every offset is tried, since noise can look like the head of a long frame that never ends.
    while start < len(stream):
        body, end = _extent(stream, start)
        whole = body + _MIN_BODY_BYTES <= end <= min(len(stream), start + MAX_FRAME_BYTES)
        # Over a frame and its own CRC, the CRC is zero.
        if whole and stream[body + 1] in commands and not crc16.mcrf4xx(stream[start:end]):
            frames.append(Frame(stream[body], stream[body + 1], stream[body + 2 : end - 2]))
            start = used = end
        else:
            start += 1
    return tuple(frames), stream[used:][-MAX_FRAME_BYTES:]


def _extent(stream: bytes, start: int) -> tuple[int, int]:
    """Where the address and the end of a frame at `start` would be."""
    if stream[start] == _ADVANCED:
        return start + 3, start + int.from_bytes(stream[start + 1 : start + 3])
    return start + 1, start + stream[start]
