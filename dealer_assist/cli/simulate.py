"""`simulate`: a scripted dealer plays at an emulated table."""

import json
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from dealer_assist.core.errors import InputError

if TYPE_CHECKING:
    from dealer_assist.simulation.run import Played


class _Cards(StrEnum):
    SHUFFLER = "shuffler"
    SHOE = "shoe"
    SCANNER = "scanner"


def simulate(
    db: Annotated[Path, typer.Option(help="The journal. Play goes on from one that exists.")],
    game: Annotated[
        str, typer.Option(help="ultimate, casino-holdem, three-card-poker or caribbean-stud.")
    ] = "ultimate",
    rules_file: Annotated[
        str | None,
        typer.Option("--rules", metavar="FILE", help="A rules file or preset, in place of --game."),
    ] = None,
    rounds: Annotated[int, typer.Option(min=0, help="How many, voids included.")] = 100,
    seed: Annotated[int, typer.Option(help="The same seed gives the same rounds.")] = 0,
    table: Annotated[str, typer.Option(help="The table's id in the journal.")] = "sim",
    cards: Annotated[_Cards, typer.Option(case_sensitive=False, help="The card source.")] = _Cards.SHUFFLER,
    faults: Annotated[bool, typer.Option("--faults", help="Add device faults, cheats and slips.")] = False,
    luck: Annotated[
        int, typer.Option(min=0, max=100, help="Stack this percentage of the deals with rare hands.")
    ] = 0,
    unrated: Annotated[bool, typer.Option("--unrated", help="Seat no rated players.")] = False,
    truth: Annotated[Path | None, typer.Option(help="Write the rounds here as they lay on the felt.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One record per line, for programs.")] = False,
) -> None:
    """Play rounds through emulated devices, the drivers, the engine and the journal."""
    from dealer_assist.files.floor_section import table_id_fault
    from dealer_assist.files.rules import load_rules
    from dealer_assist.games import default_rules
    from dealer_assist.games.catalogue import game_named
    from dealer_assist.games.deal_plan import dealing_faults
    from dealer_assist.simulation import run
    from dealer_assist.simulation.dealer import Stuck
    from dealer_assist.view.records import record_document

    try:
        rules = default_rules(game_named(game).name)
    except ValueError as error:
        raise InputError(f"--game: {error}") from None
    if rules_file is not None:
        rules = load_rules(rules_file)
        if misfits := list(dealing_faults(rules, cards == _Cards.SHUFFLER)):
            raise InputError(*misfits).within(rules_file)
    if fault := table_id_fault(table):
        raise InputError(f"--table: {fault}")

    logging.disable(logging.WARNING)  # Of devices that were unplugged on purpose.
    played = run.simulate(db, rules, rounds, seed, table, cards.value, faults, luck / 100, not unrated)
    with ExitStack() as opened:
        if truth:
            played = _with_truth(played, opened.enter_context(_open_truth(truth, db)), table)
        try:
            if as_json:
                for each in played:
                    print(json.dumps(record_document(each.record, table, each.epoch)), flush=True)
            else:
                _show(played, rounds, db)
        except Stuck as error:
            typer.echo(f"The scripted dealer found no way on: {error}", err=True)
            raise typer.Exit(1) from None


def _open_truth(path: Path, db: Path) -> TextIO:
    if str(path.resolve()) in (f"{db.resolve()}{suffix}" for suffix in ("", "-wal", "-shm", ".lock")):
        raise InputError(f"--truth: {path} would overwrite the journal")
    try:
        return path.open("w", encoding="utf-8")
    except OSError as error:
        raise InputError(f"--truth: {path}: {error.strerror}") from None


def _with_truth(played: Iterator["Played"], file: TextIO, table: str) -> Iterator["Played"]:
    for each in played:
        print(json.dumps(each.truth.document(table)), file=file, flush=True)
        yield each


def _show(played: Iterator["Played"], rounds: int, db: Path) -> None:
    from rich.console import Console
    from rich.progress import Progress
    from rich.text import Text

    from dealer_assist.wording.formats import money
    from dealer_assist.wording.hands import hand_name

    console, totals = Console(highlight=False, soft_wrap=True), Counter[str]()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        for record, _, truth in progress.track(played, rounds, description="Playing"):
            win = -sum(record.nets.values())
            totals.update({record.status: 1, "win": win, "faults": len(truth.faults)})
            line = Text(f"Round {record.number:<5} ", "bold")
            if record.result:
                seats = len(record.nets)
                line.append(f"{seats} seat{'s' if seats > 1 else ' '}  house ", "not bold")
                line.append(f"{money(win):>9}", "green" if win >= 0 else "red")
                line.append(f"  with {hand_name(record.result.house)}", "not bold")
                for seat, prize in record.result.prizes.items():
                    line.append(f"  seat {seat} wins {money(prize or 0)} from the meter", "magenta")
            else:
                line.append(f"void: {record.reason}", "yellow")
            console.print(line.append(f"  ({', '.join(truth.faults)})" if truth.faults else "", "dim"))
    injected = f", {totals['faults']:,} faults injected" if totals["faults"] else ""
    summary = f"{totals['settled']:,} settled, {totals['void']:,} void{injected}."
    console.print(Text(f"{summary} House win {money(totals['win'])}. The journal is {db}"))
