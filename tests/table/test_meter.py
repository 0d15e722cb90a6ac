"""The meter of one table, and a linked table's claims."""

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format import events as e
from dealer_assist.table.format.stacks import PayoutCheck, Stack
from dealer_assist.table.refusals import NeedsApproval, Refusal
from dealer_assist.table.round.paying import seen_unpaid
from tests.support.jackpots import (
    ALSO_NOTHING,
    BOARD,
    HOUSE,
    NOTHING,
    ROYAL,
    SEED,
    STRAIGHT,
    STRAIGHT_FLUSH,
    enter_showdown,
    finish,
    jackpot_rules,
    play,
    show_down,
)
from tests.support.journals import faults_in
from tests.support.tables import MANAGER, SUPERVISOR, Engine


def checked(engine):
    yield engine
    assert faults_in(engine.recorder.store.path) == []


@pytest.fixture
def engine():
    yield from checked(Engine(jackpot_rules()))


@pytest.fixture
def linked():
    yield from checked(Engine(jackpot_rules(), shared_meter=True))


@pytest.fixture
def by_hand():
    yield from checked(Engine(jackpot_rules(), card_source="hand"))


def meter(engine):
    return engine.table.own_meter.amount, engine.table.own_meter.reserve


def raise_meter(engine, amount, reserve=0):
    engine.do(c.AdjustMeter(amount=amount, reserve=reserve, reason="From the old system"), MANAGER)


def refusal(act, *args):
    with pytest.raises(Refusal) as caught:
        act(*args)
    return caught.value.why


def correct(engine, number, seat, hand):
    cards = {f"seat{seat}.{n}": card for n, card in enumerate(hand.split(), 1)}
    command = c.CorrectRound(round=number, cards=cards, reason="Misread")
    assert engine.needs(command)[0] == "manager"
    engine.approved(command, MANAGER)
    return engine.past_round(number)[0]


def jackpot_alerts(engine):
    return [(a.kind, a.seat, a.amount) for a in engine.table.alerts.values() if "jackpot" in a.kind]


def test_each_stake_feeds_the_meter_and_the_reserve_as_the_bets_lock(engine):
    assert meter(engine) == (SEED, 0)
    show_down(engine, {1: NOTHING, 2: STRAIGHT})
    assert meter(engine) == (SEED + 2_00, 50)
    finish(engine)
    record = engine.table.last_record
    assert (record.deal.meter, record.result.seats[1].bets[-1].net) == (SEED + 2_00, 145_00)
    assert meter(engine) == (SEED + 2_00, 50)


def test_a_win_waits_for_the_decks_count_and_a_manager_while_the_others_are_paid(engine):
    show_down(engine, {1: ROYAL, 2: NOTHING})
    assert refusal(engine.approved, c.SignPayout(seat=1), MANAGER) == "count_the_deck"
    assert refusal(engine.approved, c.Confirm(), MANAGER) == "count_the_deck"
    engine.approved(c.Confirm(seat=2))  # Its envy is large.
    assert refusal(engine.do, c.DeferWins(reason="Nobody came")) == "jackpot_waits"
    engine.do(c.CountStub(cards=41))
    assert refusal(engine.approved, c.SignPayout(seat=1), SUPERVISOR) == "signer_too_low"
    engine.approved(c.SignPayout(seat=1), MANAGER)
    engine.do(c.Confirm())
    assert jackpot_alerts(engine) == [("jackpot_won", 1, SEED + 2_00)]


def test_the_cage_pays_the_share_and_the_tray_the_envy(engine):
    raise_meter(engine, 30_000_00 - 3_00, reserve=1_000_00)
    record = play(engine, {1: ROYAL, 4: NOTHING, 7: STRAIGHT_FLUSH})
    assert record.prizes == {7: 8_000_00, 1: 72_000_00}
    assert [seat.bets[-1].net for seat in record.result.seats] == [1_495_00, 6_495_00, 4_995_00]
    assert engine.table.tray.players_net == sum(seat.paid - seat.taken for seat in record.result.seats)
    assert meter(engine) == (SEED, 0)


