"""`staff badge`: whose each badge is."""

from typing import Annotated, Any
from urllib.parse import quote

import typer

from dealer_assist.cli.client import Call, ConfigFile, StaffId, ask_secret, signed_in
from dealer_assist.cli.reach import show_lacks, tell_reach
from dealer_assist.wording.formats import printable

app = typer.Typer(help="Keep the staff's badges.", no_args_is_help=True)

_Reason = Annotated[str, typer.Option(help="For the record, such as Lost.")]


@app.command()
def add(
    staff_id: Annotated[str, typer.Argument(metavar="ID", help="The staff id of its holder.")],
    config: ConfigFile,
    manager: StaffId,
    touch_at: Annotated[
        str | None, typer.Option(metavar="TABLE", help="Read it at this table, whose service is running.")
    ] = None,
) -> None:
    """Enrol a badge. Its number is asked for, or read at a table."""
    with signed_in(config, manager) as call:
        if touch_at:
            typer.echo(f"Touch the reader of table {printable(touch_at)} with the badge now.", err=True)
        given = {"table": touch_at} if touch_at else {"number": ask_secret("Badge number", twice=True)}
        badge = call("POST", "/api/badges", {"holder": staff_id.lower(), **given})
        _done(call, badge, "is enrolled" + ", and stays blocked until it is unblocked" * badge["blocked"])


@app.command()
def block(
    whose: Annotated[str, typer.Argument(metavar="ID", help="A staff id, or one badge's id from the list.")],
    reason: _Reason,
    config: ConfigFile,
    supervisor: StaffId,
) -> None:
    """Block a person's badges, or one. Their id and PIN go on working."""
    with signed_in(config, supervisor) as call:
        if not (blocked := call("POST", "/api/badges/block", {"id": whose, "reason": reason})):
            print("That is blocked already.")
        for badge in blocked:
            _done(call, badge, "is blocked")


@app.command()
def unblock(
    badge_id: Annotated[str, typer.Argument(metavar="BADGE", help="Its id from the list.")],
    reason: _Reason,
    config: ConfigFile,
    manager: StaffId,
) -> None:
    """Let a badge work again."""
    with signed_in(config, manager) as call:
        _done(call, call("POST", "/api/badges/unblock", {"id": badge_id, "reason": reason}), "is unblocked")


@app.command("list")
def list_badges(config: ConfigFile, manager: StaffId) -> None:
    """List the badges by their ids, and the changes that a table still lacks."""
    from rich.console import Console
    from rich.table import Table

    table = Table("Badge", "Staff id", "Name", "State")
    with signed_in(config, manager) as call:
        for badge in call("GET", "/api/badges"):
            state = f"blocked: {badge['reason']}" if badge["blocked"] else "valid"
            table.add_row(*map(printable, (badge["id"], badge["holder"], badge["name"], state)))
        Console(markup=False, emoji=False).print(table)
        show_lacks(call("GET", "/api/badges/reach"))


def _done(call: Call, badge: dict[str, Any], what: str) -> None:
    print(printable(f"Badge {badge['id']} of {badge['name']} {what}."), flush=True)
    tell_reach(call, f"/api/badges/reach?id={quote(badge['id'], safe='')}")
