"""Rounds that go wrong, and who may put them right."""

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format.causes import DeviceFault
from dealer_assist.table.format.events import DeviceChanged
from dealer_assist.table.format.stacks import Chip, PayoutCheck, Stack
from dealer_assist.table.refusals import Forbidden, NeedsApproval, Refusal
from tests.support.refusals import refused
from tests.support.rounds import WIN, at_showdown, dealt
from tests.support.tables import AUDITOR, DEALER, MANAGER, RELIEF, SUPERVISOR, Engine

VOID = c.VoidRound(reason="Misdeal")


@pytest.mark.parametrize("packets", [(*WIN, "2c 3c"), ("Ks Qh",), ("Kd 9c 5s 3h 2d", "Ks Qh 4c")])
def test_a_wrong_packet_count_is_a_misdeal_that_only_a_void_ends(packets):
    engine = dealt(packets)
    view = engine.view()
    assert (engine.table.round.trouble, view.primary.id, view.secondary) == ("misdeal", "void_round", ())
    with pytest.raises(Refusal):
        engine.approved(c.Resume(reason="Hoping"))
    engine.approved(VOID)
    assert engine.view().prompt.cue == "Round 1 is void: return every bet"
    assert engine.table.tray.players_net == 0


@pytest.mark.parametrize(
    ("packets", "kind", "trouble"),
    [
        ((), "jam", None),
        (WIN[:1], "jam", "jam"),
        (WIN[:2], "unloaded", "misdeal"),
        (WIN[:2], "missed_card", "missed_card"),
        (WIN, "unloaded", None),
        (WIN, "missed_card", None),
    ],
)
def test_a_mishap_matters_only_while_cards_are_due(packets, kind, trouble):
    engine = dealt(packets)
    engine.read(r.CardMishap(kind=kind))
    assert engine.table.round.trouble == trouble


def test_after_a_missed_card_the_round_goes_on_by_hand_and_no_reading_plays():
    engine = dealt(("Ac Ad Ah As 2c", "3c 4c"))
    engine.read(r.CardMishap(kind="missed_card"))
    engine.approved(c.CardsByHand())
    engine.bet(1, play=40)
    for cards in ("Kd 9c 5s", "3h 2d", "9d 7c Ks Qh"):
        engine.tap()
        engine.enter(cards)
    engine.do(c.Confirm())
    assert engine.table.last_record.nets == {1: 50_00}


def test_a_faulty_card_device_blocks_the_deal_until_it_is_cleared():
    engine = Engine()
    engine.bet(1, ante=10, blind=10)
    engine.read(
        r.Observe(event=DeviceChanged(device="Shuffler", reads="cards", fault=DeviceFault(code="sort_mode")))
    )
    with refused(Refusal, "not ready"):
        engine.do(c.Tap())
    engine.read(r.Observe(event=DeviceChanged(device="Shuffler", reads="cards", fault=None)))
    engine.tap()
    assert engine.table.phase == "dealing"


def test_the_same_card_twice_stops_the_round_and_the_deck_leaves_play():
    engine = at_showdown(("Kd 9c 5s 3h 2d", "Ks Qh", "Kd 7c"))
    assert (engine.table.round.trouble, engine.table.round.result) == ("duplicate_card", None)
    engine.approved(VOID)
    assert engine.view().primary.id == "change_deck"
    engine.do(c.ChangeDeck(reason="Bad deck"))
    assert engine.view().primary.id == "tap"


def test_cards_that_differ_hide_the_payout_until_they_are_corrected():
    engine = at_showdown()
    engine.do(c.CardsDiffer())
    assert engine.view().felt.seats[0].payout is None
    with refused(Refusal, "twice"):
        engine.approved(c.CorrectCards(cards={"house.1": "Ks"}, reason="Misread"))
    engine.approved(c.CorrectCards(cards={"house.1": "As", "house.2": "4c"}, reason="Misread"))
    assert engine.view().felt.seats[0].payout.net == -60_00


