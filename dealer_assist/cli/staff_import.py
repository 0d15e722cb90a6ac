"""`staff import`: accounts from a list, which holds no PINs."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dealer_assist.cli.client import Call, ConfigFile, StaffId, ask_secret, signed_in
from dealer_assist.cli.lists import Ignored, Sheet, show_notes
from dealer_assist.cli.reach import tell_reach

if TYPE_CHECKING:
    from dealer_assist.registries.staff_lists import Listed
    from dealer_assist.table.format.people import Person


def import_staff(
    file: Annotated[Path, typer.Argument(help="A CSV or .xlsx file with the columns id, name and role.")],
    config: ConfigFile,
    manager: StaffId,
    ask_pins: Annotated[bool, typer.Option("--ask-pins", help="Let each new person type a PIN now.")] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Also change names and roles, and disable, as the list says.")
    ] = False,
    check: Annotated[bool, typer.Option("--check", help="Only show what would be done.")] = False,
    sheet: Sheet = None,
    ignored: Ignored = None,
) -> None:
    """Add the accounts of a list. Each is disabled until it has a PIN. Doing it again does no harm."""
    from dealer_assist.files.documents import reading
    from dealer_assist.files.spreadsheets import Choices
    from dealer_assist.registries.chips import refuse
    from dealer_assist.registries.staff_lists import read_staff

    people, notes = read_staff(file, Choices(sheet, ignored or ()))
    show_notes(notes, ask=not check)
    with signed_in(config, manager) as call:
        accounts = {account["id"]: account for account in call("GET", "/api/staff")}
        new = [each.person for each in people if each.active and each.person.id not in accounts]
        known = [each for each in people if each.person.id in accounts]
        changes = [(each, change) for each in known if (change := _change(each, accounts[each.person.id]))]
        own = manager.strip().lower()
        with reading(file):
            refuse(
                [fault for each, change in changes if (fault := _fault(each, change, own, update or check))]
            )
        for each, change in changes:
            if not check:
                _update(call, each)
            typer.echo(f"{each.person.id}: {change}")
        for person in new:
            typer.echo(f"{person.id}: {person.name}, {person.role}")
            if not check:
                _add(call, person, _ask_pin(person) if ask_pins else "")
        counts = (
            f"New: {len(new):,}. Changed: {len(changes):,}. Known already: {len(known) - len(changes):,}."
        )
        gone = len(people) - len(new) - len(known)
        typer.echo(
            counts + f" Not active, so left out: {gone:,}." * bool(gone) + " Nothing was done." * check
        )
        if not check:
            _name_the_disabled(call, {each.person.id for each in people if each.active})
            tell_reach(call, "/api/staff/reach")


def _change(listed: "Listed", account: dict[str, Any]) -> str:
    """A list never makes an account active: somebody may have had a reason to disable it."""
    pairs = [(account["name"], listed.person.name), (account["role"], listed.person.role)]
    if account["active"] and not listed.active:
        pairs.append(("active", "disabled"))
    return ", ".join(f"{old} becomes {new}" for old, new in pairs if old != new)


def _fault(listed: "Listed", change: str, own_id: str, allowed: bool) -> str | None:
    place = f"line {listed.line}: {listed.person.id}"
    if listed.person.id == own_id and not (listed.active and listed.person.role == "manager"):
        return f"{place} is your own account, so another manager must do this: {change}"
    return None if allowed else f"{place} has an account already. With --update, {change}"


def _update(call: Call, listed: "Listed") -> None:
    person = listed.person
    call("POST", f"/api/staff/{person.id}/change", {"name": person.name, "role": person.role})
    if not listed.active:
        call("POST", f"/api/staff/{person.id}/disable")


def _add(call: Call, person: "Person", pin: str) -> None:
    """Without a PIN, it gets a secret that nobody ever sees."""
    call("POST", "/api/staff", person.model_dump() | {"secret": pin or secrets.token_urlsafe(32)})
    if not pin:
        call("POST", f"/api/staff/{person.id}/disable")


def _ask_pin(person: "Person") -> str:
    question = f"PIN or password for {person.name}, or Enter for later"
    while pin := str(typer.prompt(question, "", hide_input=True, show_default=False, err=True)):
        if not 4 <= len(pin) <= 256:
            typer.echo("A PIN or password has 4 to 256 characters.", err=True)
        elif pin == ask_secret("Once more"):
            break
        else:
            typer.echo("The two differ.", err=True)
    return pin


def _name_the_disabled(call: Call, wanted: set[str]) -> None:
    if ids := [
        each["id"] for each in call("GET", "/api/staff") if each["id"] in wanted and not each["active"]
    ]:
        typer.echo(f"Disabled until they get a PIN, by `staff set-pin` or in the console: {', '.join(ids)}")
