"""The felt under the player's mouse or finger."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QApplication, QWidget

from dealer_assist.api.practice import LiftChips, PlaceChip, PracticeView, Sit, SpotName
from kiosk.practice import layout
from kiosk.practice.painting import paint_cloth, paint_rack_chip, paint_table

_Key = TypeVar("_Key")


@dataclass
class _Grip:
    """What the pointer went down on: a chip of the rack, or a spot and its top chip."""

    start: QPointF
    value: int | None
    spot: SpotName | None = None
    dragging: bool = False


class FeltWidget(QWidget):
    moved = Signal(object)  # A `Move`.

    def __init__(self) -> None:
        super().__init__()
        self.view: PracticeView | None = None
        self.chosen = layout.ERASER
        self._grip: _Grip | None = None
        self._pointer = QPointF()
        self.setMouseTracking(True)

    def show_view(self, view: PracticeView | None) -> None:
        if view and not self.view:
            least = min(limit.min for limit in view.game.limits if limit.spot == "ante")
            self.chosen = min(view.game.denominations, key=lambda value: abs(value - least))
        self.view = view
        self.update()

    @property
    def canvas_to_widget(self) -> QTransform:
        scale = min(self.width() / layout.CANVAS.width(), self.height() / layout.CANVAS.height())
        left = (self.width() - scale * layout.CANVAS.width()) / 2
        top = (self.height() - scale * layout.CANVAS.height()) / 2
        return QTransform(scale, 0, 0, scale, left, top)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.canvas_to_widget)
            paint_cloth(painter, self.canvas_to_widget.inverted()[0].mapRect(QRectF(self.rect())))
            if self.view:
                paint_table(painter, self.view, self.chosen, self._open_spot(self.view))
            if self._grip and self._grip.dragging and self._grip.value is not None:
                paint_rack_chip(painter, layout.square(self._pointer, layout.CHIP_SIZE), self._grip.value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._follow(event)
        if not (view := self.view):
            return
        if (value := self._under(layout.rack_rects(view))) is not None:
            self.chosen, self._grip = value, _Grip(event.position(), value)
        elif spot := self._under(layout.spot_rects(view)):
            chips = next(stack.chips for stack in view.stacks if stack.spot == spot)
            self._grip = _Grip(event.position(), chips[-1] if chips else None, spot)
        elif seat := self._seat(view):
            self.moved.emit(Sit(seat=seat))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        aimed_at = self.view and self._open_spot(self.view)
        self._follow(event)
        if not (view := self.view):
            return
        if (grip := self._grip) and grip.value is not None:
            grip.dragging |= (
                event.position() - grip.start
            ).manhattanLength() > QApplication.startDragDistance()
        inviting = self._open_spot(view) or self._seat(view) or self._pointer.y() > layout.RAIL_Y
        self.setCursor(Qt.CursorShape.PointingHandCursor if inviting else Qt.CursorShape.ArrowCursor)
        if self._grip or aimed_at != self._open_spot(view):
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._follow(event)
        grip, self._grip = self._grip, None
        self.update()
        if not grip or not self.view:
            return
        target = self._under(layout.spot_rects(self.view))
        if grip.spot and grip.spot != target:
            if grip.dragging:
                self.moved.emit(LiftChips(spot=grip.spot, onto=target))
        elif target:
            control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if control or event.button() == Qt.MouseButton.RightButton:
                self.moved.emit(LiftChips(spot=target))
            elif self.chosen == layout.ERASER:
                self.moved.emit(LiftChips(spot=target, all=True))
            elif not (grip.spot and grip.dragging):
                self.moved.emit(PlaceChip(spot=target, value=self.chosen))

    def _follow(self, event: QMouseEvent) -> None:
        self._pointer = self.canvas_to_widget.inverted()[0].map(event.position())

    def _under(self, rects: Mapping[_Key, QRectF]) -> _Key | None:
        return next((key for key, rect in rects.items() if rect.contains(self._pointer)), None)

    def _open_spot(self, view: PracticeView) -> SpotName | None:
        spot = self._under(layout.spot_rects(view))
        return next((spot for stack in view.stacks if stack.spot == spot and stack.open), None)

    def _seat(self, view: PracticeView) -> int | None:
        free = [place.seat for place in view.seats if view.can_change_seat and place.seat != view.seat]
        return self._under({seat: layout.seat_rect(seat) for seat in free})
