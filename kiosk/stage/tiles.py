"""A screen as data."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from kiosk.stage.marks import Mark
from kiosk.stage.rect import Rect

Backdrop = Literal["felt", "past", "plain"]


class Tile(NamedTuple):
    name: str  # Unique on its screen: the widget's object name.
    rect: Rect
    marks: Sequence[Mark]
    intent: object = None  # What a tap means. Without one, the tile is only read.
    keys: tuple[str, ...] = ()  # As Qt names them. Of two tiles with one key, the later has it.
    repeats: bool = False  # Two quick taps are meant as two, as on a keypad.
    final: bool = False  # It cannot be taken back, so a finger or key that has just acted must rest longer.
    shortcuts: Mapping[str, object] = {}  # Keys that mean something else than a tap.

    @property
    def spoken(self) -> str:
        return " | ".join(filter(None, (mark.spoken for mark in self.marks)))


class Screen(NamedTuple):
    backdrop: Backdrop
    tiles: Sequence[Tile]
