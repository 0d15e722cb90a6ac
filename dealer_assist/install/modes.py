"""Who can get at the files that hold a secret, and at the ports that carry face-down cards."""

import grp
import shlex
import stat
from collections.abc import Iterator
from pathlib import Path

from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.install.broker import Broker
from dealer_assist.install.site import Site
from dealer_assist.service.checks import Finding
from dealer_assist.service.config import TableConfig

# Mode bits that a file must not have.
_ALL_BUT_OWNER = stat.S_IRWXG | stat.S_IRWXO
_ALL_BUT_GROUP = stat.S_IWGRP | stat.S_IRWXO
_WRITERS = stat.S_IWGRP | stat.S_IWOTH


def check_modes(site: Site, station: TableConfig | FloorConfig) -> list[Finding]:
    faults = [
        *(
            _too_open(path, holds, bits)
            for path, holds, bits in _guarded(site, station)
            if path.exists() and path.stat().st_mode & bits
        ),
        *(_strangers(site, station) if site.installed else ()),
    ]
    return faults or [Finding("Files", True, "No secret is open to other users.")]


def _guarded(site: Site, station: TableConfig | FloorConfig) -> Iterator[tuple[Path, str, int]]:
    if station.floor:
        yield site.config, "the broker's password", _ALL_BUT_GROUP
    else:
        yield site.config, "the rules and limits", _WRITERS
    yield from ((path, "PIN hashes", _ALL_BUT_OWNER) for path in _journal_files(station.journal))
    if isinstance(station, TableConfig):
        yield station.key_file.path, "the table's key", _ALL_BUT_OWNER
    elif (broker := Broker(site)).is_here:
        yield broker.users, "the broker's passwords", _ALL_BUT_GROUP
        yield broker.key, "the broker's key", _ALL_BUT_GROUP
    if station.pit and station.pit.key:
        yield station.pit.key, "the console's key", _ALL_BUT_GROUP


def _journal_files(journal: Path) -> list[Path]:
    return [Path(f"{journal}{ending}") for ending in ("", "-wal", "-shm")]


def _too_open(path: Path, holds: str, bits: int) -> Finding:
    mode = stat.S_IMODE(path.stat().st_mode)
    text = f"{path} holds {holds}, and its mode {mode:o} lets other users at it."
    return Finding("Files", False, text, f"Run: sudo chmod {mode & ~bits:o} {shlex.quote(str(path))}")


def _strangers(site: Site, station: TableConfig | FloorConfig) -> Iterator[Finding]:
    own = [station.journal.parent, *_journal_files(station.journal)]
    if isinstance(station, TableConfig):
        own += (station.key_file.path.parent, station.key_file.path)
    for path in own:
        if path.exists() and path.stat().st_uid != site.user.pw_uid:
            remedy = f"Run: sudo chown {site.user.pw_name}: {shlex.quote(str(path))}"
            yield Finding("Files", False, f"{path} does not belong to the service's user.", remedy)
    if isinstance(station, TableConfig) and (station.cards.port or "").startswith("/dev/"):
        for user in sorted({*grp.getgrnam("dialout").gr_mem} - {site.user.pw_name}):
            text = f"{user} is in the group dialout, and so can read face-down cards from the serial port."
            yield Finding("Files", False, text, f"Run: sudo gpasswd --delete {shlex.quote(user)} dialout")
