"""The felt under the player's mouse or finger."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from dealer_assist.api.practice import LiftChips, PlaceChip, PracticeView, Sit, SpotName
from kiosk.practice import picture
from kiosk.practice.canvas import Canvas
from kiosk.practice.layout import ERASER, Layout
from kiosk.practice.marks import Cloth
from kiosk.stage.marks import Mark
from kiosk.stage.rect import Rect

_Key = TypeVar("_Key")


@dataclass
class _Grip:
    """What the pointer went down on: a chip of the rack, or a spot and its top chip."""

    start: QPointF
    value: int | None
    spot: SpotName | None = None
    dragging: bool = False


class FeltWidget(Canvas):
    moved = Signal(object)  # A `Move`.

    def __init__(self, lay_out: Callable[[Rect, PracticeView], Layout]) -> None:
        super().__init__()
        self.view: PracticeView | None = None
        self.chosen = ERASER
        self._lay_out = lay_out
        self._grip: _Grip | None = None
        self._pointer = QPointF()
        self.setMouseTracking(True)

    def show_view(self, view: PracticeView | None) -> None:
        if view and not self.view:
            least = min(limit.min for limit in view.game.limits if limit.spot == "ante")
            self.chosen = min(view.game.denominations, key=lambda value: abs(value - least))
        self.view = view
        self.update()

    def places(self, view: PracticeView) -> Layout:
        return self._lay_out(self.area, view)

    def marks(self) -> Sequence[Mark]:
        marks: list[Mark] = [Cloth(self.area)]
        if view := self.view:
            places = self.places(view)
            marks += picture.felt(view, places, self.chosen, self._open_spot(view))
            if (grip := self._grip) and grip.dragging and grip.value is not None:
                size = places.rack[ERASER].width
                held = Rect(self._pointer.x(), self._pointer.y(), 0, 0).centred(size, size)
                marks += picture.chip(held, grip.value)
        return marks

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._follow(event)
        if not (view := self.view):
            return
        places = self.places(view)
        if (value := self._under(places.rack)) is not None:
            self.chosen, self._grip = value, _Grip(event.position(), value)
        elif spot := self._under(places.spots):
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
        on_a_chip = self._under(self.places(view).rack) is not None
        inviting = on_a_chip or self._open_spot(view) or self._seat(view)
        self.setCursor(Qt.CursorShape.PointingHandCursor if inviting else Qt.CursorShape.ArrowCursor)
        if self._grip or aimed_at != self._open_spot(view):
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._follow(event)
        grip, self._grip = self._grip, None
        self.update()
        if not grip or not self.view:
            return
        target = self._under(self.places(self.view).spots)
        if grip.spot and grip.spot != target:
            if grip.dragging:
                self.moved.emit(LiftChips(spot=grip.spot, onto=target))
        elif target:
            control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if self.chosen == ERASER or control or event.button() == Qt.MouseButton.RightButton:
                self.moved.emit(LiftChips(spot=target))
            elif not (grip.spot and grip.dragging):
                value = self.chosen if grip.dragging else self._chip_for(self.view, target)
                self.moved.emit(PlaceChip(spot=target, value=value))

    def _chip_for(self, view: PracticeView, spot: SpotName) -> int:
        """A click on an empty spot with a fixed stake places that."""
        stack = next(stack for stack in view.stacks if stack.spot == spot)
        return stack.stake if not stack.chips and stack.stake in view.game.denominations else self.chosen

    def _follow(self, event: QMouseEvent) -> None:
        self._pointer = event.position() / self.scale

    def _under(self, rects: Mapping[_Key, Rect]) -> _Key | None:
        return next((key for key, rect in rects.items() if rect.qt().contains(self._pointer)), None)

    def _open_spot(self, view: PracticeView) -> SpotName | None:
        spot = self._under(self.places(view).spots)
        return next((spot for stack in view.stacks if stack.spot == spot and stack.open), None)

    def _seat(self, view: PracticeView) -> int | None:
        seat = self._under(self.places(view).seats)
        return seat if view.can_change_seat and seat != view.seat else None
