"""A table with no hardware, played on the kiosk alone."""

from PySide6.QtCore import Qt

from dealer_assist.table import commands as c
from tests.support.tables import DEALER, play_by_hand

SEATS = (1, 2, 4, 5, 7)
# In the order of the dealer's hands: the house, then the seats from the right.
SHOWDOWN = "9d 7c  As Ah  Qs Qh  Js Jh  4s 4h  Ks Qd"


def play_five_seats(kiosk):
    kiosk.do("primary", "No more bets")
    for seat in SEATS:
        kiosk.do(f"enter_bets:{seat}:button:4x")
    for cards in ("Kd 9c 5s", "3h 2d", SHOWDOWN):
        kiosk.do("primary")
        kiosk.pick(cards)
    kiosk.do("primary", "Confirm all")


def test_five_seats_take_40_taps_with_fresh_bets_and_28_with_the_same(kiosk, service):
    kiosk.taps = 0
    for seat, ante, bonus in zip(SEATS, (10, 25, 5, 50, 15), (5, 1, 2, 10, 25), strict=True):
        if f"Seat {seat}" not in kiosk.read("heading"):
            kiosk.tap(f"seat{seat}")
        kiosk.do(f"bet:ante:{ante}00")
        kiosk.do(f"bet:bonus:{bonus}00")
    play_five_seats(kiosk)
    assert kiosk.taps <= 40

    kiosk.taps = 0
    kiosk.do("repeat_bets")
    play_five_seats(kiosk)
    assert kiosk.taps <= 28
    for past in service.recent():
        assert [seat.payout.net / 100 for seat in past.felt.seats if seat.playing] == [45, -151, 23, 240, 50]


def test_a_round_by_touch(kiosk, service):
    kiosk.tap("seat3")
    kiosk.see("heading", "Seat 3")
    kiosk.do("bet:ante:1000")
    kiosk.tap("bet:bonus:other")
    kiosk.tap("key:2")
    kiosk.tap("key:extra", ".")
    kiosk.tap("key:5")
    assert "Total | 20" in kiosk.read("seat3")
    kiosk.do("primary", "Enter bets")
    kiosk.see("seat3", "Total | 22.50")
    kiosk.do("primary", "No more bets")
    kiosk.do("enter_bets:3:button:3x")
    kiosk.see("seat3", "Play 3x")
    kiosk.do("enter_bets:3:button:3x")
    kiosk.see("seat3", "Checks")
    kiosk.do("primary")
    kiosk.pick("Kd 9c 5s")
    kiosk.do("primary")
    kiosk.pick("3h 2d")

    kiosk.see("seat3", "To decide")
    kiosk.do("enter_bets:3:button:1x")
    kiosk.do("primary")
    kiosk.see("request", "House, first card")
    assert [kiosk.widget(f"card:K{suit}").isEnabled() for suit in "shdc"] == [True, True, False, True]
    kiosk.pick("9d 7c Ks Qh")
    kiosk.do("erase_card:last", "Q of hearts")
    assert kiosk.widget("payout") is None
    kiosk.pick("Kh")

    kiosk.see("payout", "Three kings", "PAY | Bonus 2.50 at 3:1", "PAY | 27.50", "It read +17.50 before")
    kiosk.do("primary", "Confirm")
    kiosk.do("repeat_bets")
    kiosk.see("seat3", "Total | 22.50")
    assert service.recent()[0].felt.seats[2].payout.net == 27_50


def to_the_showdown(kiosk, service, *seats):
    for seat in seats:
        service.command(c.EnterBets(seat=seat, amounts={"ante": 5_00, "blind": 5_00}), author=DEALER)
    service.command(c.Tap(), author=DEALER)
    for seat in seats:
        service.command(c.EnterBets(seat=seat, amounts={"play": 20_00}), author=DEALER)
    kiosk.see(f"seat{seats[-1]}", "Play 4x")
    for cards in ("Kd 9c 5s", "3h 2d", "9d 7c"):
        kiosk.do("primary")
        kiosk.pick(cards)


