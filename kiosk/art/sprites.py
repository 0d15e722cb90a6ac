"""Cards and chips are drawn once per size and then copied, which keeps a repaint within a frame."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from kiosk.art.theme import font

_Subject = TypeVar("_Subject", bound=Hashable)


def stamp(
    painter: QPainter, rect: QRectF, draw: Callable[[QPainter, _Subject], None], subject: _Subject
) -> None:
    """`draw` works on a canvas that is 100 wide."""
    scale = painter.deviceTransform().m11()
    width, height = max(round(rect.width() * scale), 1), max(round(rect.height() * scale), 1)
    target = QRectF(rect.x(), rect.y(), width / scale, height / scale)
    painter.drawImage(target, _sprite(draw, subject, width, height))


def lettering(text: str) -> QPainterPath:
    path = QPainterPath()
    path.addText(0, 0, font(100, bold=True), text)
    return path


def fill_within(painter: QPainter, path: QPainterPath, rect: QRectF, colour: str) -> None:
    """As large as fits, and centred."""
    bounds = path.boundingRect()
    scale = min(rect.width() / bounds.width(), rect.height() / bounds.height())
    painter.save()
    painter.translate(rect.center())
    painter.scale(scale, scale)
    painter.translate(-bounds.center())
    painter.fillPath(path, QColor(colour))
    painter.restore()


@lru_cache(maxsize=600)
def _sprite(draw: Callable[[QPainter, Hashable], None], subject: Hashable, width: int, height: int) -> QImage:
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.scale(width / 100, width / 100)
        draw(painter, subject)
    return image