def test_mending_one_trouble_cannot_pass_over_another():
    engine = at_showdown()
    engine.do(c.CardsDiffer())
    engine.draw("2c 3c")
    with pytest.raises(Refusal):
        engine.approved(c.Resume(reason="The screen is right"))


def test_an_exposed_player_card_plays_on_and_a_house_card_does_not():
    engine = dealt()
    engine.do(c.ExposeCard(holder=1, reason="Flipped"))
    assert (engine.table.phase, engine.alerts) == ("deciding", ["player_card_exposed"])
    engine.do(c.ExposeCard(holder="house", reason="Flipped"))
    assert (engine.view().primary.id, engine.view().secondary) == ("void_round", ())


def test_an_accepted_bet_is_paid_in_full_and_only_at_the_accepted_amount():
    engine = Engine()
    engine.bet(1, ante=300, blind=300)
    engine.approved(c.AcceptBet(seat=1, bet="ante", amount=250_00, reason="Regular"))
    engine.tap()
    assert engine.table.phase == "betting"
    engine.bet(1, ante=250, blind=250)
    engine.tap()
    engine.draw(*WIN)
    engine.bet(1, play=875)
    engine.approved(c.AcceptBet(seat=1, bet="play", amount=875_00, reason="Noticed too late"))
    for _ in range(3):
        engine.tap()
    engine.do(c.Confirm())
    record = engine.table.last_record
    assert (record.nets, record.deal.seats[0].accepted) == ({1: 1_125_00}, ("ante", "play"))


def test_a_tap_made_too_early_is_taken_back_only_with_a_supervisor():
    engine = dealt()
    engine.tap()
    reopen = c.ReopenStep(reason="Seat 1 had not decided")
    with pytest.raises(NeedsApproval):
        engine.do(reopen)
    engine.approved(reopen)
    assert {card.state for card in engine.view().felt.board} == {"face_down"}
    engine.bet(1, play=40)
    engine.tap()
    assert engine.table.round.bets(1)["play"] == 40_00


def test_a_correction_reopens_a_confirmed_seat_and_names_the_difference():
    engine = Engine("casino-holdem")
    engine.bet(1, ante=10)
    engine.bet(2, ante=10)
    engine.tap()
    engine.draw("Ad 9c 6s 4h 2d", "As Jh", "3s 3h", "9d 7c")
    engine.tap()
    engine.do(c.Confirm(seat=1))
    engine.approved(c.CorrectBets(seat=1, amounts={"call": 20_00}, reason="Late bet stands"))
    assert engine.table.unconfirmed == (2, 1)
    assert engine.view().felt.seats[0].payout.notes == (
        "Settled before the correction. Pay seat 1 another 40.",
    )


def test_a_correction_after_confirmation_is_a_new_revision_with_the_difference_owed():
    engine = at_showdown()
    engine.do(c.Confirm())
    engine.approved(c.CorrectRound(round=1, seat=1, amounts={"play": 30_00}, reason="Review"))
    record = engine.past_round(1)[0]
    assert (record.revision, record.nets, engine.debts) == (2, {1: 40_00}, {(1, 1): -10_00})
    assert engine.view().prompt.details == ("Take 10 back from seat 1.",)


def test_without_a_shuffler_the_stub_is_counted_before_the_payout():
    engine = Engine("casino-holdem", card_source="shoe", controls={"stub_count_rounds": 2})
    engine.bet(1, ante=10)
    phases = []
    for _ in range(2):
        if phases:
            engine.do(c.Confirm())
        engine.tap()
        engine.draw(*"As Jh Kd 7c Ad 9c 6s".split())
        engine.tap()
        engine.draw("4h", "2d")
        phases.append(engine.table.phase)
    assert phases == ["paying", "counting"]
    engine.do(c.CountStub(cards=42))
    assert (engine.table.round.trouble, engine.table.round.result) == ("bad_stub", None)


