"""What the players' felt is drawn with, beyond the kiosk's marks."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen, QPolygonF, QRadialGradient

from kiosk.art import theme
from kiosk.stage.rect import Rect

SMALL = 14  # The smallest type that can be read standing.
FELT_INK = "#cfe6da"
SHADE = "#50000000"

# On a square of 10, pointing down.
_ARROW = ((3.2, 0), (6.8, 0), (6.8, 4), (10, 4), (5, 10), (0, 4), (3.2, 4))


class Cloth(NamedTuple):
    rect: Rect

    @property
    def spoken(self) -> str:
        return ""

    def paint(self, painter: QPainter) -> None:
        light = QRadialGradient(self.rect.qt().center(), max(self.rect.width, self.rect.height) * 0.75)
        light.setColorAt(0, QColor(theme.FELT))
        light.setColorAt(1, QColor(theme.FELT_EDGE))
        painter.fillRect(self.rect.qt(), light)


class Rail(NamedTuple):
    rect: Rect

    @property
    def spoken(self) -> str:
        return ""

    def paint(self, painter: QPainter) -> None:
        rect = self.rect.qt()
        leather = QLinearGradient(rect.topLeft(), rect.bottomLeft())
        leather.setColorAt(0, QColor("#3a261b"))
        leather.setColorAt(1, QColor("#170f0b"))
        painter.fillRect(rect, leather)
        painter.setPen(QPen(QColor(theme.GOLD).darker(150), 2, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(QLineF(rect.topLeft(), rect.topRight()))


class Arrow(NamedTuple):
    """Points down, at a winning card."""

    rect: Rect

    @property
    def spoken(self) -> str:
        return ""

    def paint(self, painter: QPainter) -> None:
        x, y, width, height = self.rect
        painter.setPen(QPen(QColor(theme.INK), 1.2, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(theme.WARNING))
        painter.drawPolygon(QPolygonF([QPointF(x + width * a / 10, y + height * b / 10) for a, b in _ARROW]))
