"""The seven seats, on an arc as the dealer sees them."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from dealer_assist.api import BetView, Felt, Payout, PayoutLine, SeatView, SittingView
from dealer_assist.wording.formats import money
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.intents import Do
from kiosk.screens.cards import fitted_row
from kiosk.screens.parts import MARGIN, Style, button, rule
from kiosk.screens.phrases import named
from kiosk.screens.verdicts import STATUSES, Verb, bottom_line, is_for_the_cage, verb_of
from kiosk.stage.marks import Box, Chips, Icon, IconName, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import NARROWEST, Text, text_width
from kiosk.stage.tiles import Tile

SEAT_HEIGHT = 286
_DROP = (64, 24, 3, 0, 3, 24, 64)
_CARD = 45
_LABEL = 46  # The room for a bet's name beside a full-size chip.
_BUTTONS = 50
_MANY_BETS = 5


class _Look(NamedTuple):
    """Each differs by its edge and its sign too, so that it needs no colour."""

    edge: str
    thickness: float
    fill: str | None  # Of its tag.
    ink: str
    sign: IconName | None


_ALARM = _Look(theme.ALARM, 7, theme.STOP, theme.TEXT, "stop")
_WARNING = _Look(theme.WARNING, 4, theme.WARNING, theme.INK, "alert")  # Dashed.
_FOLD = _Look(theme.LINE, 1, None, theme.MUTED, "cross")
_NEXT = _Look(theme.GOLD, 3, theme.RAISED, theme.TEXT, None)
_PLAIN = _Look("#55e9c46f", 1, theme.RAISED, theme.TEXT, None)


def seat_tiles(
    felt: Felt,
    area: Rect,
    intent: Callable[[SeatView], object],
    in_hand: int | None,
    live: bool = True,
    by_hand: bool = False,
    buttons: bool = True,
) -> list[Tile]:
    """The seats, and after them their buttons. At a table `by_hand`, a typed bet is nothing to remark."""
    cells = Rect(MARGIN, 66, area.width - 2 * MARGIN, SEAT_HEIGHT).columns(len(_DROP), 7)
    tiles, below = [], []
    for seat, cell, drop in zip(felt.seats, cells, _DROP, strict=True):
        rect = cell.moved(0, drop)
        if seat.buttons and buttons:
            row, rect = rect.cut_bottom(_BUTTONS, 4)
            for action, place in zip(seat.buttons, row.columns(len(seat.buttons), 4), strict=True):
                style: Style = "chosen" if action.chosen else "normal"
                below.append(button(action.id, place, action.label, Do(action), style, size=26))
        tiles.append(seat_tile(seat, rect, intent(seat), seat.seat == in_hand, live, by_hand))
    if in_hand:
        for left, right in pairwise(sorted(felt.paying_order)):
            if in_hand in (left, right):
                beside, key = (left, "Left") if in_hand == right else (right, "Right")
                tiles[beside - 1] = tiles[beside - 1]._replace(keys=(str(beside), key))
    return tiles + below


def seat_tile(
    seat: SeatView,
    rect: Rect,
    intent: object,
    in_hand: bool = False,
    live: bool = True,
    by_hand: bool = False,
) -> Tile:
    occupied = seat.playing or seat.problems or seat.alarms
    marks = _occupied(seat, rect, in_hand, live, by_hand) if occupied else _empty(seat, rect, in_hand)
    if seat.sitting:
        marks += _rated(seat.sitting, rect)
    return Tile(f"seat{seat.seat}", rect, marks, intent, (str(seat.seat),) if intent else ())


def _rated(sitting: SittingView, rect: Rect) -> list[Mark]:
    """A small card that lies on the seat's upper edge, and is hollow in a pause."""
    card = Rect(rect.x + rect.width / 2 - 13, rect.y, 26, 6)
    return [Box(card, theme.NIGHT if sitting.paused else theme.PUSH, theme.PUSH, 3, 1.2)]


