"""`deck`: barcoded decks, and trying cards on a shoe or a scanner."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dealer_assist.cli.client import ConfigFile
from dealer_assist.cli.lists import show_notes
from dealer_assist.core.errors import InputError

if TYPE_CHECKING:
    from drivers.cards.source import CardSource

app = typer.Typer(help="Enrol a barcoded deck, and try cards on the table's device.", no_args_is_help=True)

_SUIT_SIGNS = str.maketrans({"c": "♣", "d": "♦", "h": "♥", "s": "♠", "T": "10"})


@app.command()
def enrol(file: Annotated[Path, typer.Argument(help="The CSV file to write.")], config: ConfigFile) -> None:
    """Learn a deck's barcodes by scanning each card. Stop the table's service first."""
    from dealer_assist.files.decks import save_deck
    from dealer_assist.files.workbooks import is_workbook
    from dealer_assist.service.cards.fitting import BOX_ORDER, learn_deck
    from drivers.cards.scanner.driver import ScannerDriver

    def ask_for(card: str) -> None:
        typer.echo(f"{BOX_ORDER.index(card) + 1:2}/{len(BOX_ORDER)}  Scan {card.translate(_SUIT_SIGNS)}")

    def already_known(card: str) -> None:
        typer.secho(f"       That was {card.translate(_SUIT_SIGNS)}.", fg="yellow")

    if is_workbook(file.name):
        raise InputError(f"{file}: the deck is written as CSV: name a .csv file")
    if file.exists():
        raise InputError(f"{file}: exists already: name a new file")
    if not file.parent.is_dir():
        raise InputError(f"{file.parent}: there is no such folder")
    with _opened(config, "scanner") as source:
        assert isinstance(source, ScannerDriver)
        typer.echo("Sort the deck: spades, hearts, clubs, diamonds, each from ace to king.")
        save_deck(file, learn_deck(source, ask_for, already_known, _warn))
    typer.echo(
        f"Saved. Add this under [cards], then run `deck try`:\ndeck = {json.dumps(str(file.resolve()))}"
    )


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A CSV or .xlsx file with the columns code and card.")],
    as_json: Annotated[bool, typer.Option("--json", help="One code per line, for programs.")] = False,
) -> None:
    """List every fault of a deck's file, or show its codes as they would be read."""
    from dealer_assist.files.decks import read_deck
    from dealer_assist.service.cards.fitting import BOX_ORDER
    from dealer_assist.wording.formats import printable

    barcodes, notes = read_deck(file)
    show_notes(notes)
    for code, card in sorted(barcodes.items(), key=lambda pair: (BOX_ORDER.index(pair[1]), pair[0])):
        typer.echo(json.dumps({"code": code, "card": card}) if as_json else f"{card}  {printable(code)}")


@app.command("try")
def try_cards(config: ConfigFile) -> None:
    """Print each card that the shoe or scanner reads, to a whole deck or Ctrl-C. Stop the service first."""
    from dealer_assist.poker import DECK
    from dealer_assist.service.cards import fitting
    from drivers.cards.one_way import OneWayDriver

    seen: set[str] = set()
    with _opened(config, "shoe", "scanner") as source, suppress(KeyboardInterrupt):
        assert isinstance(source, OneWayDriver)
        typer.echo("Draw cards, and compare each with this screen.")
        for card in fitting.try_cards(source, _warn):
            typer.echo(card.translate(_SUIT_SIGNS) + "  again" * (card in seen))
            seen.add(card)
            if len(seen) == len(DECK):
                break
    unseen = " ".join(card for card in fitting.BOX_ORDER if card not in seen)
    typer.echo(f"{len(seen)} of {len(DECK)} cards were read." + f" Not seen: {unseen}" * bool(unseen))


def _warn(text: str) -> None:
    typer.secho(text, fg="red")


@contextmanager
def _opened(config: Path, *sources: str) -> Iterator["CardSource"]:
    from dealer_assist.app.table_config import load_config
    from drivers.clock import RealClock
    from drivers.errors import LinkError

    cards = load_config(config, mapped=False).cards
    if cards.source not in sources:
        raise InputError(
            f"{config}: cards.source: is {cards.source}, and this needs a {' or a '.join(sources)}"
        )
    with closing(cards.driver(RealClock())) as source:
        try:
            source.poll(0)  # Opens the link, before anyone is asked for a card.
            yield source
        except LinkError as error:
            typer.echo(f"{error} {error.remedy}", err=True)
            raise typer.Exit(1) from None
