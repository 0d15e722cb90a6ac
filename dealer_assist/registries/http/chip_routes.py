"""Supervisors keep the chip registry."""

from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field

from dealer_assist import api
from dealer_assist.registries.chips import BATCH_CHIPS, ChipRegistry
from dealer_assist.registries.http.callers import at_least
from dealer_assist.registries.reach import Reach
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.refusals import Forbidden

_Uid = Annotated[str, Field(max_length=40)]


class NewChips(api.Message):
    values: Annotated[dict[_Uid, int], Field(max_length=BATCH_CHIPS, description="In hundredths, by UID.")]


class ChosenChips(api.Message):
    uids: Annotated[tuple[_Uid, ...], Field(max_length=BATCH_CHIPS)]
    reason: str


class ChangedChips(api.Message):
    changed: int


Supervisor = Annotated[Person, Depends(at_least("supervisor", lambda: Forbidden("chips_for_supervisors")))]


def chip_routes(registry: ChipRegistry, runner: Runner) -> APIRouter:
    router = APIRouter(prefix="/api/chips", tags=["chips"])

    @router.get("/felt")
    def felt(supervisor: Supervisor) -> tuple[Stack, ...]:
        """The chips that the readers see now. A spot that cannot be read is left out."""
        return runner.felt()

    @router.get("/reach")
    def reach(supervisor: Supervisor, uid: _Uid | None = None) -> Reach:
        """On a floor, the changes that have yet to arrive somewhere."""
        return registry.reach(uid)

    @router.post("")
    def enrol(supervisor: Supervisor, chips: NewChips) -> ChangedChips:
        """Only a blocked chip can change its value."""
        return ChangedChips(changed=registry.enrol(chips.values, supervisor))

    @router.post("/block")
    def block(supervisor: Supervisor, chips: ChosenChips) -> ChangedChips:
        return ChangedChips(changed=registry.block(chips.uids, chips.reason, supervisor))

    @router.post("/unblock")
    def unblock(supervisor: Supervisor, chips: ChosenChips) -> ChangedChips:
        return ChangedChips(changed=registry.unblock(chips.uids, chips.reason, supervisor))

    return router
