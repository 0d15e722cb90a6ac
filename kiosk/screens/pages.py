"""The pages beside the table: the menu, one seat's actions, alerts, devices and pay tables."""

from collections.abc import Callable, Sequence

from dealer_assist.api import Action, GameView, Menu, MeterView, TableView
from dealer_assist.wording import formats
from dealer_assist.wording.formats import currency_sign
from dealer_assist.wording.language import N_, say, say_in
from kiosk.art import theme
from kiosk.controller import Controller
from kiosk.intents import TABLE, Do, Order, Page, Speak
from kiosk.screens import lists
from kiosk.screens.meter import meter_reading
from kiosk.screens.parts import (
    Style,
    banner,
    body,
    bottom_band,
    button,
    heading,
    message,
    panel,
    primary,
    rule,
    span,
    with_key,
)
from kiosk.screens.phrases import named, role_name
from kiosk.screens.players import players
from kiosk.screens.seats import SEAT_HEIGHT, seat_tile
from kiosk.stage.marks import Icon, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile

_ACTIONS_A_COLUMN = 6
_SIGNS_A_PAGE, _ROWS_A_SIGN = 4, 9
_CAGE = N_("The cage pays a share. All else comes from the tray")
_FREE_KEYS = "123456789BCEFGHIJKNQRSTUVWXYZ"  # The other letters open pages, or sign out.


def page(controller: Controller, view: TableView, area: Rect) -> list[Tile]:
    head, rest = body(area).cut_top(60, 12)
    go, bar = bottom_band(area).cut_right(340, 10)
    own, words = bar.cut_left(350, 10)
    title, explanation, tiles = _PAGES[controller.page.name](controller, view, rest, own)
    back = primary(go, say("Back to the table"), TABLE, keys=("Return", "Esc"))
    return [
        heading(head.cut_right(240, 10)[1], title, explanation),
        *tiles,
        *message(words, controller.message),
        back,
    ]


