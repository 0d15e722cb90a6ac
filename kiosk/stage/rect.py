"""Places on the stage, which is 800 units high and at least 1280 wide, whatever the display."""

from typing import NamedTuple

from PySide6.QtCore import QRectF


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @staticmethod
    def around(rects: "list[Rect]") -> "Rect":
        x, y = min(rect.x for rect in rects), min(rect.y for rect in rects)
        return Rect(x, y, max(rect.right for rect in rects) - x, max(rect.bottom for rect in rects) - y)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def inset(self, across: float, down: float | None = None) -> "Rect":
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def centred(self, width: float, height: float) -> "Rect":
        return self.inset((self.width - width) / 2, (self.height - height) / 2)

    def moved(self, across: float, down: float) -> "Rect":
        return Rect(self.x + across, self.y + down, self.width, self.height)

    def cut_left(self, width: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        """Each cut gives the piece, then the rest."""
        x, y, whole, height = self
        return Rect(x, y, width, height), Rect(x + width + gap, y, whole - width - gap, height)

    def cut_right(self, width: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        rest, piece = self.cut_left(self.width - width - gap, gap)
        return piece, rest

    def cut_top(self, height: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        x, y, width, whole = self
        return Rect(x, y, width, height), Rect(x, y + height + gap, width, whole - height - gap)

    def cut_bottom(self, height: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        rest, piece = self.cut_top(self.height - height - gap, gap)
        return piece, rest

    def columns(self, count: int, gap: float = 0, widest: float = 9999) -> list["Rect"]:
        width = min((self.width + gap) / max(count, 1) - gap, widest)
        return [Rect(self.x + index * (width + gap), self.y, width, self.height) for index in range(count)]

    def rows(self, count: int, gap: float = 0, tallest: float = 9999) -> list["Rect"]:
        height = min((self.height + gap) / max(count, 1) - gap, tallest)
        return [Rect(self.x, self.y + index * (height + gap), self.width, height) for index in range(count)]

    def grid(self, count: int, across: int, gap: float = 0, tallest: float = 9999) -> list["Rect"]:
        rows = self.rows(-(-count // across), gap, tallest)
        return [cell for row in rows for cell in row.columns(across, gap)][:count]

    def qt(self) -> QRectF:
        return QRectF(*self)
