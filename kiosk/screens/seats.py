"""The seven seats, on an arc as the dealer sees them."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from dealer_assist.api import BetView, Felt, Payout, PayoutLine, SeatView
from dealer_assist.wording.formats import money
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.screens.cards import fitted_row
from kiosk.screens.parts import MARGIN, rule
from kiosk.stage.marks import Box, Chips, Icon, IconName, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile

SEAT_HEIGHT = 286
VERB_COLOURS = {"pay": theme.PAY, "push": theme.PUSH, "take": theme.TAKE}
STATUSES: dict[str, tuple[IconName, str, str]] = {
    "right": ("tick", theme.PAY, "Seen right"),
    "confirmed": ("tick", theme.PAY, "Done"),
    "wrong": ("alert", theme.WARNING, "Wrong"),
    "unverified": ("alert", theme.MUTED, "Unverified"),
    "overridden": ("alert", theme.MUTED, "Overridden"),
}

_DROP = (64, 24, 3, 0, 3, 24, 64)
_CARD = 45
_LABEL = 46  # The room for a bet's name beside a full-size chip.
_DONE = {"pay": "PAID", "take": "TAKEN", "push": "PUSHED"}


def seat_tiles(
    felt: Felt, area: Rect, intent: Callable[[SeatView], object], enlarged: int | None, live: bool = True
) -> list[Tile]:
    cells = Rect(MARGIN, 66, area.width - 2 * MARGIN, SEAT_HEIGHT).columns(len(_DROP), 7)
    tiles = [
        seat_tile(seat, cell.moved(0, drop), intent(seat), seat.seat == enlarged, live)
        for seat, cell, drop in zip(felt.seats, cells, _DROP, strict=True)
    ]
    if enlarged:
        order = sorted(felt.paying_order)
        for left, right in pairwise(order):
            if enlarged in (left, right):
                beside, key = (left, "Left") if enlarged == right else (right, "Right")
                tiles[beside - 1] = tiles[beside - 1]._replace(keys=(str(beside), key))
    return tiles


def seat_tile(seat: SeatView, rect: Rect, intent: object, enlarged: bool = False, live: bool = True) -> Tile:
    marks = _occupied(seat, rect, enlarged, live) if seat.playing or seat.problems else _empty(seat, rect)
    return Tile(f"seat{seat.seat}", rect, marks, intent, (str(seat.seat),) if intent else ())


class BottomLine(NamedTuple):
    """The one thing to know about a seat."""

    verb: str
    amount: int
    colour: str
    filled: bool  # Where chips must move now.

    def box(self, rect: Rect) -> Box:
        return Box(rect, self.colour if self.filled else None, self.colour, 8, 1.5)

    @property
    def ink(self) -> str:
        return theme.INK if self.filled else self.colour


def bottom_line(payout: Payout) -> BottomLine:
    """Once chips have moved it never says PAY with the whole amount, which would invite paying twice."""
    if payout.owed:
        return BottomLine(
            "PAY MORE" if payout.owed > 0 else "TAKE BACK", abs(payout.owed), theme.WARNING, True
        )
    verb, amount = (
        ("pay", payout.pay) if payout.pay else ("take", payout.take) if payout.take else ("push", 0)
    )
    if payout.status in ("right", "confirmed") or payout.owed == 0:
        return BottomLine(_DONE[verb], amount, theme.MUTED, False)
    return BottomLine(verb.upper(), amount, VERB_COLOURS[verb], verb == "pay")


def _empty(seat: SeatView, rect: Rect) -> list[Mark]:
    ring = rect.centred(64, 64)
    return [
        Box(rect, "#66061511", "#30e9c46f", 14),
        Box(ring, None, "#66e9c46f", 32, 2),
        Text(ring, str(seat.seat), 30, "#a0e9c46f", bold=True, align="centre"),
    ]


def _occupied(seat: SeatView, rect: Rect, enlarged: bool, live: bool) -> list[Mark]:
    payout = seat.payout
    status = payout.status if payout and live else "waiting"
    warned = bool(seat.problems) or status == "wrong" or (seat.folds and not payout)
    edge = theme.WARNING if warned else theme.GOLD if enlarged else "#55e9c46f"
    top, rest = rect.inset(8).cut_top(100, 1)
    foot, rows = rest.cut_bottom(38, 3)
    sign = STATUSES.get(status)
    disc, cards, words, corner = _head(top, len(seat.cards), signed=sign is not None)
    marks: list[Mark] = [
        Box(rect, "#1a2832" if enlarged else "#0c161d", edge, 14, 4 if warned or enlarged else 1),
        Box(disc, theme.GOLD if enlarged else None, theme.GOLD, 19, 2),
        Text(disc, str(seat.seat), 23, theme.INK if enlarged else theme.GOLD, bold=True, align="centre"),
        *fitted_row(seat.cards, cards, min(_CARD, cards.height / ASPECT), seat.hand is not None),
    ]
    # Many bets, or long names, get one line each. The game decides, so that all seats look alike.
    slim = len(seat.bets) > 4 or any(text_width(bet.label, 11) > _LABEL for bet in seat.bets)
    if payout:
        name = seat.hand.name if seat.hand else ""
        if mind := "FOLDED" if seat.folds else "CAPPED" if payout.cap_deduction else "":
            name = f"{mind}: {name.lower()}" if name else mind
        marks.append(Text(words, name, 16, theme.WARNING if mind else theme.TEXT, True, "centre"))
        for line, row in zip(payout.lines, rows.rows(len(payout.lines), 0, 36), strict=True):
            marks += (_slim_payout_row if slim else _payout_row)(line, row, status in ("right", "confirmed"))
        if sign:
            marks.append(Icon(corner, *sign[:2]))
        return marks + _payout_foot(payout, foot)
    marks += _status(seat, words.centred(words.width, 30))
    for bet, row in zip(seat.bets, rows.rows(len(seat.bets)), strict=True):
        marks += (_slim_bet_row if slim else _bet_row)(bet, row)
    label, total = foot.inset(2, 0).cut_left(44)
    if slim and any(bet.by_hand and bet.amount for bet in seat.bets):
        remark, label = label.inset(0, 3).cut_bottom(12)
        marks.append(Text(remark, "by hand", 11, theme.FAINT))
    marks += [rule(foot), Text(label, "Total", 15, theme.MUTED)]
    return [*marks, Text(total, money(seat.total), 26, theme.GOLD, bold=True, align="right")]


def _head(rect: Rect, cards: int, signed: bool) -> tuple[Rect, Rect, Rect, Rect]:
    """Room for the seat's number, its cards, the words about them, and the sign of its payout's status."""
    disc = Rect(rect.x, rect.y, 38, 38)
    if cards <= 3:
        head, words = rect.cut_top(64, 4)
        return disc, head.cut_left(43)[1].moved(-1, 1), words, Rect(rect.x + 8, rect.y + 42, 22, 22)
    # A longer hand needs the whole width, so the words move up beside the number.
    head, row = rect.cut_top(42, 7)
    corner, words = head.cut_left(42)[1].cut_right(22 * signed)
    return disc, row.inset(1), words, corner.centred(22, 22)


def _status(seat: SeatView, rect: Rect) -> list[Mark]:
    if seat.problems or seat.folds:
        sign, words = rect.inset(8, 0).cut_left(20, 4)
        return [
            Box(rect, theme.WARNING, radius=7),
            Icon(sign.centred(20, 20), "alert" if seat.problems else "cross", theme.INK),
            Text(words, "FIX BET" if seat.problems else seat.status.upper(), 20, theme.INK, True, "centre"),
        ]
    if not seat.status:
        return []
    return [
        Box(rect, theme.RAISED, radius=7),
        Text(rect.inset(4, 0), seat.status, 19, bold=True, align="centre"),
    ]


def _bet_row(bet: BetView, rect: Rect) -> list[Mark]:
    chip, rest = rect.inset(2, 0).cut_left(27, 6)
    label, amount = rest.cut_left(_LABEL, 2)
    chip = chip.centred(27, 27).moved(0, 2)
    values = tuple(cut.value for cut in bet.chips for _ in range(min(cut.count, 4)))[:4]
    marks: list[Mark] = [Chips(chip, values) if values else Box(chip.inset(2), None, theme.LINE, 12, 1.5)]
    text, colour, label_colour = _stake(bet)
    if bet.wrong:
        marks = [Box(rect, "#33ffb23e", radius=6), Icon(chip.inset(2).moved(0, -2), "alert", colour)]
    if bet.by_hand and bet.amount:
        remark, label = label.inset(0, 2).cut_bottom(12)
        marks.append(Text(remark, "by hand", 11, theme.FAINT))
    marks.append(Text(label, bet.label, 15, label_colour))
    return [*marks, Text(amount, text, 22, colour, bold=True, align="right")]


def _slim_bet_row(bet: BetView, rect: Rect) -> list[Mark]:
    text, colour, label_colour = _stake(bet)
    side = min(rect.height - 2, 20)
    chip, rest = rect.inset(2, 0).cut_left(side, 5)
    chip = chip.centred(side, side)
    marks: list[Mark] = [Box(chip, None, theme.LINE, side / 2, 1.5)]
    if bet.wrong:
        marks = [Box(rect, "#33ffb23e", radius=4), Icon(chip, "alert", colour)]
    elif bet.chips:
        marks = [Chips(chip, (bet.chips[0].value,))]
    label, amount = _beside(rest, bet.label, text, colour, bold=True)
    return [*marks, Text(label, bet.label, 13, label_colour), amount]


def _stake(bet: BetView) -> tuple[str, str, str]:
    """The amount as it is shown, its colour, and the colour of the bet's name."""
    text = "?" if bet.state == "unread" else money(bet.amount) if bet.amount else "–"
    colour = theme.WARNING if bet.wrong else theme.TEXT if bet.amount else theme.FAINT
    return text, colour, colour if bet.wrong or not bet.amount else theme.MUTED


