"""A copy of a journal while its table deals, and the way back from one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import StorageError, open_for_reading, storage_errors
from dealer_assist.journal.entries import head_of, table_ids
from dealer_assist.journal.store import Store, lock_journal
from dealer_assist.table.format.causes import Restored


def back_up(path: Path, target: Path) -> None:
    """The target appears whole or not at all, and only its owner can read it: it may hold sealed cards."""
    if target.exists():
        raise StorageError(f"{target}: exists already; a backup never overwrites")
    with _copy_beside(path, target) as copy:
        _put_in_place(copy, target)


def restore(backup: Path, path: Path, table_id: str | None, at_ms: int) -> Path | None:
    """The table goes on from the backup in a new epoch. Returns where the file that stood there was kept."""
    table_id = _table_in(backup, table_id)
    lock = lock_journal(path)
    try:
        with _copy_beside(backup, path) as copy:
            try:
                with Store(copy) as store, store.transaction() as db:
                    recover(db, table_id)  # Raises if the table could not go on from here.
                    store.begin_epoch(table_id, at_ms, Restored(), above=_epoch_in(path, table_id))
                    # Somebody may have signed out since the backup was made.
                    db.execute("DELETE FROM sign_ins")
            except StorageError as error:
                raise StorageError(f"{backup}: was not restored: {error}") from None
            kept = _set_aside(path, at_ms)
            _put_in_place(copy, path)
            return kept
    finally:
        lock.release()


@contextmanager
def _copy_beside(source: Path, target: Path) -> Iterator[Path]:
    with storage_errors(target), TemporaryDirectory(prefix=".copying-", dir=target.parent) as folder:
        copy = Path(folder) / target.name
        copy.touch(mode=0o600)
        with open_for_reading(source) as db, closing(sqlite3.connect(copy)) as connection:
            # In one step, which reads one snapshot and never holds up the writer.
            db.conn.backup(connection)
            connection.execute("PRAGMA journal_mode = DELETE")
            [verdict] = connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise StorageError(f"{source}: is damaged: {verdict}")
        yield copy


def _put_in_place(copy: Path, target: Path) -> None:
    _flush(copy)
    copy.rename(target)
    _flush(target.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _table_in(backup: Path, wanted: str | None) -> str:
    with open_for_reading(backup) as db:
        tables = list(table_ids(db))
    if wanted not in (None, *tables) or not tables:
        raise StorageError(f"{backup}: holds no entry of {f'table {wanted}' if wanted else 'any table'}")
    if wanted is None and len(tables) > 1:
        raise StorageError(
            f"{backup}: holds several tables: name one by its --config, or copy a floor's file"
        )
    return wanted or tables[0]


def _epoch_in(path: Path, table_id: str) -> int:
    with suppress(StorageError), open_for_reading(path) as db:
        return head_of(db, table_id).epoch
    return 0


def _set_aside(path: Path, at_ms: int) -> Path | None:
    """With its write-ahead log, which holds its last entries and would corrupt the restored file."""
    moment = datetime.fromtimestamp(at_ms / 1000, UTC)
    kept = path.with_name(f"{path.stem}-replaced-{moment:%Y%m%d-%H%M%S}-{at_ms % 1000:03}{path.suffix}")
    for ending in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{kept}{ending}")
    return kept if kept.exists() else None
