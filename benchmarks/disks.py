"""A disk that keeps what was flushed, and of the rest whatever it likes."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

_HEAD = struct.Struct("=cqII")  # As in disk_trace.c.
_SECTOR = 512


class Call(NamedTuple):
    action: bytes  # (w)rite, (t)runcate, (u)nlink, (f)lush, or a step that was (s)hown.
    name: str  # Empty for the folder.
    offset: int = 0
    data: bytes = b""

    def packed(self) -> bytes:
        name = self.name.encode()
        return _HEAD.pack(self.action, self.offset, len(name), len(self.data)) + name + self.data


def calls_in(trace: Path) -> Iterator[Call]:
    with trace.open("rb") as file:
        while head := file.read(_HEAD.size):
            action, offset, name_size, data_size = _HEAD.unpack(head)
            yield Call(action, file.read(name_size).decode(), offset, file.read(data_size))


@dataclass
class _File:
    flushed: bytearray = field(default_factory=bytearray)
    pending: list[Call] = field(default_factory=list)

    def flush(self) -> None:
        for call in self.pending:
            _carry_out(call, self.flushed)
        self.pending = []

    def after_cut(self, random: Random) -> bytearray:
        """Each sector of each write lands or not, in any order. One may be left half written."""
        content, lands = self.flushed.copy(), random.choice((0, 0.5, 0.9, 0.99, 1))
        landed = [part for call in self.pending for part in _sectors(call) if random.random() < lands]
        for call in landed:
            _carry_out(call, content)
        if landed and random.random() < 0.5:
            torn = random.choice(landed)
            _carry_out(torn._replace(data=random.randbytes(len(torn.data))), content)
        return content


class Disk:
    def __init__(self, files: dict[str, bytes]) -> None:
        self._files = {name: _File(bytearray(content)) for name, content in files.items()}
        self._listed = dict(self._files)  # As the folder was last flushed.

    @property
    def unflushed(self) -> bool:
        return any(file.pending for file in self._files.values())

    def take(self, call: Call) -> None:
        if call.action == b"u":
            self._files.pop(call.name, None)
        elif not call.name:
            self._listed = dict(self._files)
        elif call.action == b"f":
            self._files.setdefault(call.name, _File()).flush()
        else:
            self._files.setdefault(call.name, _File()).pending.append(call)

    def after_cut(self, random: Random) -> dict[str, bytes]:
        """A file that was made or deleted since the folder's last flush may be there or not."""
        names = sorted({*self._files, *self._listed})
        files = {name: random.choice((self._files, self._listed)).get(name) for name in names}
        return {name: bytes(file.after_cut(random)) for name, file in files.items() if file}


def _sectors(call: Call) -> Iterator[Call]:
    if call.action == b"t":
        yield call
    start, end = call.offset, call.offset + len(call.data)
    while start < end:
        stop = min(start - start % _SECTOR + _SECTOR, end)
        yield call._replace(offset=start, data=call.data[start - call.offset : stop - call.offset])
        start = stop


def _carry_out(call: Call, content: bytearray) -> None:
    content.extend(bytes(max(call.offset - len(content), 0)))
    content[call.offset : None if call.action == b"t" else call.offset + len(call.data)] = call.data