def test_a_void_puts_back_the_prize_the_reseed_and_the_stakes(engine):
    raise_meter(engine, 10_000_00, reserve=700_00)
    show_down(engine, {1: ROYAL, 2: NOTHING})
    assert meter(engine) == (SEED, 0)
    assert engine.needs(c.VoidRound(reason="Misdeal"))[0] == "manager"
    engine.approved(c.VoidRound(reason="Misdeal"), MANAGER)
    assert meter(engine) == (SEED + 10_000_00, 700_00)


def test_a_correction_returns_a_prize_after_later_rounds(engine):
    raise_meter(engine, 10_000_00, reserve=700_00)
    play(engine, {1: ROYAL})
    play(engine, {1: NOTHING})
    assert correct(engine, 1, 1, STRAIGHT).prizes == {}
    assert meter(engine) == (SEED + 10_002_00, 700_50)
    assert jackpot_alerts(engine) == [("jackpot_withdrawn", 1, SEED + 10_001_00)]


def test_a_correction_pays_on_the_meter_of_its_round_and_leaves_later_stakes_on_it(engine):
    play(engine, {1: STRAIGHT})
    play(engine, {1: NOTHING, 2: ALSO_NOTHING})
    assert correct(engine, 1, 1, ROYAL).prizes == {1: SEED + 1_00}
    assert meter(engine) == (SEED + 2_00, 0)


def test_a_correction_never_pays_a_meter_that_was_won_since(engine):
    raise_meter(engine, 100_000_00)
    play(engine, {1: STRAIGHT})
    play(engine, {1: ROYAL})
    assert correct(engine, 1, 1, ROYAL).prizes == {1: SEED}


def test_a_changed_share_is_of_the_same_meter(engine):
    raise_meter(engine, 50_000_00 - 1_00)
    play(engine, {1: STRAIGHT_FLUSH})
    play(engine, {1: NOTHING})
    assert correct(engine, 1, 1, ROYAL).prizes == {1: 100_000_00}
    assert meter(engine) == (SEED + 1_00, 0)


def test_a_stake_taken_back_after_a_win_leaves_the_seed_whole(engine):
    play(engine, {1: NOTHING})
    play(engine, {1: ROYAL})
    engine.approved(c.CorrectRound(round=1, seat=1, amounts={"jackpot": 0}, reason="No bet"))
    assert meter(engine) == (SEED, 0)


def test_an_adjustment_needs_a_manager_and_keeps_the_seed(engine):
    command = c.AdjustMeter(amount=5_00, reason="Found")
    assert engine.needs(command, SUPERVISOR) == (
        "manager",
        ["The meter: 50,000 → 50,005"],
    )
    assert refusal(raise_meter, engine, -1) == "below_the_seed"
    assert refusal(raise_meter, engine, 0, -1) == "reserve_too_small"


def test_other_terms_are_another_meter_and_the_pit_hears_of_the_money_left(engine):
    play(engine, {1: NOTHING})
    rules = jackpot_rules(bets={"jackpot": {"meter": {"seed": 20_000}}})
    engine.read(r.Configure(offer=r.Offer(rules=rules), settings=engine.table.settings))
    assert meter(engine) == (20_000_00, 0)
    assert [(a.kind, a.amount) for a in engine.table.alerts.values()] == [("meter_left", 1_25)]


def test_the_pit_hears_of_the_money_left_when_a_table_joins_a_floor(engine):
    play(engine, {1: NOTHING})
    linked = engine.table.settings.model_copy(update={"shared_meter": True})
    engine.read(r.Configure(offer=r.Offer(rules=engine.table.rules), settings=linked))
    assert [(a.kind, a.amount) for a in engine.table.alerts.values()] == [("meter_left", 1_25)]


