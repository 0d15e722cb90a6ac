"""`staff`: accounts."""

import getpass
import os
from enum import StrEnum
from typing import Annotated
from urllib.parse import quote

import typer

from dealer_assist.cli import staff_badges
from dealer_assist.cli.client import Call, ConfigFile, StaffId, ask_secret, signed_in
from dealer_assist.cli.reach import show_lacks, tell_reach
from dealer_assist.cli.staff_import import import_staff
from dealer_assist.core.errors import InputError

app = typer.Typer(help="Keep the staff accounts.", no_args_is_help=True)
app.command("import")(import_staff)
app.add_typer(staff_badges.app, name="badge")

_Id = Annotated[
    str, typer.Argument(metavar="ID", help="What this person signs in with, such as a staff number.")
]
_Name = Annotated[str, typer.Argument(help="As screens and reports show it.")]


class _Role(StrEnum):
    DEALER = "dealer"
    SUPERVISOR = "supervisor"
    MANAGER = "manager"
    AUDITOR = "auditor"


@app.command()
def first_manager(staff_id: _Id, name: _Name, config: ConfigFile) -> None:
    """Create the first account, with the service stopped. Also where a repair has left no manager."""
    from dealer_assist.app.stations import load_station_config, open_station
    from dealer_assist.table.format.people import Person

    with open_station(load_station_config(config)) as service:
        if any(active and person.role == "manager" for person, active in service.staff.people()):
            raise InputError(
                "There is a manager already, who adds others with: dealer-assist staff add",
                "For a forgotten PIN, see: dealer-assist staff recover-pin --help",
            )
        manager = Person(id=staff_id.lower(), name=name, role="manager")
        service.staff.add(manager, ask_secret("New PIN or password", twice=True))
    print(f"{manager.id} is the first manager.")


@app.command()
def recover_pin(
    staff_id: _Id,
    config: ConfigFile,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Even if there is another manager, who cannot sign in either.")
    ] = False,
) -> None:
    """Set the only manager's forgotten PIN, with the service stopped. The pit gets an alert."""
    from dealer_assist.app.stations import load_station_config, open_station
    from dealer_assist.install.service_user import as_service, site_of
    from dealer_assist.wording.formats import printable

    settings = load_station_config(config)
    if not settings.journal.exists():
        raise InputError(f"{settings.journal}: no such journal file")
    with as_service(site_of(config)), open_station(settings) as station:
        manager = station.staff.manager_to_recover(staff_id.lower())
        if not (anyway or station.staff.is_only_manager(manager.id)):
            raise InputError(
                "Another manager can set it, with: dealer-assist staff set-pin. If none can, give --anyway."
            )
        secret = ask_secret(f"New PIN or password for {manager.id}", twice=True)
        login = printable(os.environ.get("SUDO_USER") or getpass.getuser())[:32]
        station.staff.recover_secret(manager.id, secret, login)
    print(f"{manager.id} has a new PIN. That is on the record, and the pit has an alert. Start the service.")


@app.command()
def add(
    staff_id: _Id,
    name: _Name,
    role: Annotated[_Role, typer.Option(case_sensitive=False)],
    config: ConfigFile,
    manager: StaffId,
) -> None:
    """Add an account."""
    with signed_in(config, manager) as call:
        secret = ask_secret(f"New PIN or password for {staff_id}", twice=True)
        call("POST", "/api/staff", {"id": staff_id.lower(), "name": name, "role": role, "secret": secret})
        _done(call, staff_id, f"is added as {role}")


@app.command()
def change(
    staff_id: _Id,
    config: ConfigFile,
    manager: StaffId,
    name: Annotated[str | None, typer.Option(help="The new name.")] = None,
    role: Annotated[_Role | None, typer.Option(case_sensitive=False, help="The new role.")] = None,
) -> None:
    """Change a name or a role. A new role holds at once, also in open sign-ins."""
    if name is None and role is None:
        raise InputError("Give --name, --role or both.")
    with signed_in(config, manager) as call:
        call("POST", f"{_account(staff_id)}/change", {"name": name, "role": role})
        _done(call, staff_id, "is changed")


@app.command()
def set_pin(staff_id: _Id, config: ConfigFile, manager: StaffId) -> None:
    """Set a new PIN or password. This lifts a lock-out, and makes a disabled account active again."""
    with signed_in(config, manager) as call:
        secret = ask_secret(f"New PIN or password for {staff_id}", twice=True)
        call("POST", f"{_account(staff_id)}/secret", {"secret": secret})
        _done(call, staff_id, "has a new PIN")


@app.command()
def disable(staff_id: _Id, config: ConfigFile, manager: StaffId) -> None:
    """Disable an account and end its sign-ins."""
    with signed_in(config, manager) as call:
        call("POST", f"{_account(staff_id)}/disable")
        _done(call, staff_id, "is disabled")


@app.command()
def enable(staff_id: _Id, config: ConfigFile, manager: StaffId) -> None:
    """Make a disabled account active again, with the PIN that it had."""
    with signed_in(config, manager) as call:
        call("POST", f"{_account(staff_id)}/enable")
        _done(call, staff_id, "is enabled")


@app.command("list")
def list_accounts(config: ConfigFile, manager: StaffId) -> None:
    """List the accounts, and the changes that a table still lacks."""
    from rich.console import Console
    from rich.table import Table

    table = Table("Id", "Name", "Role", "State")
    with signed_in(config, manager) as call:
        for account in call("GET", "/api/staff"):
            state = "locked out" if account.get("locked_out") else "active"
            table.add_row(
                account["id"], account["name"], account["role"], state if account["active"] else "disabled"
            )
        Console(markup=False, emoji=False).print(table)
        show_lacks(call("GET", "/api/staff/reach"))


def _done(call: Call, staff_id: str, what: str) -> None:
    print(f"{staff_id.lower()} {what}.", flush=True)
    try:
        tell_reach(call, f"/api/staff/reach?id={quote(staff_id.lower(), safe='')}")
    except InputError:  # It was the manager's own account, which may no longer ask.
        print("On a floor, `staff list` names the tables that still lack this.")


def _account(staff_id: str) -> str:
    return f"/api/staff/{quote(staff_id.lower(), safe='')}"
