"""A stop that was a slip, and alerts that close with their remedy."""

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.refusals import Refusal
from dealer_assist.table.round.paying import seen_unpaid
from tests.support.refusals import refused
from tests.support.rounds import LOSS, WIN, at_showdown, dealt, two_seats
from tests.support.tables import SUPERVISOR


@pytest.mark.parametrize("stop", [c.CardsDiffer(), c.CallMisdeal()])
def test_the_dealer_takes_back_a_stop_that_was_a_slip(stop):
    engine = at_showdown()
    before = engine.view()
    engine.do(stop)
    assert (engine.table.phase, engine.alerts) == ("stopped", ["round_stopped"])
    engine.do(c.TakeBackStop())
    assert (engine.view().felt, engine.alerts, engine.events[-1].withdrawn) == (before.felt, [], True)


HAPPENINGS = {
    "the pit is asked": lambda engine: engine.ask(c.VoidRound(reason="Misdeal")),
    "the supervisor is called": lambda engine: engine.do(c.CallSupervisor(reason="Dispute")),
    "the pit has seen it": lambda engine: engine.do(c.Acknowledge(alert=1), SUPERVISOR),
    "a card is drawn": lambda engine: engine.draw("4c"),
}


@pytest.mark.parametrize("what", HAPPENINGS)
def test_but_not_once_something_else_has_happened(what):
    engine = at_showdown()
    engine.do(c.CardsDiffer())
    HAPPENINGS[what](engine)
    with refused(Refusal, "Only a supervisor can lift"):
        engine.do(c.TakeBackStop())


def test_nor_a_stop_that_the_table_made():
    engine = dealt()
    engine.draw("4c 4d")
    with refused(Refusal, "Only a supervisor can lift"):
        engine.do(c.TakeBackStop())


def test_a_waiting_request_does_not_make_a_slip_stand():
    engine = at_showdown()
    engine.ask(c.VoidRound(reason="Misdeal"))
    engine.do(c.CardsDiffer())
    engine.do(c.TakeBackStop())
    assert engine.table.phase == "paying"


@pytest.mark.parametrize("remedy", [c.Resume(reason="Checked"), c.VoidRound(reason="Misdeal")])
def test_a_signature_closes_the_alert_of_the_stop_and_no_other(remedy):
    engine = at_showdown()
    engine.do(c.CallSupervisor(reason="Fill needed"))
    engine.do(c.CallMisdeal())
    engine.approved(remedy)
    assert engine.alerts == ["supervisor_called"]


def test_a_correction_and_an_override_close_the_alerts_of_their_own_spot():
    engine = at_showdown()
    for seat, bet in ((1, "ante"), (1, "bonus"), (2, "bonus")):
        engine.read(r.RaiseAlert(alert=Alert(kind="chips_added", round=1, seat=seat, bet=bet, amount=5_00)))
    engine.approved(c.CorrectBets(seat=1, amounts={"bonus": 5_00}, reason="Late bet stands"))
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="overpaid", difference=5_00),)))
    engine.approved(c.OverridePayout(seat=1, reason="The player has left"))
    assert [(alert.seat, alert.bet) for alert in engine.table.alerts.values()] == [(1, "ante"), (2, "bonus")]


def test_one_signature_acknowledges_the_alerts_that_it_was_shown():
    engine = dealt()
    for reason in "abc":
        engine.do(c.CallSupervisor(reason=reason))
    every = c.Acknowledge.model_validate(engine.view().acknowledge_all.command)
    engine.do(c.Acknowledge(alert=3), SUPERVISOR)
    engine.do(c.CallSupervisor(reason="later"))
    engine.approved(every)
    assert [alert.detail for alert in engine.table.alerts.values()] == ["later"]


def test_an_override_closes_only_the_alert_of_its_seat():
    engine = two_seats()
    checks = tuple(PayoutCheck(seat=seat, verdict="underpaid", difference=-5_00) for seat in (1, 2))
    engine.read(r.PayoutsSeen(checks=checks))
    engine.approved(c.OverridePayout(seat=2, reason="Dead tag"))
    assert [(alert.kind, alert.seat) for alert in engine.table.alerts.values()] == [("wrong_payout", 1)]


@pytest.mark.parametrize(
    ("cards", "hold", "before", "now", "play", "asked"),
    [
        (WIN, True, None, "unverified", 40, True),
        (LOSS, True, None, "unverified", 40, True),
        (("As Kd Qc Jh Td", "2c 3d", "2h 3s"), True, None, "unverified", 40, False),  # All is a push.
        (WIN, True, None, "unverified", 80, False),
        (WIN, True, "right", "right", 40, False),
        (WIN, True, "right", "underpaid", 40, True),
        (WIN, True, "underpaid", "underpaid", 40, False),  # The hold stops the confirm by itself.
        (WIN, True, None, "overpaid", 85, False),
        (WIN, False, None, "overpaid", 85, True),
    ],
)
def test_a_confirm_asks_first_about_a_seat_that_the_readers_see_unpaid(cards, hold, before, now, play, asked):
    engine = at_showdown(cards, controls={"hold_wrong_payout": hold})
    if before:
        engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict=before),)))
    engine.bet(1, play=play)
    checks = [PayoutCheck(seat=seat, verdict=now) for seat in (1, 2)]
    assert seen_unpaid(engine.table, engine.felt(), checks) == (1,) * asked
