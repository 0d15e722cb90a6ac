"""Whatever the finger does, one intention acts once."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from dealer_assist.table import commands as c
from tests.support.tables import DEALER, play_by_hand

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
    kiosk.qtbot.mouseDClick(kiosk.window, LEFT, pos=centre(kiosk, "primary"))
    kiosk.qtbot.mouseRelease(kiosk.window, LEFT, pos=centre(kiosk, "primary"))
    assert steps_taken(kiosk, service) == 1


def test_a_mouse_works_too(kiosk, service):
    kiosk.seconds += 2
    kiosk.qtbot.mouseClick(kiosk.window, LEFT, pos=centre(kiosk, "primary"))
    assert steps_taken(kiosk, service) == 1


def test_a_second_tap_on_another_screen(kiosk, service):
    kiosk.tap("rules")
    kiosk.tap("primary", "Back to the table")
    kiosk.tap("primary", "No more bets", hasty=True)
    assert steps_taken(kiosk, service) == 0


def test_a_button_that_changes_under_the_finger(kiosk, service):
    kiosk.seconds += 1
    kiosk.qtbot.mousePress(kiosk.window, LEFT, pos=centre(kiosk, "primary"))
    service.command(c.Tap(), author=DEALER)
    kiosk.until(lambda: kiosk.read("primary") != "No more bets")
    kiosk.qtbot.mouseRelease(kiosk.window, LEFT, pos=centre(kiosk, "primary"))
    assert steps_taken(kiosk, service) == 1


def test_a_key_pressed_twice_or_held(kiosk, service):
    kiosk.press(Qt.Key.Key_Return)
    kiosk.press(Qt.Key.Key_Return, hasty=True)
    kiosk.seconds += 1
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r", True)
    QApplication.sendEvent(kiosk.window, held)
    assert steps_taken(kiosk, service) == 1


def test_a_keypad_takes_quick_repeats(kiosk):
    kiosk.tap("bet:ante:other")
    kiosk.type("1000")
    kiosk.tap("key:erase")
    kiosk.see("field:amounts.ante", "| 100")
    assert kiosk.read("field:amounts.ante").endswith("| 100")


def centre(kiosk, name):
    return kiosk.widget(name).geometry().center()


@pytest.mark.parametrize("rests_on", ["the cloth", "limits", "rules", "primary"])
def test_a_resting_finger_neither_blocks_a_tap_nor_acts_when_it_lifts(kiosk, service, rests_on):
    rest = QPoint(4, 420) if rests_on == "the cloth" else centre(kiosk, rests_on) + QPoint(20, 0)
    kiosk.seconds += 2
    kiosk.touch(press={0: rest})
    kiosk.seconds += 2
    kiosk.touch(move={0: rest}, press={1: centre(kiosk, "primary")})
    kiosk.touch(move={0: rest}, release={1: centre(kiosk, "primary")})
    assert steps_taken(kiosk, service) == 1
    kiosk.seconds += 2
    kiosk.touch(release={0: rest})
    assert steps_taken(kiosk, service) == 1
    assert kiosk.widget("seat1")


def test_two_fingers_on_one_button_act_once(kiosk, service):
    fingers = {0: centre(kiosk, "primary") - QPoint(120, 0), 1: centre(kiosk, "primary") + QPoint(120, 0)}
    kiosk.seconds += 2
    kiosk.touch(press=fingers)
    kiosk.touch(move={1: fingers[1]}, release={0: fingers[0]})
    steps_taken(kiosk, service)
    kiosk.touch(release={1: fingers[1]})
    assert steps_taken(kiosk, service) == 1


def test_two_hands_type_with_overlapping_fingers(kiosk):
    kiosk.tap("bet:ante:other")
    one, five = centre(kiosk, "key:1"), centre(kiosk, "key:5")
    kiosk.seconds += 2
    kiosk.touch(press={0: one})
    kiosk.touch(move={0: one}, press={1: five})
    kiosk.touch(move={1: five}, release={0: one})
    kiosk.touch(release={1: five})
    assert kiosk.read("field:amounts.ante").endswith("| 15")


def test_a_palm_or_a_finger_that_slides_off_does_nothing(kiosk, service):
    spot = centre(kiosk, "primary")
    palm = {finger: spot + QPoint(80 * finger - 80, 0) for finger in range(3)}
    kiosk.seconds += 2
    kiosk.touch(press=palm)
    kiosk.touch(release=palm)
    kiosk.touch(press={0: spot})
    kiosk.touch(move={0: spot - QPoint(0, 200)})
    kiosk.touch(release={0: spot})
    assert steps_taken(kiosk, service) == 0


def test_a_button_that_changes_under_a_touch(kiosk, service):
    spot = centre(kiosk, "primary")
    kiosk.seconds += 2
    kiosk.touch(press={0: spot})
    service.command(c.Tap(), author=DEALER)
    kiosk.until(lambda: kiosk.read("primary") != "No more bets")
    kiosk.touch(release={0: spot})
    assert steps_taken(kiosk, service) == 1


def test_no_final_act_lies_under_the_finger_or_key_that_asked_for_the_showdown(kiosk, service):
    finger = kiosk.widget("primary").geometry()
    play_by_hand(service, confirm=False)
    kiosk.see("primary", "Confirm")
    buttons = (kiosk.widget(tile.name) for tile in kiosk.window.shown.tiles if tile.intent)
    assert not any(button.geometry().intersects(finger) for button in buttons)

    kiosk.tap("rules")
    kiosk.press(Qt.Key.Key_Return)
    kiosk.seconds += 0.9
    kiosk.press(Qt.Key.Key_Return, hasty=True)
    assert service.runner.table.phase == "paying"
