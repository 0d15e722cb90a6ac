"""Cards and bets typed by the dealer. The house has a pair of nines."""

import pytest

from dealer_assist.audit.payout_errors import slips
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.decision import Request
from dealer_assist.table.format import events as e
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.readings import PayoutsSeen
from dealer_assist.table.refusals import NeedsApproval, ReadBack, Refusal
from dealer_assist.table.round.paying import seats_with_chips_moved
from tests.support.journals import faults_in
from tests.support.refusals import refused
from tests.support.rounds import LOSS, WIN, at_showdown
from tests.support.tables import DEALER, MANAGER, NOON_MS, Engine

BETS = {"ante": 10_00, "blind": 10_00}
NOTHING = {"ante": 0, "blind": 0, "play": 0}
ACES, FOURS = "As Ah", "4s 4h"


def by_hand(seats=(2, 4, 6), folds=(), stub=0, house="9d 7c"):
    """Up to the announcement."""
    engine = Engine(card_source="hand", chip_readers=False, controls={"stub_count_rounds": stub})
    for seat in seats:
        engine.do(c.EnterBets(seat=seat, amounts=BETS))
    engine.tap()
    for seat in set(seats) - set(folds):
        engine.do(c.EnterBets(seat=seat, amounts={"play": 40_00}))
    for cards in ("Kd 9c 5s", "3h 2d", house):
        engine.tap()
        engine.enter(cards)
    return engine


def shown(engine):
    return {seat.seat: seat.payout.net / 100 for seat in engine.view().felt.seats if seat.payout}


def is_sound(engine):
    return faults_in(engine.recorder.store.path) == []


def test_the_house_is_announced_and_each_seat_shown_as_soon_as_it_can_be():
    engine = by_hand(folds=[4], house="9d")
    assert (engine.view().prompt.cue, engine.view().felt.house.hand) == ("Turn the house's cards", None)
    engine.enter("7c")
    view = engine.view()
    assert (view.felt.house.hand.name, view.prompt.cue) == (
        "Pair of nines",
        "Turn each seat's cards, then settle it",
    )
    assert (shown(engine), view.card_request.place) == ({4: -20}, "seat6.1")
    engine.enter(ACES)
    assert (shown(engine), engine.view().felt.in_hand, engine.view().phase) == (
        {4: -20, 6: 50},
        6,
        "entering",
    )
    engine.do(c.Confirm(seat=6))
    with refused(Refusal, "nothing to confirm"):
        engine.do(c.Confirm(seat=2))
    engine.do(c.Confirm())
    engine.enter(FOURS)
    engine.do(c.Confirm())
    assert (engine.table.last_record.nets, is_sound(engine)) == ({2: -60_00, 4: -20_00, 6: 50_00}, True)


def test_a_seat_that_was_begun_is_finished_first():
    engine = by_hand()
    assert [request.place for request in engine.view().seat_requests] == ["seat6.1", "seat4.1", "seat2.1"]
    engine.do(c.EnterCard(place="seat2.1", card="As"))
    assert [request.place for request in engine.view().seat_requests] == ["seat2.2", "seat6.1", "seat4.1"]


@pytest.mark.parametrize("counts_first", [True, False])
def test_nobody_is_paid_before_the_stub_is_counted(counts_first):
    engine = by_hand(seats=[2, 4], stub=1)
    assert (engine.view().prompt.cue, engine.view().primary.id) == ("Count the stub", "count_stub")
    engine.enter(ACES)
    assert shown(engine) == {}
    if not counts_first:
        engine.enter(FOURS)
        assert (engine.table.phase, shown(engine)) == ("counting", {})
    engine.do(c.CountStub(cards=41))
    assert shown(engine) == ({4: 50} if counts_first else {2: -60, 4: 50})


