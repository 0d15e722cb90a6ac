"""Corrections to the cent, and each that is refused."""

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format import events as e
from dealer_assist.table.format.stacks import Chip, Stack
from dealer_assist.table.refusals import Refusal
from tests.support.refusals import refused
from tests.support.rounds import ROYAL, WIN, at_showdown, dealt, settled
from tests.support.tables import MANAGER, OPENING_COUNT, Engine


def of_round(round=1, **fields):
    return c.CorrectRound(round=round, reason="Review", **fields)


def test_a_second_correction_pays_only_its_own_difference():
    engine = settled()
    first, _ = engine.approved(of_round(seat=1, amounts={"play": 30_00}))
    second, _ = engine.approved(of_round(seat=1, amounts={"ante": 15_00, "blind": 15_00, "play": 60_00}))
    [third] = engine.approved(of_round(cards={"house.2": "7h"}))
    assert [(each.record.revision, each.owed) for each in (first, second, third)] == [
        (2, {1: -10_00}),
        (3, {1: 35_00}),
        (4, {}),
    ]
    assert (engine.debts, engine.table.tray.players_net) == ({(1, 1): 25_00}, 50_00)
    assert (third.record.reason, third.record.flags) == ("Review", ("corrected", "unverified"))
    [paid] = engine.do(c.MarkPaid())
    assert (paid.debt.amount, engine.table.tray.players_net) == (25_00, 75_00)


def test_a_correction_falls_into_a_shift_where_the_tray_is_counted():
    engine = settled()
    engine.approved(c.CloseTable(count=OPENING_COUNT))
    with refused(Refusal, "Open the table first"):
        engine.approved(of_round(cards={"seat1.1": "4s"}))
    engine = settled(controls={"count_tray": False})
    engine.approved(c.CloseTable(count=OPENING_COUNT))
    assert engine.approved(of_round(cards={"seat1.1": "4s"}))[0].owed == {1: -110_00}


def test_a_bet_of_the_wrong_size_stands_by_the_correction_and_stays_accepted():
    engine = settled()
    engine.approved(of_round(seat=1, amounts={"play": 35_00}))
    again, _ = engine.approved(of_round(seat=1, amounts={"blind": 0, "play": 40_00}))
    [seat] = again.record.deal.seats
    assert (seat.bets, seat.accepted) == ({"ante": 10_00, "play": 40_00}, ("play", "blind"))


def two_seats_by_hand():
    """Seat 1 wins. Seat 2 folds, so its cards are never known."""
    engine = Engine(card_source="hand", chip_readers=False)
    for seat in (1, 2):
        engine.do(c.EnterBets(seat=seat, amounts={"ante": 10_00, "blind": 10_00}))
    engine.tap()
    engine.do(c.EnterBets(seat=1, amounts={"play": 40_00}))
    for cards in ("Kd 9c 5s", "3h 2d", "9d 7c Ks Qh"):
        engine.tap()
        engine.enter(cards)
    engine.do(c.Confirm())
    return engine


def test_only_the_named_seat_changes():
    event, _ = two_seats_by_hand().approved(of_round(seat=2, amounts={"ante": 5_00, "blind": 5_00}))
    assert (event.owed, event.record.nets) == ({2: 10_00}, {1: 50_00, 2: -10_00})


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (of_round(2, cards={"seat1.1": "4s"}), "Round 2 was never settled"),
        (of_round(cards={"seat1.1": "Ks"}), "Nothing was changed"),
        (of_round(cards={"seat3.1": "4s"}), "no such card"),
        (of_round(cards={"seat1.1": "Kd"}), "duplicate card Kd"),
        (of_round(seat=3, amounts={"ante": 5_00, "play": 20_00}), "seat 3 needs its cards"),
        (of_round(amounts={"ante": 5_00}), "Name the seat"),
        (of_round(seat=1, amounts={"aa": 5_00}), "Ultimate Poker has no such bet"),
        (of_round(seat=1, amounts={"ante": 0}), "needs an Ante"),
        (of_round(seat=2, amounts={"play": 10_00}), "seat 2 needs its cards"),
        (c.MarkPaid(), "Nothing is owed"),
        (c.CorrectBets(seat=1, amounts={"ante": 5_00}, reason="Late"), "No bet can be corrected"),
        (c.CorrectCards(cards={"seat1.1": "4s"}, reason="Late"), "No card can be corrected"),
    ],
)
def test_what_cannot_be_corrected_afterwards(command, words):
    with refused(Refusal, words):
        two_seats_by_hand().approved(command)


