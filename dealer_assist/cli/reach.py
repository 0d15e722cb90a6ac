"""After a change of an account or a chip on a floor: where it has yet to arrive."""

import time
from typing import Any

import typer

from dealer_assist.cli.client import Call
from dealer_assist.wording.formats import printable

PATIENCE_S = 6.0  # A table that is online has reported within about three heartbeats.
_PAUSE_S = 0.25


def tell_reach(call: Call, path: str) -> None:
    """Waits a little for the tables that are online."""
    deadline_s = time.monotonic() + PATIENCE_S
    while (reach := call("GET", path))["lacks"] and time.monotonic() < deadline_s:
        time.sleep(_PAUSE_S)
    show_lacks(reach)
    if reach["arrived"]:
        typer.echo(reach["arrived"])


def show_lacks(reach: dict[str, Any]) -> None:
    for lack in reach["lacks"]:
        typer.secho(printable(f"{lack['what']}. {lack['where']}"), fg="yellow")
    if reach["more"]:
        typer.secho("Earlier changes are lacking too.", fg="yellow")
    if reach["untold"]:
        typer.secho(printable(reach["untold"]), fg="yellow")
