"""The one connection that writes a journal file."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from sqlite_utils import Database

from dealer_assist.journal.database import StorageError, open_for_writing, storage_errors
from dealer_assist.journal.entries import COLUMNS, Entry, latest_entries
from dealer_assist.journal.outside_changes import Watch
from dealer_assist.journal.search.tables import index_entry
from dealer_assist.journal.upgrades import upgrade
from dealer_assist.table.format.causes import EpochCause
from dealer_assist.table.format.events import EpochBegan, Event

_INSERT = f"INSERT INTO journal ({COLUMNS}) VALUES ({', '.join('?' * len(Entry._fields))})"


class JournalInUse(StorageError):
    pass


def lock_journal(path: Path) -> FileLock:
    """The right to write the file, until the lock is released."""
    lock = FileLock(f"{path.resolve()}.lock", thread_local=False)
    with storage_errors(path):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise JournalInUse(f"{path}: another Dealer Assist process is writing this journal") from None
    return lock


class Store:
    """Holds the file's lock until it is closed. Threads take turns by `lock`."""

    def __init__(self, path: Path, migrate: Callable[[Path, Database], None] = upgrade) -> None:
        self.path = path
        self.watch = Watch(path)
        self.lock = threading.RLock()
        self._file_lock = lock_journal(path)
        try:
            self._db = open_for_writing(path, migrate)
        except BaseException:
            self._file_lock.release()
            raise

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """For short look-ups. Long ones take `open_for_reading`, so that the dealer never waits."""
        with self.lock, storage_errors(self.path):
            yield self._db

    @contextmanager
    def transaction(self) -> Iterator[Database]:
        """All of the block is durable when it ends, or none of it. An inner block joins the outer one."""
        with self.reading() as db:
            if db.conn.in_transaction:
                yield db
                return
            db.execute("BEGIN IMMEDIATE")
            try:
                self.watch.look(db)
                yield db
                db.commit()
            except BaseException:
                db.rollback()
                raise

    def append(self, entry: Entry, event: Event) -> None:
        """Each table's entries must come in their order."""
        with self.transaction() as db:
            index_entry(db, db.execute(_INSERT, entry).lastrowid or 0, entry, event)

    def begin_epoch(self, table_id: str, at_ms: int, cause: EpochCause, above: int = 0) -> None:
        """Go on from the table's last entry in an epoch above its own and `above`. Reload its recorder."""
        with self.transaction() as db:
            last = next(latest_entries(db, table_id, 1), None)
            if last is None:
                raise StorageError(f"{self.path}: holds no entry of table {table_id}")
            event = EpochBegan(after_epoch=last.epoch, after_sequence=last.sequence, cause=cause)
            entry = Entry(
                table_id=table_id,
                epoch=max(last.epoch, above) + 1,
                sequence=1,
                at_ms=at_ms,
                day=last.day,
                round=None,
                kind=event.KIND,
                version=event.VERSION,
                author=None,
                approver=None,
                request=None,
                body=event.model_dump_json(),
                previous=last.hash,
            )
            self.append(entry._replace(hash=entry.digest()), event)

    def close(self) -> None:
        with self.lock:
            self._db.close()
            self._file_lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
