"""How much more a disk can take. Play stops when the journal's is full."""

import shutil
from pathlib import Path
from typing import NamedTuple

MB = 2**20
_AMPLE = 2048 * MB  # Some months of a table's rounds.


class Room(NamedTuple):
    """In bytes."""

    free: int
    total: int
    wanted: int  # With less free, it is time to warn.

    @property
    def is_low(self) -> bool:
        return self.free < self.wanted


def disk_room(journal: Path, place: Path | None = None) -> Room:
    """Of the journal's disk, or that of `place`. Neither need exist yet."""
    path = (place or journal).resolve()
    usage = shutil.disk_usage(next(each for each in (path, *path.parents) if each.exists()))
    return Room(usage.free, usage.total, min(usage.total // 10, max(_AMPLE, size_of(journal))))


def size_of(journal: Path) -> int:
    return sum(file.stat().st_size for file in (journal, Path(f"{journal}-wal")) if file.exists())
