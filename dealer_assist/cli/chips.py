"""`chips`: the registry of chips."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from dealer_assist.cli.client import Call, ConfigFile, StaffId, signed_in
from dealer_assist.cli.lists import Ignored, Sheet, show_notes
from dealer_assist.cli.reach import show_lacks, tell_reach
from dealer_assist.cli.weak_chips import weak
from dealer_assist.core.errors import InputError
from dealer_assist.core.money import format_amount, parse_amount
from dealer_assist.wording.formats import money

if TYPE_CHECKING:
    from dealer_assist.service.chips import ReaderConfig
    from dealer_assist.table.format.stacks import Chip

app = typer.Typer(help="Enrol, block and list the tagged chips.", no_args_is_help=True)

_REACH = "/api/chips/reach"

_Item = TypeVar("_Item")
_Value = Annotated[str, typer.Argument(help="What each of the chips is worth.")]
_Seat = Annotated[int, typer.Option(help="Whose Ante spot reads the chips.")]
_Uids = Annotated[list[str], typer.Argument(metavar="UID...", help="16 hex digits each, E0 first.")]
_Reason = Annotated[str, typer.Option(prompt=True, help="For the record.")]
_File = Annotated[Path, typer.Argument(help="A CSV or .xlsx file with the columns uid, value and status.")]
_Reversed = Annotated[bool, typer.Option("--reversed-uids", help="The UIDs have E0 as their last byte.")]
_Json = Annotated[bool, typer.Option("--json", help="One chip per line, for programs.")]


@app.command()
def enrol(value: _Value, config: ConfigFile, supervisor: StaffId, seat: _Seat = 1) -> None:
    """Enrol chips of one value, stack by stack, from one of the table's readers."""
    amount, reader = _amount(value), _reader_at(config, seat)
    with signed_in(config, supervisor) as call:
        for uids in _counted_stacks(amount, reader, seat, lambda: call("GET", "/api/chips/felt")):
            new = call("POST", "/api/chips", {"values": dict.fromkeys(uids, amount)})["changed"]
            typer.echo(f"Enrolled: {new}. Known already: {len(uids) - new}.")
        tell_reach(call, _REACH)


@app.command()
def scan(
    value: _Value,
    file: Annotated[Path, typer.Argument(help="The CSV file to add to.")],
    config: ConfigFile,
    seat: _Seat = 1,
) -> None:
    """Like `enrol`, but into a file that a floor or another table can import. Stop the service first."""
    from dealer_assist.files.documents import reading
    from dealer_assist.files.workbooks import is_workbook

    amount, reader = _amount(value), _reader_at(config, seat)
    if is_workbook(file.name):
        raise InputError(f"{file}: the chips are written as CSV: name a .csv file")
    with reading(file), file.open("a+", encoding="utf-8") as out:
        out.seek(0)
        if (text := out.read()) and text.splitlines()[0].lstrip("\ufeff") != "uid,value":
            raise InputError("is a list of another form, which this would spoil: name a new file")
        # An import passes over a repeated header.
        print("\n" * (text[-1:] not in "\n") + "uid,value", file=out)
        for uids in _counted_stacks(amount, reader, seat):
            print(*(f"{uid},{format_amount(amount)}" for uid in sorted(uids)), sep="\n", file=out, flush=True)
            typer.echo(f"Written: {len(uids)}.")


@app.command("import")
def import_chips(
    file: _File,
    config: ConfigFile,
    supervisor: StaffId,
    sheet: Sheet = None,
    ignored: Ignored = None,
    reversed_uids: _Reversed = False,
) -> None:
    """Enrol the chips of a list. Doing it again does no harm."""
    from rich.console import Console
    from rich.progress import track

    from dealer_assist.registries.chip_lists import BLOCK_REASON

    chips = _listed(file, sheet, ignored, reversed_uids, ask=True)
    new, blocked, console = 0, 0, Console(stderr=True)
    with signed_in(config, supervisor) as call:
        batches = list(_batches(chips))
        for batch in track(
            batches, "Enrolling", console=console, transient=True, disable=not console.is_terminal
        ):
            try:
                new += call("POST", "/api/chips", {"values": {c.uid: c.value for c in batch}})["changed"]
            except InputError as error:
                raise InputError(*error.faults, f"Stopped, with {new:,} new chips enrolled.") from None
            if uids := [chip.uid for chip in batch if chip.status == "blocked"]:
                blocked += _mark(call, "block", uids, BLOCK_REASON)
        typer.echo(f"Enrolled: {new:,}. Known already: {len(chips) - new:,}. Newly blocked: {blocked:,}.")
        tell_reach(call, _REACH)


