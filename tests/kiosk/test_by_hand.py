"""A table with no hardware, played on the kiosk alone."""

from PySide6.QtCore import Qt

from dealer_assist.table import commands as c
from tests.support.tables import DEALER, play_by_hand


def test_a_round_by_touch(kiosk, service):
    kiosk.tap("seat3")
    kiosk.see("heading", "Seat 3")
    kiosk.tap("choice:1000")
    kiosk.tap("key:2")
    kiosk.tap("key:extra", ".")
    kiosk.tap("key:5")
    kiosk.do("primary")
    kiosk.see("seat3", "Total | 22.50")
    kiosk.do("primary", "No more bets")
    kiosk.do("primary")
    kiosk.pick("Kd 9c 5s")
    kiosk.do("primary")
    kiosk.pick("3h 2d")

    kiosk.see("seat3", "FOLDS")
    kiosk.tap("seat3")
    kiosk.do("enter_bets:3:1x", "Play 1x: 10")
    kiosk.see("seat3", "Play 1x")
    kiosk.do("primary")
    kiosk.tap("rank:K")
    assert [kiosk.widget(f"suit:{suit}").isEnabled() for suit in "shdc"] == [True, True, False, True]
    kiosk.pick("9d 7c Ks Kh")

    kiosk.see("payout", "Three kings", "PAY | Bonus 2.50 at 3:1", "PAY | 27.50")
    kiosk.do("primary", "Confirm")
    kiosk.do("repeat_bets")
    kiosk.see("seat3", "Total | 22.50")
    assert service.recent()[0].felt.seats[2].payout.net == 27_50


def test_a_round_by_keys(kiosk, service):
    def keys(text):
        for key in text:
            kiosk.press(Qt.Key.Key_Return if key == "\n" else key)

    keys("510\n")
    kiosk.see("seat5", "Total | 20")
    keys("\n51")
    kiosk.see("seat5", "Play 4x")
    keys("\nkd9c5s\n3htd\n9d7cksqh")
    kiosk.see("payout", "Seat 5 wins", "PAY | 50")
    keys(" ")
    kiosk.see("title", "Round 2")
    keys("l")
    kiosk.see("board", "Td")
    kiosk.press(Qt.Key.Key_Escape)
    kiosk.see("cue", "Place your bets")


def test_a_seat_is_cleared_from_its_form(kiosk, service):
    service.command(c.EnterBets(seat=2, amounts={"ante": 5_00, "blind": 5_00}), author=DEALER)
    kiosk.see("seat2", "Total | 10")
    kiosk.tap("seat2")
    kiosk.do("enter_bets:2:none")
    kiosk.see("limits", "BETS, EUR | 0")


def test_recall_goes_back_and_is_marked_as_past(kiosk, service):
    kiosk.tap("recall")
    kiosk.see("title", "No round has ended yet")
    kiosk.tap("primary")
    play_by_hand(service)
    play_by_hand(service)
    kiosk.see("title", "Round 3")

    kiosk.tap("recall")
    kiosk.see("title", "PAST ROUND 2")
    kiosk.tap("older")
    kiosk.see("title", "PAST ROUND 1")
    assert "PAID | 50" in kiosk.read("payout")
    assert not kiosk.widget("older").isEnabled()


def test_limits_and_pay_tables_are_on_show(kiosk):
    assert "ANTE | 5 – 200 | BONUS | 1 – 100" in kiosk.read("limits")
    kiosk.tap("rules")
    assert "Royal flush | 500:1" in kiosk.read("sign:0")


def test_space_confirms_seat_by_seat_and_never_all(kiosk, service):
    for seat in (2, 4, 6):
        service.command(c.EnterBets(seat=seat, amounts={"ante": 5_00, "blind": 5_00}), author=DEALER)
    kiosk.see("limits", "BETS, EUR | 30")
    for cards in ("", "Kd 9c 5s", "3h 2d", "9d 7c As Ah Qs Qh Js Jh"):
        kiosk.do("primary")
        while cards and kiosk.widget("request"):
            kiosk.pick(cards[:2])
            cards = cards[3:]
    kiosk.see("payout", "Seat 6")
    kiosk.press(Qt.Key.Key_Space)
    kiosk.see("payout", "Seat 4")
    kiosk.press(Qt.Key.Key_Right)
    kiosk.see("payout", "Seat 6", "TAKEN | 10")
    kiosk.press(Qt.Key.Key_Space)
    assert service.runner.table.unconfirmed == (4, 2)
