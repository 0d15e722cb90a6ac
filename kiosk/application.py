"""What a window needs to run as a program of its own."""

import gc
import re
import signal
import sys
from collections.abc import Callable
from types import TracebackType

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QApplication


def start(name: str) -> QApplication:
    # Python's own handler would wait for the next slot, and then look like a fault in it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = QApplication([name])
    application.setApplicationDisplayName(name)
    gc.freeze()  # A full collection would walk all of Qt's wrappers, and drop frames.
    return application


def report_faults(show: Callable[[], None]) -> None:
    """Qt carries on after an exception in a slot, which would leave the old screen standing."""

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        show()

    sys.excepthook = hook


def geometry(text: str) -> QRect:
    """Read "1280x800" or "1280x800+20+40"."""
    match = re.fullmatch(r"(\d{3,4})x(\d{3,4})(?:\+(-?\d{1,5})\+(-?\d{1,5}))?", text)
    if not match:
        raise ValueError(text)
    width, height, x, y = (int(number or 0) for number in match.groups())
    return QRect(x, y, width, height)
