"""Chips in the house's or the customary colours. Each bears its value, so the colour is only a help."""

from collections.abc import Iterable
from itertools import islice

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dealer_assist.wording.formats import money
from dealer_assist.wording.language import remembered
from kiosk.art.manner import chip_look
from kiosk.art.sprites import fill_within, lettering, stamp
from kiosk.art.theme import INK

# From each value upward, in hundredths.
_COLOURS = {
    0: "#7d8f9c",
    100: "#dcd8cc",
    200: "#e57fa6",
    500: "#cc2b35",
    1_000: "#2569c9",
    2_000: "#c9a912",
    2_500: "#1c9552",
    5_000: "#e0731d",
    10_000: "#33363e",
    50_000: "#7b3fb8",
    100_000: "#dba11c",
    500_000: "#8a5634",
    1_000_000: "#168f9b",
}
_TALLEST_STACK = 8


def chip_face(value: int) -> tuple[str, str]:
    """Its colour and its label."""
    (colour, label), own = _customary(value), chip_look(value)
    return (own.colour or colour, own.label or label) if own else (colour, label)


@remembered
def _customary(value: int) -> tuple[str, str]:
    thousands, rest = divmod(value, 100_000)
    label = f"{thousands}K" if thousands and not rest else money(value).replace("0.", ".", value < 100)
    return _COLOURS[max(start for start in _COLOURS if start <= value)], label


def paint_chip(painter: QPainter, rect: QRectF, value: int) -> None:
    stamp(painter, rect, _draw_chip, chip_face(value))


def paint_stack(painter: QPainter, rect: QRectF, values: Iterable[int], rise: float = 0.08) -> None:
    """The first chip lies in `rect`, and each next one higher by `rise` of its size. Eight show at most."""
    for level, value in enumerate(islice(values, _TALLEST_STACK)):
        paint_chip(painter, rect.translated(0, -level * rise * rect.height()), value)


def _draw_chip(painter: QPainter, face: tuple[str, str]) -> None:
    colour, label = face
    body, centre = QColor(colour), QPointF(50, 50)
    painter.setBrush(body)
    painter.drawEllipse(centre, 49, 49)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    inserts = QColor("#2f5fae" if body.lightness() > 200 else "#f7f4ea")
    painter.setPen(QPen(inserts, 10, c=Qt.PenCapStyle.FlatCap))
    for degrees in range(20, 380, 60):
        painter.drawArc(QRectF(6.5, 6.5, 87, 87), degrees * 16, 20 * 16)
    painter.setPen(QPen(QColor(255, 255, 255, 110) if body.lightness() < 60 else QColor(0, 0, 0, 130), 2))
    painter.drawEllipse(centre, 49, 49)
    painter.setPen(QPen(body.darker(140), 2))
    painter.setBrush(QColor("#fbf9f2"))
    painter.drawEllipse(centre, 34, 34)
    fill_within(painter, lettering(label), QRectF(22, 33, 56, 34), INK)
