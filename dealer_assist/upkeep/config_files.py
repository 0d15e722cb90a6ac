"""A config and the files that it names, into a backup and back. The table's key is never among them."""

import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import ConfigDict

from dealer_assist.core.keywords import plain_keys
from dealer_assist.core.model import Model
from dealer_assist.files.documents import read_toml
from dealer_assist.files.rules import presets
from dealer_assist.journal.copies import flush
from dealer_assist.journal.database import StorageError

_FILE_KEYS = (("cards", "deck"), ("floor", "ca"), ("pit", "certificate"), ("pit", "key"))


class SavedFile(Model):
    model_config = ConfigDict(extra="ignore")

    name: str  # In the backup's folder.
    place: Path  # As the config names it.


def save_files(config: Path, folder: Path) -> tuple[SavedFile, ...]:
    """The config comes first."""
    places = dict.fromkeys((Path(config.name), *named_in(config)))
    return tuple(_save(config.parent / place, place, folder) for place in places)


def save_broker(files: Sequence[Path], folder: Path) -> tuple[SavedFile, ...]:
    """All or none, since a part of them starts no broker."""
    if not all(os.access(file, os.R_OK, effective_ids=True) for file in files):
        return ()
    return tuple(_save(file, file, folder) for file in files)


def read_regular(path: Path) -> bytes:
    """The service's user can write to the backups, and root reads them: no link is followed."""
    require_regular(path, path.lstat())
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        require_regular(path, os.fstat(file.fileno()))
        return file.read()


def require_regular(path: Path, status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise StorageError(f"{path}: is no regular file, so this backup was altered. Use another")


def _save(source: Path, place: Path, folder: Path) -> SavedFile:
    copy = folder / place.name
    while copy.exists():
        copy = copy.with_stem(f"{copy.stem}+")
    copy.touch(mode=0o600)
    shutil.copyfile(source, copy)
    flush(copy)
    return SavedFile(name=copy.name, place=place)


def named_in(config: Path) -> Iterator[Path]:
    document = plain_keys(read_toml(config), [])
    rules = (document.get("rules"), *document.get("other_rules", ()))
    yield from (Path(name) for name in rules if name and name.lower() not in presets())
    for section, key in _FILE_KEYS:
        if name := (document.get(section) or {}).get(key):
            yield Path(name).expanduser()
