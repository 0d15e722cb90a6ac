"""A double tap acts once, whatever has appeared under the finger in between."""

from collections.abc import Callable
from math import dist

from kiosk.stage.tiles import Tile

_QUIET_S, _BEFORE_A_FINAL_ACT_S = 0.45, 1.5
_FINGER = 70  # How far the second tap of a pair may stray, in stage units.

Source = str | tuple[float, float]  # A key, or a spot on the stage.


class Bounce:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._last: tuple[Source, Tile] | None = None
        self._at = 0.0

    def admits(self, source: Source, tile: Tile, double: bool = False) -> bool:
        """`double` is the window system's word for it, which holds even if this program was held up."""
        quiet_s = _BEFORE_A_FINAL_ACT_S if tile.final else _QUIET_S
        if self._last and (double or self._now() - self._at < quiet_s):
            before, tapped = self._last
            if _same(source, before) and not (tile.repeats and tapped.repeats):
                return False
        self._last, self._at = (source, tile), self._now()
        return True

    def prolong(self) -> None:
        """A slow answer must not put the next step under an impatient finger."""
        self._at = self._now()

    def forget(self) -> None:
        self._last = None


def _same(one: Source, other: Source) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    return dist(one, other) < _FINGER
