"""Gathers the commands. Each module imports its heavy parts only when its command runs."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

# By name: the module, and its function or group of commands.
_COMMANDS = {
    "demo": ("demo", "demo"),
    "settle": ("settle", "settle"),
    "simulate": ("simulate", "simulate"),
    "edge": ("edge", "edge"),
    "export": ("journal", "export"),
    "ratings": ("ratings", "ratings"),
    "rows": ("ratings", "rows"),
    "verify": ("journal", "verify"),
    "reindex": ("journal", "reindex"),
    "backup": ("recovery", "backup"),
    "restore": ("recovery", "restore"),
    "salvage": ("recovery", "salvage"),
    "replace": ("upkeep", "replace"),
    "upgrade": ("upkeep", "upgrade"),
    "repair": ("repair", "repair"),
    "rules": ("rules", "rules_app"),
    "setup": ("setup", "app"),
    "doctor": ("doctor", "doctor"),
    "serve": ("serve", "serve"),
    "kiosk": ("kiosk", "kiosk"),
    "display": ("display", "display"),
    "pit": ("pit", "pit"),
    "staff": ("staff", "app"),
    "players": ("players", "app"),
    "devices": ("devices", "devices"),
    "decode": ("decode", "decode"),
    "deck": ("deck", "app"),
    "antennas": ("antennas", "antennas"),
    "chips": ("chips", "app"),
    "sync": ("floor", "sync_app"),
    "broker-user": ("floor", "broker_user"),
}


def app_for(arguments: Sequence[str] = ()) -> typer.Typer:
    """With only the command that the arguments name, so that it starts quickly. Otherwise with all."""
    # Rich tracebacks would print local variables, and those can hold face-down cards.
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_dealer_assist)
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        module, attribute = _COMMANDS[name]
        command = getattr(import_module(f"{__package__}.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"dealer-assist {version('dealer-assist')}")
        raise typer.Exit


def _dealer_assist(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the release.")
    ] = False,
) -> None:
    """Tells the dealer what to pay, and proves it afterwards."""
