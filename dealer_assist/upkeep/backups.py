"""A backup as a dated folder: the journal, the config and its files, and a list of them."""

import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import ConfigDict, ValidationError

from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.app.stations import load_station_config
from dealer_assist.core.model import Model
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.backups import back_up
from dealer_assist.journal.copies import flush, give_to_service, put_in_place, staging
from dealer_assist.journal.database import StorageError, open_for_reading, storage_errors
from dealer_assist.journal.entries import hash_at
from dealer_assist.journal.room import MB, disk_room, size_of
from dealer_assist.service.config import TableConfig
from dealer_assist.upkeep.config_files import (
    SavedFile,
    read_regular,
    require_regular,
    save_broker,
    save_files,
)
from dealer_assist.wording.formats import moment

Occasion = Literal["routine", "upgrade"]  # Each has a rotation of its own.
_CONTENTS, _JOURNAL = "contents.json", "journal.db"
_NAME = re.compile(r"(.+)-\d{8}-\d{6}-\d{3}(-before-upgrade)?")
_SPARE = 256 * MB  # A backup must never be what fills the journal's disk.


class Contents(Model):
    model_config = ConfigDict(extra="ignore")  # The way back from an upgrade reads a later release's.

    station: str
    origin: str  # The hash of its first entry.
    occasion: Occasion
    made_ms: int
    files: tuple[SavedFile, ...]
    broker: tuple[SavedFile, ...] = ()


class Backup(NamedTuple):
    folder: Path
    contents: Contents

    @property
    def journal(self) -> Path:
        return self.folder / _JOURNAL

    def read(self, saved: SavedFile) -> bytes:
        with storage_errors(self.folder):
            return read_regular(self.folder / Path(saved.name).name)

    def checked(self) -> "Backup":
        """SQLite would follow a link, also in place of the files that it keeps beside the journal."""
        with storage_errors(self.folder):
            for path in self.folder.glob(f"{_JOURNAL}*"):
                require_regular(path, path.lstat())
        return self


def id_of(station: TableConfig | FloorConfig) -> str:
    return DESK if isinstance(station, FloorConfig) else station.id


def make_backup(
    config: Path, into: Path, occasion: Occasion, at_ms: int, broker: Sequence[Path] = ()
) -> Backup:
    """It appears whole or not at all. `broker`: the files of one on this computer."""
    station = load_station_config(config)
    name, journal = id_of(station), station.journal
    stamp = f"{datetime.fromtimestamp(at_ms / 1000, UTC):%Y%m%d-%H%M%S}-{at_ms % 1000:03}"
    target = into.absolute() / f"{name}-{stamp}{'-before-upgrade' * (occasion == 'upgrade')}"
    with storage_errors(into):
        if not into.exists():
            into.mkdir(mode=0o700)  # Not its parents: they may be a disk that is not mounted.
            give_to_service(into, journal)
        _require_room(journal, into)
    with staging(target, folder=True) as draft:
        back_up(journal, draft / _JOURNAL, as_found=occasion == "upgrade")
        with open_for_reading(draft / _JOURNAL) as db:
            origin = hash_at(db, name, 1, 1) or ""
        contents = Contents(
            station=name,
            origin=origin,
            occasion=occasion,
            made_ms=at_ms,
            files=save_files(config, draft),
            broker=save_broker(broker, draft),
        )
        (draft / _CONTENTS).write_text(contents.model_dump_json(indent=2), encoding="utf-8")
        flush(draft / _CONTENTS)
        for made in (*draft.iterdir(), draft):
            give_to_service(made, journal)
        put_in_place(draft, target)
    return Backup(target, contents)


def rotate(newest: Backup, keep: int) -> list[Path]:
    """Says which it removed. Those of an earlier journal stay: they may be all that is left of it."""
    mine = newest.contents
    older = [
        each.folder
        for each in backups_in(newest.folder.parent, mine.station)
        if (each.contents.origin, each.contents.occasion) == (mine.origin, mine.occasion)
        and each.folder != newest.folder
    ]
    for folder in older[keep - 1 :]:
        with storage_errors(folder):
            (folder / _JOURNAL).unlink(missing_ok=True)  # First, so that nothing large is ever left unlisted.
            shutil.rmtree(folder)
    return older[keep - 1 :]


def backups_in(into: Path, station: str | None = None) -> list[Backup]:
    """Newest first."""
    with storage_errors(into):
        found = filter(None, (_backup_at(each) for each in into.iterdir() if not each.is_symlink()))
        wanted = [each for each in found if station in (None, each.contents.station)]
    return sorted(wanted, key=lambda each: each.contents.made_ms, reverse=True)


def newest_in(folder: Path, station: str | None) -> Backup:
    """The folder is a backup, or holds some."""
    if one := _backup_at(folder):
        return one.checked()
    found = backups_in(folder, station)
    with storage_errors(folder):  # Or an older one would pass for the newest.
        for each in folder.iterdir():
            if (named := _NAME.fullmatch(each.name)) and station in (None, named[1]):
                with suppress(FileNotFoundError, NotADirectoryError):
                    read_regular(each / _CONTENTS)
    if not found:
        raise StorageError(f"{folder}: holds no backup{f' of {station}' if station else ''}")
    if len({each.contents.station for each in found}) > 1:
        raise StorageError(f"{folder}: holds backups of several tables: name one, such as {found[0].folder}")
    newest = {each.contents.origin: each for each in reversed(found)}
    if len(newest) > 1:
        raise StorageError(
            f"{folder}: holds backups of {len(newest)} journals of {found[0].contents.station}. "
            "The later may have been begun by mistake. Name one; the newest of each is:\n"
            + "\n".join(
                f"{each.folder}, of {moment(each.contents.made_ms, style='with_zone')}"
                for each in newest.values()
            )
        )
    return found[0].checked()


def journal_in(backup: Path, station: str | None) -> Path:
    """A backup of either form."""
    with storage_errors(backup):
        return newest_in(backup, station).journal if backup.is_dir() else backup


def _backup_at(folder: Path) -> Backup | None:
    with suppress(OSError, StorageError, ValidationError):
        return Backup(folder, Contents.model_validate_json(read_regular(folder / _CONTENTS)))
    return None


def _require_room(journal: Path, into: Path) -> None:
    free, needed = disk_room(journal, into).free, size_of(journal) + _SPARE
    if free < needed:
        raise StorageError(
            f"{into}: has {free // MB:,} MB free, and a backup needs {needed // MB:,} MB. None was made: "
            "make room there, or keep fewer"
        )