def test_a_void_round_cannot_be_corrected():
    engine = dealt()
    engine.approved(c.VoidRound(reason="Misdeal"))
    with refused(Refusal, "Round 1 was never settled"):
        engine.approved(of_round(cards={"seat1.1": "4s"}))


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (c.CorrectCards(cards={"house.1": "4s"}, reason="x"), "Only turned cards"),
        (c.CorrectCards(cards={"board.1": "Kd"}, reason="x"), "No card was changed"),
        (c.CorrectCards(cards={"board.1": "9c"}, reason="x"), "on the table twice"),
        (c.CorrectBets(seat=2, amounts={"ante": 5_00}, reason="x"), "would go to other seats"),
        (c.CorrectBets(seat=1, amounts={"ante": 10_00}, reason="x"), "No bet was changed"),
        (of_round(cards={"seat1.1": "4s"}), "Round 1 was never settled"),
    ],
)
def test_what_cannot_be_corrected_on_the_flop(command, words):
    engine = dealt()
    engine.tap()
    with refused(Refusal, words):
        engine.approved(command)


@pytest.mark.parametrize("upset", [c.Tap(), c.ExposeCard(holder="house", reason="Flipped")])
def test_nothing_is_corrected_while_the_chips_are_read_or_the_round_must_be_void(upset):
    engine = dealt()
    engine.tap()
    engine.do(upset)
    with refused(Refusal, "No card can be"):
        engine.approved(c.CorrectCards(cards={"board.1": "4s"}, reason="x"))
    with refused(Refusal, "No bet can be"):
        engine.approved(c.CorrectBets(seat=1, amounts={"bonus": 5_00}, reason="x"))


def test_every_turned_card_can_be_corrected_at_once_and_only_the_changes_are_recorded():
    engine = dealt()
    engine.tap()
    engine.do(c.CardsDiffer())
    events = engine.approved(
        c.CorrectCards(cards={"board.1": "4s", "board.2": "9c", "board.3": "5s"}, reason="Seen")
    )
    corrected = e.CardsCorrected(cards={"board.1": "4s"}, reason="Seen")
    assert events == [corrected, e.RoundResumed(reason="Seen"), e.AlertAcknowledged(id=1)]


def test_a_corrected_seat_keeps_the_chips_and_rulings_of_its_other_bets():
    engine, chip = Engine(), Chip(uid="E1", value=300_00)
    engine.bet(2, ante=10, blind=10)
    engine.bet(1, ante=300, blind=300)
    engine.approved(c.AcceptBet(seat=1, bet="ante", amount=300_00, reason="Pit"))
    engine.do(c.Tap())
    stacks = [
        each.model_copy(update={"chips": (chip,)}) if each.spot == (1, "ante") else each
        for each in engine.felt()
    ]
    engine.read(r.ChipsCounted(stacks=stacks))
    [event] = engine.approved(c.CorrectBets(seat=1, amounts={"blind": 0, "bonus": 1}, reason="Tag"))
    assert (event.seat, event.reason) == (1, "Tag")
    assert event.stacks == (
        Stack(seat=1, bet="ante", amount=300_00, chips=(chip,), accepted=True),
        Stack(seat=1, bet="bonus", amount=1, by_hand=True),
        Stack(seat=1, bet="blind", amount=0, by_hand=True, accepted=True),
    )


@pytest.mark.parametrize(
    ("controls", "taxed"),
    [
        ({}, 5_000_00),
        ({"tax_minimum": 5000}, 5_000_00),
        ({"tax_minimum": "5000.01"}, None),
        ({"tax_odds": 500}, 5_000_00),
        ({"tax_odds": 501}, None),
    ],
)
def test_a_tax_form_takes_both_long_odds_and_a_large_win(controls, taxed):
    engine = settled(ROYAL, controls=controls)
    forms = [(alert.kind, alert.round, alert.seat, alert.amount) for alert in engine.table.alerts.values()]
    assert forms == ([("tax_form", 1, 1, taxed)] if taxed else [])
    assert engine.table.last_record.flags == (
        ("alert", "large_payout", "tax", "unverified") if taxed else ("large_payout", "unverified")
    )


def test_a_correction_flags_its_own_round_for_tax():
    engine = settled(("Qs Js Ts 3h 3d", "As Kh", "8d 7c"))
    event, _, alert = engine.approved(of_round(cards={"seat1.2": "Ks"}), MANAGER)
    assert event.record.flags == ("corrected", "large_payout", "tax", "unverified")
    assert (alert.alert.round, alert.alert.seat, alert.alert.amount) == (1, 1, 5_000_00)


def test_a_round_is_recorded_with_who_dealt_it_and_why_it_was_void():
    record = settled().table.last_record
    assert (record.dealer, record.shift, record.currency, record.reason) == ("101", 1, "EUR", "")
    engine = at_showdown(WIN)
    *_, ended = engine.approved(c.VoidRound(reason="Misdeal"))
    assert (ended.record.status, ended.record.reason, ended.owed) == ("void", "Misdeal", {})
