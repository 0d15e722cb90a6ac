"""`demo`: a whole table, emulated and ready to play."""

import logging
import secrets
import signal
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, NoReturn

import typer

from dealer_assist.core.errors import InputError

_Cards = Literal["shuffler", "shoe", "scanner", "hand"]


def demo(
    game: Annotated[
        str, typer.Option(help="ultimate, casino-holdem, three-card-poker or caribbean-stud.")
    ] = "ultimate",
    cards: Annotated[_Cards, typer.Option(case_sensitive=False, help="Where cards are read.")] = "shuffler",
    db: Annotated[Path | None, typer.Option(help="Keep the journal in this file, and go on from it.")] = None,
    seed: Annotated[int | None, typer.Option(help="Reproduces the deals and the other players.")] = None,
    tables: Annotated[int, typer.Option(min=1, max=20, help="More than one makes a floor, over NATS.")] = 1,
    plain: Annotated[bool, typer.Option("--plain", help="Only each game's usual side bets.")] = False,
    language: Annotated[str, typer.Option(help="The table's language, such as en or fr.")] = "en",
    no_windows: Annotated[
        bool, typer.Option("--no-windows", help="Let the table play by itself, and serve until Ctrl-C.")
    ] = False,
) -> None:
    """Play at an emulated table: the real service, kiosk and players' display, and a practice window."""
    from rich import get_console

    from dealer_assist.app.serving import running
    from dealer_assist.cli import demo_terminal, demo_windows
    from dealer_assist.cli.kiosk import display_problem
    from dealer_assist.games.catalogue import game_named
    from dealer_assist.practice.demo import DAY_ROUNDS, demo_table, demo_voice
    from dealer_assist.practice.floor import demo_floor, table_id

    try:
        name = game_named(game).name
    except ValueError as error:
        raise InputError(f"--game: {error}") from None
    voice = demo_voice(language)
    if db and tables > 1:
        raise InputError("--db: keeps one table's journal, and does not go with --tables")
    seed = secrets.randbits(64) if seed is None else seed
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, _end)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        start = stack.enter_context
        no_display = None if no_windows else display_problem()
        folder = Path(start(TemporaryDirectory(prefix="dealer-assist-")))
        set_table = partial(
            demo_table, db or folder / "demo.db", name, cards, seed=seed, all_bets=not plain, voice=voice
        )
        if no_display and tables == 1:
            # Nobody could look at a day of play in a journal that is not kept.
            table = start(set_table(past_rounds=DAY_ROUNDS if db else 0, real_time=False))
            demo_terminal.play_a_few(table, seed, no_display)
            return

        with get_console().status("Setting the table, with a day of play behind it") as status:
            floor = start(demo_floor(folder, voice)) if tables > 1 else None
            table = start(set_table(table_id=table_id(1), floor=floor.link) if floor else set_table())
            url = pit_url = start(running(table.service))
            if floor:
                pit_url = floor.url
                floor.admit(table)
                for number in range(2, tables + 1):
                    status.update(f"Setting table {number} of {tables}")
                    start(floor.neighbour(number, seed, all_bets=not plain))
        demo_terminal.welcome(table, url, pit_url, kept=bool(db))
        if no_windows or no_display:
            print(*filter(None, [no_display]), "The demo plays by itself until Ctrl-C.", flush=True)
            demo_terminal.play_for_ever(table, seed)
        print("Close a window, or press Ctrl-C, to end the demo.", flush=True)
        demo_windows.show(table, url, pit_url, seed)


def _end(*_: object) -> NoReturn:
    # Ctrl-C reaches the broker too, and every table would report its loss.
    logging.disable(logging.WARNING)
    raise KeyboardInterrupt
