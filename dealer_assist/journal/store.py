"""The one connection that writes a journal file."""

import fcntl
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from filelock import FileLock, Timeout
from sqlite_utils import Database

from dealer_assist.journal.copies import give_to_service, rescue_of
from dealer_assist.journal.custody import Custody, JournalLost
from dealer_assist.journal.database import (
    JournalDamaged,
    StorageError,
    open_for_writing,
    sound_tables,
    storage_errors,
)
from dealer_assist.journal.entries import INSERT_ENTRY, Entry, Head, latest_entries
from dealer_assist.journal.marks import DAMAGED, read_mark, write_mark
from dealer_assist.journal.outside_changes import Watch
from dealer_assist.journal.search.tables import index_entry
from dealer_assist.journal.upgrades import upgrade
from dealer_assist.journal.write_ahead_log import strands_steps
from dealer_assist.table.format.causes import EpochCause
from dealer_assist.table.format.events import EpochBegan, Event


class JournalInUse(StorageError):
    pass


@contextmanager
def lock_journal(path: Path) -> Iterator[None]:
    """The right to write the file."""
    lock = FileLock(f"{path.resolve()}.lock", thread_local=False)
    with ExitStack() as held:
        with _unless_in_use(path):
            held.enter_context(lock.acquire(timeout=0))
            give_to_service(Path(lock.lock_file), path)
            with suppress(FileNotFoundError):
                _locked_log(path).close()
        yield


def _locked_log(path: Path) -> BinaryIO:
    """The lock file can be deleted unnoticed, but not the write-ahead log. SQLite itself never locks that."""
    with ExitStack() as opened:
        log = opened.enter_context(Path(f"{path.resolve()}-wal").open("rb"))
        fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
        opened.pop_all()
    return log


@contextmanager
def _unless_in_use(path: Path) -> Iterator[None]:
    with storage_errors(path):
        try:
            yield
        except (Timeout, BlockingIOError):
            raise JournalInUse(f"{path}: another Dealer Assist process is writing this journal") from None


class Store:
    """Holds the file's lock until it is closed. Threads take turns by `lock`."""

    def __init__(self, path: Path, migrate: Callable[[Path, Database], None] = upgrade) -> None:
        self.path = path
        self.watch = Watch(path)
        self.lock = threading.RLock()
        with _unless_in_use(path), ExitStack() as opened:
            opened.enter_context(lock_journal(path))
            if rescue_of(path).exists():
                raise JournalLost(path)
            if strands_steps(path):
                raise JournalDamaged(path, "its -wal file holds steps beyond a damaged frame")
            self._db = opened.enter_context(open_for_writing(path, migrate))
            # Once it is set, the search tables are no longer kept.
            self.damage: str | None = read_mark(self._db, DAMAGED)
            opened.enter_context(_locked_log(path))
            self._custody = Custody(path, self._db)
            opened.callback(self._last_look)
            self._opened = opened.pop_all()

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
            self._custody.check()
            db.execute("BEGIN IMMEDIATE")
            try:
                self.watch.look(db)
                yield db
                db.commit()
            except BaseException:
                db.rollback()
                raise
            finally:
                self._custody.note_commit()

    def check(self) -> None:
        """Raises `JournalLost` if the file is no longer the one that was opened."""
        with self.reading() as db:
            if not db.conn.in_transaction:
                self._custody.check()

    def note_damage(self, damage: JournalDamaged) -> None:
        """From now on entries are stored without their search rows, so that the round in play can end."""
        with self.transaction() as db:
            write_mark(db, DAMAGED, damage.args[1])
        self.damage = damage.args[1]

    def require_sound(self) -> None:
        if self.damage:
            raise JournalDamaged(self.path, self.damage)

    @property
    def in_transaction(self) -> bool:
        return bool(self._db.conn.in_transaction)

    def truncate_log(self, patient: bool = True) -> bool:
        """So that what was erased is gone from the write-ahead log too. False if a reader prevents it."""
        with self.reading() as db:
            if self.in_transaction:
                return False
            self._custody.check()
            [patience_ms] = db.execute("PRAGMA busy_timeout").fetchone()
            db.execute(f"PRAGMA busy_timeout = {patience_ms * patient}")
            try:
                prevented, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            finally:
                db.execute(f"PRAGMA busy_timeout = {patience_ms}")
            self._custody.note_commit()
            return not prevented

    def append(self, entry: Entry, event: Event) -> None:
        """Each table's entries must come in their order."""
        with self.transaction() as db:
            entry_id = db.execute(INSERT_ENTRY, entry).lastrowid or 0
            if not self.damage:
                with sound_tables(self.path):
                    index_entry(db, entry_id, entry, event)

    def begin_epoch(
        self, table_id: str, at_ms: int, cause: EpochCause, above: int = 0, after: Head | None = None
    ) -> None:
        """Go on from `after` or the last entry, in an epoch above its own and `above`. Then reload."""
        with self.transaction():
            last = self._last_entry(table_id)
            after = after or last.head
            event = EpochBegan(after_epoch=after.epoch, after_sequence=after.sequence, cause=cause)
            self._append_own(last, Head(max(last.epoch, above) + 1, 0, after.hash), at_ms, event)

    def note(self, table_id: str, at_ms: int, event: Event) -> None:
        """An event that changes nothing, for a table whose service is stopped."""
        with self.transaction():
            last = self._last_entry(table_id)
            self._append_own(last, last.head, at_ms, event)

    def _last_entry(self, table_id: str) -> Entry:
        last = next(latest_entries(self._db, table_id, 1), None)
        if last is None:
            raise StorageError(f"{self.path}: holds no entry of table {table_id}")
        return last

    def _append_own(self, last: Entry, head: Head, at_ms: int, event: Event) -> None:
        entry = Entry(
            table_id=last.table_id,
            epoch=head.epoch,
            sequence=head.sequence + 1,
            at_ms=at_ms,
            day=last.day,
            round=None,
            kind=event.KIND,
            version=event.VERSION,
            author=None,
            approver=None,
            request=None,
            body=event.model_dump_json(),
            previous=head.hash,
        )
        self.append(entry._replace(hash=entry.digest()), event)

    def close(self) -> None:
        with self.lock:
            self._opened.close()

    def _last_look(self) -> None:
        """Closing a deleted file would be the end of it."""
        with suppress(StorageError):
            self.check()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