def _empty(seat: SeatView, rect: Rect, in_hand: bool) -> list[Mark]:
    ring = rect.centred(64, 64)
    marks: list[Mark] = [
        Box(rect, "#66061511", _NEXT.edge if in_hand else "#30e9c46f", 14, _NEXT.thickness if in_hand else 1),
        Box(ring, theme.GOLD if in_hand else None, "#66e9c46f", 32, 2),
        Text(ring, str(seat.seat), 30, theme.INK if in_hand else "#a0e9c46f", bold=True, align="centre"),
    ]
    return [*marks, Icon(ring.centred(28, 28).moved(0, 56), "next", theme.GOLD)] if in_hand else marks


def _look(seat: SeatView, in_hand: bool, live: bool) -> _Look:
    payout = seat.payout if live else None
    if seat.alarms or (payout and payout.signer):
        return _ALARM
    if seat.problems or (payout and payout.status == "wrong"):
        return _WARNING
    return _NEXT if in_hand else _FOLD if seat.folds and not seat.undecided else _PLAIN


def _occupied(seat: SeatView, rect: Rect, in_hand: bool, live: bool, by_hand: bool) -> list[Mark]:
    payout, look = seat.payout, _look(seat, in_hand, live)
    # The game decides how tight a seat is, so that all look alike.
    tight = len(seat.bets) > _MANY_BETS
    top, rest = rect.inset(8, 6 if tight else 8).cut_top(75 if tight else 100, 1)
    foot, rows = rest.cut_bottom(32 if tight else 38, 3) if rect.height == SEAT_HEIGHT else (None, rest)
    sign: tuple[IconName, str] | None = ("next", theme.GOLD) if in_hand else None
    if payout and live:
        sign = ("stop", theme.TEXT) if payout.signer else STATUSES.get(payout.status, sign)
    disc, cards, words, corner = _head(top, len(seat.cards), signed=sign is not None)
    ground = "#1a2832" if in_hand else "#070c10" if look is _FOLD else "#0c161d"
    marks: list[Mark] = [
        Box(rect, ground, look.edge, 14, look.thickness, dashed=look is _WARNING),
        Box(disc, theme.GOLD if in_hand else None, theme.FAINT if look is _FOLD else theme.GOLD, 19, 2),
        Text(disc, str(seat.seat), 23, theme.INK if in_hand else theme.GOLD, bold=True, align="centre"),
        *fitted_row(seat.cards, cards, min(_CARD, cards.height / ASPECT), seat.hand is not None),
        *([Icon(corner, *sign)] if sign else []),
    ]
    # Many bets, or long names, get one line each.
    size = 11 if len(seat.bets) < 4 else 12
    slim = len(seat.bets) > 4 or any(text_width(bet.label, size) > _LABEL for bet in seat.bets)
    name = seat.hand.name if seat.hand else ""
    if payout and foot:
        if mind := say("FOLDED") if seat.folds else say("CAPPED") if payout.cap_deduction else "":
            name = named(mind, name.lower()) if name else mind
        colour = theme.MUTED if seat.folds else theme.WARNING if mind else theme.TEXT
        marks.append(Text(words, name, 17, colour, True, "centre"))
        return marks + _payout_rows(payout, rows, slim) + _payout_foot(payout, foot)
    for bet, row in zip(seat.bets, rows.rows(len(seat.bets)), strict=True):
        marks += _slim_bet_row(bet, row) if slim else _bet_row(bet, row, bet.by_hand and not by_hand)
    if name and foot:
        return [
            *marks,
            Text(words, name, 17, bold=True, align="centre"),
            *_status(seat, look, foot.inset(0, 4 - 3 * tight)),
        ]
    marks += _status(seat, look, words.centred(words.width, min(words.height, 30)))
    return marks + (_total(seat, foot, slim and not by_hand) if foot else [])


