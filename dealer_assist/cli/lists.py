"""What the commands that read a list share."""

from collections.abc import Iterable
from typing import Annotated

import typer

Sheet = Annotated[str | None, typer.Option("--sheet", help="Which sheet of a workbook with several.")]
Ignored = Annotated[
    list[str] | None,
    typer.Option("--ignore-column", metavar="HEADING", help="A column to pass over. May be repeated."),
]


def show_notes(notes: Iterable[str]) -> None:
    """Standard output is for the result alone."""
    for note in notes:
        typer.secho(note, fg="yellow", err=True)
