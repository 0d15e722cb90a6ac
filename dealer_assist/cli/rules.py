"""`rules`: the presets, and the check of a rules file."""

import json
from typing import Annotated

import typer

from dealer_assist.cli.edge import MeterOption, edges_document, meter_of, print_edges

rules_app = typer.Typer(help="List the rules presets, or check a rules file.", no_args_is_help=True)

_Json = Annotated[bool, typer.Option("--json", help="JSON Lines, for programs.")]
_Rules = Annotated[str, typer.Argument(metavar="FILE", help="A rules file, or a preset's name.")]


@rules_app.command("list")
def list_presets(as_json: _Json = False) -> None:
    """Name the presets."""
    from rich import box, print
    from rich.table import Column, Table

    from dealer_assist.files.rules import load_rules, preset_title, presets

    table = Table(Column("Preset", no_wrap=True), "Rules", box=box.SIMPLE_HEAD, show_edge=False)
    for name, path in presets().items():
        rules, title = load_rules(name), preset_title(path)
        table.add_row(name, title)
        if as_json:
            row = {"name": name, "title": title, "game": rules.game, "fingerprint": rules.fingerprint}
            typer.echo(json.dumps(row))
    if not as_json:
        print(table)


@rules_app.command()
def show(preset: Annotated[str, typer.Argument(help="A name from `rules list`.")]) -> None:
    """Print a preset's commented file, to start your own from."""
    from dealer_assist.core.errors import InputError
    from dealer_assist.files.rules import presets

    if preset not in presets():
        raise InputError(f"{preset}: is not one of the presets {', '.join(presets())}")
    typer.echo(presets()[preset].read_bytes(), nl=False)


@rules_app.command()
def check(
    file: _Rules,
    edges: Annotated[bool, typer.Option(help="Give each bet's house edge. New rules take a while.")] = True,
    meter: MeterOption = None,
    as_json: _Json = False,
) -> None:
    """List every fault of a rules file, or show the rules as they would be played."""
    from dealer_assist.cli.rules_tables import print_rules
    from dealer_assist.files.rules import load_rules

    rules = load_rules(file)
    amount = meter_of(rules, meter)
    if as_json:
        document = {"fingerprint": rules.fingerprint, "rules": rules.model_dump(mode="json")}
        typer.echo(json.dumps(document | (edges_document(rules, amount) if edges else {})))
    else:
        print_rules(rules)
        if edges:
            print_edges(rules, amount)
