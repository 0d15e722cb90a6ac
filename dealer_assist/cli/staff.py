"""`staff`: accounts."""

from enum import StrEnum
from typing import Annotated
from urllib.parse import quote

import typer

from dealer_assist.cli.client import ConfigFile, StaffId, ask_secret, signed_in
from dealer_assist.core.errors import InputError

app = typer.Typer(help="Keep the staff accounts.", no_args_is_help=True)

_Id = Annotated[
    str, typer.Argument(metavar="ID", help="What this person signs in with, such as a badge number.")
]
_Name = Annotated[str, typer.Argument(help="As screens and reports show it.")]


class _Role(StrEnum):
    DEALER = "dealer"
    SUPERVISOR = "supervisor"
    MANAGER = "manager"
    AUDITOR = "auditor"


@app.command()
def first_manager(staff_id: _Id, name: _Name, config: ConfigFile) -> None:
    """Create the first account, with the service stopped. That manager adds the others."""
    from dealer_assist.app.stations import load_station_config, open_station
    from dealer_assist.table.format.people import Person

    with open_station(load_station_config(config)) as service:
        if any(person.role == "manager" for person, _ in service.staff.people()):
            raise InputError("There is a manager already, who adds others with: dealer-assist staff add")
        manager = Person(id=staff_id.lower(), name=name, role="manager")
        service.staff.add(manager, ask_secret("New PIN or password", twice=True))
    print(f"{manager.id} is the first manager.")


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
    print(f"{staff_id.lower()} is added as {role}.")


@app.command()
def set_pin(staff_id: _Id, config: ConfigFile, manager: StaffId) -> None:
    """Set a new PIN or password. This lifts a lock-out, and makes a disabled account active again."""
    with signed_in(config, manager) as call:
        secret = ask_secret(f"New PIN or password for {staff_id}", twice=True)
        call("POST", f"{_account(staff_id)}/secret", {"secret": secret})
    print(f"{staff_id.lower()} has a new PIN.")


@app.command()
def disable(staff_id: _Id, config: ConfigFile, manager: StaffId) -> None:
    """Disable an account and end its sign-ins."""
    with signed_in(config, manager) as call:
        call("POST", f"{_account(staff_id)}/disable")
    print(f"{staff_id.lower()} is disabled.")


@app.command("list")
def list_accounts(config: ConfigFile, manager: StaffId) -> None:
    """List the accounts."""
    from rich.console import Console
    from rich.table import Table

    table = Table("Id", "Name", "Role", "State")
    with signed_in(config, manager) as call:
        for account in call("GET", "/api/staff"):
            table.add_row(
                account["id"], account["name"], account["role"], "active" if account["active"] else "disabled"
            )
    Console(markup=False, emoji=False).print(table)


def _account(staff_id: str) -> str:
    return f"/api/staff/{quote(staff_id.lower(), safe='')}"
