"""On every screen, with seven seats and large amounts, nothing is cut short or lies on something else."""

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton

from dealer_assist.api import Input
from kiosk.form import Form
from kiosk.screens.fields import fields
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.window import KioskWindow
from tests.support.kiosk import discard
from tests.support.large_games import LARGE_GAMES, large_rules
from tests.support.layouts import SMALLEST_BUTTON, faults
from tests.support.scenes import JACKPOT_DEALS, StillClient, jackpot_scenes, large_scenes, opened, scenes
from tests.support.tables import Engine

LARGE_ANTES = (9_995, 7_775, 10_000, 2_525, 5_000, 8_885, 9_999)


def faults_of(screens, size=(1280, 800)):
    found = []
    for name, *scene in screens:
        window = opened(*scene, size)
        found += (f"{name}: {fault}" for fault in faults(window))
        discard(window)
    return found


@pytest.mark.parametrize("game", ["ultimate", "casino-holdem"])
@pytest.mark.parametrize("size", [(1280, 800), (1920, 1080)])
def test_every_screen_fits(qtbot, game, size):
    assert faults_of(scenes(game, LARGE_ANTES), size) == []


@pytest.mark.parametrize("game", LARGE_GAMES)
@pytest.mark.parametrize("cap", [None, 1_000_00])
def test_a_game_with_many_bets_or_cards_fits(qtbot, game, cap):
    assert faults_of(large_scenes(game, LARGE_ANTES, cap)) == []


@pytest.mark.parametrize("game", JACKPOT_DEALS)
def test_every_side_bet_and_a_jackpot_fit(qtbot, game):
    assert faults_of(jackpot_scenes(game, LARGE_ANTES)) == []


def test_many_pay_tables_are_paged_and_none_is_lost(qtbot):
    window, signs = opened(Engine(large_rules("eight-bets")).view(), taps=["rules"]), []
    while True:
        tiles = {tile.name: tile for tile in window.shown.tiles}
        signs += (tile for name, tile in tiles.items() if name.startswith("sign:"))
        if not tiles["more"].intent:
            break
        window.findChild(QAbstractButton, "more").click()
    discard(window)
    texts = [mark for sign in signs for mark in sign.marks if isinstance(mark, Text)]
    assert sum(text.text.endswith(" pays") for text in texts) == 6
    assert sum(" uses " in text.text for text in texts) == 3
    assert min(text.fitted().size for text in texts) >= 14


@pytest.mark.parametrize(("kind", "labels"), [("text", ["Cashier", "Runner"]), ("amount", ["Tips"])])
def test_chip_counts_keep_their_column_above_other_fields(qapp, kind, labels):
    chips = [Input(kind="number", label=str(n), path=("count", str(n)), chip=n * 100) for n in range(1, 8)]
    form = Form((*chips, *(Input(kind=kind, label=label, path=(label,)) for label in labels)))
    rects = [tile.rect for tile in fields(form, Rect(0, 0, 460, 482))]
    assert {rect.width for rect in rects[:7]} == {460}
    assert len({rect.y for rect in rects[7:]}) == 1
    assert min(rect.height for rect in rects) >= SMALLEST_BUTTON


def test_a_name_narrows_before_it_is_cut_short(qapp):
    assert Text(Rect(0, 0, text_width("Lucky River", 11) * 0.8, 14), "Lucky River", 12).fitted().whole


@pytest.mark.parametrize("text", ["word " * 400, "x" * 2000])
def test_an_endless_text_is_cut_short_within_its_place(qapp, text):
    size, lines, whole = Text(Rect(0, 0, 200, 40), text, 20).fitted()
    assert not whole
    assert lines[-1][0].endswith("…")
    assert len(lines) * size <= 40
    assert all(width <= 200 for _, width in lines)


@pytest.mark.parametrize("size", [(1280, 800), (1920, 1080)])
def test_repainting_what_changed_leaves_no_old_pixel(qtbot, size):
    views = (view for _, view, _, taps in scenes("ultimate", (25, 10, 50, 15, 5, 100, 20)) if not taps)
    client = StillClient(next(views))
    window = KioskWindow(client)
    window.resize(*size)
    with qtbot.waitExposed(window):
        window.show()
    for client.view in views:
        client.changed.emit()
        qtbot.wait(1)
        on_screen, afresh = window.screen().grabWindow(window.winId()), window.grab()
        pixels = [each.toImage().convertToFormat(QImage.Format.Format_RGB32) for each in (on_screen, afresh)]
        assert pixels[0] == pixels[1], client.view.prompt.cue
    discard(window)