def test_a_client_of_the_first_release_enters_all_then_confirms_and_signs():
    engine = by_hand(seats=[2, 4], house="")
    engine.approved(c.CorrectCards(cards={"board.2": "Qd", "board.3": "Jd"}, reason="Misread"))
    lying = {
        "house.1": "9s",
        "house.2": "7c",
        "seat2.1": "Ad",
        "seat2.2": "Td",
        "seat4.1": "4s",
        "seat4.2": "4h",
    }
    while (view := engine.view()).phase != "paying":
        engine.do(c.EnterCard(place=view.card_request.place, card=lying[view.card_request.place]))
    confirm = c.Confirm.model_validate(view.primary.command)
    with refused(NeedsApproval, "supervisor"):
        engine.do(confirm)
    engine.approved(confirm)
    assert engine.table.last_record.nets == {2: 5_040_00, 4: 40_00}


@pytest.mark.parametrize(("place", "card"), [("seat2.2", "Js"), ("house.2", "9h"), ("board.1", "7s")])
def test_any_typed_card_can_be_changed_and_the_record_says_so(place, card):
    engine = by_hand(seats=[2])
    engine.enter(ACES)
    old = engine.table.round.cards[place]
    events = engine.do(c.EnterCard(place=place, card=card))
    assert events[:2] == [e.CardErased(place=place, card=old), e.CardEntered(place=place, card=card)]
    assert shown(engine) == {2: -60}
    assert engine.view().felt.seats[1].payout.notes == (
        "It read +50 before: undo that first, if chips moved",
    )
    engine.do(c.Confirm())
    assert (engine.table.last_record.flags, is_sound(engine)) == (("by_hand", "card_changed"), True)


def test_a_hand_typed_at_the_wrong_seat_is_taken_back_card_by_card():
    engine = by_hand(seats=[2, 4])
    engine.enter(ACES)
    for _ in range(2):
        engine.do(c.EraseCard.model_validate(engine.view().secondary[0].command))
    assert (shown(engine), engine.view().prompt.cue) == ({}, "Enter the right card")
    assert engine.view().felt.house.hand.name == "Pair of nines"
    engine.enter(f"{FOURS} {ACES}")
    assert shown(engine) == {2: 50, 4: -60}


def test_a_card_that_a_settled_seat_rests_on_needs_a_correction():
    engine = by_hand(folds=[2])
    engine.do(c.Confirm(seat=2))  # A fold rests on no card.
    engine.do(c.EnterCard(place="house.2", card="8c"))
    engine.enter(f"{ACES} {FOURS}")
    engine.do(c.Confirm(seat=6))
    for place in ("seat6.1", "house.1", "board.1"):
        for command in (c.EraseCard(place=place), c.EnterCard(place=place, card="Tc")):
            with refused(Refusal, "only by a correction"):
                engine.do(command)
    engine.do(c.EnterCard(place="seat4.1", card="Ks"))
    assert shown(engine) == {2: -20, 4: 50, 6: 50}


def test_the_dealer_does_not_undo_a_supervisors_correction():
    engine = by_hand()
    engine.approved(c.CorrectCards(cards={"house.2": "8c"}, reason="Misread"))
    with refused(Refusal, "only by a correction"):
        engine.do(c.EraseCard(place="house.2"))


def test_a_void_takes_back_a_seat_that_was_paid_before_the_rest_were_in():
    engine = by_hand()
    engine.enter(ACES)
    engine.do(c.Confirm(seat=6))
    engine.approved(c.VoidRound(reason="Misdeal"))
    assert (engine.debts, is_sound(engine)) == ({(1, 6): -50_00}, True)


def test_repeat_fills_the_empty_seats_only():
    engine = by_hand(folds=[2, 4, 6])
    engine.do(c.Confirm())
    engine.do(c.EnterBets(seat=2, amounts={"ante": 25_00, "blind": 25_00}))
    engine.do(c.EnterBets(seat=3, amounts={"ante": 5_00, "blind": 5_00}))
    engine.do(c.EnterBets(seat=4, amounts={"ante": 0, "blind": 0}))
    engine.do(c.RepeatBets())
    view = engine.view()
    assert {seat.seat: seat.total for seat in view.felt.seats if seat.total} == {2: 50_00, 3: 10_00, 6: 20_00}
    assert view.secondary == ()


