"""A backup's config and files onto a new computer, with the owners and modes that `setup` gives."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from dealer_assist.core.errors import InputError
from dealer_assist.files.documents import reading
from dealer_assist.files.floor_section import DESK
from dealer_assist.install.broker import Broker
from dealer_assist.install.service_user import as_service
from dealer_assist.install.site import ROLES, Role, Site
from dealer_assist.upkeep.backups import Backup, newest_in
from dealer_assist.upkeep.config_files import SavedFile, named_in


def put_files_back(folder: Path, station: str | None, config: Path) -> Iterator[str]:
    """Says what it does. It overwrites nothing, and the config decides where files go, not the backup."""
    sites = [Site(role, config.absolute()) for role in ROLES]
    site = next((each for each in sites if each.installed), sites[0])
    with as_service(site):
        backup = newest_in(folder, station)
        if not backup.contents.files:
            raise InputError(f"{backup.folder}: holds no config")
    role: Role = "floor" if backup.contents.station == DESK else "table"
    if site.installed and site.role != role:
        raise InputError(f"{backup.folder}: is a {role}'s backup, so its config cannot be {config}")
    site, (first, *others) = Site.of(role, config), backup.contents.files
    if backup.contents.broker:
        Broker(site).require_server()
    yield from _put_back(site, _read(site, backup, first), site.config)
    saved = {each.place: each for each in others}
    for place in dict.fromkeys(filter(saved.__contains__, named_in(config))):
        target = site.config.parent / place
        if target.exists() or target.resolve().is_relative_to(site.config.parent.resolve()):
            yield from _put_back(site, _read(site, backup, saved[place]), target)
        else:
            copy = backup.folder / Path(saved[place].name).name
            _read(site, backup, saved[place])  # `cp` would follow a link.
            yield f"{target} lies outside the config's folder: copy {copy} there."
    if role == "floor":
        yield from _put_broker_back(site, backup)


def broker_files(site: Site) -> tuple[Path, ...]:
    """The config comes last, since it is what says that a broker is here."""
    broker = Broker(site)
    return (broker.key, broker.certificate, broker.users, broker.config) if site.role == "floor" else ()


def _put_broker_back(site: Site, backup: Backup) -> Iterator[str]:
    saved = {each.place.name: each for each in backup.contents.broker}
    for target in broker_files(site):
        if each := saved.get(target.name):
            data = _read(site, backup, each)
            if target == Broker(site).config:  # It names the others by their folder.
                data = data.replace(bytes(each.place.parent), bytes(site.broker))
            yield from _put_back(site, data, target, "broker")


def _read(site: Site, backup: Backup, saved: SavedFile) -> bytes:
    with as_service(site):
        return backup.read(saved)


def _put_back(
    site: Site, data: bytes, target: Path, reader: Literal["service", "broker"] = "service"
) -> Iterator[str]:
    with reading(target):
        if target.exists():
            if target.read_bytes() != data:
                yield f"{target} is kept, but differs from the backup's."
            return
        for folder in reversed([each for each in target.resolve().parents if not each.exists()]):
            folder.mkdir()
            folder.chmod(0o755)
    site.write(target, data, reader)
    yield f"Put back {target}."
