"""Cards as they lie: a seat's, the board and the house's."""

from collections.abc import Sequence

from dealer_assist.api import CardView, Felt, HouseView
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.screens.parts import GLASS
from kiosk.stage.marks import Box, Card, Icon, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile

_GAP = 8


def card_row(cards: Sequence[CardView], x: float, y: float, width: float, marked: bool) -> list[Mark]:
    """`marked` once the holder's best five are known."""
    marks: list[Mark] = []
    for index, card in enumerate(cards):
        rect = Rect(x + index * (width + _GAP), y, width, width * ASPECT)
        if card.state == "absent":
            marks.append(Box(rect, "#22000000", "#44e9c46f", width / 10, 1.5))
        elif card.state == "unknown":
            marks.append(Box(rect, GLASS, theme.WARNING, width / 10, 2))
            marks.append(Text(rect, "?", int(width * 0.7), theme.WARNING, bold=True, align="centre"))
        else:
            marks.append(Card(rect, card.card, card.plays if marked else None))
    return marks


def row_width(count: int, width: float) -> float:
    return count * (width + _GAP) - _GAP


def centre_cards(felt: Felt, rect: Rect) -> list[Tile]:
    """Side by side, filling the height of `rect`."""
    width = (rect.height - 24) / ASPECT
    both = rect.centred(row_width(5, width) + 44 + row_width(2, width), rect.height)
    board, house = both.cut_left(row_width(5, width), 44)
    return [
        _captioned("board", board, "BOARD", felt.board, width, False),
        _captioned("house", house, "HOUSE", felt.house.cards, width, False),
    ]


def side_cards(felt: Felt, rect: Rect) -> list[Tile]:
    """One above the other, to leave room for a payout or the card picker."""
    width, marked = (rect.width - 4 * _GAP) / 5, felt.house.hand is not None
    board, rest = rect.cut_top(width * ASPECT + 24, 14)
    house = rest.cut_top(board.height)[0].centred(row_width(2, width), board.height)
    return [
        _captioned("board", board, "BOARD", felt.board, width, marked),
        _captioned("house", house, "HOUSE", felt.house.cards, width, marked),
    ]


def announcement(house: HouseView, rect: Rect) -> list[Tile]:
    """What the dealer says aloud."""
    if house.hand is None:
        return []
    verdict = "QUALIFIES" if house.qualifies else "DOES NOT QUALIFY"
    tag, words = rect.inset(8).cut_right(text_width(verdict, 17, bold=True) + 50, 10)
    sign, label = tag.inset(10, 0).cut_left(20, 8)
    caption, hand = words.inset(8, -2).cut_top(12)
    marks: list[Mark] = [
        Box(rect, "#f6efdb", theme.GOLD, 12, 2),
        Text(caption, "THE HOUSE HAS", 12, "#6b5a2c", bold=True),
        Text(hand, house.hand.name, 28, theme.INK, bold=True),
        Box(tag, "#0f5a42" if house.qualifies else theme.STOP, radius=8),
        Icon(sign.centred(20, 20), "tick" if house.qualifies else "cross", theme.TEXT),
        Text(label, verdict, 17, bold=True),
    ]
    return [Tile("announcement", rect, marks)]


def _captioned(
    name: str, rect: Rect, caption: str, cards: Sequence[CardView], width: float, marked: bool
) -> Tile:
    label = Text(rect.cut_top(18)[0], caption, 13, theme.GOLD, bold=True, align="centre")
    return Tile(name, rect, [label, *card_row(cards, rect.x, rect.y + 24, width, marked)])
