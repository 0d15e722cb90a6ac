"""The pages of staff and chips, and their forms."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import HTMLResponse

from dealer_assist.core.errors import InputError
from dealer_assist.pit.pages.rendering import Frame, render, url
from dealer_assist.pit.web.console import Console, TheConsole
from dealer_assist.pit.web.sessions import Manager, Supervisor, go_to
from dealer_assist.table.format.people import Person, Role

router = APIRouter()

_Text = Annotated[str, Form()]
_Choice = Annotated[bool, Form()]


@router.post("/chips")
def set_blocked(
    frame: Supervisor, console: TheConsole, uid: _Text, reason: _Text, block: _Choice
) -> Response:
    chips = console.pit.chips
    (chips.block if block else chips.unblock)([uid], reason, frame.viewer)
    return go_to(url("/chips", uid=uid))


@router.get("/staff")
def staff_page(frame: Manager, console: TheConsole, changed: str = "") -> Response:
    return HTMLResponse(_staff_page(frame, console, changed=changed))


@router.post("/staff")
def add_account(
    frame: Manager, console: TheConsole, id: _Text, name: _Text, role: Annotated[Role, Form()], secret: _Text
) -> Response:
    person = Person(id=id.strip().lower(), name=name.strip(), role=role)
    return _change(
        frame, console, person.id, lambda: console.pit.staff.add(person, secret, frame.viewer), person
    )


@router.post("/staff/{id}/secret")
def set_secret(frame: Manager, console: TheConsole, id: str, secret: _Text) -> Response:
    return _change(frame, console, id, lambda: console.pit.staff.set_secret(id, secret, frame.viewer))


@router.post("/staff/{id}/disable")
def disable_account(frame: Manager, console: TheConsole, id: str) -> Response:
    return _change(frame, console, id, lambda: console.pit.staff.disable(id, frame.viewer))


def _change(
    frame: Frame, console: Console, id: str, change: Callable[[], None], typed: Person | None = None
) -> Response:
    try:
        change()
    except InputError as error:
        return HTMLResponse(_staff_page(frame, console, faults=error.faults, typed=typed), 422)
    return go_to(url("/staff", changed=id))


def _staff_page(frame: Frame, console: Console, **given: object) -> str:
    staff = console.pit.staff
    values = {"changed": None, "faults": (), "typed": None} | given
    return render("staff.html", frame, people=staff.people(), kept_at_floor=staff.kept_at_floor, **values)
