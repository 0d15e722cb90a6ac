"""Who is rated at which seat. It has a page of its own, so that no tap of play ever seats a player."""

from dealer_assist.api import Action, Seating, SeatView, SittingView, TableView
from dealer_assist.wording.language import N_, say, say_in
from kiosk.art import theme
from kiosk.controller import Controller
from kiosk.form import PLAYER, label_of
from kiosk.intents import Do, Page
from kiosk.screens import lists
from kiosk.screens.keys import keypad
from kiosk.screens.parts import button, panel
from kiosk.screens.phrases import at_seat
from kiosk.stage.marks import Box, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile

_KEYS = ("Del", "F8", "F9", "F10", "F11", "F12")  # F1 to F7 are the seats.
_HINTS = (
    N_("Hold a card to the reader. If it does not show, type its number. Then tap the seat."),
    N_("Tap a rated player for a pause, a move, a buy-in or earlier rounds."),
)


def players(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> lists.Content:
    seating, typed = view.seating, controller.player.shown(PLAYER).strip()
    waiting = (typed or seating.card) if seating else None
    top, rest = rect.cut_top(204, 14)
    tiles = []
    for seat, cell in zip(view.felt.seats, top.columns(len(view.felt.seats), 8), strict=True):
        foot, head = cell.cut_bottom(58, 6)
        tiles += [
            _seat(controller, seat, seating, waiting, head),
            _act(controller, seat, seating, waiting, foot),
        ]
    if seating is None:
        return say("Players"), say("Players are seated by the dealer, while the table is open."), tiles
    left, right = rest.cut_left(rest.width * 0.42, 24)
    number, keys = left.cut_top(66, 8)
    tiles.append(_number(number, typed, seating.card))
    tiles += _keys(keys, Do(seating.by_form, then=controller.chosen_seat))
    chosen = view.felt.seats[controller.page.number - 1] if controller.page.number else None
    if chosen and chosen.sitting:
        tiles += _actions(controller, chosen.seat, chosen.sitting, right)
    else:
        rows = zip(_HINTS, right.inset(32, 60).rows(len(_HINTS), 16), strict=True)
        tiles.append(
            Tile("hint", right, [panel(right), *(Text(at, say(text), 23, theme.MUTED) for text, at in rows)])
        )
    return say("Players"), say("Tap the seat of player {player}.", player=waiting) if waiting else "", tiles


def _seating(controller: Controller, seating: Seating, seat: int, player: str | None) -> Do:
    command = seating.command | {"seat": seat} | ({"player": player} if player else {})
    # The seat that the dealer is paying, or typing for, stays in front.
    return Do(
        Action(id="seat_player", label=say("Rate a player"), command=command), then=controller.chosen_seat
    )


def _seat(
    controller: Controller, seat: SeatView, seating: Seating | None, waiting: str | None, rect: Rect
) -> Tile:
    sitting = seat.sitting
    intent: object = None
    if seating and sitting:
        intent = Page("players", seat.seat)
    elif seating and waiting:
        intent = _seating(controller, seating, seat.seat, waiting)
    offered, chosen = isinstance(intent, Do), bool(sitting) and controller.page.number == seat.seat
    fill = "#2b2512" if offered else theme.RAISED if sitting else theme.PANEL
    edge = theme.GOLD if offered else theme.TEXT if chosen else theme.LINE if sitting else theme.RAISED
    head, rest = rect.inset(10).cut_top(40, 6)
    disc, state = head.cut_left(40, 6)
    first, second = rest.cut_top(44, 2)
    label, colour = (
        (sitting.label, theme.MUTED if sitting.paused else theme.PUSH)
        if sitting
        else (say("Seat here"), theme.GOLD)
        if offered
        else (say_in("seat", "Not rated"), theme.FAINT)
    )
    marks: list[Mark] = [
        Box(rect, fill, edge, 14, 3 if offered or chosen else 1),
        Box(disc, None, theme.GOLD, 20, 2),
        Text(disc, str(seat.seat), 23, theme.GOLD, True, "centre"),
        Text(state, say("Has a bet") if seat.playing else "", 16, theme.MUTED, align="right"),
        Text(first, label, 28 if sitting else 22, colour, bool(sitting or offered), "centre"),
        Text(second, sitting.note if sitting else "", 16, theme.MUTED, align="centre"),
    ]
    return Tile(f"player{seat.seat}", rect, marks, intent, (f"F{seat.seat}",))


def _act(
    controller: Controller, seat: SeatView, seating: Seating | None, waiting: str | None, rect: Rect
) -> Tile:
    sitting, name = seat.sitting, f"act{seat.seat}"
    if not sitting:
        return button(name, rect, say("Guest"), seating and _seating(controller, seating, seat.seat, None))
    if seating and waiting and (waiting != sitting.player or sitting.paused):
        label = say_in("seat", "Resume") if waiting == sitting.player else say_in("seat", "Replace")
        return button(name, rect, label, _seating(controller, seating, seat.seat, waiting), "shortcut")
    leave = sitting.leave
    return button(name, rect, leave.label if leave else "", leave and Do(leave, then=controller.chosen_seat))


def _number(rect: Rect, typed: str, card: str | None) -> Tile:
    caption, value = rect.inset(14, 6).cut_left(170, 8)
    marks: list[Mark] = [
        Box(rect, theme.RAISED, theme.GOLD, 10, 3),
        Text(caption, say("Card of player") if card and not typed else label_of(PLAYER), 18, theme.MUTED),
        Text(value, typed or card or "", 34, bold=True, align="right"),
    ]
    return Tile("number", rect, marks)


def _keys(rect: Rect, with_letters: Do) -> list[Tile]:
    *keys, erase, onward = keypad(rect, ("abc", with_letters))
    whole = erase.rect._replace(height=onward.rect.bottom - erase.rect.y)
    erase = button(erase.name, whole, "", erase.intent, "quiet", size=30, keys=erase.keys, icon="erase")
    return [*keys, erase._replace(repeats=True)]


def _actions(controller: Controller, seat: int, sitting: SittingView, rect: Rect) -> list[Tile]:
    head, rest = rect.cut_top(66, 8)
    tiles = [Tile("chosen", head, [Text(head, at_seat(seat, sitting.label), 28, bold=True)])]
    # Leaving too, since a card that waits takes its place under the seat.
    actions = [*filter(None, [sitting.leave]), *sitting.actions]
    for action, cell, key in zip(actions, rest.grid(len(actions), 2, 8, 80), _KEYS, strict=False):
        intent = Do(action, seat, then=controller.chosen_seat)
        tiles.append(button(action.command["type"], cell, action.label, intent, size=23, keys=(key,)))
    return tiles
