"""`doctor`: whether all is well with this computer."""

import json
from pathlib import Path
from typing import Annotated

import typer

from dealer_assist.core.errors import InputError


def doctor(
    config: Annotated[Path | None, typer.Option(help="By default, whatever `setup` has set up here.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One finding per line, for programs.")] = False,
) -> None:
    """Check services, clock, config, file modes, disk, backup, broker and devices. Exits 1 on a fault."""
    from dealer_assist.install.doctor import examine
    from dealer_assist.install.site import installed_sites, site_at
    from dealer_assist.wording.formats import printable

    if not (sites := [site_at(config)] if config else installed_sites()):
        raise InputError("Nothing is set up here yet. Run: sudo dealer-assist setup")
    all_well = True
    for site in sites:
        if not as_json:
            typer.secho(f"The {site.role}", bold=True)
        for finding in examine(site):
            all_well &= finding.ok
            if as_json:
                typer.echo(
                    json.dumps(
                        {
                            "of": site.role,
                            "check": finding.device,
                            "ok": finding.ok,
                            "text": finding.text,
                            "remedy": finding.remedy,
                        }
                    )
                )
                continue
            mark = (
                typer.style("OK   ", fg="green") if finding.ok else typer.style("FAULT", fg="red", bold=True)
            )
            typer.echo(f"  {mark}  {printable(f'{finding.device}: {finding.text}')}")
            if finding.remedy:
                typer.echo(f"         {printable(finding.remedy)}")
    if not all_well:
        raise typer.Exit(1)
