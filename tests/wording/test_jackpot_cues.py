"""What the dealer is told and offered around a jackpot and the side bets."""

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.readings import MeterTold, PayoutsSeen
from dealer_assist.table.rows import parse_command
from dealer_assist.view.game import game_view
from dealer_assist.view.projection import past_round
from tests.support.jackpots import (
    BOARD,
    HOUSE,
    NOTHING,
    ROYAL,
    STRAIGHT,
    STRAIGHT_FLUSH,
    enter_showdown,
    finish,
    jackpot_rules,
    show_down,
)
from tests.support.tables import MANAGER, Engine


def offers(engine):
    """The ids of the ways on. One that the table would refuse raises here."""
    view = engine.view()
    actions = [view.primary, view.first, *view.secondary]
    actions += (action for seat in view.felt.seats for action in (seat.confirm, *seat.actions))
    ways = {a.id: a for a in actions if a and a.command["type"] in ("confirm", "sign_payout", "defer_wins")}
    for action in ways.values():
        engine.needs(parse_command(action.command | {each.path[0]: "Why" for each in action.inputs}))
    return set(ways)


def payout(engine, seat):
    return engine.view().felt.seats[seat - 1].payout


def by_hand(seats):
    """Up to the first seat's cards."""
    engine = Engine(jackpot_rules(), card_source="hand")
    enter_showdown(engine, seats)
    return engine


def test_a_win_is_counted_signed_and_confirmed_while_others_are_paid():
    engine = Engine(jackpot_rules())
    show_down(engine, {2: STRAIGHT_FLUSH, 5: NOTHING})
    view = engine.view()
    assert (view.prompt.cue, view.primary.label) == ("Jackpot at seat 2: count the deck", "Count the deck")
    assert offers(engine) == {"confirm:5"}
    engine.do(c.Confirm(seat=5))
    assert offers(engine) == set()

    engine.do(c.CountStub(cards=41))
    assert engine.view().first.id == "sign_payout:2"
    role, lines = engine.needs(c.SignPayout(seat=2))
    assert role == "manager"
    assert lines[0] == "Seat 2 wins 5,000.20 from the meter, paid by the cage. The tray pays it 270."
    assert "Seat 2: Jackpot with straight flush, 10% of the meter" in lines
    engine.approved(c.SignPayout(seat=2), MANAGER)
    assert offers(engine) == {"confirm", "confirm:2"}
    engine.do(c.Confirm())
    assert engine.view().prompt.details == ("Seat 2: the cage pays 5,000.20, from the pit's slip.",)


def test_an_amount_from_the_floor_is_awaited_and_is_no_correction():
    engine = Engine(jackpot_rules(), shared_meter=True)
    show_down(engine, {2: ROYAL})
    assert engine.view().meter.amount is None
    assert payout(engine, 2).jackpot.awaited == "Amount to come from the floor"
    finish(engine)
    assert "the floor has yet to give" in engine.view().prompt.details[0]
    engine.read(MeterTold(claim=engine.table.last_record.claim, amount=61_000_00))
    prompt = engine.view().prompt
    assert (prompt.cue, "61,000" in prompt.details[0]) == ("Place your bets", True)
    past = past_round(*engine.past_round(1), engine.table)
    assert (past.revision, past.corrected) == (2, False)


def test_stakes_are_collected_and_a_void_returns_those_of_unsettled_seats():
    engine = Engine(jackpot_rules())
    engine.bet(1, ante=5, blind=5)
    engine.bet(4, ante=5, blind=5, jackpot=5)
    engine.tap()
    prompt = engine.view().prompt
    assert prompt.cue == "Collect the Jackpot bets. Deal"
    assert prompt.details[0] == "Jackpot bets go into the tray: seat 4."
    engine.draw(BOARD, NOTHING, STRAIGHT, HOUSE)
    assert "Jackpot" not in engine.view().prompt.model_dump_json()

    engine = Engine(jackpot_rules())
    show_down(engine, {2: STRAIGHT, 5: NOTHING})
    engine.do(c.Confirm(seat=2))
    engine.approved(c.VoidRound(reason="Misdeal"))
    assert "Jackpot bets go back from the tray: 5 to seat 5." in engine.view().prompt.details