@app.command()
def check(
    file: _File,
    as_json: _Json = False,
    sheet: Sheet = None,
    ignored: Ignored = None,
    reversed_uids: _Reversed = False,
) -> None:
    """List the faults of a list of chips, or show what an import would enrol."""
    chips = _listed(file, sheet, ignored, reversed_uids)
    _show(((chip.uid, chip.value, chip.status == "blocked", "") for chip in chips), as_json)


@app.command()
def block(uids: _Uids, reason: _Reason, config: ConfigFile, supervisor: StaffId) -> None:
    """Block chips. One on the felt raises an alert at once, and plays only if a supervisor accepts it."""
    with signed_in(config, supervisor) as call:
        typer.echo(f"Newly blocked: {_mark(call, 'block', uids, reason):,}.")
        tell_reach(call, _REACH)


@app.command()
def unblock(uids: _Uids, reason: _Reason, config: ConfigFile, supervisor: StaffId) -> None:
    """Let blocked chips play again."""
    with signed_in(config, supervisor) as call:
        typer.echo(f"Unblocked: {_mark(call, 'unblock', uids, reason):,}.")
        tell_reach(call, _REACH)


@app.command("list")
def list_chips(config: ConfigFile, as_json: _Json = False) -> None:
    """Count the chips by value, and name the blocked ones."""
    from dealer_assist.app.stations import load_station_config
    from dealer_assist.journal.database import open_for_reading
    from dealer_assist.registries.reach import reach_of

    station = load_station_config(config)
    with open_for_reading(station.journal) as db:
        _show(db.execute("SELECT uid, value, blocked, reason FROM chips ORDER BY uid"), as_json)
        if not as_json:
            show_lacks(reach_of(db, "chips", station.floor is not None).model_dump())


def _listed(
    file: Path, sheet: str | None, ignored: list[str] | None, reversed_uids: bool, ask: bool = False
) -> list["Chip"]:
    from dealer_assist.files.spreadsheets import Choices
    from dealer_assist.registries.chip_lists import read_chips

    chips, notes = read_chips(file, Choices(sheet, ignored or ()), reversed_uids)
    show_notes(notes, ask)
    return chips


app.command()(weak)


def _show(chips: Iterator[tuple[str, int, bool, str]], as_json: bool) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    counts: Counter[int] = Counter()
    blocked_chips = Table("Blocked", Column("Value", justify="right"), "Reason")
    for uid, value, blocked, reason in chips:
        counts[value] += 1
        if as_json:
            status = "blocked" if blocked else "valid"
            print(json.dumps({"uid": uid, "value": format_amount(value), "status": status, "reason": reason}))
        elif blocked:
            blocked_chips.add_row(uid, money(value), reason)
    if not as_json:
        values = Table(*(Column(title, justify="right") for title in ("Value", "Chips", "Total")))
        for value, count in sorted(counts.items()):
            values.add_row(money(value), f"{count:,}", money(value * count))
        Console(markup=False, emoji=False).print(values, *[blocked_chips] * bool(blocked_chips.rows))


def _mark(call: Call, change: str, uids: Sequence[str], reason: str) -> int:
    bodies = ({"uids": batch, "reason": reason} for batch in _batches(uids))
    return sum(call("POST", f"/api/chips/{change}", body)["changed"] for body in bodies)


def _batches(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    from dealer_assist.registries.chips import BATCH_CHIPS

    return (items[start : start + BATCH_CHIPS] for start in range(0, len(items), BATCH_CHIPS))


def _amount(value: str) -> int:
    try:
        return parse_amount(value)
    except ValueError as error:
        raise InputError(f"VALUE: {error}") from None


def _reader_at(config: Path, seat: int) -> "ReaderConfig":
    from dealer_assist.app.table_config import load_config

    for reader in load_config(config, mapped=False).readers:
        if "ante" in reader.seats.get(seat, ()):
            return reader
    raise InputError(f"--seat: no reader in {config} has seat {seat}")


def _counted_stacks(
    amount: int, config: "ReaderConfig", seat: int, live_felt: Callable[[], list[Any]] = list
) -> Iterator[set[str]]:
    from dealer_assist.service.chips.fitting import chips_on, explained
    from drivers.clock import RealClock

    # The count shows up a dead tag, and a stray chip that would take this value.
    question = f"Put up to 20 chips of {money(amount)} on seat {seat}'s Ante. How many? 0 ends"
    while count := typer.prompt(question, type=int):
        # A running service holds the reader, and tells what it sees.
        if live := [stack for stack in live_felt() if (stack["seat"], stack["bet"]) == (seat, "ante")]:
            uids = {chip["uid"] for chip in live[0]["chips"]}
        else:
            with explained(config.name), closing(config.driver(RealClock())) as reader:
                uids = chips_on(reader, config.seats[seat]["ante"])
        if len(uids) == count:
            yield uids
        else:
            advice = "Look for a dead tag, or for other chips nearby."
            typer.secho(f"The reader sees {len(uids)}, so none is taken. {advice}", fg="red")
