"""`edge`: the exact house edge of each bet."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from dealer_assist.core.errors import InputError

if TYPE_CHECKING:
    from dealer_assist.games import Rules
    from dealer_assist.odds.results import MainGame, SideBet

MeterOption = Annotated[
    str | None, typer.Option(metavar="AMOUNT", help="Also give the jackpot's return with its meter at this.")
]


def edge(
    game: Annotated[
        str | None, typer.Option(help="A shipped game, such as ultimate, with its default rules.")
    ] = None,
    rules: Annotated[str | None, typer.Option(metavar="FILE", help="A rules file or preset.")] = None,
    meter: MeterOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON, for programs.")] = False,
) -> None:
    """Give the exact house edge of the main game under best play, and of each side bet."""
    from dealer_assist.analysis.cache import side_bets
    from dealer_assist.cli import edge_tables

    chosen = _chosen(game, rules)
    amount = meter_of(chosen, meter)
    main = _main_game(chosen)
    sides = side_bets(chosen, lambda _: main)
    if as_json:
        print(json.dumps(edge_tables.full_document(chosen, main, sides, amount)))
    else:
        edge_tables.print_in_full(chosen, main, sides, amount)


def print_edges(rules: "Rules", meter: int | None = None) -> None:
    """For the check of a config: each bet's edge, or what could not be computed."""
    from dealer_assist.cli.edge_tables import print_summary

    print_summary(rules, *_as_far_as_possible(rules), meter)


def edges_document(rules: "Rules", meter: int | None = None) -> dict[str, object]:
    from dealer_assist.cli.edge_tables import summary_document

    return summary_document(rules, *_as_far_as_possible(rules), meter)


def meter_of(rules: "Rules", written: str | None) -> int | None:
    from dealer_assist.core.money import parse_amount
    from dealer_assist.wording.formats import money

    if written is None:
        return None
    try:
        amount = parse_amount(written)
    except ValueError as error:
        raise InputError(f"--meter: {error}") from None
    if not (bet := rules.definition.meter_bet) or not bet.meter:
        raise InputError("--meter: these rules have no bet with a meter")
    if amount < bet.meter.seed:
        raise InputError(f"--meter: it never stands below its seed, {money(bet.meter.seed)}")
    return amount


def _chosen(game: str | None, file: str | None) -> "Rules":
    from dealer_assist.files.rules import load_rules
    from dealer_assist.games import parse_rules

    named = parse_rules({"game": game}) if game is not None else None
    rules = load_rules(file) if file is not None else named
    if rules is None:
        raise InputError("give --game or --rules")
    if named and named.game != rules.game:
        raise InputError(f"{file}: holds rules for {rules.game}, but --game is {named.game}")
    return rules


def _as_far_as_possible(rules: "Rules") -> "tuple[MainGame | None, dict[str, SideBet]]":
    from dealer_assist.analysis.cache import has_extra, kept_main_game, side_bets
    from dealer_assist.odds.coverage import counts_main_game

    main_of = _main_game if has_extra() else kept_main_game
    return main_of(rules) if counts_main_game(rules.definition) else None, side_bets(rules, main_of)


def _main_game(rules: "Rules") -> "MainGame":
    from rich.console import Console
    from rich.progress import Progress

    from dealer_assist.analysis.cache import main_game

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Preparing (the first run also compiles)", total=None)
        quarters = 0

        def advance(done: int, total: int) -> None:
            nonlocal quarters
            stage = "Finding best play" if 2 * done <= total else "Counting the deals"
            progress.update(task, description=stage, completed=done, total=total)
            while not console.is_terminal and 4 * done // total > quarters:
                quarters += 1
                console.print(f"{stage}: {25 * quarters}%")

        return main_game(rules, advance)
