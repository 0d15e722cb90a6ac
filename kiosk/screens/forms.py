"""The guided flow for any action, and the sign-in: the answers on the left, the keys on the right."""

from string import ascii_uppercase

from dealer_assist.api import Input
from dealer_assist.wording.formats import money
from dealer_assist.wording.language import say, say_in
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.controller import Controller, Flow
from kiosk.form import SECRET, Form
from kiosk.intents import Answer, Do, GoTo, Order, Switch
from kiosk.screens.fields import fields, side_by_side
from kiosk.screens.keys import decimal_key, deck, keyboard, keypad
from kiosk.screens.parts import Style, body, bottom_band, button, heading, ink_of, message, primary, with_key
from kiosk.screens.phrases import at_seat
from kiosk.screens.terms import read_back, summary
from kiosk.stage.marks import Card, Mark, Suit
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile


def sign_in(controller: Controller, area: Rect) -> list[Tile]:
    left, right = body(area).inset(0, 40).cut_left(area.width * 0.33, 32)
    brand, answers = left.cut_top(290, 10)
    suits, words = brand.inset(0, 40).cut_top(40, 20)
    name, hint = words.cut_top(70)
    marks: list[Mark] = [
        Suit(cell, suit, theme.GOLD) for suit, cell in zip("shcd", suits.columns(4, 12, 40), strict=True)
    ]
    marks += [
        Text(name, "Dealer Assist", 56, bold=True),
        Text(hint, say("Sign in to deal."), 24, theme.MUTED),
    ]
    go, words = bottom_band(area).cut_right(340, 10)
    return [
        Tile("heading", brand, marks),
        *fields(controller.sign_in, answers),
        *_editor(controller, controller.sign_in, right.inset(0, 40)),
        *message(words, controller.message),
        onward(controller.sign_in, go, say("Sign in")),
    ]


def flow(controller: Controller, flow: Flow, area: Rect) -> list[Tile]:
    if flow.doubt:
        return read_back(controller, flow, flow.doubt, area)
    action, form = flow.action, flow.form
    head, rest = body(area).cut_top(60, 12)
    crowded = flow.signature or side_by_side(form.inputs)
    left, right = rest.cut_left(area.width * (0.45 if crowded else 0.36), 24)
    go, bar = bottom_band(area).cut_right(340, 10)
    back, bar = bar.cut_left(170, 10)
    label = say_in("kiosk", "Back") if flow.signature and action.inputs else say("Cancel")
    tiles = [
        heading(head, at_seat(flow.seat, action.label) if flow.seat else action.label, action.explanation),
        button("back", back, label, Order.CANCEL, keys=("Esc",)),
    ]
    if flow.signature:
        terms, left = left.cut_top(left.height - 176, 8)
        pit, bar = bar.cut_right(200, 10)
        tiles += [
            summary(flow, terms),
            button("ask_pit", pit, say("Ask the pit"), Order.ASK_PIT, keys=("F1",)),
        ]
    else:
        for number, other in enumerate(flow.others[:2], start=1):
            cell, bar = bar.cut_right(170, 10)
            tiles.append(button(other.id, cell, other.label, Do(other, flow.seat), keys=(f"F{number}",)))
    if (total := form.chips_total) is not None:
        foot, left = left.cut_bottom(60, 6)
        words, amount = foot.inset(16, 0).cut_left(170)
        marks = [
            Text(words, say("Total chips"), 26, theme.MUTED),
            Text(amount, money(total), 42, theme.GOLD, True, "right"),
        ]
        tiles.append(Tile("total", foot, marks))
    finish = say("Approve") if flow.signature else say("Get approval") if action.approver else action.label
    if (choices := form.current.choices) and choices[0].card:  # Up to a whole table of cards.
        tiles += _choices(form, form.current, rest, 4 if len(choices) <= 28 else 6, 100)
    else:
        tiles += fields(form, left) + _editor(controller, form, right)
    return [*tiles, *message(bar, controller.message), onward(form, go, finish)]


def onward(form: Form, rect: Rect, finish: str) -> Tile:
    if form.lacking is None:
        # Return walks through a count: a zero that was never looked at must not be sent.
        counting = form.current.chip and form.index + 1 < len(form.inputs)
        return primary(rect, finish, Order.SUBMIT, keys=() if counting else ("Return",))
    if form.lacking == form.index:
        return primary(rect, finish, None, keys=("Return",))
    return primary(rect, say_in("kiosk", "Next"), GoTo(form.lacking), keys=("Return",))


def _editor(controller: Controller, form: Form, rect: Rect) -> list[Tile]:
    field = form.current
    if field.kind == "card":
        return deck(rect.cut_top(380)[0], field.label, controller.rank, ())
    if field.kind == "choice":
        return _choices(form, field, rect, 1 if len(field.choices) <= 4 else 3, 100)
    tiles = []
    if field.choices:
        across = min(len(field.choices), 2 if field.kind == "text" else 8)
        top, rest = rect.cut_top(-(-len(field.choices) // across) * 70 + 14 * (field.kind != "text"), 16)
        tiles, rect = _choices(form, field, top, across, 84), rest
    if field.kind == "text" and form.layer != "digits":
        return tiles + keyboard(rect.cut_top(min(rect.height, 440))[0], form.layer)
    extra = (
        ("abc", Switch("letters"))
        if field == SECRET
        else decimal_key(form)
        if field.kind == "amount"
        else None
    )
    return tiles + keypad(rect.cut_top(min(rect.height, 440))[0], extra, field.signed)


def _choices(form: Form, field: Input, rect: Rect, across: int, tallest: float) -> list[Tile]:
    tiles = []
    for index, cell in enumerate(rect.grid(len(field.choices), across, 7, tallest)):
        choice, size = field.choices[index], 30 if field.kind == "amount" else 22
        style: Style = "chosen" if form.value(field) == choice.value else "shortcut"
        tile = button(f"choice:{choice.value}", cell, choice.label, Answer(choice.value), style, size=size)
        if field.kind == "choice":  # The others can be typed.
            tile = with_key(tile, ascii_uppercase[index : index + 1])
        if choice.card:
            *marks, label = tile.marks
            face, words = label.rect.cut_right(min(label.rect.height, 70) / ASPECT, 4)
            card = Card(face.centred(face.width, face.width * ASPECT), choice.card)
            tile = tile._replace(marks=[*marks, Text(words, choice.label, size, ink_of(style), True), card])
        tiles.append(tile)
    return tiles
