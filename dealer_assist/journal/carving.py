"""Entries cut out of a file's pages one by one, for when SQLite cannot find its way to them.

An entry carries its own hash, so whatever else is taken for one is dropped. The layout is that of
https://www.sqlite.org/fileformat.html.
"""

import os
import struct
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, BinaryIO

from dealer_assist.journal.entries import Entry

_PAGE = 4096  # Of every journal. The header that says so may be gone.
_TABLE_LEAF = 13
_LOG_HEADER, _FRAME_HEADER = 32, 24
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_LONGEST_ROW = 2**24


def carved_rows(path: Path) -> Iterator[list[Any]]:
    """All that looks like an entry, in no order."""
    with ExitStack() as opened:
        file = opened.enter_context(path.open("rb"))
        logged: dict[int, int] = {}
        with suppress(FileNotFoundError):
            log = opened.enter_context(Path(f"{path}-wal").open("rb"))
            logged = _committed_pages(log)

        def page(number: int) -> bytes:
            source, start = (log, logged[number]) if number in logged else (file, (number - 1) * _PAGE)
            return os.pread(source.fileno(), _PAGE, start)

        for number in {*range(2, path.stat().st_size // _PAGE + 2), *logged}:
            with suppress(OSError):  # A bad sector costs one page.
                yield from _rows_on(page(number), page)


def _committed_pages(log: BinaryIO) -> dict[int, int]:
    """Where the write-ahead log has each page's newest copy."""
    salts = log.read(_LOG_HEADER)[16:24]
    committed: dict[int, int] = {}
    pending: dict[int, int] = {}
    while len(frame := log.read(_FRAME_HEADER + _PAGE)) > _PAGE:
        if frame[8:16] == salts:
            number, commits = struct.unpack_from(">II", frame)
            pending[number] = log.tell() - len(frame) + _FRAME_HEADER
            if commits:
                committed |= pending
                pending = {}
    return committed


def _rows_on(leaf: bytes, page: Callable[[int], bytes]) -> Iterator[list[Any]]:
    if len(leaf) < 8 or leaf[0] != _TABLE_LEAF:
        return
    for cell in range(min(int.from_bytes(leaf[3:5]), _PAGE // 2)):
        with suppress(ValueError, LookupError, OSError):
            values = _values(_payload(leaf, int.from_bytes(leaf[8 + 2 * cell : 10 + 2 * cell]), page))
            if len(values) == 1 + len(Entry._fields):
                yield values[1:]


def _payload(leaf: bytes, at: int, page: Callable[[int], bytes]) -> bytes:
    size, at = _varint(leaf, at)
    _, at = _varint(leaf, at)
    most, least = _PAGE - 35, (_PAGE - 12) * 32 // 255 - 23
    if size <= most:
        return leaf[at : at + size]
    local = least + (size - least) % (_PAGE - 4)
    local = local if local <= most else least
    payload, following = bytearray(leaf[at : at + local]), leaf[at + local : at + local + 4]
    while len(payload) < size <= _LONGEST_ROW and len(overflow := page(int.from_bytes(following))) > 4:
        payload += overflow[4:]
        following = overflow[:4]
    return bytes(payload[:size])


def _values(record: bytes) -> list[Any]:
    start, at = _varint(record, 0)
    end_of_types = start
    values: list[Any] = []
    while at < end_of_types:
        kind, at = _varint(record, at)
        size = (kind - 12) // 2 if kind >= 12 else _INTEGER_BYTES.get(kind, 0)
        data, start = record[start : start + size], start + size
        if kind >= 12:
            values.append(data.decode())
        else:
            values.append(int.from_bytes(data, signed=True) if size else _CONSTANTS[kind])
    return values


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError("no size or id of a journal is so large")
