"""`display`: the players' display, as a process of its own."""

from typing import Annotated

import typer

from dealer_assist.cli.kiosk import Url, Windowed, become_window


def display(
    url: Url = None,
    windowed: Windowed = False,
    screen: Annotated[
        str | None, typer.Option(help="The screen to fill, such as HDMI-1. Otherwise the last one.")
    ] = None,
) -> None:
    """Open the players' display: the meter, the pay tables and the turned cards. It needs no sign-in."""
    become_window("kiosk.display", url, windowed, *([f"--screen={screen}"] if screen else []))
