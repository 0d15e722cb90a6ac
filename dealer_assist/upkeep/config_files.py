"""A config and the files that it names, into a backup and back. The table's key is never among them."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict

from dealer_assist.core.keywords import plain_keys
from dealer_assist.core.model import Model
from dealer_assist.files.documents import read_toml
from dealer_assist.files.rules import presets
from dealer_assist.journal.copies import flush, put_in_place, staging

_FILE_KEYS = (("cards", "deck"), ("floor", "ca"), ("pit", "certificate"), ("pit", "key"))


class SavedFile(Model):
    model_config = ConfigDict(extra="ignore")

    name: str  # In the backup's folder.
    place: Path  # As the config names it.
    mode: int
    owner: str
    group: str


def save_files(config: Path, folder: Path) -> Iterator[SavedFile]:
    """The config comes first."""
    for place in dict.fromkeys((Path(config.name), *_named_in(config))):
        source, copy = config.parent / place, folder / place.name
        while copy.exists():
            copy = copy.with_stem(f"{copy.stem}+")
        copy.touch(mode=0o600)
        shutil.copyfile(source, copy)
        flush(copy)
        owner = group = ""
        with suppress(KeyError):
            owner, group = source.owner(), source.group()
        yield SavedFile(name=copy.name, place=place, mode=source.stat().st_mode, owner=owner, group=group)


def put_back(saved: SavedFile, folder: Path, target: Path) -> None:
    """With the owner and mode that it had, as far as this user may give them."""
    with staging(target) as copy:
        shutil.copyfile(folder / Path(saved.name).name, copy)
        copy.chmod(saved.mode & 0o664)
        with suppress(LookupError, PermissionError):
            shutil.chown(copy, saved.owner, saved.group)
        put_in_place(copy, target)


def _named_in(config: Path) -> Iterator[Path]:
    document = plain_keys(read_toml(config), [])
    rules = (document.get("rules"), *document.get("other_rules", ()))
    yield from (Path(name) for name in rules if name and name.lower() not in presets())
    for section, key in _FILE_KEYS:
        if name := (document.get(section) or {}).get(key):
            yield Path(name).expanduser()
