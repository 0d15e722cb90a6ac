"""Prints where the kiosk and the practice window go on this screen, for the demo, which loads no Qt."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QGuiApplication

# The sizes at which the practice window's type is as large as it was drawn.
UPRIGHT, STRIP, COLUMN_WIDTH = QSize(512, 726), QSize(1024, 232), 224

_KIOSK_SHARE, _LEAST_KIOSK_WIDTH, _LEAST_PRACTICE_WIDTH = 0.625, 800, 440
_TITLE_BAR, _GAP = 36, 6


class Places(NamedTuple):
    kiosk: QRect
    practice: QRect
    column: QRect | None = None  # With it, the practice window is a strip.


def scale_within(size: QSize, drawn_for: QSize) -> float:
    return min(size.width() / drawn_for.width(), size.height() / drawn_for.height())


def places_on(screen: QRect) -> Places:
    """Two ordinary windows, unless the practice window is easier to read when it goes round the kiosk."""
    apart, around = side_by_side(screen), _round_the_kiosk(screen)
    if around.column is None or around.column.width() < COLUMN_WIDTH:
        return apart
    scale = scale_within(apart.practice.size(), UPRIGHT)
    least = 0.6 if apart.kiosk.intersects(apart.practice) else scale
    return around if min(scale_within(around.practice.size(), STRIP), 1) > least else apart


def side_by_side(screen: QRect) -> Places:
    """On an upright screen one goes above the other. On one too small, they overlap as little as they can."""
    room = screen.adjusted(0, _TITLE_BAR, 0, -_GAP)
    if room.height() > room.width():
        kiosk = QRect(room.x(), room.y(), room.width(), room.width() * 5 // 8)
        return Places(kiosk, room.adjusted(0, kiosk.height() + _TITLE_BAR, 0, 0))
    practice_width = max(min(round(room.width() * (1 - _KIOSK_SHARE)), room.height()), _LEAST_PRACTICE_WIDTH)
    kiosk_width = max(room.width() - practice_width - _GAP, _LEAST_KIOSK_WIDTH)
    kiosk_width = min(kiosk_width, room.height() * 16 // 9)
    kiosk = QRect(room.x(), room.y(), kiosk_width, min(kiosk_width * 5 // 8, room.height()))
    practice_width = max(min(practice_width, room.width() - kiosk_width - _GAP), _LEAST_PRACTICE_WIDTH)
    left = min(kiosk.right() + 1 + _GAP, room.right() + 1 - practice_width)
    height = min(practice_width * 8 // 5, room.height())
    return Places(kiosk, QRect(left, room.y(), practice_width, height))


def _round_the_kiosk(screen: QRect) -> Places:
    """A column at its left and a strip beneath it, which spend no height on title bars."""
    width = min(screen.width() - COLUMN_WIDTH, (screen.height() - _TITLE_BAR - STRIP.height()) * 8 // 5)
    width = max(width, _LEAST_KIOSK_WIDTH)
    kiosk = QRect(screen.right() + 1 - width, screen.y() + _TITLE_BAR, width, width * 5 // 8)
    above = _TITLE_BAR + kiosk.height()
    column = QRect(screen.x(), screen.y(), screen.width() - width, above)
    return Places(kiosk, screen.adjusted(0, above, 0, 0), column)


if __name__ == "__main__":
    application = QGuiApplication([])
    # Wayland lets no window place itself, and one without a title bar could not be moved.
    arrange = side_by_side if application.platformName().startswith("wayland") else places_on
    places = arrange(application.primaryScreen().availableGeometry())
    print(*(f"{rect.width()}x{rect.height()}+{rect.x()}+{rect.y()}" for rect in places if rect))
