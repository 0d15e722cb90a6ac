"""A journal brought to this release after a backup, and taken back to an earlier one."""

from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.app.stations import load_station_config
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.backups import restore
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import MIGRATIONS, StorageError, open_for_reading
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


def upgrade_station(config: Path, into: Path | None, at_ms: int) -> Upgraded | None:
    """None where there is no journal yet. If it raises, the journal is as it was."""
    journal, done = load_station_config(config).journal, list[Upgraded]()
    if not journal.exists():
        return None
    if fault := _fault_in(journal):
        raise StorageError(
            f"{fault}\nTo go back from a later release, run: dealer-assist upgrade --back --config {config}"
        )

    def back_up_and_upgrade(path: Path, db: Database) -> None:
        refuse_differences(path, registry_differences(db))
        backup = make_backup(config, into or _usual_folder(journal), "upgrade", at_ms)
        done.append(Upgraded(backup, changed=bool(MIGRATIONS.pending(db))))
        upgrade(path, db)

    Store(journal, back_up_and_upgrade).close()
    rotate(done[0].backup, _KEPT)
    return done[0]


def go_back(config: Path, into: Path | None, at_ms: int) -> tuple[Backup, list[Path]] | None:
    """Run by the earlier release. Says where the journal is kept, or None if that can stay."""
    station = load_station_config(config)
    journal, name = station.journal, id_of(station)
    if not _fault_in(journal):
        return None
    folder = into or _usual_folder(journal)
    # A routine one may be newer, and then gives up less.
    backup = next((each for each in backups_in(folder, name) if not _fault_in(each.journal)), None)
    if backup is None:
        raise StorageError(f"{folder}: has no backup of {name} that this release opens: give --into")
    if name == DESK:
        return backup, salvage(journal, [backup.journal], DESK, at_ms, afresh=True).kept
    return backup, restore(backup.journal, journal, name, at_ms)


def _usual_folder(journal: Path) -> Path:
    last = last_backup(journal)
    return last.folder.parent if last else journal.with_name("backups")


def _fault_in(journal: Path) -> StorageError | None:
    """Why this release could not go on from it. A later one may add events and leave the schema alone."""
    try:
        with open_for_reading(journal) as db:
            # An older file is replayed as it is upgraded.
            for table_id in () if MIGRATIONS.pending(db) else own_tables(db):
                recover(db, table_id)
    except StorageError as error:
        return error
    return None
