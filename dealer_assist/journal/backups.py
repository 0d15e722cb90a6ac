"""A copy of a journal while its table deals, and the way back from one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.copies import copy_pages, put_in_place, replace_journal, rescue_of, staging
from dealer_assist.journal.database import (
    JournalDamaged,
    StorageError,
    lenient_text,
    open_for_reading,
    storage_errors,
)
from dealer_assist.journal.entries import head_of, select_entries, table_ids
from dealer_assist.journal.marks import is_floors
from dealer_assist.journal.reading import refuse_altered
from dealer_assist.journal.store import Store, lock_journal
from dealer_assist.table.format.causes import Restored


def back_up(path: Path, target: Path, as_found: bool = False) -> None:
    """The target appears whole or not at all, and only its owner can read it: it holds PIN hashes.

    A copy `as_found` may hold altered entries, so no routine backup may be removed for it.
    """
    if target.exists():
        raise StorageError(f"{target}: exists already; a backup never overwrites")
    with _copy_beside(path, target) as copy:
        if not as_found:
            with open_for_reading(copy) as db:
                db.conn.text_factory = lenient_text
                refuse_altered(path, select_entries(db, ""))
        put_in_place(copy, target)


def restore(backup: Path, path: Path, table_id: str | None, at_ms: int) -> list[Path]:
    """The table goes on from the backup in a new epoch. Says where what stood there is kept."""
    named, table_id = table_id, _table_in(backup, table_id)
    if not named and (held := _tables_in(path)) and table_id not in held:
        raise StorageError(f"{backup}: is of table {table_id}, but {path} is of {held[0]}. Check both names")
    with lock_journal(path), _copy_beside(backup, path) as copy:
        above = max(_epoch_in(file, table_id) for file in (path, rescue_of(path)))
        try:
            with Store(copy) as store, store.transaction() as db:
                recover(db, table_id)  # Raises if the table could not go on from here.
                store.begin_epoch(table_id, at_ms, Restored(), above)
                # Somebody may have signed out since the backup was made.
                db.execute("DELETE FROM sign_ins")
        except StorageError as error:
            raise StorageError(f"{backup}: was not restored: {error}") from None
        return replace_journal(copy, path, at_ms)


@contextmanager
def _copy_beside(source: Path, target: Path) -> Iterator[Path]:
    with staging(target) as copy:
        with open_for_reading(source) as db:
            copy_pages(db, copy)
        with storage_errors(source), closing(sqlite3.connect(copy)) as connection:
            connection.execute("PRAGMA journal_mode = DELETE")
            [verdict] = connection.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise JournalDamaged(source, verdict.splitlines()[-1])
        yield copy


def _table_in(backup: Path, wanted: str | None) -> str:
    with open_for_reading(backup) as db:
        tables = list(table_ids(db))
        if is_floors(db):
            raise StorageError(
                f"{backup}: is a floor's journal, with every table's rounds. To take one table's from it, "
                f"run: dealer-assist replace --config FILE --from {backup}"
            )
    if wanted not in (None, *tables) or not tables:
        raise StorageError(f"{backup}: holds no entry of {f'table {wanted}' if wanted else 'any table'}")
    if wanted is None and len(tables) > 1:
        raise StorageError(f"{backup}: holds several tables: name one by its --config")
    return wanted or tables[0]


def _tables_in(path: Path) -> list[str]:
    with suppress(StorageError), open_for_reading(path) as db:
        return list(table_ids(db))
    return []


def _epoch_in(path: Path, table_id: str) -> int:
    with suppress(StorageError), open_for_reading(path) as db:
        return head_of(db, table_id).epoch
    return 0
