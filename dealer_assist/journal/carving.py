"""Entries cut out of a file's pages one by one, for when SQLite cannot find its way to them.

An entry carries its own hash, so whatever else is taken for one is dropped. The layout is that of
https://www.sqlite.org/fileformat.html.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from dealer_assist.journal.entries import Entry
from dealer_assist.journal.write_ahead_log import PAGE, committed_pages

_TABLE_LEAF = 13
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
            logged = committed_pages(log)

        def page(number: int) -> bytes:
            source, start = (log, logged[number]) if number in logged else (file, (number - 1) * PAGE)
            return os.pread(source.fileno(), PAGE, start)

        for number in {*range(2, path.stat().st_size // PAGE + 2), *logged}:
            with suppress(OSError):  # A bad sector costs one page.
                yield from _rows_on(page(number), page)


def _rows_on(leaf: bytes, page: Callable[[int], bytes]) -> Iterator[list[Any]]:
    if len(leaf) < 8 or leaf[0] != _TABLE_LEAF:
        return
    for cell in range(min(int.from_bytes(leaf[3:5]), PAGE // 2)):
        with suppress(ValueError, LookupError, OSError):
            values = _values(_payload(leaf, int.from_bytes(leaf[8 + 2 * cell : 10 + 2 * cell]), page))
            if len(values) == 1 + len(Entry._fields):
                yield values[1:]


def _payload(leaf: bytes, at: int, page: Callable[[int], bytes]) -> bytes:
    size, at = _varint(leaf, at)
    _, at = _varint(leaf, at)
    most, least = PAGE - 35, (PAGE - 12) * 32 // 255 - 23
    if size <= most:
        return leaf[at : at + size]
    local = least + (size - least) % (PAGE - 4)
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