def _total(seat: SeatView, rect: Rect, remarks: bool) -> list[Mark]:
    marks: list[Mark] = [rule(rect)]
    label, total = rect.inset(2, 0).cut_left(46)
    if remarks and any(bet.by_hand and bet.amount for bet in seat.bets):
        remark, label = label.inset(0, 3).cut_bottom(13)
        marks.append(Text(remark, say("by hand"), 12, theme.MUTED))
    marks.append(Text(label, say("Total"), 16, theme.MUTED))
    return [*marks, Text(total, money(seat.total), 26, theme.GOLD, bold=True, align="right")]


def _head(rect: Rect, cards: int, signed: bool) -> tuple[Rect, Rect, Rect, Rect]:
    """Room for the seat's number, its cards, the words about them, and the sign of its payout's status."""
    disc = Rect(rect.x, rect.y, 38, 38)
    if cards <= 2 and rect.height < 100:
        head, words = rect.cut_top(52, 1)
        corner, row = head.cut_left(42)[1].cut_left(22, 2)
        return disc.moved(0, 4), row.moved(-1, 1), words, corner.centred(22, 22).moved(0, -3)
    if cards <= 3 and rect.height >= 100:
        head, words = rect.cut_top(64, 4)
        return disc, head.cut_left(43)[1].moved(-1, 1), words, Rect(rect.x + 8, rect.y + 42, 22, 22)
    # A longer hand needs the whole width, so the words move up beside the number.
    head, row = rect.cut_top(42, 7) if rect.height >= 100 else rect.cut_top(38, 1)
    corner, words = head.cut_left(42)[1].cut_right(22 * signed)
    return disc, row.inset(-3, 1), words, corner.centred(22, 22)


def _status(seat: SeatView, look: _Look, rect: Rect) -> list[Mark]:
    text = say("CHANGED") if seat.alarms else say("FIX BET") if seat.problems else seat.status
    if look.sign:
        sign, words = rect.inset(8, 0).cut_left(20, 4)
        return [
            Box(rect, look.fill, None if look.fill else look.ink, 7),
            Icon(sign.centred(20, 20), look.sign, look.ink),
            Text(words, text.upper(), 20, look.ink, True, "centre"),
        ]
    colour = theme.MUTED if seat.undecided else theme.TEXT
    words = rect.inset(4, 0)
    ground = Box(rect, None if seat.undecided else look.fill, radius=7)
    return [ground, Text(words, text, 19, colour, not seat.undecided, "centre")] if text else []


def _sign(bet: BetView, row: Rect, sign: Rect) -> list[Mark]:
    """In place of its chips: something is wrong with them, or they are in the tray."""
    if bet.alarm:
        return [Box(row, theme.STOP, radius=5), Icon(sign, "stop", theme.TEXT)]
    if bet.wrong:
        return [Box(row, "#33ffb23e", radius=5), Icon(sign, "alert", theme.WARNING)]
    return [Icon(sign, "tick", theme.GOLD)] if bet.collected else []


def _bet_row(bet: BetView, rect: Rect, typed: bool) -> list[Mark]:
    chip, rest = rect.inset(2, 0).cut_left(27, 6)
    text, colour, label_colour = _stake(bet)
    label, amount = rest.cut_left(max(_LABEL + 4, rest.width - text_width(text, 22, bold=True) - 8), 2)
    chip = chip.centred(27, 27).moved(0, 2)
    values = tuple(cut.value for cut in bet.chips for _ in range(min(cut.count, 4)))[:4]
    marks = _sign(bet, rect, chip.inset(2).moved(0, -2)) or [
        Chips(chip.moved(0, min(rect.bottom - chip.bottom, 0)), values)
        if values
        else Box(chip.inset(2), None, theme.LINE, 12, 1.5)
    ]
    if typed and bet.amount:
        remark, label = label.inset(0, 1).cut_bottom(12)
        marks.append(Text(remark, say("by hand"), 12, theme.MUTED))
    marks.append(Text(label, bet.label, 16, label_colour))
    return [*marks, Text(amount, text, 22, colour, bold=True, align="right")]


