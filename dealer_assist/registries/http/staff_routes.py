"""Managers keep the accounts."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import SecretStr

from dealer_assist import api
from dealer_assist.registries.http.callers import Accounts, at_least
from dealer_assist.registries.reach import Reach
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import Forbidden

router = APIRouter(prefix="/api/staff", tags=["staff"])


class Account(api.StaffMember):
    active: bool
    locked_out: bool = False  # Here, or at a table of this floor.


class ChangedAccount(api.Message):
    name: str | None = None
    role: api.Role | None = None


class NewAccount(api.StaffMember):
    secret: SecretStr


class NewSecret(api.Message):
    secret: SecretStr


Manager = Annotated[Person, Depends(at_least("manager", lambda: Forbidden("accounts_for_managers")))]


@router.get("")
def accounts(manager: Manager, staff: Accounts) -> list[Account]:
    locked = staff.lock_outs()
    return [
        Account(**person.model_dump(), active=active, locked_out=person.id in locked)
        for person, active in staff.people()
    ]


@router.get("/reach")
def reach(manager: Manager, staff: Accounts, id: str | None = None) -> Reach:
    """On a floor, the changes that have yet to arrive somewhere."""
    return staff.reach(id)


@router.post("", status_code=204)
def add_account(manager: Manager, staff: Accounts, account: NewAccount) -> None:
    person = Person(id=account.id, name=account.name, role=account.role)
    staff.add(person, account.secret.get_secret_value(), manager)


@router.post("/{staff_id}/secret", status_code=204)
def set_secret(manager: Manager, staff: Accounts, staff_id: str, new: NewSecret) -> None:
    """Also lifts a lock-out, and makes a disabled account active again."""
    staff.set_secret(staff_id, new.secret.get_secret_value(), manager)


@router.post("/{staff_id}/change", status_code=204)
def change_account(manager: Manager, staff: Accounts, staff_id: str, new: ChangedAccount) -> None:
    staff.change(staff_id, new.name, new.role, manager)


@router.post("/{staff_id}/enable", status_code=204)
def enable_account(manager: Manager, staff: Accounts, staff_id: str) -> None:
    staff.enable(staff_id, manager)


@router.post("/{staff_id}/disable", status_code=204)
def disable_account(manager: Manager, staff: Accounts, staff_id: str) -> None:
    staff.disable(staff_id, manager)