def test_a_wrong_payout_holds_the_round_until_mended_or_overridden():
    wrong = r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="overpaid", difference=5_00),))
    engine = at_showdown()
    engine.read(wrong)
    assert engine.view().prompt.details == ("Seat 1: Overpaid: take back 5",)
    with refused(Refusal, "not paid right"):
        engine.do(c.Confirm())
    engine.approved(c.OverridePayout(seat=1, reason="The player has left"))
    engine.do(c.Confirm())
    assert engine.table.last_record.flags == ("alert", "override")

    lenient = at_showdown(controls={"hold_wrong_payout": False})
    lenient.read(wrong)
    lenient.do(c.Confirm())
    assert lenient.alerts == ["wrong_payout"]


@pytest.mark.parametrize(("ante", "too_low", "enough"), [(10, RELIEF, SUPERVISOR), (50, SUPERVISOR, MANAGER)])
def test_a_large_payout_needs_a_signature_and_is_flagged_for_tax(ante, too_low, enough):
    engine = at_showdown(("Qh Jh Th 4c 4d", "Ah Kh", "9d 7c"), ante)
    for approver in (None, DEALER, too_low):
        with pytest.raises(NeedsApproval):
            engine.approved(c.Confirm(), approver)
    engine.approved(c.Confirm(), enough)
    assert {"large_payout", "tax"} <= set(engine.table.last_record.flags)


def test_nobody_approves_their_own_act():
    engine = dealt()
    with refused(NeedsApproval, "own act"):
        engine.do(VOID, SUPERVISOR, approver=SUPERVISOR)
    engine.do(VOID, SUPERVISOR, ask_pit=True)
    with refused(NeedsApproval, "own act"):
        engine.do(c.AnswerAsk(ask=1, approve=True), SUPERVISOR)
    engine.do(c.AnswerAsk(ask=1, approve=True), MANAGER)
    assert (engine.table.round.number, engine.table.asks) == (2, {})


def test_an_approval_asked_of_the_pit_lapses_with_its_step():
    engine = dealt()
    engine.do(VOID, ask_pit=True)
    assert engine.view().asks[0].title == "Void round: reason: Misdeal"
    engine.tap()
    with refused(Refusal, "no longer open"):
        engine.do(c.AnswerAsk(ask=1, approve=True), SUPERVISOR)


def test_only_the_dealer_deals_and_relief_is_unsigned_only_between_rounds():
    engine = dealt()
    for person in (RELIEF, SUPERVISOR, AUDITOR):
        with pytest.raises(Forbidden):
            engine.do(c.Tap(), person)
    with refused(Refusal, "A supervisor must approve"):
        engine.do(c.TakeTable(), RELIEF)
    engine.approved(VOID)
    assert engine.view(RELIEF).primary.id == "take_table"
    engine.do(c.TakeTable(), RELIEF)
    assert engine.table.dealer == RELIEF


def test_an_alert_stays_open_until_the_pit_acknowledges_it():
    engine = Engine()
    engine.do(c.CallSupervisor(reason="Dispute"))
    with pytest.raises(NeedsApproval):
        engine.do(c.Acknowledge(alert=1))
    engine.do(c.Acknowledge(alert=1), SUPERVISOR)
    assert engine.alerts == []


def two_seats_at_showdown():
    """Seat 1 wins 30, and seat 2 loses 30."""
    engine = Engine("casino-holdem")
    engine.bet(1, ante=10)
    engine.bet(2, ante=10)
    engine.tap()
    engine.draw("Ad 9c 6s 4h 2d", "As Jh", "3s 3h", "9d 7c")
    engine.bet(1, call=20)
    engine.bet(2, call=20)
    engine.tap()
    return engine


def tick(engine, seat):
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=seat, verdict="right"),)))


def test_a_seat_that_the_readers_saw_paid_is_not_paid_again_after_a_correction():
    engine = two_seats_at_showdown()
    tick(engine, 1)
    with refused(Refusal, "no tap to take back"):
        engine.approved(c.ReopenStep(reason="Too early"))
    engine.approved(c.CorrectBets(seat=2, amounts={"call": 0}, reason="Misread"))
    assert (engine.view().felt.seats[0].payout.status, engine.table.unconfirmed) == ("confirmed", (2,))


