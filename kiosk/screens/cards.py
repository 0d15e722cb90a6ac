"""Cards as they lie: a seat's, the board and the house's."""

from collections.abc import Sequence

from dealer_assist.api import CardView, Felt, HouseView
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.screens.parts import GLASS
from kiosk.stage.marks import Box, Card, Icon, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile

_TIGHT, _GAP, _APART = 4, 8, 44


def card_row(
    cards: Sequence[CardView], x: float, y: float, width: float, marked: bool, gap: float = _GAP
) -> list[Mark]:
    """`marked` once the holder's hand is known."""
    marks: list[Mark] = []
    for index, card in enumerate(cards):
        rect = Rect(x + index * (width + gap), y, width, width * ASPECT)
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


def fitted_row(cards: Sequence[CardView], rect: Rect, widest: float, marked: bool) -> list[Mark]:
    """At the right of `rect`. Cards close up and shrink, but never overlap: that would hide their suits."""
    gap = _GAP if row_width(len(cards), widest) <= rect.width else _TIGHT
    width = min(widest, (rect.width + gap) / max(len(cards), 1) - gap)
    return card_row(cards, rect.right + gap - len(cards) * (width + gap), rect.y, width, marked, gap)


def centre_cards(felt: Felt, rect: Rect) -> list[Tile]:
    """Side by side, filling the height of `rect`."""
    width = (rect.height - 24) / ASPECT
    hands = _shared_hands(felt)
    widths = [row_width(len(cards), width) for _, _, cards in hands]
    rest, tiles = rect.centred(sum(widths) + _APART * (len(hands) - 1), rect.height), []
    for (name, caption, cards), wide in zip(hands, widths, strict=True):
        cell, rest = rest.cut_left(wide, _APART)
        tiles.append(_captioned(name, cell, caption, cards, width, False))
    return tiles


def side_cards(felt: Felt, rect: Rect) -> list[Tile]:
    """One above the other, to leave room for a payout or the deck."""
    hands, marked, tiles = _shared_hands(felt), felt.house.hand is not None, []
    across = max(5, *(len(cards) for _, _, cards in hands))
    width = (rect.width - (across - 1) * _GAP) / across
    for name, caption, cards in hands:
        row, rect = rect.cut_top(width * ASPECT + 24, 14)
        cell = row.centred(row_width(len(cards), width), row.height)
        tiles.append(_captioned(name, cell, caption, cards, width, marked))
    return tiles


def _shared_hands(felt: Felt) -> list[tuple[str, str, Sequence[CardView]]]:
    hands = (("board", say("BOARD"), felt.board), ("house", say("HOUSE"), felt.house.cards))
    return [hand for hand in hands if hand[2]]


def announcement(house: HouseView, rect: Rect) -> list[Tile]:
    """What the dealer says aloud."""
    if house.hand is None:
        return []
    verdict = say("QUALIFIES") if house.qualifies else say("DOES NOT QUALIFY")
    tag, words = rect.inset(8).cut_right(text_width(verdict, 17, bold=True) + 50, 10)
    sign, label = tag.inset(10, 0).cut_left(20, 8)
    caption, hand = words.inset(8, -5).cut_top(16)
    marks: list[Mark] = [
        Box(rect, theme.PLAQUE, theme.GOLD, 12, 2),
        Text(caption, say("THE HOUSE HAS"), 15, "#6b5a2c", bold=True),
        Text(hand, house.hand.name, 28, theme.INK, bold=True),
        Box(tag, "#0f5a42" if house.qualifies else theme.STOP, radius=8),
        Icon(sign.centred(20, 20), "tick" if house.qualifies else "cross", theme.TEXT),
        Text(label, verdict, 17, bold=True),
    ]
    return [Tile("announcement", rect, marks)]


def _captioned(
    name: str, rect: Rect, caption: str, cards: Sequence[CardView], width: float, marked: bool
) -> Tile:
    label = Text(rect.cut_top(18)[0], caption, 15, theme.GOLD, bold=True, align="centre")
    return Tile(name, rect, [label, *card_row(cards, rect.x, rect.y + 24, width, marked)])
