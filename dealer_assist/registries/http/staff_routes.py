"""Managers keep the accounts."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import SecretStr

from dealer_assist import api
from dealer_assist.registries.http.callers import Accounts, Caller
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import Forbidden

router = APIRouter(prefix="/api/staff", tags=["staff"])


class Account(api.StaffMember):
    active: bool


class NewAccount(api.StaffMember):
    secret: SecretStr


class NewSecret(api.Message):
    secret: SecretStr


async def _manager(caller: Caller) -> Person:
    if caller.role != "manager":
        raise Forbidden("accounts_for_managers")
    return caller


Manager = Annotated[Person, Depends(_manager)]


@router.get("")
def accounts(manager: Manager, staff: Accounts) -> list[Account]:
    return [Account(**person.model_dump(), active=active) for person, active in staff.people()]


@router.post("", status_code=204)
def add_account(manager: Manager, staff: Accounts, account: NewAccount) -> None:
    person = Person(id=account.id, name=account.name, role=account.role)
    staff.add(person, account.secret.get_secret_value(), manager)


@router.post("/{staff_id}/secret", status_code=204)
def set_secret(manager: Manager, staff: Accounts, staff_id: str, new: NewSecret) -> None:
    """Also lifts a lock-out, and makes a disabled account active again."""
    staff.set_secret(staff_id, new.secret.get_secret_value(), manager)


@router.post("/{staff_id}/disable", status_code=204)
def disable_account(manager: Manager, staff: Accounts, staff_id: str) -> None:
    staff.disable(staff_id, manager)
