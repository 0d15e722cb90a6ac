"""`setup`: from an installed package to a table that deals, or to a floor."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

_Config = Annotated[
    Path | None,
    typer.Option(help="For a trial: write this file, with the journal beside it, and start nothing."),
]
_Yes = Annotated[
    bool, typer.Option("--yes", help="Ask nothing: keep what is set, and take the default for the rest.")
]
_Manager = Annotated[
    str | None,
    typer.Option(help="The first manager's id. The PIN is asked for, or read twice from the input."),
]
_ManagerName = Annotated[str | None, typer.Option(help="The first manager's name.")]
_Language = Annotated[str | None, typer.Option(help="Of the screens and the console, such as en or fr.")]
_Start = Annotated[
    bool, typer.Option(help="With --no-start, write the config alone: no journal, no manager.")
]


@app.callback(invoke_without_command=True)
def setup(context: typer.Context) -> None:
    """Make this computer a table or the floor, or change its set-up. It asks what it must."""
    if context.invoked_subcommand is None:
        from dealer_assist.cli.setup.questions import Questions, one_of
        from dealer_assist.install.site import ROLES, installed_sites

        roles = [site.role for site in installed_sites()]
        role = (
            roles[0]
            if len(roles) == 1
            else Questions().ask("Is this a table or the floor", one_of(ROLES), "table")
        )
        floor() if role == "floor" else table()


@app.command()
def table(
    table_id: Annotated[
        str | None, typer.Option("--id", help="Unique on the floor, and never changed.")
    ] = None,
    join: Annotated[Path | None, typer.Option(help="The file that `setup floor --table ID` wrote.")] = None,
    games: Annotated[
        str | None, typer.Option(help="Presets or rules files, between commas. The first is played.")
    ] = None,
    preset: Annotated[
        str | None, typer.Option(help="Begin a new table with a country's settings: france.")
    ] = None,
    language: _Language = None,
    card_indices: Annotated[str | None, typer.Option(help="As the cards are marked: AKQJ or ARDV.")] = None,
    currency: Annotated[str | None, typer.Option(help="Such as EUR.")] = None,
    time_zone: Annotated[str | None, typer.Option(help="Such as Europe/Paris.")] = None,
    min_ante: Annotated[str | None, typer.Option(help="In currency units.")] = None,
    max_ante: Annotated[str | None, typer.Option(help="In currency units.")] = None,
    cards: Annotated[str | None, typer.Option(help="shuffler, shoe, scanner or hand.")] = None,
    cards_port: Annotated[str | None, typer.Option(help="Its serial port, or usb for a scanner.")] = None,
    port: Annotated[
        list[str] | None,
        typer.Option(help="Look here too, as at /dev/ttyS0 or socket://HOST:PORT. May be repeated."),
    ] = None,
    seats: Annotated[
        int | None, typer.Option(min=0, max=7, help="Map the antennas of so many seats. 0 for bets by hand.")
    ] = None,
    badges: Annotated[
        str | None, typer.Option(help="The badge reader: text, id12, keyboard, hidpos, feig or none.")
    ] = None,
    badges_port: Annotated[
        str | None, typer.Option(help="Its serial port, or its USB ids as VENDOR:PRODUCT[:SERIAL].")
    ] = None,
    manager: _Manager = None,
    manager_name: _ManagerName = None,
    config: _Config = None,
    start: _Start = True,
    yes: _Yes = False,
) -> None:
    """Find the devices, map the antennas, create the first manager, write the config and start the table."""
    from dealer_assist.cli.setup import badges as badge_reader
    from dealer_assist.cli.setup import devices, settings
    from dealer_assist.cli.setup.questions import Questions
    from dealer_assist.cli.setup.steps import setting_up

    questions = Questions(silent=yes)
    with setting_up(
        "table", config, questions, (manager, manager_name), start, settings.preset(preset)
    ) as draft:
        settings.identify(draft, questions, table_id, join)
        settings.choose_games(draft, questions, games)
        settings.choose_language(draft, questions, language)
        settings.choose_indices(draft, questions, card_indices)
        settings.choose_house(draft, questions, currency, time_zone, (min_ante, max_ante))
        badge_reader.fit(draft, questions, badges, badges_port)
        # Without questions, a table that is set up keeps its devices unless a flag is about them.
        if draft.is_new or not yes or cards or cards_port or port or seats is not None:
            devices.fit(draft, questions, cards, cards_port, port or [], seats)


@app.command()
def floor(
    host: Annotated[
        str | None, typer.Option(help="The name or address by which tables and browsers reach this computer.")
    ] = None,
    tables: Annotated[
        list[str] | None,
        typer.Option("--table", help="Write the file by which this table joins. May be repeated."),
    ] = None,
    language: _Language = None,
    manager: _Manager = None,
    manager_name: _ManagerName = None,
    config: _Config = None,
    start: _Start = True,
    yes: _Yes = False,
) -> None:
    """Set up the broker and the collector, create the first manager, and admit tables."""
    from dealer_assist.cli.setup.network import admit_tables, choose_host
    from dealer_assist.cli.setup.questions import Questions
    from dealer_assist.cli.setup.settings import choose_language
    from dealer_assist.cli.setup.steps import setting_up

    questions = Questions(silent=yes)
    with setting_up("floor", config, questions, (manager, manager_name), start) as draft:
        choose_host(draft, questions, host)
        choose_language(draft, questions, language)
        admit_tables(draft, questions, tables)
