"""Keeps one widget for each tile of the screen, and turns taps and keys into the tiles' intents."""

import time
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QEventPoint,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPointerEvent,
    QResizeEvent,
    QTouchEvent,
)
from PySide6.QtWidgets import QAbstractButton, QWidget

from kiosk.art.manner import Manner
from kiosk.stage.backdrop import backdrop_image
from kiosk.stage.bounce import Bounce
from kiosk.stage.fingers import Fingers, Touch
from kiosk.stage.rect import Rect
from kiosk.stage.tiles import Screen, Tile

_NARROWEST, _WIDEST, _HEIGHT = 1280, 1500, 800
_BLEED = 3  # Room for a card's gold edge at the rim of a tile.
_SPILL = 10  # No mark paints further beyond its own rectangle.
_FEEDBACK_MS = 6  # Qt sends a request from its event loop, where a repaint would hold it up.
_MOUSE = {
    QEvent.Type.MouseButtonPress: QEventPoint.State.Pressed,
    QEvent.Type.MouseButtonDblClick: QEventPoint.State.Pressed,
    QEvent.Type.MouseButtonRelease: QEventPoint.State.Released,
}
_SAME_KEY = {"Enter": "Return"}


class Stage(QWidget):
    """`compose` is asked for the screen, given the area to fill."""

    chosen = Signal(object)  # A tile's intent.
    typed = Signal(str)  # A character that no tile has as its key.

    def __init__(self, compose: Callable[[Rect], Screen], now: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self.bounce = Bounce(now)
        self._fingers = Fingers(self._press, now)
        self._feedback = QTimer(self, singleShot=True, interval=_FEEDBACK_MS)
        self._feedback.timeout.connect(self._show_pressed)
        self._double = False
        self.shown = Screen("plain", ())
        self.manner = Manner()
        self.scale, self.origin = 1.0, QPointF()
        self._area = Rect(0, 0, _NARROWEST, _HEIGHT)
        self._compose = compose
        self._widgets: dict[str, _TileWidget] = {}
        self._spare: list[_TileWidget] = []  # The deck comes and goes, and a new widget is slow to make.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def refresh(self, manner: Manner | None = None) -> None:
        if manner and manner != self.manner:
            self.manner = manner
            self.update()  # The same marks now look different.
        with self.manner.kept():
            self._show(self._compose(self._area))

    def _show(self, screen: Screen) -> None:
        if screen.backdrop != self.shown.backdrop:
            self.update()
        self.shown = screen
        for name in self._widgets.keys() - {tile.name for tile in screen.tiles}:
            gone = self._widgets.pop(name)
            gone.hide()
            gone.setObjectName("")
            self._spare.append(gone)
        for tile in screen.tiles:
            if tile.name in self._widgets:
                self._widgets[tile.name].become(tile)
            else:
                widget = self._widgets[tile.name] = self._spare.pop() if self._spare else _TileWidget(self)
                widget.begin(tile)
        # Qt would paint a widget that has just been shown a turn later, and all that lies under it again.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateLater)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.scale = min(self.width() / _NARROWEST, self.height() / _HEIGHT)
        self._area = Rect(0, 0, min(round(self.width() / self.scale), _WIDEST), _HEIGHT)
        spare = QPointF(self.width(), self.height()) - QPointF(self._area.width, _HEIGHT) * self.scale
        self.origin = spare / 2
        self.refresh()
        for widget in self._widgets.values():
            widget.place()

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        stage = self.origin.x(), self.origin.y(), self._area.width * self.scale, _HEIGHT * self.scale
        size = self.size() * ratio
        image = backdrop_image(
            self.shown.backdrop, size.width(), size.height(), tuple(n * ratio for n in stage)
        )
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), image)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        key = QKeySequence(event.key()).toString()
        key = _SAME_KEY.get(key, key)
        tiles = (tile for tile in reversed(self.shown.tiles) if key in tile.keys or key in tile.shortcuts)
        tile = next(tiles, None)
        if tile and (intent := tile.shortcuts.get(key, tile.intent)) and self.bounce.admits(key, tile):
            self.chosen.emit(intent)
        elif not tile and event.text() and event.text().isprintable():
            self.bounce.forget()
            self.typed.emit(event.text())

    def event(self, event: QEvent) -> bool:
        # Left to itself, Qt makes a mouse of the first finger and ignores the others.
        if isinstance(event, QTouchEvent) or event.type() in _MOUSE:
            assert isinstance(event, QPointerEvent)
            self._follow(event)
            event.accept()
            return True
        return super().event(event)

    def _follow(self, event: QPointerEvent) -> None:
        if event.type() == QEvent.Type.TouchCancel:
            self._fingers.lift()
        self._double = event.type() == QEvent.Type.MouseButtonDblClick
        tapped = self._fingers.follow([self._touch(point, event) for point in event.points()])
        if not self._feedback.isActive():
            self._feedback.start()
        for tile in tapped:
            # The table may have moved on while the finger was down.
            if any((now.name, now.intent) == (tile.name, tile.intent) for now in self.shown.tiles):
                self.chosen.emit(tile.intent)

    def _show_pressed(self) -> None:
        pressed = self._fingers.pressed
        for name, widget in self._widgets.items():
            widget.setDown(name in pressed)

    def _touch(self, point: QEventPoint, event: QPointerEvent) -> Touch:
        spot = (self.mapFromGlobal(point.globalPosition()) - self.origin) / self.scale
        size, state = point.ellipseDiameters() / self.scale, _MOUSE.get(event.type(), point.state())
        return Touch(point.id(), state, (spot.x(), spot.y()), max(size.width(), size.height()))

    def _press(self, spot: tuple[float, float]) -> Tile | None:
        under = (
            tile for tile in self.shown.tiles if tile.intent and tile.rect.inset(-2).qt().contains(*spot)
        )
        tile = next(under, None)
        return tile if tile and self.bounce.admits(spot, tile, self._double) else None

    def focusNextPrevChild(self, next: bool) -> bool:
        return False  # Tab is a key like any other.


