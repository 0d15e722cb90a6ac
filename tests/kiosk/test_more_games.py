"""Three Card Poker, Caribbean Stud and the jackpot, by touch."""

from dataclasses import replace

import pytest

from dealer_assist.games import default_rules
from dealer_assist.service.table_service import TableService
from tests.support.jackpots import jackpot_rules
from tests.support.tables import MANAGER, hand_table_config, staff_and_open


@pytest.fixture
def service(tmp_path):
    config = hand_table_config(tmp_path, controls={"stub_count_rounds": 2})
    more = {"three": default_rules("three-card-poker"), "stud": jackpot_rules("caribbean-stud", ["jackpot"])}
    with TableService(replace(config, offers=config.offers | more)) as service:
        staff_and_open(service)
        yield service


def change_to(kiosk, offer, title):
    kiosk.tap("menu")
    kiosk.tap("change_game")
    kiosk.tap(f"choice:{offer}")
    kiosk.do("primary")
    kiosk.approve()
    kiosk.see("title", title)


def place(kiosk, seat, *bets):
    kiosk.tap(f"seat{seat}")
    for bet in bets:
        kiosk.do(f"bet:{bet}")


def test_three_card_poker_with_a_fold_and_a_stub_count(kiosk):
    change_to(kiosk, "three", "Three Card Poker")
    place(kiosk, 1, "ante:1000", "pair_plus:500")
    place(kiosk, 2, "ante:500", "pair_plus:500")
    for stub_is_due in (False, True):
        kiosk.do("primary", "No more bets")
        kiosk.do("enter_bets:1:button:1x")
        kiosk.do("primary", "Seat 2 folds")
        kiosk.pick("Kd Jh Qh")
        if stub_is_due:
            kiosk.tap("primary", "Enter the count")
            kiosk.type("43")
            kiosk.do("primary")
        kiosk.see("request", "Seat 1")  # No bet of seat 2 needs its cards.
        kiosk.pick("Ah 2d 3c")
        kiosk.see("payout", "Straight, three high", "TAKE | Ante 10", "PAY | Ante bonus at 1:1", "PAY | 40")
        kiosk.do("primary", "Confirm all")
        if not stub_is_due:
            kiosk.do("repeat_bets")
    change_to(kiosk, "casino-holdem", "Casino Hold'em")


def test_a_jackpot_at_caribbean_stud(kiosk):
    change_to(kiosk, "stud", "Caribbean Stud")
    kiosk.tap("menu")
    kiosk.tap("adjust_meter")
    kiosk.type("900")
    kiosk.tap("key:sign")
    kiosk.tap("field:reason")
    kiosk.type("a")
    kiosk.do("primary")
    kiosk.see("message", "below its seed")
    kiosk.tap("field:amount")
    kiosk.type("900")
    kiosk.do("primary")
    kiosk.see("summary", "50,000 → 50,900")
    kiosk.sign(MANAGER)
    kiosk.see("meter", "50,900")

    place(kiosk, 1, "ante:1000", "jackpot:500")
    place(kiosk, 2, "ante:500", "jackpot:500")
    assert kiosk.widget("bet:jackpot:other") is None
    kiosk.do("primary", "No more bets")
    kiosk.see("cue", "Collect the Jackpot bets")
    kiosk.pick("Ad")
    house = kiosk.window.client.view.felt.house
    assert [card.state for card in house.cards] == ["face_up", *["face_down"] * 4]
    kiosk.do("enter_bets:1:button:2x")
    kiosk.do("primary", "Seat 2 folds")
    kiosk.pick("Kc Jc 8d 3d")
    kiosk.see("announcement", "Ace-king high", "QUALIFIES")
    kiosk.pick("2h 4h 7c 9d Th  9s 8s 7s 6s 5s")
    kiosk.see("payout", "10% of the meter", "5,090.20", "DO NOT PAY")
    kiosk.tap("seat2")
    kiosk.see("payout", "LOST | Jackpot 5", "PAY | Envy", "and take 5")
    kiosk.do("confirm", "Seat 2 done")
    kiosk.tap("primary", "Count the deck")
    kiosk.type("37")
    kiosk.do("primary")
    kiosk.do("primary", "Signature for seat 1")
    kiosk.see("summary", "manager", "5,090.20", "10% of the meter")
    kiosk.sign(MANAGER)
    kiosk.see("payout", "PAY | 1,010")
    kiosk.do("primary", "Confirm")
    kiosk.see("cue", "the cage pays 5,090.20")
    kiosk.see("meter", "50,000")


def test_the_gold_button_signs_for_the_jackpot_whichever_seat_is_shown(kiosk):
    change_to(kiosk, "stud", "Caribbean Stud")
    for seat in (1, 2, 3):
        place(kiosk, seat, "ante:500", "jackpot:500")
    kiosk.do("primary", "No more bets")
    kiosk.pick("Ad")
    kiosk.do("primary", "fold")
    kiosk.pick("Kc Jc 8d 3d  As Ks Qs Js Ts  2h 4h 7c 9d Th  2c 4c 7d 9h Td")
    kiosk.tap("primary", "Count the deck")
    kiosk.type("32")
    kiosk.do("primary")
    kiosk.see("payout", "Seat 1")
    kiosk.see("sign_payout:1", "Signature for Envy")
    kiosk.do("primary", "Signature for 3 seats")
    kiosk.sign(MANAGER)
    kiosk.do("primary", "Confirm all")
    kiosk.see("cue", "the cage pays 50,003")
