"""`backup`, `restore` and `salvage`."""

import json
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dealer_assist.cli.journal import progress_bar
from dealer_assist.cli.repair import left_to_do

if TYPE_CHECKING:
    from dealer_assist.journal.mending import Gap
    from dealer_assist.journal.salvage import Salvage

_Config = Annotated[Path | None, typer.Option(help="The table's config file, which names its journal.")]
_Db = Annotated[Path | None, typer.Option(help="Or the journal file itself.")]
_FACE_DOWN = "Face-down cards of the round in play may be lost. The kiosk then asks for them."
_INCOMPLETE = {
    "staff": "Staff accounts may be missing or out of date. Check who is disabled.",
    "chips": "Chips may be missing or out of date. Check which are blocked.",
    "players": "Players' bars and cards may be missing or out of date. Check who is barred.",
    "player_names": "Players' names may be missing. Import their list again.",
    "badges": "Badges may be missing or out of date. Check which are blocked.",
    "sealed": _FACE_DOWN,
    "vault": _FACE_DOWN,
}


def backup(
    target: Annotated[Path | None, typer.Argument(help="With --db: the new file.")] = None,
    path: Annotated[Path | None, typer.Option("--db", help="A journal file, to copy it alone.")] = None,
    config: Annotated[
        Path | None,
        typer.Option(help="Or a config, to save it with its journal and its files."),
    ] = None,
    into: Annotated[Path | None, typer.Option(help="With --config: the folder of the backups.")] = None,
    keep: Annotated[
        int | None, typer.Option(min=1, help="Then remove all but so many. By default all stay.")
    ] = None,
    alert_after: Annotated[
        int, typer.Option(min=0, help="Alert the pit if no other follows in so many hours. 0 for never.")
    ] = 36,
) -> None:
    """Back up a table or the floor, also while it runs."""
    from dealer_assist.journal.backups import back_up

    if target and path and not (config or into or keep):
        back_up(path, target)
        print(f"Saved {target}. It holds PIN hashes: keep it private. The table's key is not in it.")
    elif config and into and not (target or path):
        _back_up_station(config, into, keep, alert_after)
    else:
        raise typer.BadParameter("give either --config FILE --into FOLDER, or a new file and --db")


