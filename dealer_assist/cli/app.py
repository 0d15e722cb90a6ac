"""Gathers the commands. Each module imports its heavy parts only when its command runs."""

import sys

import typer

from dealer_assist.cli import journal, serve, staff
from dealer_assist.cli.antennas import antennas
from dealer_assist.cli.chips import app as chips_app
from dealer_assist.cli.deck import app as deck_app
from dealer_assist.cli.decode import decode
from dealer_assist.cli.demo import demo
from dealer_assist.cli.devices import devices
from dealer_assist.cli.edge import edge
from dealer_assist.cli.floor import broker_user, sync_app
from dealer_assist.cli.kiosk import kiosk
from dealer_assist.cli.pit import pit
from dealer_assist.cli.rules import rules_app
from dealer_assist.cli.settle import settle
from dealer_assist.cli.simulate import simulate
from dealer_assist.core.errors import ExplainedError

# Rich tracebacks would print local variables, and those can hold face-down cards.
app = typer.Typer(
    help="Tells the dealer what to pay, and proves it afterwards.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(demo)
app.command()(settle)
app.command()(simulate)
app.command()(edge)
for command in (journal.export, journal.verify, journal.reindex, journal.backup, journal.restore):
    app.command()(command)
app.add_typer(rules_app, name="rules")
app.command()(serve.serve)
app.command()(kiosk)
app.command()(pit)
app.add_typer(staff.app, name="staff")
app.command()(devices)
app.command()(decode)
app.add_typer(deck_app, name="deck")
app.command()(antennas)
app.add_typer(chips_app, name="chips")
app.add_typer(sync_app, name="sync")
app.command()(broker_user)


def main() -> None:
    try:
        app()
    except ExplainedError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