def _menu(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> lists.Content:
    columns = [
        (menu.title if start == 0 else "", items[start : start + _ACTIONS_A_COLUMN])
        for menu in view.menus
        for items in [_items(menu)]
        for start in range(0, len(items), _ACTIONS_A_COLUMN)
    ]
    tiles = [button("sign_out", bar.cut_left(220)[0], say("Sign out"), Order.SIGN_OUT, keys=("O",))]
    if len(view.languages) > 1:
        cell = bar.cut_left(220, 10)[1]
        tiles.append(button("languages", cell, say("Language"), Page("languages"), "quiet", keys=("F4",)))
    rect, foot = rect.cut_top(rect.height - 66, 8)
    listed = (
        (Page("tray"), say("Buy-ins, fills and credits"), 0),
        (Page("debts"), say_in("kiosk", "Owed"), len(view.debts)),
        (Page("requests"), say("Requests to the pit"), len(view.asks)),
    )
    for number, ((to, label, count), cell) in enumerate(
        zip(listed, foot.columns(3, 20), strict=True), start=1
    ):
        label = named(label, count) if count else label
        tiles.append(button(to.name, cell, label, to, "warning" if count else "quiet", keys=(f"F{number}",)))
    first = 1
    for (title, actions), column in zip(columns, rect.columns(len(columns), 20, 420), strict=True):
        head, rest = column.cut_top(30, 6)
        tiles.append(Tile(f"menu{first}", head, [Text(head, title.upper(), 17, theme.MUTED, bold=True)]))
        tiles += _actions(actions, rest.rows(_ACTIONS_A_COLUMN, 8)[: len(actions)], first)
        first += len(actions)
    return say("Menu"), say("{name} is dealing.", name=view.dealer.name) if view.dealer else "", tiles


def _languages(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> lists.Content:
    tiles = []
    for index, cell in enumerate(rect.grid(len(view.languages), 3, 10, 96)):
        choice = view.languages[index]
        style: Style = "chosen" if choice.value == view.voice.language else "normal"
        tile = button(
            f"language:{choice.value}", cell, choice.label, Speak(str(choice.value)), style, size=28
        )
        tiles.append(with_key(tile, _FREE_KEYS[index : index + 1]))
    return say("Language"), say("For you alone. The players' display keeps the table's."), tiles


def _items(menu: Menu) -> list[Action]:
    """One with no command cannot be chosen now, but keeps its place and its key."""
    offered = {action.id: action for action in menu.actions}
    return [offered.get(id) or Action(id=id, label=label, command={}) for id, label in menu.places] or list(
        menu.actions
    )


def _actions(
    actions: Sequence[Action], cells: Sequence[Rect], first: int = 1, seat: int | None = None
) -> list[Tile]:
    tiles = []
    for number, (action, cell) in enumerate(zip(actions, cells, strict=True), start=first):
        tile = button(
            action.id, cell, action.label, action.command and Do(action, seat), size=int(cell.height / 3.2)
        )
        tile = with_key(tile, _FREE_KEYS[number - 1 : number])
        *marks, label = tile.marks
        if action.approver and isinstance(label, Text):
            remark, words = label.rect.cut_bottom(18)
            signer = Text(remark, role_name(action.approver), 15, theme.GOLD)
            tile = tile._replace(marks=[*marks, label._replace(rect=words), signer])
        tiles.append(tile)
    return tiles


def _seat(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> lists.Content:
    seat = view.felt.seats[controller.page.number - 1]
    left, right = rect.cut_left(210, 28)
    tiles = [seat_tile(seat, left.cut_top(SEAT_HEIGHT)[0], None)]
    if problems := seat.alarms + seat.problems:
        top, right = right.cut_top(min(56 * len(problems), 168), 14)
        rows = zip(problems, top.rows(len(problems), 6), strict=True)
        tiles.append(
            Tile("problems", top, [mark for text, row in rows for mark in banner(row, text, "warning", 23)])
        )
    cells = right.grid(len(seat.actions), 2 if len(seat.actions) > 4 else 1, 10, 96)
    return (
        say("Seat {seat}", seat=seat.seat),
        seat.status,
        tiles + _actions(seat.actions, cells, seat=seat.seat),
    )


def _corrections(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> lists.Content:
    past = (controller.past or [])[controller.page.number]
    back = button(
        "back", bar.cut_left(220)[0], say_in("kiosk", "Back"), Page("recall", controller.page.number)
    )
    tiles = _actions(past.actions, rect.grid(len(past.actions), 3, 10, 88))
    return say("Correct round {round}", round=formats.number(past.number)), "", [*tiles, back]


def _devices(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> lists.Content:
    tiles = []
    cells = rect.grid(len(view.devices), 2 if len(view.devices) > 7 else 1, 8, 96)
    for index, (device, row) in enumerate(zip(view.devices, cells, strict=True)):
        sign, rest = row.inset(20, 6).cut_left(32, 18)
        name, state = rest.cut_left(rest.width * 0.22, 12)
        colour = theme.PAY if device.ok else theme.TAKE
        marks: list[Mark] = [panel(row), Icon(sign.centred(32, 32), "tick" if device.ok else "alert", colour)]
        marks.append(Text(name, device.name, 24, bold=True))
        if device.remedy:
            remedy, state = state.cut_bottom(state.height / 2)
            marks.append(Text(remedy, device.remedy, 21))
        marks.append(
            Text(state, device.problem or say_in("kiosk", "Working"), 22, colour, bold=not device.ok)
        )
        tiles.append(Tile(f"device:{index}", row, marks))
    return (
        say("Devices"),
        "" if view.devices else say("This table has none: cards and bets are entered by hand."),
        tiles,
    )


def _rules(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> lists.Content:
    game, signs = view.game, _signs(view.game, view.meter)
    pages = -(-len(signs) // _SIGNS_A_PAGE)
    across, number = -(-len(signs) // pages), min(controller.page.number, pages - 1)
    cells = zip(list(enumerate(signs))[number * across :], rect.columns(across, 16), strict=False)
    tiles = [Tile(f"sign:{index}", cell, _sign(*sign, cell)) for (index, sign), cell in cells]
    explanation = say("The house qualifies with {hand}.", hand=game.qualifier)
    if pages > 1:
        before, after = bar.columns(2, 10)
        onward = number + 1 < pages and Page("rules", number + 1)
        tiles.append(
            button("previous", before, say("‹  Previous"), number and Page("rules", number - 1), keys=("Up",))
        )
        tiles.append(button("more", after, say("More  ›"), onward, keys=("Down",)))
        explanation += " " + say("Page {page} of {pages}.", page=number + 1, pages=pages)
    return game.title, explanation, tiles


def _signs(
    game: GameView, meter: MeterView | None
) -> list[tuple[str, Sequence[tuple[str, str]], Sequence[str]]]:
    """Each sign's title, lines and notes. House rules that would crowd the limits get signs of their own."""
    limits = [(each.label, span(each)) for each in game.limits]
    rules = game.house_rules
    apart = range(0, len(rules), _ROWS_A_SIGN) if len(limits) + len(rules) > _ROWS_A_SIGN else ()
    return [
        *((say("{bet} pays", bet=table.label), table.lines, (table.otherwise,)) for table in game.pay_tables),
        *(
            [
                (
                    say("{bet} meter", bet=meter.label),
                    ((say_in("kiosk", "Now"), meter_reading(meter)), *game.meter_terms),
                    (say(_CAGE),),
                )
            ]
            if meter
            else []
        ),
        (say("Limits, {currency}", currency=currency_sign(game.currency)), limits, () if apart else rules),
        *((say("House rules"), (), rules[start : start + _ROWS_A_SIGN]) for start in apart),
    ]


def _sign(title: str, lines: Sequence[tuple[str, str]], notes: Sequence[str], rect: Rect) -> list[Mark]:
    # A narrow sign has smaller type throughout, so that its lines do not each shrink by themselves.
    less, share = (4, 0.58) if rect.width < 360 else (0, 0.52)
    head, rest = rect.inset(24, 14).cut_top(46, 4)
    marks: list[Mark] = [panel(rect), Text(head, title, 27 - less, theme.GOLD, bold=True)]
    rows = rest.rows(len(lines) + len(notes), 0, 56)
    for (label, value), row in zip(lines, rows, strict=False):
        # A long name takes the room that its odds leave.
        wanted = min(text_width(label, 22 - less) + 1, row.width - text_width(value, 25 - less, True) - 12)
        name, odds = row.cut_left(max(row.width * share, wanted))
        marks += [
            rule(row),
            Text(name, label, 22 - less),
            Text(odds.centred(odds.width, 30), value, 25 - less, bold=True, align="right"),
        ]
    for note, row in zip(notes, rows[len(lines) :], strict=True):
        marks += [rule(row), Text(row, note, 19 - less, theme.MUTED)]
    return marks


_PAGES: dict[str, Callable[[Controller, TableView, Rect, Rect], lists.Content]] = {
    "menu": _menu,
    "languages": _languages,
    "seat": _seat,
    "corrections": _corrections,
    "alerts": lists.alerts,
    "requests": lists.requests,
    "debts": lists.debts,
    "tray": lists.tray,
    "players": players,
    "devices": _devices,
    "rules": _rules,
}
