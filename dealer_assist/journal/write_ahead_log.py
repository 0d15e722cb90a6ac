"""The `-wal` file read without SQLite, by the layout of https://www.sqlite.org/fileformat.html."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

PAGE = 4096  # Of every journal. The header that says so may be gone.
_HEADER, _FRAME_HEADER = 32, 24


def committed_pages(log: BinaryIO) -> dict[int, int]:
    """Where the log has each page's newest copy."""
    salts = log.read(_HEADER)[16:24]
    committed: dict[int, int] = {}
    pending: dict[int, int] = {}
    for frame in _frames(log):
        if frame[8:16] == salts:
            number, commits = struct.unpack_from(">II", frame)
            pending[number] = log.tell() - len(frame) + _FRAME_HEADER
            if commits:
                committed |= pending
                pending = {}
    return committed


def strands_steps(journal: Path) -> bool:
    """Whether SQLite would stop at a damaged frame, and silently drop steps that were shown.

    A power cut tears only the last commit. One that another has followed was durable.
    """
    with suppress(FileNotFoundError), Path(f"{journal.resolve()}-wal").open("rb") as log:
        header = log.read(_HEADER)
        salts, sums, order = header[16:24], header[24:], ">" if header[3:4] == b"\x83" else "<"
        broken = stranded = False
        for frame in _frames(log):
            current = frame[8:16] == salts
            fits = current and _checksum(order, sums, frame[:8] + frame[_FRAME_HEADER:]) == frame[16:24]
            if fits and stranded:
                return True
            broken |= not fits
            stranded, sums = broken and current and any(frame[4:8]), frame[16:24]
    return False


def _frames(log: BinaryIO) -> Iterator[bytes]:
    while len(frame := log.read(_FRAME_HEADER + PAGE)) == _FRAME_HEADER + PAGE:
        yield frame


def _checksum(order: str, before: bytes, data: bytes) -> bytes:
    first, second = struct.unpack(">II", before)
    for one, other in struct.iter_unpack(f"{order}II", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return struct.pack(">II", first, second)
