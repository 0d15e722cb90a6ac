"""The practice window's two shapes: upright beside the kiosk, or round it on a small screen."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from kiosk.practice import layout
from kiosk.practice.faults import FaultPanel
from kiosk.practice.felt import FeltWidget
from kiosk.practice.placement import STRIP, UPRIGHT
from kiosk.practice.sign import Sign
from kiosk.practice.window import PracticeWindow, Send
from kiosk.stage.rect import Rect

_FRAMELESS = Qt.WindowType.Window | Qt.WindowType.FramelessWindowHint

_Part = QWidget | QLayout


def opened(send: Send, place: QRect, column: QRect | None = None) -> PracticeWindow:
    window = _Strip(send, column) if column else _Upright(send)
    window.show_view(None)
    window.setGeometry(place)
    window.show()
    if isinstance(window, _Strip):
        window.column.show()
    return window


class _UprightFelt(FeltWidget):
    """The sign stands on it."""

    def __init__(self) -> None:
        super().__init__(layout.upright)

    def set_scale(self, scale: float) -> None:
        super().set_scale(scale)
        self._place_sign()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_sign()

    def _place_sign(self) -> None:
        place = Rect(*(n * self.scale for n in layout.sign_place(self.area)))
        for sign in self.findChildren(Sign):
            sign.setGeometry(place.qt().toRect())


class _Upright(PracticeWindow):
    def __init__(self, send: Send) -> None:
        super().__init__(send, _UprightFelt(), FaultPanel(columns=2), UPRIGHT)
        self.setMinimumSize(420, 520)
        self.sign.setParent(self.felt)
        self._detail.lines = 2
        heading, words = _down(self._title, self._winnings, gap=0), _down(self._headline, self._detail, gap=0)
        top = _across(heading, self._others, self._show_faults, self._show_accounts, grows=heading)
        bottom = _down(_across(words, self._way_on, grows=words), self._decisions, self._controls)
        top.setContentsMargins(8, 1, 6, 1)
        bottom.setContentsMargins(8, 2, 8, 6)
        self.setLayout(_down(top, self._pages, bottom, grows=self._pages, gap=0))


class _Strip(PracticeWindow):
    """The felt and its buttons. The sign and the words are in `column`, a window of their own."""

    def __init__(self, send: Send, column: QRect) -> None:
        super().__init__(send, FeltWidget(layout.strip), FaultPanel(columns=4), STRIP)
        self.setWindowFlags(_FRAMELESS)
        buttons = _across(self._decisions, self._controls, gap=16)
        buttons.setContentsMargins(4, 3, 4, 3)
        self.setLayout(_down(self._pages, buttons, grows=self._pages, gap=0))

        self.column = _Column(self)
        self._headline.lines, self._detail.lines = 1.8, 3.8
        top = _down(
            _across(self._title, self._show_accounts, grows=self._title),
            self._winnings,
            _across(self._others, self._show_faults),
            gap=1,
        )
        bottom = _down(self._headline, self._detail, self._way_on, gap=0)
        for part in (top, bottom):
            part.setContentsMargins(6, 3, 6, 3)
        self.column.setLayout(_down(top, self.sign, bottom, grows=self.sign, gap=0))
        self.column.setGeometry(column)


class _Column(QFrame):
    def __init__(self, strip: QWidget) -> None:
        super().__init__(strip, _FRAMELESS)
        self.setObjectName("column")
        self._strip = strip

    def closeEvent(self, event: QCloseEvent) -> None:
        self._strip.close()  # Neither is of use alone.


def _across(*parts: _Part, grows: _Part | None = None, gap: int = 4) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, grows, gap)


def _down(*parts: _Part, grows: _Part | None = None, gap: int = 4) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, grows, gap)


def _filled(box: QBoxLayout, parts: tuple[_Part, ...], grows: _Part | None, gap: int) -> QBoxLayout:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    for part in parts:
        if isinstance(part, QWidget):
            box.addWidget(part, int(part is grows))
        else:
            box.addLayout(part, int(part is grows))
    return box
