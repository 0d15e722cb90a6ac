"""What the commands that read a list share."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

Sheet = Annotated[str | None, typer.Option("--sheet", help="Which sheet of a workbook with several.")]
Ignored = Annotated[
    list[str] | None,
    typer.Option("--ignore-column", metavar="HEADING", help="A column to pass over. May be repeated."),
]


def show_notes(notes: Sequence[str], ask: bool = False) -> None:
    """Standard output is for the result alone. A script cannot be asked, and goes on."""
    for note in notes:
        typer.secho(note, fg="yellow", err=True)
    if ask and notes and _is_at_a_terminal():
        typer.confirm(
            "None of this is taken for a value or a status. Import all the same?", abort=True, err=True
        )


def _is_at_a_terminal() -> bool:
    return sys.stdin.isatty()
