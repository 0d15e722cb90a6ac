"""A widget that paints marks, and grows them with its size."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from kiosk.art.manner import Manner
from kiosk.stage.marks import Mark
from kiosk.stage.rect import Rect


class Canvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.scale, self.manner = 1.0, Manner()

    def set_scale(self, scale: float) -> None:
        """Pixels to a unit. The window gives it, so that all its type grows alike."""
        self.scale = scale
        self.update()

    @property
    def area(self) -> Rect:
        return Rect(0, 0, self.width() / self.scale, self.height() / self.scale)

    def marks(self) -> Sequence[Mark]:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter, self.manner.kept():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.scale, self.scale)
            for mark in self.marks():
                mark.paint(painter)