def test_a_void_names_what_settled_seats_get_or_give_back():
    engine = two_seats_at_showdown()
    engine.do(c.Confirm(seat=2))
    tick(engine, 1)
    engine.approved(VOID)
    assert engine.view().prompt.details == (
        "Return the bets that are still on the felt.",
        "Give seat 2 back 30 from the tray.",
        "Take 30 back from seat 1.",
    )


def test_differences_add_up_and_stay_until_they_are_marked_paid():
    engine = two_seats_at_showdown()
    engine.do(c.Confirm())
    for seat in (1, 2):
        engine.approved(c.CorrectRound(round=1, seat=seat, amounts={"call": 0}, reason="Review"))
    assert engine.view().prompt.details == ("Take 40 back from seat 1.", "Pay seat 2 another 20.")
    engine.do(c.MarkPaid())
    assert engine.view().prompt.cue == "Place your bets"


def test_a_correction_to_a_royal_flush_needs_a_tax_form():
    engine = at_showdown(("Qh Jh Th 4c 4d", "Ah Ks", "9d 7c"))
    engine.do(c.Confirm())
    engine.approved(c.CorrectRound(round=1, cards={"seat1.2": "Kh"}, reason="Misread"))
    assert engine.alerts == ["tax_form"]


def test_the_pit_sees_what_it_signs_for():
    engine = at_showdown(("Qh Jh Th 4c 4d", "Ah Kh", "9d 7c"))
    engine.do(c.Confirm(), ask_pit=True)
    assert engine.view().asks[0].text == (
        "Large payout: Seat 1 is paid 5,050. Seat 1: royal flush (A♥ K♥). Board (Q♥ J♥ 10♥ 4♣ 4♦). "
        "House: pair of fours, qualifies (9♦ 7♣). "
        "Seat 1: Play 40 at 1:1, Ante 10 at 1:1 and Blind 10 at 500:1"
    )


def test_a_card_drawn_after_a_reopening_closes_the_step_again():
    engine = dealt(("Ks", "Qh", "9d", "7c"), card_source="shoe")
    engine.tap()
    engine.approved(c.ReopenStep(reason="Too early"))
    engine.draw("Kd")
    engine.bet(1, play=40)
    engine.scan()
    assert [problem.kind for problem in engine.table.round.held_for] == ["changed_after_card"]


def test_a_reopened_showdown_shows_the_house_nowhere():
    engine = at_showdown()
    engine.approved(c.ReopenStep(reason="Too early"))
    assert '"7c"' not in engine.view().model_dump_json()


def test_by_hand_a_reopened_step_is_not_dealt_twice():
    engine = dealt((), card_source="hand")
    engine.tap()
    engine.enter("Kd 9c 5s")
    engine.approved(c.ReopenStep(reason="Too early"))
    cues = [engine.view().prompt.cue]
    engine.tap()
    assert [*cues, engine.view().prompt.cue] == ["Players decide"] * 2


def test_going_by_hand_does_not_let_a_blocked_chip_pass():
    engine = Engine()
    chip = Chip(uid="E004015000000001", value=10_00, status="blocked")
    engine.felt = lambda: (Stack(seat=1, bet="ante", amount=10_00, chips=(chip,)),)
    with pytest.raises(NeedsApproval):
        engine.do(c.BetsByHand())


def test_a_bad_deck_leaves_play_whatever_else_went_wrong():
    engine = dealt(("Ks", "Qh", "9d", "7c"), card_source="shoe")
    engine.tap()
    engine.draw("Kd", "Kd", "5s")
    engine.read(r.CardMishap(kind="missed_card"))
    engine.approved(VOID)
    engine.draw("2c")
    engine.scan()
    assert engine.view().primary.id == "void_round"
    engine.approved(VOID)
    assert engine.view().primary.id == "change_deck"
