"""Where things lie on the felt: upright beside the kiosk, or in a strip beneath it."""

from collections.abc import Sequence
from typing import NamedTuple

from dealer_assist.api.practice import PracticeView, SpotName
from kiosk.art.cards import ASPECT
from kiosk.stage.rect import Rect

ERASER = 0  # The X chip, among the values of the others.
ARROW_ROOM = 11  # Above a card.
MAIN_SPOTS = ("ante", "blind", "play")

_GAP, _CARD_GAP, _APART = 6, 5, 28
_NAME_WIDTH, _SIGN_WIDTH, _SPOT_WIDTH = 106, 174, 120
_SEATS_HEIGHT, _BANNER_HEIGHT = 68, 28
_CHIP_SIZE = 44


class HandPlace(NamedTuple):
    name: Rect
    cards: Sequence[Rect]


class Layout(NamedTuple):
    house: HandPlace
    board: Sequence[Rect]
    own: HandPlace
    banner: Rect  # What the house needs, and then the result.
    meter: Rect
    spots: dict[SpotName, Rect]
    seats: dict[int, Rect]
    rail: Rect
    rack: dict[int, Rect]


def sign_place(area: Rect) -> Rect:
    """What the upright felt leaves free at its top left."""
    return Rect(0, 0, _SIGN_WIDTH, area.height - _CHIP_SIZE - _SEATS_HEIGHT - 3 * _GAP)


def upright(area: Rect, view: PracticeView) -> Layout:
    sign = sign_place(area)
    top, bottom = area.cut_top(sign.height)
    seats, rail = bottom.cut_top(_SEATS_HEIGHT, _GAP)
    spots, rest = top.cut_left(sign.width)[1].inset(4, 2).cut_bottom(138)
    banner, cards = rest.cut_bottom(_BANNER_HEIGHT)
    meter, cards = cards.cut_top(_BANNER_HEIGHT + 4 if view.meter else 0)
    house, *middle, own = cards.rows(3 if view.board else 2)
    board = middle[0] if middle else cards
    hand_room = cards.width - _NAME_WIDTH - 2 * _GAP
    width = min(_tallest_card(house), _widest_card(hand_room, max(len(view.house), len(view.cards))))
    board_width = min(width, _widest_card(board.width, len(view.board)))
    return Layout(
        house=_hand(house, len(view.house), width),
        board=_cards(board, len(view.board), board_width),
        own=_hand(own, len(view.cards), width),
        banner=banner,
        meter=meter.inset(0, 2),
        spots=_two_rows(spots, _spot_names(view)),
        seats=_seats(seats.inset(4, 0), view),
        rail=rail,
        rack=_rack(rail, view, rows=1),
    )


def strip(area: Rect, view: PracticeView) -> Layout:
    names = _spot_names(view)
    bottom, top = area.cut_bottom(_BANNER_HEIGHT + _SEATS_HEIGHT + 2)
    rail, cards = top.cut_left(_GAP)[1].cut_right(
        (_CHIP_SIZE + _GAP) * (len(view.game.denominations) // 2 + 1), _GAP
    )
    spots, rest = bottom.inset(4, 2).cut_right(min(_SPOT_WIDTH * len(names), area.width * 0.57), _GAP)
    seats, banner = rest.cut_bottom(_SEATS_HEIGHT)
    meter, banner = banner.cut_left(banner.width * 0.42 if view.meter else 0)
    count = len(view.house) + len(view.board) + len(view.cards)
    width = min(_tallest_card(cards), _widest_card(cards.width - 2 * (_NAME_WIDTH + _GAP) - _APART, count))
    name_width = (cards.width - count * (width + _CARD_GAP) - _APART) / 2
    house, rest = cards.cut_left(name_width + len(view.house) * (width + _CARD_GAP), _APART)
    board, own = rest.cut_left(len(view.board) * (width + _CARD_GAP))
    return Layout(
        house=_hand(house, len(view.house), width, at_the_end=True),
        board=_cards(board, len(view.board), width),
        own=_hand(own, len(view.cards), width, at_the_end=True),
        banner=banner,
        meter=meter.inset(0, 2),
        spots=dict(zip(names, spots.columns(len(names)), strict=True)),
        seats=_seats(seats, view),
        rail=rail,
        rack=_rack(rail, view, rows=2),
    )


def _tallest_card(row: Rect) -> float:
    """As a width."""
    return (row.height - ARROW_ROOM - 2) / ASPECT


def _widest_card(room: float, count: int) -> float:
    return (room + _CARD_GAP) / max(count, 1) - _CARD_GAP


def _cards(row: Rect, count: int, width: float) -> list[Rect]:
    block = row.moved(0, ARROW_ROOM / 2).centred(count * (width + _CARD_GAP) - _CARD_GAP, width * ASPECT)
    return block.columns(count, _CARD_GAP)


def _hand(row: Rect, count: int, width: float, at_the_end: bool = False) -> HandPlace:
    """The cards lie in the middle of the row, as far as the name at their left lets them."""
    cards = _cards(row, count, width)
    shift = row.right - cards[-1].right if at_the_end else max(row.x + _NAME_WIDTH + _GAP - cards[0].x, 0)
    cards = [card.moved(shift, 0) for card in cards]
    name = row.cut_left(cards[0].x - _GAP - row.x)[0]
    return HandPlace(name.cut_top(ARROW_ROOM / 2)[1], cards)


def _spot_names(view: PracticeView) -> list[SpotName]:
    """Side bets first."""
    names = [stack.spot for stack in view.stacks]
    return [name for name in names if name not in MAIN_SPOTS] + [name for name in MAIN_SPOTS if name in names]


def _two_rows(area: Rect, names: Sequence[SpotName]) -> dict[SpotName, Rect]:
    """The Play spot lies under the Ante. Side bets for which the first row has no room go beside it."""
    across = max(min(len(names) - 1, 3), (len(names) + 1) // 2)
    area = area.centred(min(area.width, across * (_SPOT_WIDTH + 20)), area.height)
    first, second = (row.columns(across) for row in area.rows(2))
    main = [name for name in names[:-1] if name in MAIN_SPOTS]
    sides, beside = names[: -1 - len(main)], across - len(main)
    spots = dict(zip((*sides[:beside], *main), first, strict=True))
    spots["play"] = second.pop(list(spots).index("ante"))
    return spots | dict(zip(sides[beside:], second, strict=False))


def _seats(row: Rect, view: PracticeView) -> dict[int, Rect]:
    """Seat 1 is at the dealer's far left, which is the players' far right."""
    numbers = [seat.seat for seat in reversed(view.seats)]
    return dict(zip(numbers, row.columns(len(numbers), 2), strict=True))


def _rack(rail: Rect, view: PracticeView, rows: int) -> dict[int, Rect]:
    values = (*sorted(view.game.denominations), ERASER)
    across = -(-len(values) // rows)
    within = rail.centred(min(rail.width - _GAP, across * (_CHIP_SIZE + 16)), rail.height)
    cells = within.grid(len(values), across)
    size = min(_CHIP_SIZE, cells[0].width - 4, cells[0].height - 4)
    return {value: cell.centred(size, size) for value, cell in zip(values, cells, strict=True)}
