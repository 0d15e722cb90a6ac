"""What the display is drawn with, beyond the kiosk's marks."""

from math import cos, sin, tau
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen, QPolygonF, QRadialGradient, QTransform

from kiosk.art import theme
from kiosk.art.sprites import lettering
from kiosk.stage.rect import Rect

BRASS, SHADE, CHALK = "#a8853f", "#66000000", "#cfe6da"
_GILT = ((0, "#fff8dc"), (0.45, "#f3d27f"), (0.55, "#d9a441"), (1, "#f6dc93"))
_RAYS = 24


class Glow(NamedTuple):
    """A ground that is lit in the middle."""

    rect: Rect
    middle: str
    rim: str
    radius: float = 0
    rays: bool = False

    @property
    def spoken(self) -> str:
        return ""

    def paint(self, painter: QPainter) -> None:
        centre, reach = self.rect.qt().center(), max(self.rect.width, self.rect.height) * 0.68
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_light(centre, reach, self.middle, self.rim))
        painter.drawRoundedRect(self.rect.qt(), self.radius, self.radius)
        if self.rays:
            painter.save()
            painter.setClipRect(self.rect.qt())
            painter.setBrush(_light(centre, reach * 0.85, "#48ffdf8e", "#00ffdf8e"))
            for ray in range(_RAYS):
                angles = (tau * (ray + side) / _RAYS for side in (-0.22, 0.22))
                ends = (centre + QPointF(cos(angle), sin(angle)) * reach for angle in angles)
                painter.drawPolygon(QPolygonF([centre, *ends]))
            painter.restore()


class Gilt(NamedTuple):
    """One line in gold leaf, as large as fits."""

    rect: Rect
    text: str

    @property
    def spoken(self) -> str:
        return self.text

    def paint(self, painter: QPainter) -> None:
        path, (_, y, width, height) = lettering(self.text), self.rect
        bounds = path.boundingRect()
        # By the type's own height, so that a comma does not move the digits.
        scale = min(height / 100, width / max(bounds.width(), 1))
        baseline = y + height / 2 + 36 * scale
        left = self.rect.qt().center().x() - bounds.center().x() * scale
        path = QTransform(scale, 0, 0, scale, left, baseline).map(path)
        leaf = QLinearGradient(0, baseline - 73 * scale, 0, baseline)
        for position, colour in _GILT:
            leaf.setColorAt(position, QColor(colour))
        painter.fillPath(path.translated(0, 4 * scale), QColor(0, 0, 0, 150))
        painter.fillPath(path, leaf)


class Bulbs(NamedTuple):
    """A marquee's lamps, along the top and the bottom."""

    rect: Rect

    @property
    def spoken(self) -> str:
        return ""

    def paint(self, painter: QPainter) -> None:
        x, y, width, _ = self.rect
        gaps = max(round(width / 30), 1)
        painter.setPen(QPen(QColor("#40ffdf8e"), 5))
        painter.setBrush(QColor(theme.PLAQUE))
        for lamp in range(gaps + 1):
            for level in (y, self.rect.bottom):
                painter.drawEllipse(QPointF(x + width * lamp / gaps, level), 3.2, 3.2)


class Flake(NamedTuple):
    rect: Rect
    colour: str
    degrees: float

    @property
    def spoken(self) -> str:
        return ""

    def paint(self, painter: QPainter) -> None:
        x, y, width, height = self.rect
        painter.save()
        painter.translate(x, y)
        painter.rotate(self.degrees)
        painter.fillRect(QRectF(-width / 2, -height / 2, width, height), QColor(self.colour))
        painter.restore()


def _light(centre: QPointF, reach: float, middle: str, rim: str) -> QRadialGradient:
    light = QRadialGradient(centre, reach)
    light.setColorAt(0, QColor(middle))
    light.setColorAt(1, QColor(rim))
    return light
