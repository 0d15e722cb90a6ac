"""`demo`: a whole table, emulated and ready to play."""

import signal
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

from dealer_assist.model import InputError

_Cards = Literal["shuffler", "shoe", "scanner", "hand"]


def demo(
    game: Annotated[str, typer.Option(help="ultimate or casino-holdem.")] = "ultimate",
    cards: Annotated[_Cards, typer.Option(case_sensitive=False, help="Where cards are read.")] = "shuffler",
    db: Annotated[Path | None, typer.Option(help="Keep the journal in this file, and go on from it.")] = None,
    seed: Annotated[int | None, typer.Option(help="Reproduces the deals and the other players.")] = None,
    no_windows: Annotated[
        bool, typer.Option("--no-windows", help="Let the table play by itself, and serve until Ctrl-C.")
    ] = False,
) -> None:
    """Play at an emulated table: the real service and kiosk, and a practice window for the players' side."""
    from rich import get_console

    from dealer_assist.cli import demo_terminal, demo_windows
    from dealer_assist.cli.kiosk import display_problem
    from dealer_assist.games.catalogue import game_named
    from dealer_assist.service.server import running
    from dealer_assist.simulation.practice.demo import DAY_ROUNDS, demo_table

    try:
        name = game_named(game).name
    except ValueError as error:
        raise InputError(f"--game: {error}") from None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        no_display = None if no_windows else display_problem()
        journal = db or Path(stack.enter_context(TemporaryDirectory(prefix="dealer-assist-"))) / "demo.db"
        past_rounds = 0 if no_display and not db else DAY_ROUNDS  # Nobody could look at them.
        with get_console().status("Setting the table"):
            table = stack.enter_context(
                demo_table(journal, name, cards, past_rounds=past_rounds, seed=seed, real_time=not no_display)
            )
        if no_display:
            demo_terminal.play_a_few(table, seed, no_display)
            return
        url = stack.enter_context(running(table.service))
        demo_terminal.welcome(table, url, kept=bool(db))
        if no_windows:
            print("Ctrl-C ends the demo.", flush=True)
            demo_terminal.play_for_ever(table, seed)
        print("Close a window, or press Ctrl-C, to end the demo.", flush=True)
        demo_windows.show(table, url, seed)