def _slim_bet_row(bet: BetView, rect: Rect) -> list[Mark]:
    text, colour, label_colour = _stake(bet)
    side = min(rect.height - 2, 20)
    chip, rest = rect.inset(2, 0).cut_left(side, 5)
    chip = chip.centred(side, side)
    marks = _sign(bet, rect, chip) or [
        Chips(chip, (bet.chips[0].value,)) if bet.chips else Box(chip, None, theme.LINE, side / 2, 1.5)
    ]
    label, amount = _beside(rest, bet.label, text, colour, bold=True)
    return [*marks, Text(label, bet.label, _name_size(rect), label_colour), amount]


def _name_size(row: Rect) -> int:
    return min(int(row.height) - 4, 16)


def _stake(bet: BetView) -> tuple[str, str, str]:
    """The amount as it is shown, its colour, and the colour of the bet's name."""
    text = "?" if bet.state == "unread" else money(bet.amount) if bet.amount else "–"
    colour = theme.WARNING if bet.wrong else theme.TEXT if bet.amount or bet.alarm else theme.FAINT
    return text, colour, colour if bet.wrong or bet.alarm or not bet.amount else theme.MUTED


def _beside(rect: Rect, label: str, amount: str, colour: str, bold: bool) -> tuple[Rect, Text]:
    """The room for a name, and its amount. A long amount shrinks for the name's sake, but only to 12."""
    size = min(int(rect.height) - 2, 20)
    while size > 12 and text_width(label, 12) + text_width(amount, size, bold) + 5 > rect.width:
        size -= 1
    # Where even a narrowed name would be cut short, the amount gives up a fifth.
    width, spare = text_width(amount, size, bold) + 1, rect.width - 4 - text_width(label, 11) * NARROWEST
    place, rest = rect.cut_right(max(min(width, spare), 0.8 * width), 3)
    return rest, Text(place, amount, size, colour, bold, "right")


def _payout_rows(payout: Payout, rect: Rect, slim: bool) -> list[Mark]:
    """A collected stake that lost leaves nothing to do, so only the large panel has it."""
    lines = [line for line in payout.lines if line.action == "pay" or not line.collected]
    draw = _slim_payout_row if slim or len(lines) > 4 else _payout_row
    marks: list[Mark] = []
    for line, row in zip(lines, rect.rows(len(lines), 0, 36), strict=True):
        amount = (line.odds or "") if is_for_the_cage(line, payout) else money(line.amount)
        marks += draw(line, amount, row, verb_of(line, payout))
    return marks


def _payout_row(line: PayoutLine, shown: str, rect: Rect, verb: Verb) -> list[Mark]:
    words, amount = rect.inset(2, 0).cut_left(84)
    label, order = words.cut_top(words.height / 2)
    name = (
        f"{line.label} {line.odds}"
        if line.action == "pay" and line.odds and not line.collected
        else line.label
    )
    return [
        rule(rect),
        Text(label.moved(0, 1), name, 15, theme.MUTED),
        Text(order, verb.word, 15, verb.colour, bold=True),
        Text(amount, shown, 23, verb.colour, bold=verb.lit, align="right"),
    ]


def _slim_payout_row(line: PayoutLine, shown: str, rect: Rect, verb: Verb) -> list[Mark]:
    """Without the odds, which could pass for an amount here. The seat's large panel has them."""
    _, colour, lit = verb
    order, rest = rect.inset(1, 0).cut_left(35, 3)
    label, amount = _beside(rest, line.label, shown, colour, bold=lit)
    return [
        Box(rect.inset(-2, 0.5), "#2e4fdc9a", radius=3) if lit else rule(rect),
        Text(order, verb.short, 13, colour, bold=True),
        Text(label, line.label, min(_name_size(rect), 15), theme.TEXT if lit else theme.MUTED),
        amount,
    ]


def _payout_foot(payout: Payout, rect: Rect) -> list[Mark]:
    total = bottom_line(payout)
    words = f"{total.verb} {money(total.amount)}" if total.amount and not payout.signer else total.verb
    return [
        total.box(rect),
        Text(rect.inset(5, 0).centred(rect.width - 10, 26), words, 25, total.ink, True, "centre"),
    ]