def _back_up_station(config: Path, into: Path, keep: int | None, alert_after: int) -> None:
    from dealer_assist.install.broker import Broker
    from dealer_assist.install.putting_back import broker_files
    from dealer_assist.install.service_user import as_service, site_of
    from dealer_assist.journal.last_backup import LastBackup, note_backup
    from dealer_assist.upkeep.backups import make_backup, rotate

    site = site_of(config)
    has_broker = site.role == "floor" and Broker(site).is_here
    with as_service(site):
        made = make_backup(config, into, "routine", time.time_ns() // 1_000_000, broker_files(site))
        names = ", ".join(file.name for file in (*made.contents.files, *made.contents.broker))
        print(f"Saved {made.folder}: the journal, {names}.")
        print(
            "It holds PIN hashes and the config's passwords: keep it private. The table's key is not in it."
        )
        if has_broker and not made.contents.broker:
            print(
                f"The broker's files in {site.broker} are not in it, as this user cannot read them all. "
                "Keep a copy, or each table must join a replaced floor again."
            )
        note = LastBackup(folder=made.folder, made_ms=made.contents.made_ms, alert_after_hours=alert_after)
        note_backup(_journal_of(config, None)[0], note)
        for folder in rotate(made, keep) if keep else ():
            print(f"Removed {folder}.")


def restore(
    source: Annotated[Path, typer.Argument(metavar="BACKUP", help="A file or a folder that `backup` made.")],
    config: _Config = None,
    db: _Db = None,
) -> None:
    """Put a backup in the place of a table's journal, whose service is stopped. The old file is kept."""
    from dealer_assist.files.floor_section import DESK
    from dealer_assist.journal import backups
    from dealer_assist.journal.database import open_for_reading
    from dealer_assist.journal.entries import table_ids
    from dealer_assist.journal.lookups import last_written_ms
    from dealer_assist.upkeep.backups import journal_in

    path, table_id = _journal_of(config, db)
    if table_id == DESK:
        raise typer.BadParameter("for the floor, use replace with --from BACKUP")
    source = journal_in(source, table_id)
    kept = backups.restore(source, path, table_id, time.time_ns() // 1_000_000)
    print(f"Restored {path}. Its table goes on from the backup, in a new epoch.")
    for file in kept:
        print(f"The journal that was replaced is kept as {file}.")
    with open_for_reading(source) as saved:
        print(bars_since(last_written_ms(saved, table_id or next(table_ids(saved)))))


def salvage(
    config: _Config = None,
    db: _Db = None,
    others: Annotated[
        list[Path] | None,
        typer.Option(
            "--from", help="A backup or the floor's journal, for what is lost. Repeat it, newest first."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line, for programs.")] = False,
) -> None:
    """Rebuild a damaged or lost journal, whose service is stopped. Exits 1 if anything may be missing."""
    from dealer_assist.journal import salvage as salvaging
    from dealer_assist.registries.repair import repair_salvaged
    from dealer_assist.upkeep.backups import journal_in
    from dealer_assist.wording.formats import printable

    path, table_id = _journal_of(config, db)
    files = [journal_in(each, table_id) for each in others or ()]
    with progress_bar("Salvaging", shown=True) as advance:
        result = salvaging.salvage(path, files, table_id, time.time_ns() // 1_000_000, advance)
    repair = repair_salvaged(path, time.time_ns() // 1_000_000, result.ahead_of_the_entries)
    to_do = list(left_to_do(repair)) if repair else []
    if not (result.missing or result.end_unknown or to_do):  # The entries have given them in full.
        result.incomplete = [
            table for table in result.incomplete if table not in ("staff", "chips", "badges", "players")
        ]
    if as_json:
        missing = [gap._asdict() for gap in result.missing]
        print(
            json.dumps(
                {"whole": result.whole} | vars(result) | {"missing": missing, "to_do": to_do}, default=str
            )
        )
    else:
        if repair and (count := len(repair.differences) - len(repair.as_found)):
            to_do.insert(0, f"Accounts and chips put right by the entries: {count:,}")
        print(*map(printable, (f"Salvaged {path}.", *account_of(result), *to_do)), sep="\n")
    raise typer.Exit(0 if result.whole else 1)


def _journal_of(config: Path | None, db: Path | None) -> tuple[Path, str | None]:
    """With the id of the table or the floor, where a config gives it."""
    from dealer_assist.app.stations import load_station_config
    from dealer_assist.upkeep.backups import id_of

    if db and not config:
        return db, None
    if db or not config:
        raise typer.BadParameter("give either --config or --db")
    station = load_station_config(config)
    return station.journal, id_of(station)


def bars_since(at_ms: int) -> str:
    from dealer_assist.wording.formats import moment

    return (
        f"Accounts and chips are as of {moment(at_ms, style='with_zone')}. Chips that were blocked since, "
        "accounts that were disabled and PINs that were changed need that again."
    )


def account_of(result: "Salvage") -> Iterator[str]:
    yield from (f"Entries from {file}: {count:,}" for file, count in result.entries.items())
    for file, table in result.disputed:
        yield f"{file} has another history of table {table}. It gave only entries that the others vouch for."
    yield from map(_gap_text, result.missing)
    if result.end_unknown:
        yield "The journal's end is lost, so later entries may be missing."
    yield from dict.fromkeys(
        _INCOMPLETE.get(name, f"Rows of {name} may be lost.") for name in result.incomplete
    )
    if result.whole:
        yield "Nothing is missing."
    if result.round and result.new_epoch:
        void = "Void that round. Then close" if result.in_play else "Close"
        yield f"The table goes on at round {result.round}, in epoch {result.new_epoch}."
        yield f"{void} and open the tray to count it again."
    elif result.round:
        yield f"The table goes on where it stood, in round {result.round}."
    yield from (f"The file that was replaced is kept as {file}." for file in result.kept)


def _gap_text(gap: "Gap") -> str:
    def side(round_: int | None, at_ms: int | None, otherwise: str) -> str:
        if at_ms is None:
            return otherwise
        moment = f"{datetime.fromtimestamp(at_ms / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"
        return f"{moment} (round {round_})" if round_ else moment

    first, last = f"{gap.epoch}:{gap.first}", f"{gap.epoch}:{gap.last}"
    span = f"entries {first} to {last}" if gap.entries > 1 else f"entry {first}"
    since = side(gap.after_round, gap.after_ms, "its start")
    until = side(gap.before_round, gap.before_ms, "its end")
    return f"Missing: {span} of table {gap.table}, between {since} and {until}."
