"""What is paid beside a bet: the Ante bonus, and envy."""

import pytest

from dealer_assist.games import Deal, SeatDeal, default_rules, settle
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format import events as e
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.round.paying import payout_of, unverified_seats
from tests.support.jackpots import NOTHING, ROYAL, STRAIGHT_FLUSH, enter_showdown, jackpot_rules, show_down
from tests.support.tables import MANAGER, Engine


def test_an_ante_bonus_is_for_the_seats_own_hand():
    bets = {"ante": 10_00, "play": 10_00}
    hands = {1: "9h 8h 7h", 2: "Kc 7d 2s"}
    seats = [SeatDeal(seat=seat, cards=cards.split(), bets=bets) for seat, cards in hands.items()]
    deal = Deal(board=(), house="As Ad 3c".split(), seats=seats)
    assert [seat.bets[1].extra for seat in settle(deal, default_rules("three-card-poker")).seats] == [
        50_00,
        0,
    ]


@pytest.mark.parametrize(("play", "tip"), [(10, 6_00), (0, -1_00)])
def test_the_dealers_ante_gets_its_bonus_only_if_the_seat_played(play, tip):
    engine = Engine("three-card-poker", controls={"dealer_bet_max": 5})
    engine.bet(1, ante=10, six_card=5)
    engine.do(c.BetForDealer(seat=1, amounts={"ante": 1_00}))
    engine.tap()
    engine.draw("9h 8h 7h", "As Kd 3c")
    engine.bet(1, play=play)
    engine.tap()
    engine.do(c.Confirm())
    assert engine.table.tray.dealer_bets == tip


def test_large_payouts_with_an_ante_bonus_are_signed_one_by_one():
    engine = Engine("three-card-poker", controls={"supervisor_payout": 50})
    engine.chips = {(1, "ante"): 10, (2, "ante"): 10}
    engine.tap()
    engine.draw("9h 8h 7h", "9d 8d 7d", "As Kd 3c")
    engine.chips |= {(1, "play"): 10, (2, "play"): 10}
    engine.tap()
    engine.approved(c.SignPayout(seat=2))
    assert engine.table.round.signed.keys() == {2}


def due(engine, seat):
    [result] = (each for each in engine.table.round.shown.seats if each.seat == seat)
    payout = payout_of(engine.table, result)
    return payout.difference, payout.late_extra


def test_a_difference_is_put_down_to_envy_unless_a_correction_has_a_part_in_it():
    engine = Engine(jackpot_rules(), card_source="hand")
    enter_showdown(engine, (1, 2))
    engine.enter(NOTHING)
    assert due(engine, 2) == (None, "")
    engine.do(c.Confirm(seat=2))
    assert due(engine, 2) == (0, "")
    engine.enter(STRAIGHT_FLUSH)
    assert due(engine, 2) == (1_500_00, "Envy")
    engine.approved(c.CorrectBets(seat=1, amounts={"bonus": 5_00}, reason="Missed"), MANAGER)
    assert due(engine, 2) == (1_500_00, "Envy")
    engine.approved(c.CorrectBets(seat=2, amounts={"bonus": 5_00}, reason="Missed"), MANAGER)
    assert due(engine, 2) == (1_495_00, "")


def test_envy_that_goes_with_a_mistyped_card_is_named():
    engine = Engine(jackpot_rules(), card_source="hand")
    enter_showdown(engine, (1, 2, 3))
    engine.enter(f"{STRAIGHT_FLUSH} {NOTHING}")
    engine.do(c.Confirm(seat=2))
    engine.do(c.EnterCard(place="seat3.2", card="2c"))
    assert due(engine, 2) == (-1_500_00, "Envy")


def test_by_hand_a_seat_that_the_readers_saw_paid_is_confirmed_only_if_envy_then_changes_it():
    engine = Engine(jackpot_rules(), card_source="hand")
    enter_showdown(engine, (1, 2, 3))
    engine.enter(NOTHING)
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=3, verdict="right"),)))
    engine.enter("6h 5h")
    assert engine.table.round.confirmed == {}
    engine.enter(STRAIGHT_FLUSH)
    assert due(engine, 3) == (1_500_00, "Envy")


def test_a_winner_is_unverified_until_the_deck_is_counted_and_the_signer_of_envy_sees_both_hands():
    engine = Engine(jackpot_rules())
    show_down(engine, {1: NOTHING, 2: ROYAL})
    assert unverified_seats(engine.table) == (2,)
    engine.ask(c.SignPayout(seat=1))
    [asked] = (each for each in engine.events if isinstance(each, e.ApprovalAsked))
    assert asked.terms.showdown.result.nets.keys() == {1, 2}
    engine.do(c.CountStub(cards=41))
    assert unverified_seats(engine.table) == ()
