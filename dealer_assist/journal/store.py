"""The one connection that writes a journal file."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from sqlite_utils import Database

from dealer_assist.journal.database import StorageError, open_for_writing, storage_errors
from dealer_assist.journal.entries import COLUMNS, Entry
from dealer_assist.table.events import Event

_INSERT = f"INSERT INTO journal ({COLUMNS}) VALUES ({', '.join('?' * len(Entry._fields))})"


class JournalInUse(StorageError):
    pass


class Store:
    """Holds the file's lock until it is closed. Threads take turns by `lock`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        self._file_lock = FileLock(f"{path.resolve()}.lock", thread_local=False)
        with storage_errors(path):
            try:
                self._file_lock.acquire(timeout=0)
            except Timeout:
                raise JournalInUse(f"{path}: another Dealer Assist process is writing this journal") from None
        try:
            self._db = open_for_writing(path)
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
                yield db
                db.commit()
            except BaseException:
                db.rollback()
                raise

    def append(self, entry: Entry, event: Event) -> None:
        with self.transaction() as db:
            db.execute(_INSERT, entry)

    def close(self) -> None:
        with self.lock:
            self._db.close()
            self._file_lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
