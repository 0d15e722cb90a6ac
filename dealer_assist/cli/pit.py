"""`pit`: the console on a journal file."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from dealer_assist.cli.serve import wait_for_stop


def pit(
    path: Annotated[Path, typer.Option("--db", help="The journal file. It is only read.")],
    port: Annotated[int, typer.Option(help="0 takes any free port.")] = 0,
    host: Annotated[str, typer.Option(help="Any address but loopback requires TLS.")] = "127.0.0.1",
    certificate: Annotated[Path | None, typer.Option(help="For TLS, as PEM.")] = None,
    key: Annotated[Path | None, typer.Option(help="The certificate's key, as PEM.")] = None,
    name: Annotated[
        list[str] | None, typer.Option(help="What browsers call this machine. May be repeated.")
    ] = None,
) -> None:
    """Open the pit console on a journal file, read-only."""
    from pydantic import ValidationError

    from dealer_assist.core.errors import InputError, faults_of
    from dealer_assist.files.pit_section import PitConfig
    from dealer_assist.pit.app import pit_app, serving_pit
    from dealer_assist.pit.journal_file import journal_file

    logging.basicConfig(format="%(levelname)s %(message)s")
    try:
        config = PitConfig(host=host, port=port, certificate=certificate, key=key, names=tuple(name or ()))
    except ValidationError as error:
        raise InputError(*faults_of(error)) from None
    with journal_file(path) as source, serving_pit(pit_app(source, config), config) as url:
        if guest := source.admit_guest():
            print("This journal has no account for the console. Until this command ends, sign in as:")
            print(f"  Staff id  {guest.id}\n  PIN       {guest.secret.get_secret_value()}")
        print(f"The pit console is at {url} (read-only). Ctrl-C stops it.", flush=True)
        wait_for_stop()
