"""Nothing is written to a file in which another program has planted or altered something."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.journal.database import StorageError
from dealer_assist.journal.schema_check import schema_differences
from dealer_assist.table.format.differences import Difference

Check = Callable[[Database], Iterable[Difference]]


class ChangedOutside(StorageError):
    def __init__(self, path: Path, first: Difference) -> None:
        super().__init__(path, first)

    def __str__(self) -> str:
        path, first = self.args
        return (
            f"{path}: was changed outside Dealer Assist: the {first.part} {first.name[:40]!r} "
            f"was {first.how}. Tell a manager, stop the service, and run: dealer-assist repair --db {path}"
        )


def refuse_differences(path: Path, differences: Iterable[Difference]) -> None:
    for first in differences:
        raise ChangedOutside(path, first)


class Watch:
    """Of one writing connection. It checks at first, and again whenever another one has written."""

    def __init__(self, path: Path) -> None:
        self.checks: list[Check] = [_foreign_parts]
        self._path = path
        self._version: int | None = None
        self._first: Difference | None = None

    def look(self, db: Database) -> None:
        """At the start of a transaction that holds the write lock, so that nothing can come in between."""
        [version] = db.execute("PRAGMA data_version").fetchone()
        if version != self._version:
            # A trigger can be wiped from the file so that a connection which has read it still fires it.
            db.execute("PRAGMA writable_schema = RESET")
            self._first = next((each for check in self.checks for each in check(db)), None)
            self._version = version
        if self._first:
            raise ChangedOutside(self._path, self._first)


def _foreign_parts(db: Database) -> Iterator[Difference]:
    """What was only dropped does no harm before the next start."""
    return (each for each in schema_differences(db) if each.how != "dropped")
