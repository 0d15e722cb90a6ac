"""`chips weak`: the chips to replace."""

import json
from typing import Annotated

import typer

from dealer_assist.cli.client import ConfigFile
from dealer_assist.core.money import format_amount
from dealer_assist.wording.formats import money


def weak(
    config: ConfigFile,
    as_json: Annotated[bool, typer.Option("--json", help="One chip per line, for programs.")] = False,
) -> None:
    """List the chips that the readers have found weak. Block each as you replace it."""
    from rich.console import Console
    from rich.table import Column, Table

    from dealer_assist.app.stations import load_station_config
    from dealer_assist.journal.database import open_for_reading
    from dealer_assist.registries.weak_chips import weak_chips
    from dealer_assist.wording.registries import weakness_text

    with open_for_reading(load_station_config(config).journal) as db:
        chips = weak_chips(db)
    if as_json:
        for chip in chips:
            found = {"value": format_amount(chip.value), "table": chip.table, "found_ms": chip.found_ms}
            print(json.dumps({"uid": chip.uid, **found, **chip.rating.model_dump()}))
    elif chips:
        listed = Table(
            Column("Weak chip", no_wrap=True), Column("Value", justify="right"), "Fault", "Found at"
        )
        for chip in chips:
            listed.add_row(chip.uid, money(chip.value), weakness_text(chip.rating), chip.table)
        Console(markup=False, emoji=False).print(listed)
    else:
        typer.echo("No chip in play is known to be weak.")