def test_a_forgotten_seat_is_added_and_a_wrongly_listed_one_removed():
    engine = by_hand(seats=[2, 4])
    engine.enter(ACES)
    add = c.CorrectBets(seat=5, amounts=BETS | {"play": 40_00}, reason="Forgotten")
    assert engine.needs(add)[0] == "supervisor"
    engine.approved(add)
    remove = c.CorrectBets(seat=4, amounts=NOTHING, reason="Nobody")
    assert engine.needs(remove)[1][0] == "Seat 4's result: +50 → 0"
    engine.approved(remove)
    engine.enter(f"{ACES} {FOURS}")  # Seat 4's cards are free again.
    engine.do(c.Confirm(seat=5))
    with refused(Refusal, "Seat 5 is settled"):
        engine.approved(c.CorrectBets(seat=5, amounts=NOTHING, reason="Nobody"))
    engine.do(c.Confirm())
    assert (engine.table.last_record.nets, is_sound(engine)) == ({2: -60_00, 5: 50_00}, True)


def test_the_same_after_the_round():
    engine = by_hand(seats=[2, 4])
    engine.enter(f"{ACES} {FOURS}")
    engine.do(c.Confirm())
    cards = {"seat1.1": "Qs", "seat1.2": "Qh"}
    add = c.CorrectRound(round=1, seat=1, amounts=BETS | {"play": 40_00}, cards=cards, reason="Forgotten")
    assert "Seat 1's result: 0 → +50" in engine.needs(add)[1]
    engine.approved(add)
    for seat in (2, 4):
        engine.approved(c.CorrectRound(round=1, seat=seat, amounts=NOTHING, reason="Nobody"), MANAGER)
    assert engine.debts == {(1, 1): 50_00, (1, 2): 60_00, (1, 4): -50_00}
    with refused(Refusal, "at least one seat"):
        engine.approved(c.CorrectRound(round=1, seat=1, amounts=NOTHING, reason="Nobody"))
    engine.do(c.MarkPaid())
    assert (engine.table.tray.players_net, is_sound(engine)) == (50_00, True)


def test_a_shuffler_stops_waiting_for_a_seat_that_is_removed():
    engine = Engine(chip_readers=False)
    for seat in (1, 2):
        engine.do(c.EnterBets(seat=seat, amounts=BETS))
    engine.tap()
    engine.draw("Kd 9c 5s 3h 2d", "Ks Qh", "9d 7c")
    assert engine.table.phase == "dealing"
    engine.approved(c.CorrectBets(seat=2, amounts=NOTHING, reason="Nobody"))
    with refused(Refusal, "at least one seat"):
        engine.approved(c.CorrectBets(seat=1, amounts=NOTHING, reason="Nobody"))
    for _ in range(3):
        engine.tap()
    assert (engine.table.deal.house, is_sound(engine)) == (("9d", "7c"), True)


@pytest.mark.parametrize(("seat", "amounts"), [(2, BETS), (3, NOTHING), (5, BETS)])
def test_a_card_that_is_out_never_changes_hands(seat, amounts):
    engine = Engine(chip_readers=False)
    for listed in (1, 3):
        engine.do(c.EnterBets(seat=listed, amounts=BETS))
    engine.tap()
    engine.draw("Kd 9c 5s 3h 2d", "Ks Qh", ACES, "9d 7c")
    with refused(Refusal, "would go to other seats"):
        engine.approved(c.CorrectBets(seat=seat, amounts=amounts, reason="Wrong seat"))


def test_a_seat_that_the_deal_has_not_reached_can_be_added():
    engine = Engine(chip_readers=False)
    engine.do(c.EnterBets(seat=1, amounts=BETS))
    engine.tap()
    engine.draw("Kd 9c 5s 3h 2d", "Ks Qh")
    engine.approved(c.CorrectBets(seat=2, amounts=BETS, reason="Forgotten"))
    assert engine.view().prompt.details == ("Next packet: seat 2.",)