def test_by_hand_a_seat_that_was_paid_gets_its_envy_when_a_later_seat_wins(by_hand):
    enter_showdown(by_hand, (1, 2))
    by_hand.enter(NOTHING)
    by_hand.do(c.Confirm(seat=2))
    by_hand.enter(STRAIGHT_FLUSH)
    assert by_hand.table.unconfirmed == (2, 1)
    assert by_hand.table.round.result.nets[2] - by_hand.table.round.confirmed[2] == 1_500_00


def test_by_hand_a_share_waits_for_every_card_and_a_slip_of_the_finger_is_put_back(by_hand):
    enter_showdown(by_hand, (1, 2))
    by_hand.enter(ROYAL)
    assert by_hand.table.round.shown.prizes == {2: None}
    assert refusal(by_hand.approved, c.SignPayout(seat=2), MANAGER) == "enter_all_cards"
    by_hand.enter(NOTHING)
    assert meter(by_hand) == (SEED, 0)
    by_hand.do(c.EraseCard(place="seat2.2"))
    by_hand.enter("Kd")
    assert meter(by_hand) == (SEED + 2_00, 50)


def answer(engine, amount):
    [claim] = engine.table.open_claims
    engine.read(told := r.MeterTold(claim=claim, amount=amount))
    assert engine.read(told) == []


def test_a_linked_table_keeps_no_meter_and_signs_for_the_amount_that_the_floor_gives(linked):
    show_down(linked, {1: ROYAL})
    linked.do(c.CountStub(cards=43))
    linked.approved(c.SignPayout(seat=1), MANAGER)
    answer(linked, 61_000_00)
    assert linked.needs(c.Confirm())[0] == "manager"
    finish(linked)
    assert (linked.table.last_record.prizes, linked.table.meters) == ({1: 61_000_00}, {})


def test_a_table_that_is_cut_off_deals_on_and_gets_the_amount_later(linked):
    assert play(linked, {1: STRAIGHT_FLUSH}).prizes == {1: None}
    show_down(linked, {1: NOTHING})
    tray = linked.table.tray
    answer(linked, 61_000_09)
    record, _ = linked.past_round(1)
    assert (record.prizes, "corrected" in record.flags, linked.table.tray) == ({1: 6_100_00}, False, tray)
    assert jackpot_alerts(linked) == [("jackpot_won", 1, 6_100_00)]
    assert [event.by_meter for event in linked.events if isinstance(event, e.RoundCorrected)] == [True]


def test_a_prize_that_comes_late_flags_its_round_for_tax():
    linked = Engine(jackpot_rules(), shared_meter=True, controls={"tax_minimum": 6_000})
    assert play(linked, {1: STRAIGHT_FLUSH}).flags == ("alert", "jackpot", "large_payout", "unverified")
    answer(linked, 61_000_00)
    assert linked.past_round(1)[0].flags == ("alert", "jackpot", "large_payout", "tax", "unverified")


@pytest.mark.parametrize(("tax_odds", "forms"), [(30, [145_00]), (31, [])])
def test_a_collected_bets_odds_for_tax_are_its_prize_for_one(tax_odds, forms):
    engine = Engine(jackpot_rules(), controls={"tax_minimum": 100, "tax_odds": tax_odds})
    play(engine, {1: STRAIGHT})
    assert tax_forms(engine) == forms


def test_a_void_returns_the_collected_stakes_of_the_seats_that_were_not_settled(engine):
    assert play(engine, {1: NOTHING}).to_return == {}
    show_down(engine, {1: NOTHING, 2: ALSO_NOTHING})
    engine.approved(c.CorrectBets(seat=2, amounts={"hole_cards": 10_00}, reason="Missed"))
    engine.do(c.Confirm(seat=1))
    engine.approved(c.VoidRound(reason="Misdeal"))
    assert engine.table.last_record.to_return == {2: 5_00}


