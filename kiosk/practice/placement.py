"""Prints where the kiosk and the practice window go on this screen, for the demo, which loads no Qt."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication

_KIOSK_SHARE, _LEAST_KIOSK_WIDTH, _LEAST_PRACTICE_WIDTH = 0.625, 800, 440
_TITLE_BAR, _GAP = 36, 6


def side_by_side(screen: QRect) -> tuple[QRect, QRect]:
    """On an upright screen one goes above the other. On one too small, they overlap as little as they can."""
    room = screen.adjusted(0, _TITLE_BAR, 0, -_GAP)
    if room.height() > room.width():
        kiosk = QRect(room.x(), room.y(), room.width(), room.width() * 5 // 8)
        return kiosk, room.adjusted(0, kiosk.height() + _TITLE_BAR, 0, 0)
    practice_width = max(min(round(room.width() * (1 - _KIOSK_SHARE)), room.height()), _LEAST_PRACTICE_WIDTH)
    kiosk_width = max(room.width() - practice_width - _GAP, _LEAST_KIOSK_WIDTH)
    kiosk_width = min(kiosk_width, room.height() * 16 // 9)
    kiosk = QRect(room.x(), room.y(), kiosk_width, min(kiosk_width * 5 // 8, room.height()))
    practice_width = max(min(practice_width, room.width() - kiosk_width - _GAP), _LEAST_PRACTICE_WIDTH)
    left = min(kiosk.right() + 1 + _GAP, room.right() + 1 - practice_width)
    return kiosk, QRect(left, room.y(), practice_width, min(practice_width * 8 // 5, room.height()))


if __name__ == "__main__":
    application = QGuiApplication([])
    for rect in side_by_side(application.primaryScreen().availableGeometry()):
        print(f"{rect.width()}x{rect.height()}+{rect.x()}+{rect.y()}")