def test_the_card_that_was_taken_back_is_asked_for_next():
    engine = by_hand()
    engine.do(c.EnterCard(place="seat2.1", card="As"))
    engine.enter("Ah 4s")
    engine.do(c.EraseCard(place="seat2.2"))
    assert engine.table.places_to_enter[:2] == ("seat2.2", "seat6.2")


def test_repeat_follows_a_correction():
    engine = by_hand(seats=[2, 4])
    engine.approved(c.CorrectBets(seat=5, amounts=BETS | {"play": 40_00}, reason="Forgotten"))
    engine.approved(c.CorrectBets(seat=4, amounts=NOTHING, reason="Nobody"))
    engine.enter(f"{ACES} {FOURS}")
    engine.do(c.Confirm())
    engine.do(c.RepeatBets())
    assert {seat.seat: seat.total for seat in engine.view().felt.seats if seat.total} == {2: 20_00, 5: 20_00}


def with_readers():
    engine = Engine(card_source="hand", controls={"stub_count_rounds": 0, "dealer_bet_max": 5})
    for seat in (2, 4):
        engine.bet(seat, ante=10, blind=10)
    engine.do(c.BetForDealer(seat=2, amounts={"ante": 1_00}))
    engine.tap()
    for seat in (2, 4):
        engine.bet(seat, play=40)
    for cards in ("Kd 9c 5s", "3h 2d", f"9d 7c {ACES}"):
        engine.tap()
        engine.enter(cards)
    return engine


def test_a_wrong_payout_stays_held_and_counts_while_later_seats_are_entered():
    engine = with_readers()
    engine.read(PayoutsSeen(checks=(PayoutCheck(seat=4, verdict="overpaid", difference=25_00),)))
    with pytest.raises(Refusal):
        engine.do(c.EraseCard(place="seat4.2"))
    with refused(Refusal, "Seat 4 is settled"):
        engine.approved(c.CorrectBets(seat=4, amounts=NOTHING, reason="Nobody"))
    engine.enter(FOURS)
    for verdict, difference in (("overpaid", 5_00), ("right", 0)):
        engine.read(PayoutsSeen(checks=(PayoutCheck(seat=4, verdict=verdict, difference=difference),)))
    engine.do(c.Confirm())
    with engine.recorder.store.reading() as db:
        assert [(slip["outcome"], slip["error_value"]) for slip in slips(db, Scope())] == [("mended", 25_00)]


def test_a_bet_for_the_dealer_has_no_result_before_its_seat():
    engine = with_readers()
    assert engine.news == []
    engine.enter(FOURS)
    assert engine.news == ["For the dealer: seat 2 loses 1."]


def test_a_card_changed_after_its_result_is_an_exception():
    engine = by_hand(seats=[2])
    engine.enter(ACES)
    engine.do(c.EnterCard(place="seat2.2", card="4h"))
    engine.do(c.Confirm())
    with engine.recorder.store.reading() as db:
        assert [row.cells["kind"] for row in report(db, "exceptions", Scope()).rows] == ["card_changed"]


def test_a_void_after_the_showdown_reminds_of_payouts():
    engine = by_hand()
    engine.enter(ACES)
    engine.approved(c.VoidRound(reason="Misdeal"))
    assert "Undo any payout that was made." in engine.view().prompt.details


def test_a_wrong_stub_count_is_read_back_before_it_stops_the_round():
    engine = by_hand(seats=[2], stub=1)
    with pytest.raises(ReadBack):
        engine.recorder.rehearse(Request(c.CountStub(cards=40), NOON_MS, author=DEALER, read_back=True))
    engine.do(c.CountStub(cards=40))
    assert engine.table.round.trouble == "bad_stub"


@pytest.mark.parametrize("cards", [WIN, LOSS])
def test_a_seat_that_the_readers_saw_settled_has_its_cards_fixed(cards):
    engine = at_showdown(cards)
    assert seats_with_chips_moved(engine.table) == set()
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="right"),)))
    assert seats_with_chips_moved(engine.table) == {1}