def _beside(rect: Rect, label: str, amount: str, colour: str, bold: bool) -> tuple[Rect, Text]:
    """The room for a name, and its amount. A long amount shrinks for the name's sake, but only to 12."""
    size = min(int(rect.height) - 2, 18)
    while size > 12 and text_width(label, 12) + text_width(amount, size, bold) + 5 > rect.width:
        size -= 1
    place, rest = rect.cut_right(text_width(amount, size, bold) + 1, 3)
    return rest, Text(place, amount, size, colour, bold, "right")


def _payout_row(line: PayoutLine, rect: Rect, faded: bool) -> list[Mark]:
    colour = theme.FAINT if faded else VERB_COLOURS[line.action]
    words, amount = rect.inset(2, 1).cut_left(78)
    label, verb = words.cut_top(words.height / 2)
    name = f"{line.label} {line.odds}" if line.action == "pay" and line.odds else line.label
    return [
        rule(rect),
        Text(label.moved(0, 1), name, 13, theme.FAINT if faded else theme.MUTED),
        Text(verb, line.action.upper(), 15, colour, bold=True),
        Text(amount, money(line.amount), 23, colour, bold=line.action == "pay", align="right"),
    ]


def _slim_payout_row(line: PayoutLine, rect: Rect, faded: bool) -> list[Mark]:
    """Without the odds, which could pass for an amount here. The seat's large panel has them."""
    colour, pays = theme.FAINT if faded else VERB_COLOURS[line.action], line.action == "pay"
    verb, rest = rect.inset(1, 0).cut_left(31, 3)
    label, amount = _beside(rest, line.label, money(line.amount), colour, bold=pays)
    lit = pays and not faded
    return [
        Box(rect.inset(-2, 0.5), "#2e4fdc9a", radius=3) if lit else rule(rect),
        Text(verb, line.action.upper(), 11, colour, bold=True),
        Text(label, line.label, 12, theme.TEXT if lit else theme.FAINT if faded else theme.MUTED),
        amount,
    ]


def _payout_foot(payout: Payout, rect: Rect) -> list[Mark]:
    total = bottom_line(payout)
    words = f"{total.verb} {money(total.amount)}" if total.amount else total.verb
    return [total.box(rect), Text(rect.inset(5, 6), words, 25, total.ink, True, "centre")]