class _TileWidget(QAbstractButton):
    _tile: Tile

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._stage = stage
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(self._choose)

    def begin(self, tile: Tile) -> None:
        self._tile = tile
        self.setObjectName(tile.name)
        self.setDown(False)
        self._describe()
        self.place()
        self.show()

    def become(self, tile: Tile) -> None:
        before, self._tile = self._tile, tile
        if tile.rect != before.rect:
            self.place()
        if tile.marks != before.marks or bool(tile.intent) != bool(before.intent):
            self._describe()
            changed = [mark.rect for mark in {*tile.marks} ^ {*before.marks}] or [tile.rect]
            self.update(self._on_screen(Rect.around(changed).inset(-_SPILL)).translated(-self.pos()))

    def place(self) -> None:
        self.setGeometry(self._on_screen(self._tile.rect.inset(-_BLEED)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter, self._stage.manner.kept():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self._stage.origin - QPointF(self.pos()) + QPointF(0, 2 * self.isDown()))
            painter.scale(self._stage.scale, self._stage.scale)
            marks = self._tile.marks
            if len(marks) > 1 and event.rect() != self.rect():
                due = painter.transform().inverted()[0].mapRect(QRectF(event.rect()))
                top, bottom = due.top() - _SPILL, due.bottom() + _SPILL
                marks = [mark for mark in marks if mark.rect.y < bottom and mark.rect.bottom > top]
            for mark in marks:
                mark.paint(painter)

    def _on_screen(self, rect: Rect) -> QRect:
        scale = self._stage.scale
        return QRectF(*(n * scale for n in rect)).translated(self._stage.origin).toAlignedRect()

    def _choose(self) -> None:
        """By a screen reader. Fingers and the mouse go to the stage."""
        self._stage.chosen.emit(self._tile.intent)

    def _describe(self) -> None:
        self.setAccessibleName(self._tile.spoken)
        self.setEnabled(bool(self._tile.intent))
