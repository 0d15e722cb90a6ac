"""`devices`: what is plugged in, and whether each device of a table works."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from dealer_assist.core.errors import InputError

_Row = dict[str, Any]
_TOUCH_S = 20


def devices(
    config: Annotated[Path | None, typer.Option(help="A table's TOML file, to check its devices.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One finding per line, for programs.")] = False,
    touch: Annotated[bool, typer.Option("--touch", help="Wait for a card at the badge reader.")] = False,
) -> None:
    """List serial ports and USB devices, and check a table's devices. Stop its service first."""
    from dealer_assist.app.table_config import load_config
    from dealer_assist.service.badges.fitting import check_badges
    from dealer_assist.service.cards.fitting import check_cards
    from dealer_assist.service.chips import check_reader
    from dealer_assist.service.chips.config import yet_to_map
    from dealer_assist.service.devices import Surroundings

    surroundings = Surroundings()
    unusable = None
    try:
        table = load_config(config, mapped=False) if config else None
    except InputError as error:
        table, unusable = None, error  # The lists below are what it takes to mend the file.
    _show("Serial ports", _ports(), as_json)
    _show("USB devices", _usb(surroundings.usb_backend), as_json)
    if unusable:
        raise unusable
    if touch and not (table and table.badges):
        raise InputError("--touch: needs a --config with a section [badges]")
    if table:
        games = [rules.definition for rules in table.offers.values()]
        findings = [*check_cards(table.cards, surroundings, games)]
        findings += (finding for reader in table.readers for finding in check_reader(reader, surroundings))
        if touch:
            typer.echo(f"Touch the badge reader with a card, within {_TOUCH_S} seconds.", err=True)
        findings += check_badges(table.badges, surroundings, _TOUCH_S * touch)
        _show(f"Table {table.id}", ({"kind": "check"} | finding._asdict() for finding in findings), as_json)
        if lacks := list(yet_to_map(table.readers, games)):
            _show("Before it can deal", ({"kind": "note", "text": lack} for lack in lacks), as_json)
        if not all(finding.ok for finding in findings):
            raise typer.Exit(1)


def _ports() -> Iterator[_Row]:
    from drivers.links.discovery import serial_ports

    return ({"kind": "port"} | port._asdict() for port in serial_ports())


def _usb(backend: Any) -> Iterator[_Row]:
    from drivers.errors import LinkError
    from drivers.links.discovery import usb_devices
    from drivers.registry import DEVICES

    known = {vendor: name for kind in DEVICES.values() for vendor, name in kind.usb_vendors.items()}
    try:
        for found in usb_devices(known, backend):
            yield {"kind": "usb", "description": known.get(found.vendor, "")} | found._asdict()
    except LinkError as error:
        yield {"kind": "note", "text": f"{error} {error.remedy}"}


def _show(title: str, rows: Iterator[_Row], as_json: bool) -> None:
    if as_json:
        for row in rows:
            typer.echo(json.dumps(row))
        return
    typer.secho(title, bold=True)
    for line in [line for row in rows for line in _lines(row)] or ["none"]:
        typer.echo(f"  {line}")


def _lines(row: _Row) -> Iterator[str]:
    from dealer_assist.wording.formats import printable

    # Devices name themselves, and a terminal would obey their control characters.
    row = {name: printable(value) if isinstance(value, str) else value for name, value in row.items()}
    if row["kind"] == "check":
        mark = typer.style("OK   ", fg="green") if row["ok"] else typer.style("FAULT", fg="red", bold=True)
        yield f"{mark}  {row['device']}: {row['text']}"
        if row["remedy"]:
            yield f"       {row['remedy']}"
    elif row["kind"] == "usb":
        number = f"serial number {row['serial_number']}" if row["serial_number"] else row["problem"]
        ids = f"vendor 0x{row['vendor']:04X}  product 0x{row['product']:04X}"
        yield f"{ids}  {row['description']}  {number}".rstrip()
    else:
        yield f"{row['port']}  {row['description']}" if row["kind"] == "port" else row["text"]
