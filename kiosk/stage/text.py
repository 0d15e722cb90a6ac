"""Plain text that always fits its place: it wraps, shrinks, narrows, and only then is cut short."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from kiosk.art import theme
from kiosk.stage.rect import Rect

_LEADING = 1.22
_CAP_HEIGHT = 0.727
_SMALLEST = 11
NARROWEST = 0.72  # Of its natural width.
_LONGEST = 600
_WORD = re.compile(r"[\S\u00a0\u202f]+")
_SHARE_BEFORE = {"left": 0.0, "centre": 0.5, "right": 1.0}


class Fitted(NamedTuple):
    size: int
    lines: tuple[tuple[str, float], ...]  # With their natural widths.
    whole: bool


class Text(NamedTuple):
    rect: Rect
    text: str
    size: int
    colour: str = theme.TEXT
    bold: bool = False
    align: Literal["left", "centre", "right"] = "left"

    @property
    def spoken(self) -> str:
        return self.text

    def fitted(self) -> Fitted:
        return _fit(self.text, self.size, self.bold, self.rect.width, self.rect.height)

    def paint(self, painter: QPainter) -> None:
        size, lines, _ = self.fitted()
        x, y, width, height = self.rect
        painter.setFont(theme.font(size, self.bold))
        painter.setPen(QColor(self.colour))
        baseline = y + (height - (len(lines) - 1) * size * _LEADING + size * _CAP_HEIGHT) / 2
        for line, used in lines:
            if used > width:
                painter.save()
                painter.translate(x, baseline)
                painter.scale(width / used, 1)
                painter.drawText(QPointF(), line)
                painter.restore()
            else:
                painter.drawText(QPointF(x + (width - used) * _SHARE_BEFORE[self.align], baseline), line)
            baseline += size * _LEADING


def words_of(text: str) -> list[str]:
    """`str.split` would break an amount at its no-break spaces."""
    return _WORD.findall(text)


@lru_cache(maxsize=2048)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return _metrics(size, bold).horizontalAdvance(text)


@cache
def _metrics(size: int, bold: bool) -> QFontMetricsF:
    return QFontMetricsF(theme.font(size, bold))


@lru_cache(maxsize=2048)
def _fit(text: str, largest: int, bold: bool, width: float, height: float) -> Fitted:
    words = words_of(text[:_LONGEST])
    if not words:
        return Fitted(largest, (), True)
    for size in range(largest, min(largest, max(_SMALLEST, largest * 2 // 5)) - 1, -1):
        lines, room = _wrap(words, size, bold, width), max(int(height / (size * _LEADING)), 1)
        if size <= height and len(lines) <= room and all(used <= width for _, used in lines):
            return Fitted(size, tuple(lines), len(text) <= _LONGEST)
    # Two names that are cut short can read alike, so narrow letters come first.
    narrow = _wrap(words, size, bold, width / NARROWEST)
    if size <= height and len(narrow) <= room and all(used * NARROWEST <= width for _, used in narrow):
        return Fitted(size, tuple(narrow), len(text) <= _LONGEST)
    kept = [line for line, _ in lines[: room - 1]] + [" ".join(line for line, _ in lines[room - 1 :])]
    cut = (_metrics(size, bold).elidedText(line, Qt.TextElideMode.ElideRight, width) for line in kept if line)
    return Fitted(size, tuple((line, text_width(line, size, bold)) for line in cut), False)


def _wrap(words: list[str], size: int, bold: bool, width: float) -> list[tuple[str, float]]:
    whole = " ".join(words)
    if (used := text_width(whole, size, bold)) <= width:
        return [(whole, used)]
    lines: list[tuple[str, float]] = []
    for word in words:
        if lines and (used := text_width(longer := f"{lines[-1][0]} {word}", size, bold)) <= width:
            lines[-1] = longer, used
        else:
            lines.append((word, text_width(word, size, bold)))
    return lines
