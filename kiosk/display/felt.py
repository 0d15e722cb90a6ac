"""A round as the players face it: the dealer at the top, and seat 1 at their far right."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dealer_assist.api import CardView
from dealer_assist.api.display import DisplayView, SeatShown
from dealer_assist.wording.formats import money
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.display.marks import CHALK, SHADE
from kiosk.stage.marks import Box, Card, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text

_GAP = 10
_COLOURS = {"win": theme.PAY, "tie": theme.PUSH, "loss": theme.MUTED, None: theme.TEXT}


class Places(NamedTuple):
    dealer: Rect  # For the house and the board.
    sign: Rect
    middle: Rect  # What a celebration covers.
    seats: Sequence[Rect]  # Seat 1 first.


def wide(cloth: Rect) -> Places:
    row, middle = cloth.cut_bottom(min(cloth.height * 0.48, 340), 14)
    sign, dealer = middle.cut_right(480, 20)
    return Places(dealer, sign, middle, row.columns(7, _GAP)[::-1])


def upright(cloth: Rect) -> Places:
    """A horseshoe, round a pay table."""
    around, dealer = cloth.cut_bottom(cloth.height * 0.64, 14)
    left, rest = around.cut_left(around.width * 0.3, _GAP)
    right, between = rest.cut_right(left.width, _GAP)
    fourth, sign = between.cut_bottom(left.rows(3, _GAP)[0].height, _GAP)
    return Places(dealer, sign, dealer, [*right.rows(3, _GAP), fourth, *left.rows(3, _GAP)[::-1]])


def card_places(area: Rect, count: int, gap: float = 8) -> list[Rect]:
    """In one row, or in two where that makes them larger."""

    def width_in(rows: int) -> float:
        across = -(-count // rows)
        return min((area.width + gap) / across - gap, ((area.height + gap) / rows - gap) / ASPECT)

    if not count:
        return []
    rows = max((1, 2), key=width_in)
    width, across = width_in(rows), -(-count // rows)
    block = area.centred(area.width, rows * (width * ASPECT + gap) - gap).rows(rows, gap)
    return [
        place
        for row, cards in zip(block, (across, count - across), strict=False)
        for place in row.centred(cards * (width + gap) - gap, row.height).columns(cards, gap)
    ]


def house_and_board(area: Rect, view: DisplayView) -> Iterator[Mark]:
    house = view.house
    words, rest = area.inset(8, 0).cut_bottom(46, 8)
    count, gap = len(house.cards) + len(view.board), 10
    if view.board and rest.width < 3.2 * rest.height:
        above, below = rest.rows(2, 14)
        places = card_places(above, len(house.cards), gap) + card_places(below, len(view.board), gap)
    else:
        apart = 22 * bool(view.board)
        row = rest.inset(apart, 0)
        row = row.centred(row.width, min(row.height, row.width / count * ASPECT))
        places = [
            place.moved(apart if number >= len(house.cards) else -apart, 0)
            for number, place in enumerate(card_places(row, count, gap))
        ]
    yield Box(Rect.around(places[: len(house.cards)]).inset(-7), SHADE, theme.GOLD, radius=16, thickness=2)
    yield from _cards(places, (*house.cards, *view.board))
    if house.hand is None:
        return
    verdict, name = words.cut_right(280, 12)
    yield Text(name, say("House: {hand}", hand=house.hand.name), 34, bold=True)
    yield Box(verdict, theme.GOLD if house.qualifies else theme.PUSH, radius=verdict.height / 2, sheen=True)
    text = say("Qualifies") if house.qualifies else say("Does not qualify")
    yield Text(verdict, text, 28, theme.INK, bold=True, align="centre")


def seats(places: Places, view: DisplayView) -> Iterator[Mark]:
    for rect, seat in zip(places.seats, view.seats, strict=True):
        yield from _seat(rect, seat)


def _seat(rect: Rect, seat: SeatShown) -> Iterator[Mark]:
    if not seat.playing:
        yield Box(rect, None, "#26ffffff", radius=16, thickness=1.5)
        yield Text(rect, str(seat.seat), 56, "#40ffffff", bold=True, align="centre")
        return
    won = seat.outcome == "win" or seat.paid
    yield Box(rect, SHADE, theme.GOLD if won else "#50ffffff", radius=16, thickness=3 if won else 1.5)
    top, rest = rect.inset(9, 8).cut_top(32, 6)
    badge, status = top.cut_left(32, 6)
    yield Box(badge, theme.GOLD, radius=16)
    yield Text(badge, str(seat.seat), 23, theme.INK, bold=True, align="centre")
    yield Text(status, seat.status, 26, _COLOURS[seat.outcome], bold=True, align="right")
    if seat.outcome is None:
        yield from _cards(card_places(rest, len(seat.cards), 3), seat.cards)
        return
    paid, rest = rest.cut_bottom(34)
    bets, rest = rest.cut_bottom(22)
    hand, cards = rest.cut_bottom(26, 4)
    yield from _cards(card_places(cards, len(seat.cards), 3), seat.cards)
    yield Text(hand, seat.hand, 21, align="centre")
    yield Text(bets, ", ".join(seat.paid_bets), 18, CHALK, align="centre")
    if seat.paid:
        yield Text(paid, f"+{money(seat.paid)}", 32, theme.GOLD, bold=True, align="centre")


def _cards(places: Sequence[Rect], cards: Sequence[CardView]) -> Iterator[Mark]:
    for place, card in zip(places, cards, strict=True):
        if card.state == "absent":
            yield Box(place, "#14000000", "#30ffffff", place.width / 10)
        else:
            yield Card(place, card.card)
