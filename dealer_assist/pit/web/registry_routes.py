"""The pages of staff and chips, and their forms. A refused form comes back filled in, but for a PIN."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import HTMLResponse

from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import open_for_reading
from dealer_assist.pit.pages import chips
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render, url
from dealer_assist.pit.web import import_routes
from dealer_assist.pit.web.console import Console, TheConsole
from dealer_assist.pit.web.form_routes import Once
from dealer_assist.pit.web.sessions import Manager, Reader, Supervisor, go_to
from dealer_assist.table.format.people import Person, Role
from dealer_assist.table.refusals import Refusal
from dealer_assist.wording.devices import BADGE_READER
from dealer_assist.wording.refusals import refusal_text
from dealer_assist.wording.registries import source_text

router = APIRouter()
router.include_router(import_routes.router)

_Text = Annotated[str, Form()]
_Role = Annotated[Role, Form()]


@router.get("/chips")
def chips_page(frame: Reader, console: TheConsole, uid: str = "") -> Response:
    return _chips_page(frame, console, chips.Typed(uid))


@router.post("/chips")
def set_blocked(
    frame: Supervisor, console: TheConsole, uid: _Text, block: Annotated[bool, Form()], reason: _Text = ""
) -> Response:
    registry = console.pit.chips
    try:
        (registry.block if block else registry.unblock)([uid], reason, frame.viewer)
    except InputError as error:
        return _chips_page(frame, console, chips.Typed(uid, reason, error.faults))
    return go_to(url("/chips", uid=uid))


def _chips_page(frame: Frame, console: Console, typed: chips.Typed) -> Response:
    html = console.query(chips.page, frame, typed, console.pit.staff.kept_at_floor)
    return HTMLResponse(html, 422 if typed.faults else 200)


@router.get("/staff")
def staff_page(frame: Manager, console: TheConsole, changed: str = "") -> Response:
    return HTMLResponse(_staff_page(frame, console, changed=changed))


@router.post("/staff")
def add_account(
    frame: Manager,
    console: TheConsole,
    role: _Role,
    id: _Text = "",
    name: _Text = "",
    secret: _Text = "",
    once: Once = None,
) -> Response:
    person = Person(id=id.strip().lower(), name=name.strip(), role=role)
    staff = console.pit.staff
    return _change(
        frame, console, person.id, lambda: staff.add(person, secret, frame.viewer, once), added=person
    )


@router.post("/staff/{id}/change")
def change_account(
    frame: Manager,
    console: TheConsole,
    id: str,
    role: _Role,
    name: _Text = "",
    was_name: _Text = "",
    was_role: _Text = "",
) -> Response:
    """Only what was edited, so that a page that was left open does not give back a role."""
    person = Person(id=id, name=name.strip(), role=role)
    edits = person.name if name != was_name or not name else None, role if role != was_role else None
    staff = console.pit.staff
    answer = _change(
        frame, console, id, lambda: staff.change(id, *edits, frame.viewer), opened=id, edited=person
    )
    stepped_down = id == frame.viewer.id and (frame.viewer, True) not in staff.people() and role != "manager"
    return go_to("/") if stepped_down else answer


@router.post("/staff/{id}/secret")
def set_secret(frame: Manager, console: TheConsole, id: str, secret: _Text = "") -> Response:
    return _change(
        frame, console, id, lambda: console.pit.staff.set_secret(id, secret, frame.viewer), opened=id
    )


@router.post("/staff/{id}/disable")
def disable_account(frame: Manager, console: TheConsole, id: str) -> Response:
    return _change(frame, console, id, lambda: console.pit.staff.disable(id, frame.viewer))


@router.post("/staff/{id}/enable")
def enable_account(frame: Manager, console: TheConsole, id: str) -> Response:
    return _change(frame, console, id, lambda: console.pit.staff.enable(id, frame.viewer))


@router.post("/staff/{id}/badge")
def enrol_badge(
    frame: Manager, console: TheConsole, id: str, secret: _Text = "", table: _Text = ""
) -> Response:
    """With a `table`, it answers once a card has touched that table's reader."""
    badges = console.pit.staff.badges
    enrol = partial(badges.enrol_touched, id, table) if table else partial(badges.enrol, id, secret)
    return _change(frame, console, id, partial(enrol, frame.viewer), opened=id)


@router.post("/staff/{id}/badge/block")
def set_badge_blocked(
    frame: Manager,
    console: TheConsole,
    id: str,
    badge: _Text,
    block: Annotated[bool, Form()],
    reason: _Text = "",
) -> Response:
    badges = console.pit.staff.badges
    change = partial(badges.block if block else badges.unblock, badge, reason, frame.viewer)
    return _change(frame, console, id, change, opened=id)


def _change(
    frame: Frame, console: Console, id: str, change: Callable[[], object], **typed: object
) -> Response:
    try:
        change()
    except InputError as error:
        return HTMLResponse(_staff_page(frame, console, faults=error.faults, **typed), 422)
    except Refusal as refusal:
        return HTMLResponse(_staff_page(frame, console, faults=[refusal_text(refusal)], **typed), 409)
    return go_to(url("/staff", changed=id))


def _staff_page(frame: Frame, console: Console, **given: object) -> str:
    staff = console.pit.staff
    with open_for_reading(console.pit.journal) as db:
        zone = Directory(db).zone()
    people = staff.people()
    values = dict.fromkeys(("changed", "faults", "added", "edited", "opened")) | given
    return render(
        "staff.html",
        frame,
        people=people,
        lock_outs=staff.lock_outs(),
        source_text=partial(source_text, names={person.id: person.name for person, _ in people}),
        reach=staff.reach().joined(staff.badges.reach()),
        badges=staff.badges.all(),
        readers=[
            tile.table
            for tile in console.pit.tiles()
            if tile.view and any(device.name == BADGE_READER for device in tile.view.devices)
        ],
        kept_at_floor=staff.kept_at_floor,
        zone=zone,
        **values,
    )
