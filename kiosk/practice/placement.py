"""Prints where the players' display, the kiosk and the practice window go. The demo loads no Qt."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QGuiApplication

# The sizes at which the practice window's type is as large as it was drawn.
UPRIGHT, STRIP, COLUMN_WIDTH = QSize(512, 726), QSize(1024, 232), 224

_KIOSK_SHARE, _LEAST_KIOSK_WIDTH, _LEAST_PRACTICE_WIDTH = 0.625, 800, 440
_TITLE_BAR, _GAP = 36, 6
_LEAST_KIOSK_HEIGHT, _LEAST_DISPLAY_HEIGHT, _DISPLAY_SHARE = 500, 180, 0.36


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


def with_display(places: Places, screen: QRect) -> tuple[Places, QRect | None]:
    """It goes beneath the kiosk, or on an upright screen beneath both. A small screen has no room."""
    upright = screen.height() > screen.width()
    above, least = (places.practice, UPRIGHT.height()) if upright else (places.kiosk, _LEAST_KIOSK_HEIGHT)
    room = screen.bottom() + 1 - _GAP - above.y() - _TITLE_BAR
    kept = max(min(above.height(), round(room * (1 - _DISPLAY_SHARE))), least)
    above, height = QRect(above.x(), above.y(), above.width(), kept), room - kept
    if places.column or height < _LEAST_DISPLAY_HEIGHT or places.kiosk.intersects(places.practice):
        return places, None
    width = min(height * 16 // 9, above.width())
    left = above.x() + (above.width() - width) // 2
    display = QRect(left, above.y() + kept + _TITLE_BAR, width, width * 9 // 16)
    return places._replace(practice=above) if upright else places._replace(kiosk=above), display


def _written(rect: QRect) -> str:
    return f"{rect.width()}x{rect.height()}+{rect.x()}+{rect.y()}"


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
    first, *others = (screen.availableGeometry() for screen in application.screens())
    places, display = arrange(first), others[-1].adjusted(0, _TITLE_BAR, 0, 0) if others else None
    if not others:
        places, display = with_display(places, first)
    print(_written(display) if display else "none", *(_written(rect) for rect in places if rect))
