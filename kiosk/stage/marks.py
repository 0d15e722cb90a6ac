"""What a tile is drawn with. Marks are values, so a tile is painted again only when one has changed."""

from itertools import pairwise
from typing import Literal, NamedTuple, Protocol

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from dealer_assist.wording.formats import money
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.art.cards import paint_card, paint_key, paint_suit
from kiosk.art.chips import paint_stack
from kiosk.stage.rect import Rect

IconName = Literal["tick", "cross", "alert", "erase", "up", "stop", "next", "badge"]

# Strokes on a square of 10.
_ICONS: dict[IconName, tuple[tuple[tuple[float, float], ...], ...]] = {
    "tick": (((1.2, 5.4), (3.9, 8), (8.8, 2.3)),),
    "badge": (
        ((0.6, 2), (9.4, 2), (9.4, 8), (0.6, 8), (0.6, 2)),
        ((2.6, 4), (3.6, 4), (3.6, 6), (2.6, 6), (2.6, 4)),
        ((5.6, 4.2), (7.6, 4.2)),
        ((5.6, 5.8), (7, 5.8)),
    ),
    "cross": (((2, 2), (8, 8)), ((8, 2), (2, 8))),
    "alert": (((5, 0.8), (9.6, 9), (0.4, 9), (5, 0.8)), ((5, 4), (5, 5.8)), ((5, 7.4), (5, 7.45))),
    "stop": (
        (
            (3.2, 0.6),
            (6.8, 0.6),
            (9.4, 3.2),
            (9.4, 6.8),
            (6.8, 9.4),
            (3.2, 9.4),
            (0.6, 6.8),
            (0.6, 3.2),
            (3.2, 0.6),
        ),
        ((3, 5), (7, 5)),
    ),
    "next": (((1.5, 1.5), (5, 4.5), (8.5, 1.5)), ((1.5, 5.5), (5, 8.5), (8.5, 5.5))),
    "erase": (((9.3, 5), (1, 5)), ((4, 2), (1, 5), (4, 8))),
    "up": (((1.5, 7), (5, 3), (8.5, 7)),),
}


class Mark(Protocol):
    @property
    def rect(self) -> Rect: ...

    @property
    def spoken(self) -> str:
        """For a screen reader, and for tests."""

    def paint(self, painter: QPainter) -> None: ...


class Box(NamedTuple):
    rect: Rect
    fill: str | None
    edge: str | None = None
    radius: float = 10
    thickness: float = 1
    sheen: bool = False
    dashed: bool = False

    @property
    def spoken(self) -> str:
        return ""

    def paint(self, painter: QPainter) -> None:
        line = Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(self.edge), self.thickness, line) if self.edge else Qt.PenStyle.NoPen)
        if self.fill and self.sheen:
            gradient = QLinearGradient(0, self.rect.y, 0, self.rect.bottom)
            gradient.setColorAt(0, QColor(self.fill).lighter(110))
            gradient.setColorAt(1, QColor(self.fill).darker(116))
            painter.setBrush(gradient)
        else:
            painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)
        rect = self.rect.inset(self.thickness / 2) if self.edge else self.rect
        painter.drawRoundedRect(rect.qt(), self.radius, self.radius)


class Card(NamedTuple):
    rect: Rect
    card: str | None  # None lies face down.
    plays: bool | None = None  # None while no hand is known.

    @property
    def spoken(self) -> str:
        return f"[{self.card}]" if self.plays else self.card or say("face down")

    def paint(self, painter: QPainter) -> None:
        # A card that does not play shrinks and fades, so the mark needs no colour.
        rect = self.rect
        if self.plays is False:
            painter.setOpacity(0.62)
            rect = rect.centred(rect.width * 0.84, rect.height * 0.84)
        elif self.plays:
            Box(rect.inset(-2), theme.GOLD, radius=rect.width / 10 + 2).paint(painter)
        paint_card(painter, rect.qt(), self.card)
        painter.setOpacity(1)


class CardKey(NamedTuple):
    rect: Rect
    card: str
    free: bool

    @property
    def spoken(self) -> str:
        return self.card

    def paint(self, painter: QPainter) -> None:
        paint_key(painter, self.rect.qt(), self.card, self.free)


class Suit(NamedTuple):
    rect: Rect
    suit: str
    colour: str | None = None

    @property
    def spoken(self) -> str:
        return ""

    def paint(self, painter: QPainter) -> None:
        paint_suit(painter, self.rect.qt(), self.suit, self.colour)


class Chips(NamedTuple):
    rect: Rect
    values: tuple[int, ...]

    @property
    def spoken(self) -> str:
        return " ".join(f"({money(value)})" for value in self.values)

    def paint(self, painter: QPainter) -> None:
        paint_stack(painter, self.rect.qt(), self.values, rise=0.07)


class Icon(NamedTuple):
    rect: Rect
    name: IconName
    colour: str

    @property
    def spoken(self) -> str:
        return f"<{self.name}>"

    def paint(self, painter: QPainter) -> None:
        x, y, unit = self.rect.x, self.rect.y, self.rect.width / 10
        weight = {"alert": 1.1, "stop": 1.1, "badge": 0.6}.get(self.name, 1.5)
        painter.setPen(QPen(QColor(self.colour), unit * weight, c=Qt.PenCapStyle.RoundCap))
        for stroke in _ICONS[self.name]:
            for (x1, y1), (x2, y2) in pairwise(stroke):
                painter.drawLine(QLineF(x + x1 * unit, y + y1 * unit, x + x2 * unit, y + y2 * unit))