def test_each_seat_is_shown_as_its_cards_are_in_and_any_can_be_chosen(kiosk, service):
    to_the_showdown(kiosk, service, 2, 4, 6)
    kiosk.see("announcement", "Pair of nines")
    assert (kiosk.read("request"), kiosk.widget("payout")) == ("Seat 6, first card", None)
    assert "house" not in kiosk.read("cue")
    kiosk.tap("seat2")
    kiosk.pick("As Ah")
    kiosk.see("payout", "Seat 2 wins", "PAY | 25")
    kiosk.do("confirm", "Seat 2 done")
    kiosk.pick("4s 4h")
    kiosk.see("payout", "Seat 6 loses", "TAKE | 30")
    kiosk.pick("Qs Qh")
    kiosk.see("payout", "Seat 4 wins")
    assert service.runner.table.unconfirmed == (6, 4)


def test_cards_tapped_faster_than_the_answers_come_keep_their_order(kiosk, service):
    to_the_showdown(kiosk, service, 2, 4)
    with service.runner.lock:
        for card in ("As", "As", "Ks", "Qs", "Js"):  # With a bounce.
            kiosk.tap(f"card:{card}", hasty=True)
    kiosk.see("primary", "Confirm all")
    assert [seat.cards for seat in service.runner.table.deal.seats] == [("Qs", "Js"), ("As", "Ks")]


def test_an_answer_between_a_rank_and_its_suit_drops_no_card(kiosk, service):
    to_the_showdown(kiosk, service, 2, 4)
    with service.runner.lock:
        kiosk.qtbot.keyClicks(kiosk.window, "ask")
    kiosk.see("request", "second card", "K of")
    for key in "sqsjs":
        kiosk.press(key)
    kiosk.see("primary", "Confirm all")
    assert [seat.cards for seat in service.runner.table.deal.seats] == [("Qs", "Js"), ("As", "Ks")]


def test_a_forgotten_seat_is_added_at_the_showdown(kiosk, service):
    to_the_showdown(kiosk, service, 2)
    kiosk.tap("seat5")
    kiosk.tap("correct_bets:5", "Add this seat")
    for bet, amount in (("play", "20"), ("ante", "5"), ("blind", "5")):
        kiosk.tap(f"field:amounts.{bet}")
        kiosk.type(amount)
    kiosk.tap("field:reason")
    kiosk.tap("choice:Its bets were not entered")
    kiosk.do("primary")
    kiosk.see("summary", "Seat 5, Ante: 0 → 5")
    kiosk.approve()
    kiosk.see("request", "Seat 5, first card")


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


def test_a_seat_is_cleared_by_one_tap(kiosk, service):
    service.command(c.EnterBets(seat=2, amounts={"ante": 5_00, "blind": 5_00, "bonus": 1_00}), author=DEALER)
    kiosk.see("seat2", "Total | 11")
    kiosk.tap("seat2")
    kiosk.do("bet:ante:0")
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


def test_the_chosen_seat_is_kept_until_its_cards_are_in(kiosk, service):
    to_the_showdown(kiosk, service, 2, 4, 6)
    kiosk.pick("As")
    with service.runner.lock:
        kiosk.tap("card:Ah")
        kiosk.tap("seat2")
    kiosk.do("confirm", "Seat 6 done")
    assert kiosk.read("request") == "Seat 2, first card"
    kiosk.pick("4s")
    kiosk.do("erase_card:last")
    assert kiosk.read("request") == "Seat 2, first card"


def test_the_pad_stays_at_a_seat_that_lacks_its_ante(kiosk):
    kiosk.tap("seat3")
    kiosk.do("bet:bonus:500")
    assert "Seat 3" in kiosk.read("heading")
    kiosk.do("primary", "No more bets")
    kiosk.see("cue", "Check seat 3")
    assert "Seat 3" in kiosk.read("heading")
