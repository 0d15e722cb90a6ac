"""Each finger by itself, so that one that rests on the screen neither acts nor keeps another from acting."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QEventPoint

from kiosk.stage.tiles import Tile

_LONGEST_TAP_S = 1.5
_WIDEST_FINGER = 110  # In stage units, where the screen reports a touch's size.
_STRAY = 24  # How far beyond its tile a finger may lift.


class Touch(NamedTuple):
    id: int
    state: QEventPoint.State
    spot: tuple[float, float]
    width: float


class _Press(NamedTuple):
    tile: Tile
    at_s: float


class Fingers:
    """`press` gives the tile at a spot, if that may be pressed now."""

    def __init__(self, press: Callable[[tuple[float, float]], Tile | None], now: Callable[[], float]) -> None:
        self._press, self._now = press, now
        self._presses: dict[int, _Press] = {}

    @property
    def pressed(self) -> set[str]:
        return {press.tile.name for press in self._presses.values()}

    def follow(self, touches: list[Touch]) -> list[Tile]:
        """Gives the tiles that were tapped, as they were when the finger came down."""
        tapped, landing = [], [touch for touch in touches if touch.state == QEventPoint.State.Pressed]
        for touch in touches:
            press = self._presses.pop(touch.id, None)
            if touch.width > _WIDEST_FINGER:
                continue
            if touch in landing:
                # More than two at once are a palm or a sleeve.
                tile = self._press(touch.spot) if len(landing) <= 2 else None
                if tile:
                    self._presses = {n: p for n, p in self._presses.items() if p.tile.name != tile.name}
                    self._presses[touch.id] = _Press(tile, self._now())
            elif press and self._is_a_tap(press, touch):
                if touch.state == QEventPoint.State.Released:
                    tapped.append(press.tile)
                else:
                    self._presses[touch.id] = press
        return tapped

    def lift(self) -> None:
        self._presses.clear()

    def _is_a_tap(self, press: _Press, touch: Touch) -> bool:
        brief = self._now() - press.at_s <= _LONGEST_TAP_S
        return brief and press.tile.rect.inset(-_STRAY).qt().contains(*touch.spot)
