"""A large payout is signed for before its chips move. Seat 1 wins 25,250, and seat 2 wins 50."""

import pytest

from dealer_assist.core.money import cut_from
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.refusals import NeedsApproval, Refusal
from tests.support.refusals import refused
from tests.support.rounds import ROYAL, play_again, two_seats
from tests.support.tables import MANAGER

SIGN = c.SignPayout(seat=1)
VALUES = (50, 1_00, 5_00, 25_00, 100_00, 500_00, 1_000_00)


def payout(engine, seat=1):
    return engine.view().felt.seats[seat - 1].payout


def cut(payout):
    return {chips.value // 100: chips.count for chips in payout.cut}


def test_it_says_pay_only_once_it_is_signed_and_other_seats_go_on():
    engine = two_seats()
    view = engine.view()
    assert (view.prompt.cue, view.prompt.tone) == ("Do not pay: call the supervisor", "stop")
    assert view.prompt.details == ("A manager signs for seat 1 first.", "Other seats can be settled.")
    assert (view.first.command, view.first.approver) == (SIGN.model_dump(), "manager")
    assert (payout(engine).signer, payout(engine).cut, payout(engine, 2).signer) == ("manager", (), None)
    engine.do(c.Confirm(seat=2))
    with refused(Refusal, "2.* needs no signature"):
        engine.approved(c.SignPayout(seat=2))
    with refused(NeedsApproval, "not a manager"):
        engine.approved(SIGN)
    engine.approved(SIGN, MANAGER)
    assert (engine.view().prompt.cue, engine.view().first, payout(engine).signer) == (
        "Pay and take",
        None,
        None,
    )
    with refused(Refusal, "Only a win that needs a signature"):
        engine.do(c.DeferWins(reason="No manager"))
    engine.do(c.Confirm())
    assert "large_payout" in engine.table.last_record.flags


def test_the_pit_signs_it_with_the_cards_before_its_eyes():
    engine = two_seats()
    number = engine.ask(SIGN)
    [ask] = engine.view().asks
    assert ask.title == "Large payout: Seat 1 is paid 25,250."
    assert [line.cards for line in ask.terms[:3]] == [
        ("As", "Ks"),
        ("Qs", "Js", "Ts", "3h", "3d"),
        ("8d", "7c"),
    ]
    engine.do(c.AnswerAsk(ask=number, approve=True), MANAGER)
    assert payout(engine).signer is None


def test_a_signature_holds_for_its_amount_alone():
    engine = two_seats()
    engine.approved(SIGN, MANAGER)
    engine.approved(c.CorrectBets(seat=2, amounts={"bonus": 1_00}, reason="Dead tag"))
    assert payout(engine).signer is None
    more = c.CorrectBets(seat=1, amounts={"bonus": 1_00}, reason="Dead tag")
    assert engine.needs(more)[0] == engine.needs(c.VoidRound(reason="Misdeal"))[0] == "manager"
    with refused(Refusal, "no tap to take back"):
        engine.approved(c.ReopenStep(reason="Early"))
    engine.approved(more, MANAGER)
    assert payout(engine).signer == "manager"
    assert "It read +25,250 before: undo that first, if chips moved" in payout(engine).notes


@pytest.mark.parametrize(
    ("signed", "verdict", "told"),
    [(False, "right", True), (True, "right", False), (False, "unverified", False)],
)
def test_the_pit_is_told_when_the_readers_see_it_paid_unsigned(signed, verdict, told):
    engine = two_seats()
    if signed:
        engine.approved(SIGN, MANAGER)
    engine.read(r.PayoutsSeen(checks=tuple(PayoutCheck(seat=seat, verdict=verdict) for seat in (1, 2))))
    alerts = [(alert.kind, alert.seat, alert.amount) for alert in engine.table.alerts.values()]
    assert alerts == [("paid_unsigned", 1, 25_250_00)] * told


def test_the_chips_to_cut_are_in_the_tray():
    engine = two_seats()
    engine.approved(SIGN, MANAGER)
    assert (payout(engine).cut, payout(engine).notes[0]) == ((), "The tray lacks the chips: get a fill")
    assert cut(payout(engine, 2)) == {25: 2}
    engine.approved(c.Fill(count={1_000_00: 10, 500_00: 20}))
    assert cut(payout(engine)) == {1000: 10, 500: 20, 100: 52, 25: 2}
    assert [cut(line) for line in payout(engine).lines] == [{100: 2}, {25: 2}, {1000: 10, 500: 20, 100: 50}]
    engine.approved(c.Credit(count={1_000_00: 1}))
    assert cut(payout(engine))[1000] == 9
    engine.approved(c.ReversePaper(paper=2, reason="Mistyped"))
    assert cut(payout(engine))[1000] == 10


@pytest.mark.parametrize(
    ("stock", "amount", "chips"),
    [
        ({100_00: 5, 5_00: 100}, 607_50, {100_00: 5, 5_00: 21, 1_00: 2, 50: 1}),
        ({100_00: 5, 5_00: 2}, 600_00, None),
        ({1_000_00: 1}, 1_002_00, {1_000_00: 1, 1_00: 2}),
        ({5_00: 9}, 0, {}),
        ({25_00: 1, 50: 1}, 30_00, None),
    ],
)
def test_a_cut_from_a_stock(stock, amount, chips):
    assert cut_from(stock, amount, VALUES) == chips


def test_large_chips_that_were_paid_out_are_not_advised_again():
    engine = two_seats()
    engine.approved(c.Fill(count={1_000_00: 10, 500_00: 100}), MANAGER)
    engine.approved(SIGN, MANAGER)
    assert cut(payout(engine))[1_000] == 10
    engine.do(c.Confirm())
    play_again(engine, ROYAL, 50, False)
    engine.approved(SIGN, MANAGER)
    assert (1_000 in cut(payout(engine)), cut(payout(engine))[500]) == (False, 50)


def test_an_earlier_signature_is_told_to_whoever_signs_next():
    engine = two_seats()
    engine.do(c.Confirm(seat=2))
    engine.approved(SIGN, MANAGER)
    warning = "Seat 1 was signed for 25,250 before: if that was paid, take it back first."
    assert warning in engine.needs(c.VoidRound(reason="Misdeal"))[1]
    assert warning not in engine.needs(c.CorrectBets(seat=2, amounts={"bonus": 1_00}, reason="Missed"))[1]
    engine.approved(c.CorrectBets(seat=1, amounts={"bonus": 5_00}, reason="Missed"), MANAGER)
    for command in (SIGN, c.DeferWins(reason="No manager")):
        assert warning in engine.needs(command)[1]
