"""Whatever the finger does, one intention acts once."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from dealer_assist.table import commands as c
from tests.support.tables import DEALER

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(autouse=True)
def a_bet(kiosk, service):
    service.command(c.EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}), author=DEALER)
    kiosk.see("seat1", "Total | 20")


def steps_taken(kiosk, service):
    kiosk.until(lambda: not kiosk.window.busy)
    return service.runner.table.round.stage


def test_a_second_tap_before_the_answer(kiosk, service):
    kiosk.tap("primary")
    kiosk.tap("primary")
    assert steps_taken(kiosk, service) == 1


def test_a_second_tap_on_the_next_steps_button(kiosk, service):
    kiosk.do("primary", "No more bets")
    assert kiosk.read("primary") != "No more bets"
    kiosk.tap("primary", hasty=True)
    assert steps_taken(kiosk, service) == 1
    kiosk.tap("primary")
    assert steps_taken(kiosk, service) == 2


def test_a_double_click_that_reaches_a_slow_kiosk_late(kiosk, service):
    kiosk.do("primary")
    kiosk.seconds += 5
    kiosk.qtbot.mouseDClick(kiosk.widget("primary"), LEFT)
    kiosk.qtbot.mouseRelease(kiosk.widget("primary"), LEFT)
    assert steps_taken(kiosk, service) == 1


def test_a_second_tap_on_another_screen(kiosk, service):
    kiosk.tap("rules")
    kiosk.tap("primary", "Back to the table")
    kiosk.tap("primary", "No more bets", hasty=True)
    assert steps_taken(kiosk, service) == 0


def test_a_button_that_changes_under_the_finger(kiosk, service):
    kiosk.seconds += 1
    kiosk.qtbot.mousePress(kiosk.widget("primary"), LEFT)
    service.command(c.Tap(), author=DEALER)
    kiosk.until(lambda: kiosk.read("primary") != "No more bets")
    kiosk.qtbot.mouseRelease(kiosk.widget("primary"), LEFT)
    assert steps_taken(kiosk, service) == 1


def test_a_key_pressed_twice_or_held(kiosk, service):
    kiosk.press(Qt.Key.Key_Return)
    kiosk.press(Qt.Key.Key_Return, hasty=True)
    kiosk.seconds += 1
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r", True)
    QApplication.sendEvent(kiosk.window, held)
    assert steps_taken(kiosk, service) == 1


def test_a_keypad_takes_quick_repeats(kiosk):
    kiosk.tap("seat2")
    kiosk.type("1000")
    kiosk.tap("key:erase")
    kiosk.see("field:amounts.ante", "| 100")
    assert kiosk.read("field:amounts.ante").endswith("| 100")
