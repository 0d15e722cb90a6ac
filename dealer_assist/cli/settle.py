"""`settle`: rounds in, results out."""

from pathlib import Path
from typing import Annotated

import typer


def settle(
    file: Annotated[
        Path | None, typer.Argument(help="JSON Lines or one JSON document. Standard input by default.")
    ] = None,
    rules: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A rules file or preset. Repeat it for several.")
    ] = None,
    db: Annotated[
        Path | None, typer.Option(help="A journal in which to look up the rules of records.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One result per line, for programs.")] = False,
) -> None:
    """Settle rounds or records, and give one result per round."""
    from dealer_assist.cli.settling import settle_file

    settle_file(file, rules or (), db, as_json)
