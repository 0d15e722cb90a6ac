"""`upgrade` and `replace`."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dealer_assist.cli.client import ConfigFile
from dealer_assist.cli.journal import progress_bar
from dealer_assist.cli.recovery import account_of, bars_since
from dealer_assist.cli.repair import left_to_do
from dealer_assist.core.errors import InputError

if TYPE_CHECKING:
    from dealer_assist.upkeep.replacing import Replaced


def upgrade(
    config: ConfigFile,
    into: Annotated[
        Path | None, typer.Option(help="The folder of the backups. By default where the last one went.")
    ] = None,
    back: Annotated[
        bool, typer.Option("--back", help="With the earlier release installed again: go back to it.")
    ] = False,
) -> None:
    """Back up, and then bring the journal to the installed release. Stop the service first."""
    from dealer_assist.install.putting_back import broker_files
    from dealer_assist.install.service_user import as_service, site_of
    from dealer_assist.upkeep.upgrading import go_back, upgrade_station
    from dealer_assist.wording.formats import moment, printable

    site, at_ms = site_of(config), time.time_ns() // 1_000_000
    with as_service(site):
        gone_back = go_back(config, into, at_ms) if back else None
        done = None if back else upgrade_station(config, into, at_ms, broker_files(site))
    if gone_back:
        backup, kept = gone_back
        print(f"Went back to {backup.folder}, of {moment(backup.contents.made_ms, style='with_zone')}.")
        print(*(f"All that came later is kept in {file}." for file in kept), sep="\n")
        print(
            "Start the service. At a table, count the tray again.",
            bars_since(backup.contents.made_ms),
            sep="\n",
        )
    elif back:
        print("This release opens the journal as it is, so nothing was changed.")
        print("To go back, install the earlier release first.")
    elif done:
        if done.passed_over:
            print(printable(f"{done.passed_over}. So this backup lies beside the journal."))
        print(f"Saved {done.backup.folder}.")
        print("The journal is upgraded." if done.changed else "The journal's format needs no change.")
        folder = done.backup.folder.parent
        print(
            "The way back: install the earlier release, and run: "
            f"dealer-assist upgrade --back --config {config} --into {folder}"
        )
    else:
        print("There is no journal yet, so there is nothing to upgrade.")


def replace(
    config: Annotated[Path, typer.Option(help="The config. If it is missing, the backup's is put there.")],
    sources: Annotated[
        list[Path] | None,
        typer.Option("--from", help="A backup, a folder of them, or a floor's journal. May be repeated."),
    ] = None,
    without_floor: Annotated[
        bool, typer.Option("--without-floor", help="Do not ask the floor for the table's later rounds.")
    ] = False,
) -> None:
    """Take over from a dead computer, from a backup and the floor. Exits 1 if entries are missing."""
    from dealer_assist.app.stations import load_station_config
    from dealer_assist.install.broker import Broker
    from dealer_assist.install.putting_back import put_files_back
    from dealer_assist.install.service_user import as_service, site_of
    from dealer_assist.upkeep.backups import id_of, journal_in
    from dealer_assist.upkeep.replacing import replace_computer
    from dealer_assist.wording.formats import printable

    name = None
    with suppress(InputError):  # It may be missing, or lack a file that the backup has.
        name = id_of(load_station_config(config))
    for folder in filter(Path.is_dir, sources or ()):
        for line in put_files_back(folder, name, config):
            print(printable(line))
    station, site = load_station_config(config), site_of(config)
    with progress_bar("Rebuilding", shown=True) as advance, as_service(site):
        files = [journal_in(each, id_of(station)) for each in sources or ()]
        done = replace_computer(station, files, not without_floor, time.time_ns() // 1_000_000, advance)
    print(f"Rebuilt {station.journal}.", *map(printable, _account_of(done)), sep="\n")
    if site.role == "floor":
        print(*map(printable, _broker_steps(config, Broker(site).is_here)), sep="\n")
    print("Now start the service. Never start the old computer's again.")
    raise typer.Exit(1 if done.salvage.missing else 0)


def _account_of(done: "Replaced") -> Iterator[str]:
    yield from account_of(done.salvage)
    if done.repair:
        yield from left_to_do(done.repair)
    if done.key:
        yield f"The table's new key is {done.key.new}, in place of {done.key.old}."
        yield "Have a supervisor sign each alert about it only if it names this new key."
    if done.known_until_ms is not None:
        yield bars_since(done.known_until_ms)


def _broker_steps(config: Path, is_here: bool) -> Iterator[str]:
    anew = f"dealer-assist setup floor --config {config} --host NAME --table ID"
    if is_here:
        yield "With the old broker's files, and the old computer's name or address, no table need join again."
    else:
        yield "This computer has no broker. If that runs on another, nothing more is needed."
    yield f"Otherwise run this, with --table for each, and let each join again by its new file: {anew}"
