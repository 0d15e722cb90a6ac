"""What can be wrong with the layout of a kiosk's or a display's screen."""

from itertools import combinations

from PySide6.QtGui import QRawFont
from PySide6.QtWidgets import QAbstractButton

from kiosk.art import theme
from kiosk.display.picture import stage_for
from kiosk.stage.marks import Box
from kiosk.stage.text import Text

SMALLEST_BUTTON = 44


def overlapping(things):
    inner = [(each.rect.inset(0.6).qt(), each) for each in things]
    return ((a[1], b[1]) for a, b in combinations(inner, 2) if a[0].intersects(b[0]))


def faults(window):
    tiles, font = window.shown.tiles, QRawFont.fromFont(theme.font(20))
    if len({tile.name for tile in tiles}) < len(tiles):
        yield "two tiles share a name"
    yield from (f"{a.name} lies on {b.name}" for a, b in overlapping(tiles))
    for tile in tiles:
        if not window.rect().contains(window.findChild(QAbstractButton, tile.name).geometry()):
            yield f"{tile.name} leaves the window"
        if tile.intent and min(tile.rect.width, tile.rect.height) < SMALLEST_BUTTON:
            yield f"{tile.name} is too small for a finger"
        content = [mark for mark in tile.marks if mark.spoken and not isinstance(mark, Box)]
        for mark in content:
            if not tile.rect.inset(-1).qt().contains(mark.rect.qt()):
                yield f"{mark.spoken} leaves {tile.name}"
            if isinstance(mark, Text) and not mark.fitted().whole:
                yield f"{mark.text} is cut short"
            if isinstance(mark, Text) and not all(font.supportsCharacter(ord(each)) for each in mark.text):
                yield f"{mark.text} needs a font that is not bundled"
        yield from (f"{a.spoken} lies on {b.spoken}" for a, b in overlapping(content))


def display_faults(window):
    content, stage = [mark for mark in window.marks if mark.spoken], stage_for(*window.size().toTuple())
    for mark in content:
        if not stage.qt().contains(mark.rect.qt()):
            yield f"{mark.spoken} leaves the window"
        if isinstance(mark, Text) and not mark.fitted().whole:
            yield f"{mark.text} is cut short"
    inner = [(mark.rect.inset(4).qt(), mark.spoken) for mark in content]
    yield from (f"{a[1]} lies on {b[1]}" for a, b in combinations(inner, 2) if a[0].intersects(b[0]))
