"""Everything around a table or the floor that can go wrong quietly, each with its remedy."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import ExitStack

from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.app.stations import load_station_config
from dealer_assist.core.errors import ExplainedError, InputError
from dealer_assist.files.floor_section import FloorLink
from dealer_assist.floor.broker import BrokerError
from dealer_assist.floor.room import broker_room
from dealer_assist.install.modes import check_modes
from dealer_assist.install.running import table_in
from dealer_assist.install.site import Site
from dealer_assist.install.units import KIOSK, backup_of, output_of, state_of, units_of
from dealer_assist.journal.last_backup import HOUR_MS, last_backup
from dealer_assist.journal.room import MB, Room, disk_room
from dealer_assist.journal.store import JournalInUse, lock_journal
from dealer_assist.service.badges.fitting import check_badges
from dealer_assist.service.cards.fitting import check_cards
from dealer_assist.service.checks import Finding
from dealer_assist.service.chips import check_reader
from dealer_assist.service.config import TableConfig
from dealer_assist.service.devices import Surroundings
from dealer_assist.wording.devices import BADGE_READER, fault_words

_Station = TableConfig | FloorConfig
_SETTLED_S = 60


def examine(site: Site) -> Iterator[Finding]:
    """It changes nothing, and may run in the middle of a round."""
    yield from map(_unit, units_of(site))
    yield _clock()
    try:
        with site.as_service():
            station = load_station_config(site.config)
    except InputError as error:
        remedy = "Mend the file. The service's user must be able to read it, and the files that it names."
        yield Finding("Config", False, " ".join(error.faults), remedy)
        return
    yield Finding("Config", True, f"{site.config} is sound.")
    yield from check_modes(site, station)
    yield _disk(station)
    yield _backup(site, station)
    if station.floor:
        yield _broker(station.floor)
    if isinstance(station, TableConfig):
        try:
            with site.as_service():
                findings = list(_devices(station))
        except ExplainedError as error:
            findings = [
                Finding(
                    "Journal",
                    False,
                    str(error),
                    "Mend any fault in the files above. Otherwise see `dealer-assist verify`.",
                )
            ]
        yield from findings


def _unit(unit: str) -> Finding:
    try:
        state = state_of(unit)
    except ExplainedError as error:
        return Finding(unit, False, str(error), "The package needs systemd.")
    start = f"Run: sudo systemctl enable --now {unit}"
    if state["ActiveState"] == "inactive":
        return Finding(unit, False, "Is stopped.", start)
    # One that keeps failing is active for most of the time.
    running_s = time.monotonic() - int(state.get("ActiveEnterTimestampMonotonic", 0)) / 1e6
    if state["ActiveState"] != "active" or (int(state.get("NRestarts", 0)) and running_s < _SETTLED_S):
        # The kiosk runs in a login session, so its log is not filed under its unit.
        log = "-t dealer-assist-kiosk" if unit == KIOSK else f"-u {unit}"
        return Finding(unit, False, "Fails, or has just done so.", f"See why with: sudo journalctl -e {log}")
    if state["UnitFileState"] != "enabled":
        return Finding(unit, False, "Runs, but would not start at the next boot.", start)
    return Finding(unit, True, "Runs, and starts at boot.")


def _clock() -> Finding:
    try:
        if output_of("timedatectl", "show", "--property=NTPSynchronized", "--value") == "yes":
            return Finding("Clock", True, "Follows a time server.")
        text = "Follows no time server, so the journal's times will drift from the cameras'."
    except ExplainedError as error:
        text = f"It is not known whether it follows a time server: {error}"
    remedy = (
        "Install systemd-timesyncd, set NTP= in /etc/systemd/timesyncd.conf to the house's time server, "
        "and run: sudo systemctl restart systemd-timesyncd"
    )
    return Finding("Clock", False, text, remedy)


def _disk(station: _Station) -> Finding:
    room = disk_room(station.journal)
    remedy = "Play stops when it is full. Move the backups to another disk, or the journal to a larger one."
    return Finding("Disk", not room.is_low, f"{_free(room)} for {station.journal}.", remedy * room.is_low)


def _backup(site: Site, station: _Station) -> Finding:
    remedy = "Run `dealer-assist backup --config FILE --into FOLDER`, and have a timer repeat it."
    if site.installed:
        unit = backup_of(site)
        remedy = (
            f"Run: sudo systemctl start {unit}. If that fails, see why with: sudo journalctl -e -u {unit}"
        )
    backup, now_ms = last_backup(station.journal), time.time_ns() // 1_000_000
    if backup is None:
        return Finding("Backup", False, "None has been made.", remedy)
    if not backup.folder.is_dir():
        return Finding("Backup", False, f"The last, {backup.folder}, is gone. Is its disk mounted?", remedy)
    text = f"The last is {max(now_ms - backup.made_ms, 0) // HOUR_MS} h old: {backup.folder}"
    if backup.is_overdue(now_ms):
        return Finding("Backup", False, text, remedy)
    beside = station.journal.exists() and backup.folder.stat().st_dev == station.journal.stat().st_dev
    return Finding(
        "Backup", True, text, "It would be lost with the journal's disk: keep a copy elsewhere." * beside
    )


def _broker(link: FloorLink) -> Finding:
    try:
        room = asyncio.run(broker_room(link))
    except BrokerError as error:
        remedy = (
            "Check the network, and run `dealer-assist doctor` at the floor. "
            "For a refused password or certificate, join again with a new file from `setup floor --table ID`."
        )
        return Finding("Broker", False, str(error), remedy)
    text = f"{link.shown} answers. {_free(room)} for accounts and chips."
    remedy = "Raise `max_file_store` in the broker's config, or make room on its disk, and restart it."
    return Finding("Broker", not room.is_low, text, remedy * room.is_low)


def _devices(table: TableConfig) -> Iterator[Finding]:
    """A second listener could take a card from the service, so a running one is asked through its journal."""
    with ExitStack() as held:
        try:
            if table.journal.exists():
                held.enter_context(lock_journal(table.journal))
        except JournalInUse:
            yield from _devices_in_use(table)
            return
        around = Surroundings()
        yield from check_cards(table.cards, around)
        for reader in table.readers:
            yield from check_reader(reader, around)
        yield from check_badges(table.badges, around)


def _devices_in_use(table: TableConfig) -> Iterator[Finding]:
    faults = table_in(table.journal, table.id).faults
    names = [reader.name for reader in table.readers] + [BADGE_READER] * bool(table.badges)
    if table.cards.source == "hand":
        yield from check_cards(table.cards, Surroundings())
    else:
        names.insert(0, table.cards.name)
    for name in names:
        if name in faults and (fault := faults[name].fault):
            problem, remedy = fault_words(name, fault)
            yield Finding(
                name, False, problem, f"{remedy} For a closer look, stop the service and run this again."
            )
        else:
            yield Finding(name, True, "The running service reports no fault.")


def _free(room: Room) -> str:
    return f"{room.free // MB:,} MB of {room.total // MB:,} MB are free"