def test_a_collected_stake_is_not_taken_again():
    engine = Engine(jackpot_rules())
    show_down(engine, {5: NOTHING})
    assert (payout(engine, 5).take, payout(engine, 5).net) == (25_00, -30_00)


def test_chips_are_cut_from_the_tray_for_each_line():
    engine = Engine(jackpot_rules())
    show_down(engine, {2: STRAIGHT_FLUSH, 5: STRAIGHT})
    lines = payout(engine, 5).lines
    assert [(line.label, line.amount) for line in lines[-2:]] == [("Jackpot", 150_00), ("Envy", 1_500_00)]
    assert lines[-1].reason == "seat 2's straight flush"
    for line in (line for line in lines if line.action == "pay"):
        assert sum(chips.value * chips.count for chips in line.cut) == line.amount


def test_late_envy_is_told_as_envy():
    engine = by_hand((2, 5, 6))
    engine.enter(f"{NOTHING} {STRAIGHT}")
    engine.do(c.Confirm(seat=6))
    engine.enter(ROYAL)
    assert "Envy came after it was settled: pay another 5,000." in payout(engine, 6).notes
    assert "If it was paid already, pay only the new Envy: 5,000" in payout(engine, 5).notes
    told = engine.needs(c.SignPayout(seat=6))[1][0]
    assert told == "Seat 6 was settled before its Envy came. Pay seat 6 another 5,000."


@pytest.mark.parametrize("seats", [(2, 5), (1, 2, 5)])
def test_a_seat_that_the_readers_saw_paid_is_still_owed_late_envy(seats):
    engine = by_hand(seats)
    engine.enter(STRAIGHT)
    engine.read(PayoutsSeen(checks=(PayoutCheck(seat=5, verdict="right"),)))
    engine.enter(STRAIGHT_FLUSH)
    assert (payout(engine, 5).status, payout(engine, 5).owed) == ("waiting", 1_500_00)


def test_a_win_waits_for_the_remaining_cards():
    engine = by_hand((2, 5))
    engine.enter(STRAIGHT_FLUSH)
    assert engine.view().prompt.cue == "Jackpot at seat 5: leave the cards out"
    assert payout(engine, 5).jackpot.awaited == "Amount after the last card"
    assert offers(engine) == set()
    engine.enter(NOTHING)
    assert payout(engine, 2).notes == ()


@pytest.mark.parametrize(
    ("own", "house", "bad_beat", "hole_cards"),
    [
        ("Ah Kh", "Qd Qc", "house loses with three of a kind", "ace-king suited"),
        ("9d 8d", "Ah Kd", "seat loses with straight", "only nine-eight"),
        ("4h 4c", "7c 6d", "house loses with only high card", "pair of fours"),
        ("Ad Kc", "Ah Kd", "tie: no hand is beaten", "ace-king"),
    ],
)
def test_side_bets_say_whose_hand_and_which_cards(own, house, bad_beat, hole_cards):
    engine = Engine(jackpot_rules())
    engine.bet(1, ante=5, blind=5, bad_beat=5, hole_cards=5)
    engine.tap()
    engine.draw(BOARD, own, house)
    engine.bet(1, play=20)
    while engine.table.phase == "deciding":
        engine.tap()
    assert [line.reason for line in payout(engine, 1).lines[-2:]] == [bad_beat, hole_cards]


def test_the_sign_has_extras_and_the_meters_terms():
    engine = Engine(jackpot_rules())
    sign = game_view(engine.table.rules, engine.table.settings)
    assert [table.label for table in sign.pay_tables][-2:] == ["Jackpot", "Envy"]
    assert dict(sign.meter_terms)["Never below"] == "50,000"
    assert "Bad Beat uses the losing hand, the seat's or the house's. A tie loses" in sign.house_rules
