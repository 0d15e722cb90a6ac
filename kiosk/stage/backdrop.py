"""What lies behind the tiles: the table, seen from the dealer's side."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QRadialGradient

from kiosk.art import theme
from kiosk.stage.tiles import Backdrop

# A past round lies on another cloth, so that nobody pays from it.
_CLOTHS = {
    "felt": (theme.FELT, theme.FELT_EDGE),
    "past": ("#34507a", "#111c30"),
    "plain": ("#14222c", theme.NIGHT),
}
_FAR_EDGE, _DEALERS_EDGE = 59, 704


@lru_cache(maxsize=3)
def backdrop_image(kind: Backdrop, width: int, height: int, stage: tuple[float, ...]) -> QImage:
    """`stage` is where the stage lies in the image, in pixels."""
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.NIGHT))
    x, y, across, down = stage
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(x, y)
        painter.scale(down / 800, down / 800)
        _paint(painter, kind, across * 800 / down)
    return image


def _paint(painter: QPainter, kind: Backdrop, width: float) -> None:
    light = QRadialGradient(QPointF(width / 2, 440), width * 0.6)
    for position, colour in enumerate(_CLOTHS[kind]):
        light.setColorAt(position, QColor(colour))
    if kind == "plain":
        painter.fillRect(QRectF(0, 0, width, 800), light)
        return
    cloth = QPainterPath(QPointF(-30, _DEALERS_EDGE + 30))
    cloth.lineTo(-30, 166)
    cloth.cubicTo(width * 0.2, -8, width * 0.8, -8, width + 30, 166)
    cloth.lineTo(width + 30, _DEALERS_EDGE + 30)
    painter.setClipRect(QRectF(0, _FAR_EDGE, width, _DEALERS_EDGE - _FAR_EDGE))
    painter.strokePath(cloth, QPen(QColor("#2a1c14"), 220))
    painter.strokePath(cloth, QPen(QColor("#a8853f"), 5))
    painter.fillPath(cloth, light)
    for y in (_FAR_EDGE, _DEALERS_EDGE - 1.5):
        painter.fillRect(QRectF(0, y, width, 1.5), QColor("#a8853f"))
