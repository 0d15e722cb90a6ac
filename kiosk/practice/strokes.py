"""The few strokes that the felt is painted with."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from dealer_assist.api import CardView
from dealer_assist.wording.formats import money
from kiosk.art import theme
from kiosk.art.cards import paint_card

SHADE = "#50000000"
CHALK = "#50ffffff"


def write(
    painter: QPainter,
    rect: QRectF,
    text: str,
    size: int,
    colour: str = theme.TEXT,
    bold: bool = False,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
) -> None:
    """One line, made smaller if it would not fit."""
    if (width := _width(text, size, bold)) > rect.width():
        size = int(size * rect.width() / width)
    painter.setFont(theme.font(size, bold))
    painter.setPen(QColor(colour))
    painter.drawText(rect, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)


def plate(
    painter: QPainter, rect: QRectF, fill: str | None, edge: str | None = None, radius: float = 10
) -> None:
    painter.setBrush(QColor(fill or "transparent"))
    painter.setPen(QPen(QColor(edge or "transparent"), 2))
    painter.drawRoundedRect(rect, radius, radius)


def pill(painter: QPainter, within: QRectF, text: str, fill: str, colour: str = theme.INK) -> None:
    size = round(within.height() * 0.62)
    spare = max(within.width() - _width(text, size, bold=True) - within.height(), 0) / 2
    rect = within.adjusted(spare, 0, -spare, 0)
    plate(painter, rect, fill, radius=rect.height() / 2)
    write(painter, rect.adjusted(4, 0, -4, 0), text, size, colour, bold=True)


def card_row(
    painter: QPainter, rects: Sequence[QRectF], cards: Sequence[CardView], playing: Sequence[str] = ()
) -> None:
    """Given the five that play, those are raised and the others shaded."""
    for rect, card in zip(rects, cards, strict=False):
        radius = rect.width() / 10
        if card.state == "absent":
            plate(painter, rect, "#14000000", "#20ffffff", radius)
            continue
        lies = rect.translated(0, -6) if card.card in playing else rect
        plate(painter, lies.translated(1, 2), SHADE, radius=radius)
        paint_card(painter, lies, card.card)
        if card.card in playing:
            plate(painter, lies, None, theme.GOLD, radius)
        elif playing:
            plate(painter, lies, "#60062a22", radius=radius)


def signed(net: int) -> str:
    return ("+" if net > 0 else "") + money(net).replace("-", "−")


def net_colour(net: int) -> str:
    return theme.PAY if net > 0 else theme.TAKE if net else theme.PUSH


def _width(text: str, size: int, bold: bool) -> float:
    return QFontMetricsF(theme.font(size, bold)).horizontalAdvance(text)
