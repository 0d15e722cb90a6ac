"""On every screen, with seven seats and large amounts, nothing is cut short or lies on something else."""

from itertools import combinations

import pytest
from PySide6.QtGui import QRawFont
from PySide6.QtWidgets import QAbstractButton

from kiosk.art import theme
from kiosk.stage.marks import Box
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.window import KioskWindow
from tests.support.kiosk import discard
from tests.support.scenes import StillClient, scenes

LARGE_ANTES = (9_995, 7_775, 10_000, 2_525, 5_000, 8_885, 9_999)
SMALLEST_BUTTON = 44


def overlap(one, other):
    return one.inset(0.6).qt().intersects(other.inset(0.6).qt())


def faults(window):
    tiles, font = window.shown.tiles, QRawFont.fromFont(theme.font(20))
    if len({tile.name for tile in tiles}) < len(tiles):
        yield "two tiles share a name"
    yield from (f"{a.name} lies on {b.name}" for a, b in combinations(tiles, 2) if overlap(a.rect, b.rect))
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
        yield from (
            f"{a.spoken} lies on {b.spoken}" for a, b in combinations(content, 2) if overlap(a.rect, b.rect)
        )


@pytest.mark.parametrize("game", ["ultimate", "casino-holdem"])
@pytest.mark.parametrize("size", [(1280, 800), (1920, 1080)])
def test_every_screen_fits(qtbot, game, size):
    found = []
    for name, view, past, taps in scenes(game, LARGE_ANTES):
        window = KioskWindow(StillClient(view, past))
        window.resize(*size)
        window.show()
        for tap in taps:
            window.findChild(QAbstractButton, tap).click()
        window.repaint()
        found += (f"{name}: {fault}" for fault in faults(window))
        discard(window)
    assert found == []


@pytest.mark.parametrize("text", ["word " * 400, "x" * 2000])
def test_an_endless_text_is_cut_short_within_its_place(qapp, text):
    size, lines, whole = Text(Rect(0, 0, 200, 40), text, 20).fitted()
    assert not whole
    assert lines[-1][0].endswith("…")
    assert len(lines) * size <= 40
    assert all(width <= 200 for _, width in lines)
