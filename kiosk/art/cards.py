"""Playing cards, with an index large enough for arm's length. A card is written like "Th"."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPen

from dealer_assist.wording.language import voice
from kiosk.art.sprites import fill_within, lettering, stamp
from kiosk.art.theme import GOLD, INK

ASPECT = 1.4  # Height over width.
RANKS = "23456789TJQKA"
SUITS = {"s": "spades", "h": "hearts", "d": "diamonds", "c": "clubs"}

_OUTLINE = QRectF(0.5, 0.5, 99, 100 * ASPECT - 1.5)


def paint_card(painter: QPainter, rect: QRectF, card: str | None) -> None:
    """None is a card that lies face down."""
    stamp(painter, rect, _draw_card, (rank_label(card[0]), card[1]) if card else None)


def paint_key(painter: QPainter, rect: QRectF, card: str, free: bool) -> None:
    """A card on the grid of the whole deck."""
    stamp(
        painter,
        rect,
        _draw_key,
        (rank_label(card[0]), card[1], free, round(100 * rect.height() / rect.width())),
    )


def paint_suit(painter: QPainter, rect: QRectF, suit: str, colour: str | None = None) -> None:
    fill_within(painter, _suit_path(suit), rect, colour or _colour(suit))


def rank_label(rank: str) -> str:
    """As it is printed on the house's cards."""
    return voice().indices["AKQJ".index(rank)] if rank in "AKQJ" else "10" if rank == "T" else rank


def _colour(suit: str) -> str:
    return "#cf1f2e" if suit in "hd" else INK


def _draw_card(painter: QPainter, card: tuple[str, str] | None) -> None:
    paper = QLinearGradient(0, 0, 60, 140)
    paper.setColorAt(0, QColor("#ffffff"))
    paper.setColorAt(1, QColor("#ece7da"))
    painter.setBrush(paper)
    painter.drawRoundedRect(_OUTLINE, 10, 10)
    if card is None:
        _draw_back(painter)
        return
    rank, suit = card
    index = lettering(rank)
    bounds = index.boundingRect()
    height = 54 if rank == "Q" else 49  # The tail hangs below the line.
    width = min(bounds.width() * height / bounds.height(), 76)
    fill_within(painter, index, QRectF(11, 12, width, height), _colour(suit))
    paint_suit(painter, QRectF(33, 71, 58, 58), suit)


def _draw_key(painter: QPainter, key: tuple[str, str, bool, int]) -> None:
    rank, suit, free, height = key
    painter.setBrush(QColor("#fbf9f2" if free else "#55000000"))
    painter.drawRoundedRect(QRectF(0, 0, 100, height), 12, 12)
    colour, side = _colour(suit) if free else "#55f5f2e9", min(height * 0.39, 60)
    fill_within(painter, lettering(rank), QRectF(14, height / 2 - side - 2, 72, side), colour)
    paint_suit(painter, QRectF(0, height / 2 + 6, 100, side * 0.92), suit, colour)


def _draw_back(painter: QPainter) -> None:
    field = QPainterPath()
    field.addRoundedRect(_OUTLINE.adjusted(5, 5, -5, -5), 6, 6)
    painter.fillPath(field, QColor("#7a1626"))
    painter.setClipPath(field)
    painter.setPen(QPen(QColor("#a3394a"), 1.5))
    for x in range(-104, 110, 14):
        painter.drawLine(x, 0, x + 100, 140)
        painter.drawLine(100 - x, 0, -x, 140)
    painter.setPen(QPen(QColor(GOLD), 2))
    painter.setBrush(QColor("#5c0f1c"))
    painter.drawEllipse(QPointF(50, 70), 23, 23)
    paint_suit(painter, QRectF(37, 56, 26, 26), "s", GOLD)


def _suit_path(suit: str) -> QPainterPath:
    """The right half is drawn, and mirrored."""
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    start, *curves = _HALVES[suit]
    path.moveTo(*start)
    for curve in curves:
        path.cubicTo(*curve)
    ends = [start, *(curve[4:] for curve in curves)]
    for (x1, y1, x2, y2, _, _), (x, y) in zip(reversed(curves), reversed(ends[:-1]), strict=True):
        path.cubicTo(-x2, y2, -x1, y1, -x, y)
    return path


_STEM = ((5, 84, 10, 94, 19, 100), (12, 100, 6, 100, 0, 100))
_HALVES: dict[str, tuple[tuple[int, ...], ...]] = {
    "h": ((0, 24), (6, -6, 48, -4, 48, 29), (48, 54, 16, 72, 0, 97)),
    "d": ((0, 0), (11, 18, 25, 36, 40, 50), (25, 64, 11, 82, 0, 100)),
    "s": ((0, 0), (14, 22, 45, 37, 45, 60), (45, 84, 14, 88, 4, 70), *_STEM),
    "c": ((0, 0), (22, 0, 30, 25, 13, 41), (31, 29, 50, 41, 50, 59), (50, 84, 16, 90, 4, 66), *_STEM),
}
