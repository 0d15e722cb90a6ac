"""Opening a journal file: one writer, any number of read-only connections."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from operator import methodcaller
from pathlib import Path

from sqlite_utils import Database, Migrations

from dealer_assist.core.errors import ExplainedError

MIGRATIONS = Migrations("dealer_assist")
_BUSY_TIMEOUT_S = 1.0
# Only for text that is then checked, by its hash or against the entries. That finds a garbled byte.
lenient_text = methodcaller("decode", "utf-8", "replace")


class StorageError(ExplainedError):
    """The journal cannot be read or written. The message is for the user."""


class JournalDamaged(StorageError):
    """No retry mends it."""

    def __init__(self, path: Path, finding: str) -> None:
        super().__init__(path, finding)

    def __str__(self) -> str:
        path, finding = self.args
        return f"{path}: is damaged: {finding}. {way_to_salvage(path)}"


def way_to_salvage(path: Path) -> str:
    return f"With its service stopped, run: dealer-assist salvage --db {path}"


def _register(name: str, script: str) -> None:
    @MIGRATIONS(name=name)
    def migrate(db: Database) -> None:
        # The library's `executescript` tries each character for a statement's end, which slows every start.
        statement = ""
        for part in script.split(";"):
            if sqlite3.complete_statement(statement := f"{statement}{part};"):
                db.execute(statement)
                statement = ""


_SCRIPTS = {
    script.name.removesuffix(".sql"): script.read_text(encoding="utf-8")
    for script in sorted((files(__package__) / "schema").iterdir(), key=lambda script: script.name)
}
for _name, _script in _SCRIPTS.items():
    _register(_name, _script)


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader of our output has left, which is no fault of the journal.
    except (sqlite3.Error, OSError) as error:
        if _code_of(error) == sqlite3.SQLITE_CORRUPT:
            raise JournalDamaged(path, str(error)) from error
        if str(error).startswith("Could not decode"):  # Python's own, which has no code.
            raise JournalDamaged(path, "it holds text that is not UTF-8") from error
        raise StorageError(f"{path}: {error}") from error


@contextmanager
def sound_tables(path: Path) -> Iterator[None]:
    """For statements that a sound file always takes: a missing table or a row in the way is damage too."""
    try:
        yield
    except sqlite3.Error as error:
        if _code_of(error) in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
            raise JournalDamaged(path, str(error)) from error
        raise


def is_damage(error: StorageError) -> bool:
    """Whether SQLite found its own file broken, as when a copy was cut short."""
    return _code_of(error.__cause__) == sqlite3.SQLITE_CORRUPT


def _code_of(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def open_for_writing(path: Path, migrate: Callable[[Path, Database], None]) -> Database:
    """Creates the file if need be. The caller holds its lock."""
    with storage_errors(path):
        _spare_the_log(path)
        # PIN hashes lie in this file, and SQLite gives its WAL the same mode.
        path.touch(mode=0o600)
        db = connect(path, "rw")
        try:
            refuse_strangers(db, path)
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
                db.execute(f"PRAGMA {pragma}")
            migrate(path, db)
        except BaseException:
            db.close()
            raise
    return db


@contextmanager
def open_for_reading(path: Path) -> Iterator[Database]:
    """A read-only connection. SQLite errors inside the block become `StorageError`."""
    with storage_errors(path):
        _spare_the_log(path)
    if not path.is_file():
        raise StorageError(f"{path}: no such journal file")
    with storage_errors(path), connect(path, "ro") as db:
        refuse_strangers(db, path)
        if not MIGRATIONS.applied(db):
            raise StorageError(f"{path}: is not a Dealer Assist journal")
        yield db


def has_only_its_log(path: Path) -> bool:
    file, log = (each.is_file() and each.stat().st_size for each in (path, Path(f"{path}-wal")))
    return bool(log and not file)


def _spare_the_log(path: Path) -> None:
    """SQLite would delete it, with the newest entries."""
    if has_only_its_log(path):
        raise JournalDamaged(path, "it is missing or empty, and only its -wal file is left")


def connect(path: Path, mode: str) -> Database:
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    connection = sqlite3.connect(uri, uri=True, timeout=_BUSY_TIMEOUT_S, check_same_thread=False)
    return Database(connection, execute_plugins=False)


def release_gap(db: Database) -> int:
    """1 for a later release's file, -1 for an earlier one's, and 0 for any other."""
    applied = {migration.name for migration in MIGRATIONS.applied(db)}
    return (applied > _SCRIPTS.keys()) - (set() < applied < _SCRIPTS.keys())


def refuse_strangers(db: Database, path: Path) -> None:
    applied = {migration.name for migration in MIGRATIONS.applied(db)}
    if applied - _SCRIPTS.keys():
        raise StorageError(f"{path}: was written by a newer Dealer Assist; upgrade to open it")
    if not applied and set(db.table_names()) - {MIGRATIONS.migrations_table}:
        raise StorageError(f"{path}: is not a Dealer Assist journal")
