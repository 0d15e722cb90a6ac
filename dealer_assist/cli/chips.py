"""`chips`: the registry of chips."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from dealer_assist.cli.client import Call, ConfigFile, StaffId, signed_in
from dealer_assist.model import InputError
from dealer_assist.money import display_amount, format_amount, parse_amount

if TYPE_CHECKING:
    from dealer_assist.service.chips import ReaderConfig

app = typer.Typer(help="Enrol, block and list the tagged chips.", no_args_is_help=True)

_Item = TypeVar("_Item")
_Uids = Annotated[list[str], typer.Argument(metavar="UID...", help="16 hex digits each, E0 first.")]
_Reason = Annotated[str, typer.Option(prompt=True, help="For the record.")]
_File = Annotated[Path, typer.Argument(help="A CSV file with the columns uid and value, and perhaps status.")]
_Json = Annotated[bool, typer.Option("--json", help="One chip per line, for programs.")]


@app.command()
def enrol(
    value: Annotated[str, typer.Argument(help="What each of the chips is worth.")],
    config: ConfigFile,
    supervisor: StaffId,
    seat: Annotated[int, typer.Option(help="Whose Ante spot reads the chips.")] = 1,
) -> None:
    """Enrol chips of one value, stack by stack, from one of the table's readers."""
    from dealer_assist.service.config import load_config

    try:
        amount = parse_amount(value)
    except ValueError as error:
        raise InputError(f"VALUE: {error}") from None
    reader = next((each for each in load_config(config).readers if "ante" in each.seats.get(seat, ())), None)
    if reader is None:
        raise InputError(f"--seat: no reader in {config} has seat {seat}")
    question = f"Put up to 20 chips of {display_amount(amount)} on seat {seat}'s Ante. How many? 0 ends"
    with signed_in(config, supervisor) as call:
        # The count shows up a dead tag, and a stray chip that would take this value.
        while count := typer.prompt(question, type=int):
            uids = _chips_on_ante(call, reader, seat)
            if len(uids) == count:
                new = call("POST", "/api/chips", {"values": dict.fromkeys(uids, amount)})["changed"]
                typer.echo(f"Enrolled: {new}. Known already: {count - new}.")
            else:
                advice = "Look for a dead tag, or for other chips nearby."
                typer.secho(f"The reader sees {len(uids)}, so none is enrolled. {advice}", fg="red")


@app.command("import")
def import_chips(file: _File, config: ConfigFile, supervisor: StaffId) -> None:
    """Enrol the chips of a CSV file. Doing it again does no harm."""
    from rich.console import Console
    from rich.progress import track

    from dealer_assist.service.chips.chip_lists import read_chips

    chips, new, blocked, console = read_chips(file), 0, 0, Console(stderr=True)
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
                blocked += _mark(call, "block", uids, "Listed as blocked in an import")
    typer.echo(f"Enrolled: {new:,}. Known already: {len(chips) - new:,}. Newly blocked: {blocked:,}.")


@app.command()
def check(file: _File, as_json: _Json = False) -> None:
    """List the faults of a CSV file of chips, or show what an import would enrol."""
    from dealer_assist.service.chips.chip_lists import read_chips

    _show(((chip.uid, chip.value, chip.status == "blocked", "") for chip in read_chips(file)), as_json)


@app.command()
def block(uids: _Uids, reason: _Reason, config: ConfigFile, supervisor: StaffId) -> None:
    """Block chips. One on the felt raises an alert at once, and plays only if a supervisor accepts it."""
    with signed_in(config, supervisor) as call:
        typer.echo(f"Newly blocked: {_mark(call, 'block', uids, reason):,}.")


@app.command()
def unblock(uids: _Uids, reason: _Reason, config: ConfigFile, supervisor: StaffId) -> None:
    """Let blocked chips play again."""
    with signed_in(config, supervisor) as call:
        typer.echo(f"Unblocked: {_mark(call, 'unblock', uids, reason):,}.")


@app.command("list")
def list_chips(config: ConfigFile, as_json: _Json = False) -> None:
    """Count the chips by value, and name the blocked ones."""
    from dealer_assist.journal.database import open_for_reading
    from dealer_assist.service.config import load_config

    with open_for_reading(load_config(config).journal) as db:
        _show(db.execute("SELECT uid, value, blocked, reason FROM chips ORDER BY uid"), as_json)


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
            blocked_chips.add_row(uid, display_amount(value), reason)
    if not as_json:
        values = Table(*(Column(title, justify="right") for title in ("Value", "Chips", "Total")))
        for value, count in sorted(counts.items()):
            values.add_row(display_amount(value), f"{count:,}", display_amount(value * count))
        Console(markup=False, emoji=False).print(values, *[blocked_chips] * bool(blocked_chips.rows))


def _mark(call: Call, change: str, uids: Sequence[str], reason: str) -> int:
    bodies = ({"uids": batch, "reason": reason} for batch in _batches(uids))
    return sum(call("POST", f"/api/chips/{change}", body)["changed"] for body in bodies)


def _batches(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    from dealer_assist.service.chips.registry import BATCH_CHIPS

    return (items[start : start + BATCH_CHIPS] for start in range(0, len(items), BATCH_CHIPS))


def _chips_on_ante(call: Call, config: "ReaderConfig", seat: int) -> set[str]:
    from dealer_assist.service.chips.fitting import chips_on, explained
    from drivers.clock import RealClock

    # A running service holds the reader, and tells what it sees.
    for stack in call("GET", "/api/chips/felt"):
        if (stack["seat"], stack["bet"]) == (seat, "ante"):
            return {chip["uid"] for chip in stack["chips"]}
    with explained(config.name), closing(config.driver(RealClock())) as reader:
        return chips_on(reader, config.seats[seat]["ante"])
