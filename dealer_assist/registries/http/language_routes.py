"""Everybody chooses their own language."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from dealer_assist import api
from dealer_assist.registries.http.callers import Accounts, Caller
from dealer_assist.view.projection import staff_member

router = APIRouter(prefix="/api", tags=["sign-in"])


class ChosenLanguage(api.Message):
    language: Annotated[str | None, Field(description="Such as fr. With null, the table's.")]


@router.get("/welcome")
async def welcome(staff: Accounts) -> api.Welcome:
    """Needs no token."""
    return api.Welcome(voice=staff.voice)


@router.post("/me/language")
def choose_language(caller: Caller, staff: Accounts, chosen: ChosenLanguage) -> api.StaffMember:
    """It follows them to every table of the floor."""
    staff.choose_language(caller, chosen.language)
    return staff_member(caller)
