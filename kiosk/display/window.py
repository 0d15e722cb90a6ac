"""The display's window. It only paints: nothing in it takes a tap or sends anything."""

import time
from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from dealer_assist.api.display import DisplayView
from kiosk.art.manner import Manner
from kiosk.display.celebration import SECONDS, confetti
from kiosk.display.picture import picture, stage_for
from kiosk.link import Link
from kiosk.stage.marks import Mark

_PAGE_S = 10  # For each page of pay tables.
_FRAME_MS, _IDLE_MS = 33, 500


class DisplayWindow(QWidget):
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self.view: DisplayView | None = None
        self._manner = Manner()  # Of the last view, also while the table is not heard.
        self.marks: list[Mark] = []
        self._now, self._opened_s = now, now()
        self._cheered: object = None
        self._cheered_s = 0.0
        self._composed_for: object = None
        self._still: QPixmap | None = None  # Of `marks`, so that a frame of confetti is only a copy.
        self._clock = QTimer(self)
        self._clock.timeout.connect(self.refresh)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)  # The keys are the kiosk's.
        self.resize(1280, 720)

    def show_view(self, view: DisplayView | None) -> None:
        """None whenever the table is not heard."""
        self.view = view
        if view and (manner := Manner(view.voice)) != self._manner:
            self._manner, self.marks = manner, []
        if view and (cheer := view.celebration):
            news = cheer.round, cheer.kind, [(win.seat, win.hand, win.amount) for win in cheer.wins]
            if news != self._cheered:
                self._cheered, self._cheered_s = news, self._now()
        self.refresh()

    def refresh(self) -> None:
        cheering = self._cheering_s() is not None
        wanted = self.view, self.size(), int(self._now() - self._opened_s) // _PAGE_S, cheering
        if wanted != self._composed_for:
            with self._manner.kept():
                marks = list(picture(self.view, stage_for(self.width(), self.height()), *wanted[2:]))
                spoken = " | ".join(filter(None, (mark.spoken for mark in marks)))
            self._composed_for = wanted
            if marks != self.marks or (self._still and self._still.deviceIndependentSize() != self.size()):
                self.marks, self._still = marks, None
                self.setAccessibleName(spoken)
        if cheering or self._still is None:
            self.update()
        self._clock.start(_FRAME_MS if cheering else _IDLE_MS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._still is None:
            self._still = QPixmap(self.size() * self.devicePixelRatioF())
            self._still.setDevicePixelRatio(self.devicePixelRatioF())
            with QPainter(self._still) as painter:
                self._paint(painter, self.marks)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._still)
            if self.view and self.view.celebration and (seconds := self._cheering_s()) is not None:
                stage = stage_for(self.width(), self.height())
                self._paint(painter, confetti(stage, self.view.celebration, seconds))

    def _paint(self, painter: QPainter, marks: Iterable[Mark]) -> None:
        scale = self.width() / stage_for(self.width(), self.height()).width
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        with self._manner.kept():
            for mark in marks:
                mark.paint(painter)

    def _cheering_s(self) -> float | None:
        """How long the celebration has filled the screen. Afterwards it is a line."""
        seconds, cheer = self._now() - self._cheered_s, self.view and self.view.celebration
        return seconds if cheer and seconds < SECONDS[cheer.kind] else None


def following(url: str, window: DisplayWindow) -> Link:
    link = Link(url, "/api/display/stream", None, window, needs_token=False)
    link.received.connect(lambda event: window.show_view(DisplayView.model_validate_json(event)))
    link.lost.connect(lambda: window.show_view(None))
    return link