@pytest.mark.parametrize(
    ("shared", "was", "card", "line"),
    [
        (False, ROYAL, "Kd", "Seat 1's prize from the meter: 50,001 → 0"),
        (False, "As Kd", "Ks", "Seat 1's prize from the meter: 0 → 50,001"),
        (True, "As Kd", "Ks", "Seat 1's prize from the meter: 0 → amount to come"),
    ],
)
def test_a_correction_names_the_prize_that_it_changes(shared, was, card, line):
    engine = Engine(jackpot_rules(), shared_meter=shared)
    play(engine, {1: was})
    assert line in engine.needs(c.CorrectRound(round=1, cards={"seat1.2": card}, reason="Misread"))[1]


def test_a_correction_that_leaves_a_prize_alone_does_not_name_it(engine):
    play(engine, {1: ROYAL})
    lines = engine.needs(c.CorrectRound(round=1, seat=1, amounts={"bonus": 5_00}, reason="Missed"))[1]
    assert lines and not any("meter" in line for line in lines)


def test_an_answer_to_a_withdrawn_claim_changes_nothing(linked):
    show_down(linked, {1: ROYAL})
    [claim] = linked.table.open_claims
    linked.approved(c.VoidRound(reason="Misdeal"), MANAGER)
    assert linked.read(r.MeterTold(claim=claim, amount=SEED)) == []
    assert [event.replaces for event in linked.events if isinstance(event, e.MeterClaimed)] == ["", claim]


def test_a_missed_bet_in_a_round_with_no_other_stake_wins_the_meter_of_that_round(engine):
    engine.bet(1, ante=5, blind=5)
    engine.tap()
    engine.draw(BOARD, ROYAL, HOUSE)
    engine.bet(1, play=20)
    while engine.table.phase == "deciding":
        engine.tap()
    finish(engine)
    raise_meter(engine, 10_000_00)
    engine.approved(c.CorrectRound(round=1, seat=1, amounts={"jackpot": 5_00}, reason="Missed"), MANAGER)
    assert engine.table.last_record.prizes == {1: SEED}


def test_a_round_records_the_meter_with_an_adjustment_made_during_it(engine):
    show_down(engine, {1: STRAIGHT})
    raise_meter(engine, 10_000_00)
    finish(engine)
    assert correct(engine, 1, 1, ROYAL).prizes == {1: SEED + 10_001_00}


@pytest.mark.parametrize(
    ("command", "signer"),
    [
        (c.CorrectCards(cards={"seat1.2": "Kd"}, reason="Misread"), "manager"),
        (c.CorrectBets(seat=1, amounts={"jackpot": 0}, reason="No bet"), "manager"),
        (c.ReopenStep(reason="Too soon"), "manager"),
        (c.CorrectBets(seat=2, amounts={"bonus": 5_00}, reason="Missed"), "supervisor"),
    ],
)
@pytest.mark.parametrize("shared", [False, True])
def test_only_a_manager_takes_a_prize_away_in_mid_round(command, signer, shared):
    engine = Engine(jackpot_rules(), shared_meter=shared)
    show_down(engine, {1: ROYAL, 2: NOTHING})
    assert engine.needs(command)[0] == signer


def test_a_push_whose_stake_was_collected_has_moved_no_chip(by_hand):
    enter_showdown(by_hand, (1,))
    by_hand.enter("7d 4c")
    by_hand.bet(1, jackpot=0)
    right = PayoutCheck(seat=1, verdict="right")
    assert seen_unpaid(by_hand.table, by_hand.felt(), [right]) == ()
    by_hand.read(r.PayoutsSeen(checks=(right,)))
    by_hand.do(c.EnterCard(place="seat1.2", card="7h"))
    assert by_hand.table.round.result.seats[0].outcome == "higher"


def tax_forms(engine):
    return [alert.amount for alert in engine.table.alerts.values() if alert.kind == "tax_form"]


