"""A journal brought to this release after a backup, and taken back to an earlier one."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.app.stations import load_station_config
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.backups import restore
from dealer_assist.journal.checkpoints import load_checkpoint, recover
from dealer_assist.journal.database import (
    MIGRATIONS,
    JournalDamaged,
    StorageError,
    connect,
    has_only_its_log,
    open_for_reading,
    release_gap,
    storage_errors,
)
from dealer_assist.journal.entries import entries_after, hash_at
from dealer_assist.journal.last_backup import last_backup
from dealer_assist.journal.outside_changes import refuse_differences
from dealer_assist.journal.registry_check import registry_differences
from dealer_assist.journal.salvage import salvage
from dealer_assist.journal.store import Store
from dealer_assist.journal.upgrades import own_tables, upgrade
from dealer_assist.upkeep.backups import Backup, backups_in, id_of, make_backup, rotate

_KEPT = 3


class Upgraded(NamedTuple):
    backup: Backup
    changed: bool  # The journal's format.
    passed_over: str | None  # Why the backup is not where the last one went.


def upgrade_station(
    config: Path, into: Path | None, at_ms: int, broker: Sequence[Path] = ()
) -> Upgraded | None:
    """None where there is no journal yet. If it raises, the journal is as it was."""
    journal, done = load_station_config(config).journal, list[Upgraded]()
    with storage_errors(journal):
        if not journal.exists():
            return None
    if fault := _of_a_later_release(journal):
        raise StorageError(
            f"{fault}\nTo go back from a later release, run: dealer-assist upgrade --back --config {config}"
        )

    def back_up() -> tuple[Backup, str | None]:
        """A disk that is gone or full must not keep the table down."""
        fault = None
        if not into and (last := last_backup(journal)) and last.folder.parent != _beside(journal):
            fault = f"The last backup, {last.folder}, is out of reach"
            try:
                if _in_reach(last.folder):
                    return make_backup(config, last.folder.parent, "upgrade", at_ms, broker), None
            except JournalDamaged:
                raise
            except StorageError as error:
                fault = str(error)
        return make_backup(config, into or _beside(journal), "upgrade", at_ms, broker), fault

    def back_up_and_upgrade(path: Path, db: Database) -> None:
        refuse_differences(path, registry_differences(db))
        backup, passed_over = back_up()
        done.append(Upgraded(backup, bool(MIGRATIONS.pending(db)), passed_over))
        upgrade(path, db)

    Store(journal, back_up_and_upgrade).close()
    rotate(done[0].backup, _KEPT)
    return done[0]


def go_back(config: Path, into: Path | None, at_ms: int) -> tuple[Backup, list[Path]] | None:
    """Run by the earlier release. Says where the journal is kept, or None if that can stay."""
    station = load_station_config(config)
    journal, name = station.journal, id_of(station)
    if not _of_a_later_release(journal):
        return None
    with storage_errors(journal), connect(journal, "ro") as db:
        origin = hash_at(db, name, 1, 1) or ""
    folders = [into] if into else _usual_folders(journal)
    found = (each for folder in folders if into or _in_reach(folder) for each in backups_in(folder, name))
    # A routine one may be newer, and then gives up less.
    newest_first = sorted(found, key=lambda each: each.contents.made_ms, reverse=True)
    backup = next((each for each in newest_first if each.contents.origin == origin and _opens(each)), None)
    if backup is None:
        raise StorageError(
            f"{folders[0]}: has no backup of this journal that this release opens: give --into"
        )
    if name == DESK:
        return backup, salvage(journal, [backup.journal], DESK, at_ms, afresh=True).kept
    return backup, restore(backup.journal, journal, name, at_ms)


def _beside(journal: Path) -> Path:
    return journal.absolute().with_name("backups")


def _in_reach(folder: Path) -> bool:
    return os.access(folder, os.X_OK, effective_ids=True)


def _usual_folders(journal: Path) -> list[Path]:
    last = last_backup(journal)
    return [last.folder.parent, _beside(journal)] if last else [_beside(journal)]


def _opens(backup: Backup) -> bool:
    with suppress(StorageError):
        return not _of_a_later_release(backup.checked().journal)
    return False


def _of_a_later_release(journal: Path) -> str | None:
    """How that shows. Damage raises instead, since a salvage keeps the rounds that going back gives up."""
    with storage_errors(journal):
        if journal.exists() and not os.access(journal, os.R_OK, effective_ids=True):
            raise PermissionError("this user may not read it")
    try:
        if journal.is_file() and not has_only_its_log(journal):
            with storage_errors(journal), connect(journal, "ro") as db:
                if release_gap(db) > 0:
                    return f"{journal}: was written by a newer Dealer Assist"
        with open_for_reading(journal) as db:
            # An older file is replayed as it is upgraded.
            tables = () if MIGRATIONS.pending(db) else own_tables(db)
            return next(filter(None, (_later_event(db, table_id) for table_id in tables)), None)
    except JournalDamaged:
        raise
    except StorageError as error:
        raise JournalDamaged(journal, str(error).removeprefix(f"{journal}: ")) from None


def _later_event(db: Database, table_id: str) -> str | None:
    """A later release may add events and leave the schema alone. Its entries still fit the hash chain."""
    try:
        recover(db, table_id)
    except StorageError:
        head = load_checkpoint(db, table_id)[1]
        for entry in entries_after(db, table_id, head):
            if entry.previous != head.hash or not entry.is_intact:
                raise
            head = entry.head
        return f"The journal of {table_id} has whole entries that this release cannot read"
    return None
