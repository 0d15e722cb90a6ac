"""`sync` and `broker-user`: the floor's commands. Its collector runs under `serve`."""

import asyncio
import json
import secrets
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dealer_assist.core.errors import InputError, faults_of

if TYPE_CHECKING:
    from dealer_assist.files.floor_section import FloorLink
    from dealer_assist.floor.sync import Progress, Synced

sync_app = typer.Typer(help="Replicate once, through a NATS broker.", no_args_is_help=True)

_Db = Annotated[Path, typer.Option(help="The journal file.")]
_Nats = Annotated[str, typer.Option(help="The broker's URL, or several between commas.")]
_User = Annotated[str | None, typer.Option(envvar="NATS_USER", help="The table's id, or floor.")]
_Password = Annotated[str | None, typer.Option(envvar="NATS_PASSWORD", help="Better set in the environment.")]
_Ca = Annotated[Path | None, typer.Option(help="The certificate that signed the broker's.")]
_Json = Annotated[bool, typer.Option("--json", help="One line, for programs.")]


@sync_app.command()
def push(
    db: _Db,
    nats: _Nats,
    user: _User = None,
    password: _Password = None,
    ca: _Ca = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Send from the first entry, to fill a gap.")
    ] = False,
    as_json: _Json = False,
) -> None:
    """Send a table's backlog. Exits 1 if the floor has entries that the table lacks."""
    from dealer_assist.floor import sync

    link = _link(nats, user, password, ca)
    _run("Sent", lambda progress: sync.push(db, link, everything, progress), as_json)


@sync_app.command()
def pull(
    db: _Db,
    nats: _Nats,
    user: _User = None,
    password: _Password = None,
    ca: _Ca = None,
    as_json: _Json = False,
) -> None:
    """Take the floor's backlog into one journal. Exits 1 if that raised an alert."""
    from dealer_assist.floor import sync

    link = _link(nats, user, password, ca)
    _run("Added", lambda progress: sync.pull(db, link, progress), as_json)


def broker_user(
    name: Annotated[str, typer.Argument(help="A table's id, or floor for the collector.")],
) -> None:
    """Print a line for the broker's list of users, with a new password."""
    from dealer_assist.files.floor_section import DESK, table_id_fault
    from dealer_assist.floor import broker_users

    if name != DESK and (fault := table_id_fault(name)):
        raise InputError(f"NAME: {fault}")
    print(broker_users.broker_user(name, secrets.token_hex(24)))


def _link(nats: str, user: str | None, password: str | None, ca: Path | None) -> "FloorLink":
    from pydantic import ValidationError

    from dealer_assist.files.floor_section import FloorLink

    try:
        return FloorLink.model_validate({"servers": nats, "user": user, "password": password, "ca": ca})
    except ValidationError as error:
        raise InputError(*faults_of(error)).within("--nats") from None


def _run(verb: str, work: Callable[["Progress"], Coroutine[None, None, "Synced"]], as_json: bool) -> None:
    from rich.console import Console

    with Console(stderr=True).status("Connecting") as status:
        synced = asyncio.run(work(lambda entries: status.update(f"{verb} {entries:,} entries")))
    if as_json:
        print(json.dumps(synced._asdict()))
    else:
        print(
            f"{verb} {synced.entries:,} entries.", *(f"Alert: {fault}." for fault in synced.faults), sep="\n"
        )
    if synced.faults:
        raise typer.Exit(1)