def test_a_tax_form_follows_its_prize(linked):
    play(linked, {1: ROYAL})
    assert tax_forms(linked) == [2_500_00]  # The Blind's.
    answer(linked, 61_000_00)
    assert tax_forms(linked) == [63_495_00]
    linked.approved(c.CorrectRound(round=1, seat=1, amounts={"jackpot": 0}, reason="No bet"), MANAGER)
    assert tax_forms(linked) == [2_500_00]


def test_a_correction_withdraws_the_tax_forms_of_envy_too(engine):
    play(engine, {1: ROYAL, 2: NOTHING})
    assert tax_forms(engine) == [52_497_00, 4_995_00]
    correct(engine, 1, 1, ALSO_NOTHING)
    assert tax_forms(engine) == []
    assert all(event.withdrawn for event in engine.events if isinstance(event, e.AlertAcknowledged))


def test_one_signature_takes_a_jackpot_and_its_envy(engine):
    show_down(engine, {1: NOTHING, 2: ROYAL, 3: ALSO_NOTHING})
    engine.do(c.CountStub(cards=39))
    assert engine.view().first.label == "Signature for 3 seats"
    role, lines = engine.needs(c.SignPayout(seat=2))
    assert role == "manager"
    assert lines[1:3] == ["Seat 1 is paid 5,000.", "Seat 3 is paid 5,000."]
    engine.approved(c.SignPayout(seat=2), MANAGER)
    engine.do(c.Confirm())
    assert engine.table.last_record.prizes == {2: SEED + 3_00}


@pytest.mark.parametrize("counted", [False, True])
def test_a_supervisor_signs_for_all_envy_from_the_winning_hand_but_not_for_the_jackpot(engine, counted):
    show_down(engine, {1: NOTHING, 2: ROYAL, 3: ALSO_NOTHING})
    if counted:
        engine.do(c.CountStub(cards=39))
    role, lines = engine.needs(c.SignPayout(seat=1))
    assert role == "supervisor"
    assert "Seat 2: royal flush" in lines
    engine.approved(c.SignPayout(seat=1), SUPERVISOR)
    assert engine.table.round.signed.keys() == {1, 3}


def test_a_void_names_the_prize_that_it_withdraws(engine):
    show_down(engine, {1: ROYAL})
    lines = engine.needs(c.VoidRound(reason="Misdeal"))[1]
    assert lines[0] == "Seat 1's prize from the meter: 50,001 → 0"


def test_a_void_takes_nothing_back_from_a_winner_who_was_seen_paid_only_the_collected_stake():
    engine = Engine(jackpot_rules("caribbean-stud", ["jackpot"]))
    engine.bet(1, ante=5, jackpot=5)
    engine.tap()
    engine.draw("As Ks Qs Js Ts", "4d 9c Qd Jh 6h")
    engine.bet(1, **{"raise": 10})
    engine.tap()
    engine.do(c.CountStub(cards=42))
    engine.approved(c.SignPayout(seat=1), MANAGER)
    void = c.VoidRound(reason="Misdeal")
    assert any("take it back" in line for line in engine.needs(void)[1])
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="right"),)))
    assert not any("take it back" in line for line in engine.needs(void)[1])


def test_one_signature_for_several_seats_shows_each_ones_hand(engine):
    show_down(engine, {1: NOTHING, 2: ROYAL, 3: ALSO_NOTHING})
    with pytest.raises(NeedsApproval) as needed:
        engine.do(c.SignPayout(seat=1))
    assert needed.value.shown.terms.showdown.result.nets.keys() == {1, 2, 3}


def test_a_seat_lies_untouched_though_its_collected_stake_is_gone(engine):
    show_down(engine, {1: NOTHING})
    [seat] = engine.table.round.result.seats
    felt = [Stack(seat=1, bet=bet.bet, amount=bet.stake * (bet.bet != "jackpot")) for bet in seat.bets]
    assert seen_unpaid(engine.table, felt, [PayoutCheck(seat=1, verdict="unverified")]) == (1,)
