"""SQLite goes on writing to a file that was deleted. So the writer checks that its files are still there."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.copies import copy_pages, put_in_place, rescue_of, staging
from dealer_assist.journal.database import StorageError, storage_errors


class JournalLost(StorageError):
    """It was deleted or replaced under its writer. `unsaved` says why there is no rescued file yet."""

    def __init__(self, path: Path, unsaved: str = "") -> None:
        self.path, self.unsaved = path, unsaved
        rescue = (
            f"What it held could not be saved yet, so leave the service running: {unsaved}"
            if unsaved
            else f"What could be saved lies in {rescue_of(path).name}. "
            f"With the service stopped, run: dealer-assist salvage --db {path}"
        )
        super().__init__(f"{path}: was deleted or replaced while in use. {rescue}")


class _Seen(NamedTuple):
    inodes: tuple[int, ...]
    size: int  # Only its writer's commits change it, so it gives away a copy made over the file.


class Custody:
    def __init__(self, path: Path, db: Database) -> None:
        self._path, self._db = path, db
        self._files = path, *(Path(f"{path.resolve()}{ending}") for ending in ("-wal", "-shm"))
        self._seen = self._look()
        self._lost = self._rescued = False

    def check(self) -> None:
        """Outside a transaction. Raises `JournalLost`, and from then on always."""
        self._lost = self._lost or self._look() != self._seen
        if not self._lost:
            return
        if not self._rescued:
            try:
                self._rescue()
            except StorageError as error:
                raise JournalLost(self._path, str(getattr(error.__cause__, "strerror", error))) from None
        raise JournalLost(self._path)

    def note_commit(self) -> None:
        seen = self._look()
        if seen and self._seen and seen.inodes == self._seen.inodes:
            self._seen = seen

    def _look(self) -> _Seen | None:
        with suppress(FileNotFoundError, NotADirectoryError):
            found = [file.stat() for file in self._files]
            return _Seen(tuple(each.st_ino for each in found), found[0].st_size)
        return None

    def _rescue(self) -> None:
        target = rescue_of(self._path)
        with storage_errors(target):
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with staging(target) as copy:
            copy_pages(self._db, copy)
            put_in_place(copy, target)
        self._rescued = True
