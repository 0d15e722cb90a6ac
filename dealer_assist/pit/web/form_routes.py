"""What supervisors and managers do from the pages."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from dealer_assist.core.errors import InputError
from dealer_assist.pit.pages.rendering import round_url, shift_url
from dealer_assist.pit.typed.amounts import read_amount
from dealer_assist.pit.typed.cards import read_card
from dealer_assist.pit.web.console import TheConsole
from dealer_assist.pit.web.sessions import Manager, Supervisor, go_to
from dealer_assist.table import commands as c
from dealer_assist.wording.cards import holder_name
from dealer_assist.wording.language import say_in

router = APIRouter()

_Text = Annotated[str, Form()]
_Number = Annotated[int, Form()]
_Choice = Annotated[bool, Form()]
# Made with the page, so that a form sent twice acts once.
Once = Annotated[str | None, Form(pattern=r"^[0-9a-f]{32}$")]


async def _changed_fields(request: Request) -> dict[str, str]:
    """So that a page that was left open does not undo a later correction."""
    form = await request.form()
    return {name: str(value).strip() for name, value in form.items() if value != form.get(f"was:{name}")}


def _amount(text: str) -> int:
    try:
        return read_amount(text)
    except ValueError as error:
        raise InputError(str(error)) from None


def _card(place: str, text: str, suits: str) -> str:
    try:
        return read_card(text, suits)
    except ValueError as error:
        holder = holder_name(place, heading=True)
        raise InputError(say_in("field", "{name}: {fault}", name=holder, fault=error)) from None


@router.post("/live/acknowledge")
def acknowledge(
    frame: Supervisor,
    console: TheConsole,
    table: _Text,
    alert: _Number,
    others: Annotated[tuple[int, ...], Form()] = (),
) -> Response:
    console.command(table, c.Acknowledge(alert=alert, others=others), frame.viewer, None)
    return go_to("/")


@router.post("/live/dismiss")
def dismiss(frame: Supervisor, console: TheConsole, table: _Text, order: _Text) -> Response:
    console.pit.dismiss(table, order)
    console.refresh()
    return go_to("/")


@router.post("/live/answer")
def answer(
    frame: Supervisor,
    console: TheConsole,
    table: _Text,
    ask: _Number,
    approve: _Choice,
    reason: _Text = "",
    seen: _Text = "",
) -> Response:
    console.command(
        table, c.AnswerAsk(ask=ask, approve=approve, reason=reason, seen=seen), frame.viewer, None
    )
    return go_to("/")


@router.post("/live/withdraw")
def withdraw(frame: Supervisor, console: TheConsole, table: _Text, ask: _Number) -> Response:
    console.command(table, c.WithdrawAsk(ask=ask), frame.viewer, None)
    return go_to("/")


@router.post("/live/write-off")
def write_off(
    frame: Supervisor, console: TheConsole, table: _Text, round: _Number, seat: _Number, reason: _Text
) -> Response:
    console.command(table, c.WriteOff(round=round, seat=seat, reason=reason), frame.viewer, None)
    return go_to("/")


@router.post("/live/follow-clock")
def follow_clock(frame: Supervisor, console: TheConsole, table: _Text) -> Response:
    console.command(table, c.FollowClock(), frame.viewer, None)
    return go_to("/")


@router.post("/rounds/{table}/{number}/correct")
def correct_round(
    frame: Supervisor,
    console: TheConsole,
    table: str,
    number: int,
    fields: Annotated[dict[str, str], Depends(_changed_fields)],
    reason: _Text,
    seat: Annotated[int | None, Form()] = None,
    suits: _Text = "SHDC",
    once: Once = None,
) -> Response:
    cards = {name[5:]: text for name, text in fields.items() if name.startswith("card:") and text}
    cards = {place.replace("seat.", f"seat{seat}."): text for place, text in cards.items()}  # One left out.
    cards = {place: _card(place, text, suits) for place, text in cards.items()}
    amounts = {name[4:]: _amount(text or "0") for name, text in fields.items() if name.startswith("bet:")}
    correction = c.CorrectRound(round=number, cards=cards, seat=seat, amounts=amounts, reason=reason)
    console.command(table, correction, frame.viewer, once)
    return go_to("/")


@router.post("/shifts/{table}/{shift}/drop")
def count_drop(
    frame: Supervisor, console: TheConsole, table: str, shift: int, amount: _Text, once: Once = None
) -> Response:
    console.command(table, c.CountDrop(shift=shift, amount=_amount(amount)), frame.viewer, once)
    return go_to(shift_url(table, shift, sent=once))


@router.post("/meters/{keeper}/{meter}")
def adjust_meter(
    frame: Manager,
    console: TheConsole,
    keeper: str,
    meter: str,
    amount: _Number,
    reserve: _Number,
    reason: _Text,
    once: Once = None,
) -> Response:
    """The amounts are those that the page has read back, in hundredths."""
    command = c.AdjustMeter(meter=meter, amount=amount, reserve=reserve, reason=reason)
    console.command(keeper, command, frame.viewer, once)
    return go_to("/reports/meters")


@router.post("/rounds/{table}/{number}/notes")
def add_note(
    frame: Supervisor, console: TheConsole, table: str, number: int, text: _Text, once: Once = None
) -> Response:
    console.command(table, c.AddNote(round=number, text=text.replace("\r\n", "\n")), frame.viewer, once)
    return go_to(f"{round_url(table, number, sent=once)}#notes")


@router.post("/rounds/{table}/{number}/review")
def review(frame: Supervisor, console: TheConsole, table: str, number: int, once: Once = None) -> Response:
    console.command(table, c.MarkReviewed(round=number), frame.viewer, once)
    return go_to(f"{round_url(table, number, sent=once)}#notes")
