"""Managers keep the badges, and a supervisor can block one. No number is ever given back."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field, SecretStr

from dealer_assist import api
from dealer_assist.core.errors import InputError
from dealer_assist.registries.badges import Badge
from dealer_assist.registries.http.callers import Accounts, at_least
from dealer_assist.registries.http.staff_routes import Manager
from dealer_assist.registries.reach import Reach
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import Forbidden
from dealer_assist.wording.language import say

router = APIRouter(prefix="/api/badges", tags=["badges"])

_Id = Annotated[str, Field(max_length=64)]


class ListedBadge(api.Message):
    id: str
    holder: str
    name: str
    blocked: bool
    reason: str


class NewBadge(api.Message):
    holder: _Id
    number: Annotated[SecretStr, Field(max_length=256)] | None = None
    table: Annotated[_Id | None, Field(description="Instead: wait for a card at its reader.")] = None


class ChosenBadge(api.Message):
    id: Annotated[_Id, Field(description="To block all of a person's, the staff id.")]
    reason: str


_Supervisor = Annotated[Person, Depends(at_least("supervisor", lambda: Forbidden("badges_for_supervisors")))]


@router.get("")
def badges(manager: Manager, staff: Accounts) -> list[ListedBadge]:
    return list(map(_listed, staff.badges.all()))


@router.get("/reach")
def reach(supervisor: _Supervisor, staff: Accounts, id: _Id | None = None) -> Reach:
    """On a floor, the changes that have yet to arrive somewhere."""
    return staff.badges.reach(id)


@router.post("")
def enrol(manager: Manager, staff: Accounts, new: NewBadge) -> ListedBadge:
    """Only a blocked badge can get a new holder, and it stays blocked."""
    if new.number is not None and new.table is None:
        return _listed(staff.badges.enrol(new.holder, new.number.get_secret_value(), manager))
    if new.table is not None and new.number is None:
        return _listed(staff.badges.enrol_touched(new.holder, new.table, manager))
    raise InputError(say("Give either number or table."))


@router.post("/block")
def block(supervisor: _Supervisor, staff: Accounts, chosen: ChosenBadge) -> list[ListedBadge]:
    """Answers with those that were not blocked before."""
    return list(map(_listed, staff.badges.block(chosen.id, chosen.reason, supervisor)))


@router.post("/unblock")
def unblock(manager: Manager, staff: Accounts, chosen: ChosenBadge) -> ListedBadge:
    return _listed(staff.badges.unblock(chosen.id, chosen.reason, manager))


def _listed(badge: Badge) -> ListedBadge:
    return ListedBadge.model_validate(badge._asdict())
