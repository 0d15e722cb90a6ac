"""The pages of players, and their forms. The registry decides who may do what."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.responses import HTMLResponse

from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.players import names_for
from dealer_assist.pit.pages import players
from dealer_assist.pit.pages.rendering import player_url
from dealer_assist.pit.pages.report_periods import Choice
from dealer_assist.pit.web.console import Console, TheConsole
from dealer_assist.pit.web.sessions import Manager, Reader, Supervisor, go_to
from dealer_assist.pit.web.warnings import warning_for
from dealer_assist.registries.players import Listed, parse_number
from dealer_assist.table.format.sittings import Bar
from dealer_assist.wording.language import say

router = APIRouter(prefix="/players")

_Text = Annotated[str, Form()]
_Done = Literal["", "saved", "barred", "lifted", "erased", "erasing"]


def _asked(request: Request, frame: Reader, console: TheConsole) -> players.Asked:
    days = {
        name: request.query_params[name] for name in ("first_day", "last_day") if name in request.query_params
    }
    return players.Asked(
        frame, Choice.of(days), console.pit.players.kept_at_floor, warning_for(console, None)
    )


_Asked = Annotated[players.Asked, Depends(_asked)]


@router.get("")
def list_page(asked: _Asked, console: TheConsole, barred: bool = False) -> Response:
    return HTMLResponse(console.query(players.list_page, asked, "", barred))


@router.post("/find")
def find(asked: _Asked, console: TheConsole, words: Annotated[str, Form(max_length=200)] = "") -> Response:
    """It is posted, so that no name stands in an address."""
    return HTMLResponse(console.query(players.list_page, asked, words.strip()))


@router.post("")
def add(
    frame: Supervisor, asked: _Asked, console: TheConsole, number: _Text = "", name: _Text = ""
) -> Response:
    try:
        with open_for_reading(console.pit.journal) as db:  # A mistyped number must not rename somebody.
            if names_for(db, [own := parse_number(number)], frame.viewer):
                raise InputError(
                    "number: "
                    + say("player {number} is registered already. Change a name on their page", number=own)
                )
        console.pit.players.add([Listed(own, name)], frame.viewer)
    except InputError as error:
        refused = asked._replace(form=players.Form({"number": number, "name": name}, tuple(error.faults)))
        return HTMLResponse(console.query(players.list_page, refused), 422)
    return go_to(player_url(own, done="saved"))


@router.get("/{number}")
def player_page(
    asked: _Asked,
    console: TheConsole,
    number: str,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
    done: _Done = "",
) -> Response:
    return HTMLResponse(console.query(players.page, asked, number, skip, done))


@router.post("/{number}/name")
def name_player(
    frame: Supervisor, asked: _Asked, console: TheConsole, number: str, name: _Text = "", card: _Text = ""
) -> Response:
    def save() -> _Done:
        if not (name.strip() or card.strip()):
            raise InputError("name: " + say("fill this in. Only a manager erases a name"))
        console.pit.players.add([Listed(number, name, (card,))], frame.viewer)
        return "saved"

    return _change(asked, console, number, save, name=name, card=card)


@router.post("/{number}/bar")
def bar(
    frame: Supervisor,
    asked: _Asked,
    console: TheConsole,
    number: str,
    bar: Annotated[Bar, Form()],
    reason: _Text = "",
    until: _Text = "",
) -> Response:
    def save() -> _Done:
        console.pit.players.bar(number, bar, reason, _day(until), frame.viewer)
        return "barred"

    return _change(asked, console, number, save, bar=bar, reason=reason, until=until)


@router.post("/{number}/lift")
def lift(frame: Manager, asked: _Asked, console: TheConsole, number: str, reason: _Text = "") -> Response:
    def save() -> _Done:
        console.pit.players.lift(number, reason, frame.viewer)
        return "lifted"

    return _change(asked, console, number, save, lifting=reason)


@router.post("/{number}/erase")
def erase(frame: Manager, asked: _Asked, console: TheConsole, number: str) -> Response:
    return _change(
        asked,
        console,
        number,
        lambda: "erased" if console.pit.players.erase(number, frame.viewer) else "erasing",
    )


def _change(
    asked: players.Asked, console: Console, number: str, save: Callable[[], _Done], **typed: str
) -> Response:
    try:
        return go_to(player_url(number, done=save()))
    except InputError as error:
        faults = tuple(fault.replace("until:", "last_day:") for fault in error.faults)
        refused = asked._replace(form=players.Form(typed, faults))
        return HTMLResponse(console.query(players.page, refused, number), 422)


def _day(typed: str) -> date | None:
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        raise InputError("last_day: " + say("write a day, like 2026-06-15")) from None
