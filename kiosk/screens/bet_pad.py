"""Bets by hand, under the seats: a tap for a usual amount, and a keypad for any other."""

from dealer_assist.api import Action, Felt, Input, SeatView
from dealer_assist.wording.language import say, say_in
from kiosk.art import theme
from kiosk.controller import Controller, Flow
from kiosk.form import Form
from kiosk.intents import Answer, Do, Order, Page
from kiosk.screens.fields import fields
from kiosk.screens.forms import onward
from kiosk.screens.keys import decimal_key, keypad
from kiosk.screens.parts import GLASS, Style, bottom_band, button, message
from kiosk.screens.payout import entry_halves, lower_half
from kiosk.stage.marks import Box, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile

_NARROWEST_KEY = 68


def entry_at(seat: SeatView) -> Action | None:
    return next((action for action in seat.actions if action.id == f"enter_bets:{seat.seat}"), None)


def seat_to_bet(felt: Felt, chosen: int | None) -> SeatView:
    """The dealer's choice, or else the first with a wrong bet, or the first that is empty."""
    if chosen:
        return felt.seats[chosen - 1]
    return min(felt.seats, key=lambda seat: (not seat.problems, seat.playing))


def bet_pad(felt: Felt, seat: SeatView, entry: Action, area: Rect) -> list[Tile]:
    rect, inputs = entry_halves(area)[1], entry.inputs
    tiles = _title(
        seat,
        area,
        more=any(not action.id.startswith(entry.id) for action in seat.actions) or bool(seat.problems),
    )
    cells = rect.grid(len(inputs), 1 if len(inputs) <= 4 else 2, 4, 124)
    if len(inputs) > 4 and len(inputs) % 2:  # The first has the most amounts, so it gets a whole row.
        left, right, *others = rect.grid(len(inputs) + 1, 2, 4, 124)
        cells = [Rect.around([left, right]), *others]
    next_empty = next((each.seat for each in felt.seats[seat.seat :] if not each.playing), seat.seat)
    for index, (field, cell) in enumerate(zip(inputs, cells, strict=True)):
        # After a seat's last bet the pad goes on by itself.
        last = field is inputs[-1] and (index == 0 or inputs[0].value)
        tiles += _amounts(entry, index, cell, seat.seat, next_empty if last else seat.seat)
    return tiles


def typed_bets(controller: Controller, flow: Flow, seat: SeatView, area: Rect) -> list[Tile]:
    left, right = entry_halves(area)
    go, bar = bottom_band(area).cut_right(340, 10)
    back, bar = bar.cut_left(170, 10)
    return [
        *_title(seat, area, more=False),
        *fields(flow.form, left, column=4),
        *keypad(right, decimal_key(flow.form)),
        button("back", back, say("Cancel"), Order.CANCEL, keys=("Esc",)),
        *message(bar, controller.message),
        onward(flow.form, go, say("Enter bets")),
    ]


def _title(seat: SeatView, area: Rect, more: bool) -> list[Tile]:
    plaque = lower_half(area)[0]
    corner, words = plaque.cut_right(130, 8) if more else (plaque, plaque)
    marks: list[Mark] = [
        Box(words, theme.PLAQUE, radius=12),
        Text(
            words.inset(12, 4),
            say_in("bet pad", "Seat {seat} bets", seat=seat.seat),
            30,
            theme.INK,
            True,
            "centre",
        ),
    ]
    return [
        Tile("heading", words, marks),
        *[button("more", corner, say_in("bet pad", "More"), Page("seat", seat.seat), keys=("Tab",))] * more,
    ]


def _amounts(entry: Action, index: int, rect: Rect, seat: int, then: int) -> list[Tile]:
    field = entry.inputs[index]
    name = field.path[-1]
    caption, row = rect.cut_top(min(rect.height - 46, 30))
    choices = field.choices[: int(row.width // _NARROWEST_KEY) - 2]
    none, *cells = row.columns(len(choices) + 2 - field.fixed, 4)
    words: list[Mark] = [
        Box(caption, GLASS, radius=6),
        Text(caption.inset(10, 1), field.label, 20, bold=True),
    ]
    # No bet stands without the first.
    cleared = _with(entry, entry.inputs if index == 0 else (field,), 0)
    tiles = [
        Tile(f"bet:{name}", caption, words),
        button(
            f"bet:{name}:0",
            none,
            say_in("bet pad", "None"),
            Do(cleared, then=then if index else seat),
            "quiet",
            size=18,
        ),
    ]
    if not field.fixed:
        typed = Do(entry, seat, then=seat, field=index)
        tiles.append(button(f"bet:{name}:other", cells.pop(), say_in("bet pad", "Other"), typed, size=18))
    for choice, cell in zip(choices, cells, strict=True):
        bet = Do(_with(entry, (field,), int(choice.value)), then=then)
        style: Style = "chosen" if choice.value == field.value else "normal"
        tiles.append(button(f"bet:{name}:{choice.value}", cell, choice.label, bet, style, size=28))
    return tiles


def _with(entry: Action, inputs: tuple[Input, ...], amount: int) -> Action:
    form = Form(inputs)
    for _ in inputs:
        form.edit(Answer(amount))
    return Action(id=entry.id, label=entry.label, command=form.fill(entry.command))
