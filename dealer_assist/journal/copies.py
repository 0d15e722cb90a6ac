"""Files that appear whole or not at all, belong to the right user, and leave nothing behind."""

import os
import shutil
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlite_utils import Database

from dealer_assist.journal.database import storage_errors

_PREFIX = ".copying-"
_ABANDONED_S = 86_400
# Its input ends with this process, however that is killed.
_JANITOR = ("/bin/sh", "-c", 'trap "" HUP INT TERM; read -r _; rm -rf -- "$0"')


@contextmanager
def staging(target: Path, folder: bool = False) -> Iterator[Path]:
    """An empty file or folder for its owner alone, in a passing folder beside the target."""
    with storage_errors(target):
        _remove_abandoned(target.parent)
        with (
            TemporaryDirectory(prefix=_PREFIX, dir=target.parent) as around,
            subprocess.Popen([*_JANITOR, around], stdin=subprocess.PIPE, start_new_session=True),
        ):
            copy = Path(around) / target.name
            if folder:
                copy.mkdir(mode=0o700)
            else:
                copy.touch(mode=0o600)
            yield copy


def copy_pages(db: Database, copy: Path) -> None:
    """In one step, which reads one snapshot and never holds up the writer."""
    with closing(sqlite3.connect(copy)) as connection:
        db.conn.backup(connection)


def put_in_place(copy: Path, target: Path) -> None:
    flush(copy)
    copy.rename(target)
    flush(target.parent)


def replace_journal(copy: Path, path: Path, at_ms: int) -> list[Path]:
    """The caller holds the journal's lock. Says where what stood there is kept."""
    give_to_service(copy, path)
    moment = datetime.fromtimestamp(at_ms / 1000, UTC)
    stamp = f"-replaced-{moment:%Y%m%d-%H%M%S}-{at_ms % 1000:03}"
    kept = _set_aside(path, stamp)
    put_in_place(copy, path)
    # Last, since it is what keeps a service from starting on the wrong file.
    return kept + _set_aside(rescue_of(path), stamp)


def rescue_of(path: Path) -> Path:
    """Where a service saves what it can of a journal that was taken from under it."""
    return path.with_stem(f"{path.stem}-rescued")


def give_to_service(file: Path, journal: Path) -> None:
    """What root makes goes to the owner of the journal's folder, or else of the journal."""
    if os.geteuid() == 0:
        owners = (place.stat() for place in (journal.parent, journal) if place.exists())
        if owner := next((owner for owner in owners if owner.st_uid), None):
            os.chown(file, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _set_aside(path: Path, stamp: str) -> list[Path]:
    """With its write-ahead log, which holds its last entries and would corrupt another file."""
    kept = path.with_stem(path.stem + stamp)
    for ending in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{kept}{ending}")
    return [kept] if kept.exists() else []


def _remove_abandoned(parent: Path) -> None:
    """A power cut takes the janitor too."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            written = max(file.stat().st_mtime for file in (folder, *folder.rglob("*")))
            if time.time() - written > _ABANDONED_S:
                shutil.rmtree(folder)


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
