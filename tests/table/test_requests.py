"""A request to the pit ends as approved, refused, withdrawn or lapsed, and both sides are told."""

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.apply import apply
from dealer_assist.table.decide import decide
from dealer_assist.table.decision import Context, Request
from dealer_assist.table.format import events as e
from dealer_assist.table.format.registries import AccountState
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.refusals import NeedsApproval, Refusal
from tests.support.refusals import refused
from tests.support.rounds import at_showdown, dealt, play_again, settled, two_seats
from tests.support.tables import DEALER, MANAGER, OPENING_COUNT, RELIEF, SUPERVISOR, Engine

FILL = c.Fill(count={25_00: 4})
CLOSE, OPEN = c.CloseTable(count=OPENING_COUNT), c.OpenTable(count=OPENING_COUNT)
VOID = c.VoidRound(reason="Misdeal")


def approve(engine, ask, by=MANAGER, **fields):
    return engine.do(c.AnswerAsk(ask=ask, approve=True, **fields), by)


def lapse_of(engine, ask):
    [answer] = [each for each in engine.events if isinstance(each, e.ApprovalAnswered) and each.id == ask]
    assert answer.approved is False
    with refused(Refusal, "no longer open"):
        approve(engine, ask)
    return answer.lapse


def test_a_fill_does_not_land_in_the_next_shift():
    engine = Engine()
    ask = engine.ask(FILL)
    engine.approved(CLOSE)
    engine.approved(OPEN)
    assert (lapse_of(engine, ask), engine.table.tray.fills) == ("shift", 0)
    assert engine.news == ["Lapsed: the table was opened or closed meanwhile. Fill: 100 (4 × 25)"]


def test_an_opening_count_is_good_for_that_opening_and_for_half_an_hour():
    engine = Engine()
    engine.approved(CLOSE)
    old = engine.ask(c.OpenTable(count={5_00: 1}))
    engine.approved(OPEN)
    engine.approved(CLOSE)
    assert lapse_of(engine, old) == "shift"
    slow = engine.ask(OPEN)
    engine.at_ms += 30 * 60_000
    assert engine.read(r.Review()) == []
    engine.at_ms += 1
    with refused(Refusal, "no longer open"):
        approve(engine, slow)
    engine.read(r.Review())
    assert lapse_of(engine, slow) == "expired"


@pytest.mark.parametrize("meanwhile", [c.BuyIn(amount=100_00), c.Tap()])
def test_a_closing_count_lapses_when_chips_may_have_moved(meanwhile):
    engine = Engine()
    ask = engine.ask(CLOSE)
    engine.do(meanwhile)
    assert lapse_of(engine, ask) == "tray_moved"


def test_a_fill_waits_as_long_as_its_shift_and_dealer_last():
    engine = Engine()
    ask = engine.ask(FILL)
    engine.at_ms += 3_600_000
    play_again(engine)
    approve(engine, ask, SUPERVISOR)
    assert engine.table.tray.fills == 100_00
    assert engine.news[0] == "Approved by Test Supervisor. Fill: 100 (4 × 25)"


def test_a_relief_ends_the_old_dealers_request_and_may_make_the_same():
    engine = Engine()
    old = engine.ask(FILL)
    engine.do(c.TakeTable(), RELIEF)
    assert lapse_of(engine, old) == "relief"
    assert engine.news == ["Lapsed: Test Dealer no longer deals here. Fill: 100 (4 × 25)"]
    approve(engine, engine.ask(FILL, RELIEF))
    assert engine.table.tray.fills == 100_00


def test_a_supervisors_request_lapses_with_their_relief_only_if_they_dealt():
    engine = settled()
    correction = c.CorrectRound(round=1, cards={"seat1.1": "4s"}, reason="Misread")
    from_the_pit = engine.ask(correction, SUPERVISOR)
    engine.do(c.TakeTable(), MANAGER)
    as_dealer = engine.ask(correction.model_copy(update={"reason": "Again"}), MANAGER)
    engine.do(c.TakeTable(), RELIEF)
    assert (list(engine.table.asks), lapse_of(engine, as_dealer)) == ([from_the_pit], "relief")


@pytest.mark.parametrize(
    ("change", "who", "lapses"),
    [("disabled", DEALER, True), ("disabled", RELIEF, False), ("new secret", DEALER, False)],
)
def test_a_request_lapses_as_its_author_is_disabled(change, who, lapses):
    engine = Engine()
    ask = engine.ask(FILL)
    account = AccountState(**who.model_dump(), active=change != "disabled", seal="")
    event = e.RegistryChanged(registry="staff", change=change, subjects=(who.id,), accounts=(account,))
    engine.read(r.Observe(event=event))
    assert lapse_of(engine, ask) == "disabled" if lapses else ask in engine.table.asks


def test_a_request_lapses_as_its_author_gets_another_role():
    engine = Engine()
    ask = engine.ask(FILL)
    account = AccountState(**DEALER.model_dump() | {"role": "auditor"}, active=True, seal="")
    event = e.RegistryChanged(registry="staff", change="demoted", subjects=(DEALER.id,), accounts=(account,))
    engine.read(r.Observe(event=event))
    assert lapse_of(engine, ask) == "role"


def test_a_refusal_says_who_and_why_until_the_next_round_has_ended():
    engine = dealt()
    engine.do(c.AnswerAsk(ask=engine.ask(VOID), approve=False, reason="Play on"), SUPERVISOR)
    told = ["Refused by Test Supervisor: Play on. Void round: reason: Misdeal"]
    assert engine.news == told
    engine.approved(VOID)
    assert engine.news == told
    play_again(engine)
    assert engine.news == []


def test_only_its_author_withdraws_a_request():
    engine = Engine()
    ask = engine.ask(FILL)
    assert engine.view(RELIEF).asks[0].actions == ()
    with refused(Refusal, "Only Test Dealer can withdraw"):
        engine.do(c.WithdrawAsk(ask=ask), SUPERVISOR)
    engine.do(c.WithdrawAsk.model_validate(engine.view(DEALER).asks[0].actions[0].command))
    assert (lapse_of(engine, ask), engine.news) == (None, ["Withdrawn by Test Dealer. Fill: 100 (4 × 25)"])
    with refused(Refusal, "no longer open"):
        engine.do(c.WithdrawAsk(ask=ask))


@pytest.mark.parametrize("waiting", [VOID, c.Confirm(seat=1), c.Confirm()])
def test_a_request_outlasts_a_buy_in_and_another_seats_confirmation(waiting):
    engine = two_seats()
    ask = engine.ask(waiting)
    engine.do(c.BuyIn(amount=100_00))
    engine.do(c.Confirm(seat=2))
    approve(engine, ask)
    assert engine.table.last_record.status == ("void" if waiting == VOID else "settled")


def test_a_request_about_a_step_lapses_with_the_step():
    engine = dealt()
    ask = engine.ask(VOID)
    engine.tap()
    assert lapse_of(engine, ask) == "moved_on"


def test_a_request_that_would_be_refused_or_needs_no_signature_any_more_lapses():
    engine = Engine()
    credit = engine.ask(c.Credit(count=OPENING_COUNT))
    engine.do(c.BuyIn(amount=5_00))
    assert lapse_of(engine, credit) == "moot"
    engine = two_seats()
    payout = engine.ask(c.Confirm(seat=1))
    engine.approved(c.CorrectCards(cards={"seat1.2": "Kh"}, reason="Misread"))
    assert lapse_of(engine, payout) == "moot"


def test_changed_terms_are_recorded_and_an_approval_of_the_old_ones_does_not_count():
    engine = two_seats()
    ask = engine.ask(VOID)
    [before] = engine.view().asks
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="right"),)))
    [after] = engine.view().asks
    assert (before.approver, after.approver, after.id) == ("supervisor", "manager", ask)
    assert ("Take 25,250 back" in before.text, "Take 25,250 back" in after.text) == (False, True)
    assert engine.events[-1].again is True
    with refused(NeedsApproval, "has changed"):
        approve(engine, ask, seen=before.seen)
    approve(engine, ask, seen=after.seen)
    assert engine.debts == {(1, 1): -25_250_00}


def test_an_approval_that_names_no_terms_is_for_those_on_the_record():
    engine = Engine()
    ask = engine.ask(CLOSE)
    engine.bet(3, ante=25)
    with refused(NeedsApproval, "has changed"):
        approve(engine, ask)
    engine.read(r.Review())
    assert "Chips worth 25 lie on the felt" in engine.view().asks[0].text
    approve(engine, ask)
    assert engine.table.tray is None


def test_a_request_from_the_console_can_be_signed_at_the_kiosk_and_is_then_done():
    engine = settled()
    correction = c.CorrectRound(round=1, cards={"seat1.1": "4s"}, reason="Misread")
    ask = engine.ask(correction, SUPERVISOR)
    with refused(NeedsApproval, "their own act"):
        approve(engine, ask, SUPERVISOR)
    [sign] = engine.view(DEALER).asks[0].actions
    engine.approved(c.CorrectRound.model_validate(sign.command))
    assert (engine.table.asks, engine.table.last_record.revision) == ({}, 2)
    assert engine.news[0].startswith("Approved by Test Supervisor. Correct round")


def test_an_approval_that_ends_the_round_is_told_with_its_amount():
    engine = two_seats()
    approve(engine, engine.ask(c.Confirm()))
    assert engine.news == ["Approved by Test Manager. Large payout: Seat 1 is paid 25,250."]


def test_a_correction_lapses_when_its_round_is_corrected_otherwise():
    engine = settled()
    play_again(engine)
    asks = [engine.ask(c.CorrectRound(round=n, cards={"seat1.1": "4s"}, reason="Misread")) for n in (1, 2)]
    engine.approved(c.CorrectRound(round=1, cards={"house.2": "7h"}, reason="Misread"))
    assert (lapse_of(engine, asks[0]), list(engine.table.asks)) == ("revised", asks[1:])


def test_the_same_chips_signed_at_the_kiosk_end_the_request_whatever_the_names():
    engine = Engine()
    engine.ask(FILL)
    engine.approved(c.Fill(count={25_00: 4, 5_00: 0}, cashier="Test Cashier"))
    assert (engine.table.asks, engine.table.tray.fills) == ({}, 100_00)


def test_one_reliefs_request_is_not_approved_by_anothers_arrival():
    engine = dealt()
    ask = engine.ask(c.TakeTable(), RELIEF)
    engine.do(c.TakeTable(), SUPERVISOR, approver=MANAGER)
    assert list(engine.table.asks) == [ask]
    with refused(Refusal, "Whoever deals cannot"):
        engine.do(c.AnswerAsk(ask=ask, approve=False), SUPERVISOR)


def test_requests_are_not_doubled_and_not_endless():
    engine = at_showdown()
    engine.ask(FILL)
    with refused(Refusal, "already waits"):
        engine.ask(FILL)
    for chips in range(5, 14):
        engine.ask(c.Fill(count={25_00: chips}))
    with refused(Refusal, "Too many requests"):
        engine.ask(VOID)
    assert list(engine.table.asks) == list(range(1, 11))


def test_a_request_is_recorded_once_with_its_terms_and_its_epoch():
    engine = Engine()
    [asked] = engine.do(FILL, ask_pit=True)
    assert (asked.terms.weight, asked.epoch, asked.again) == (100_00, 1, False)


@pytest.mark.parametrize(
    ("changes", "lapse"),
    [
        ({"epoch": 2}, "restored"),
        ({"command": {"type": "of_another_release"}}, "moot"),
        ({"author": RELIEF}, "relief"),
        ({"author": DEALER.model_copy(update={"id": "gone"})}, "disabled"),
        ({"epoch": 0, "terms": None, "lapses": True}, None),
    ],
)
def test_a_request_that_an_earlier_life_of_the_table_left(changes, lapse):
    engine = Engine()
    left = engine.do(FILL, ask_pit=True)[0].model_copy(update=changes)
    table, context = apply(engine.table, left), Context(is_disabled=lambda id: id == "gone")
    [event] = decide(table, Request(r.Review(), engine.at_ms), context).events
    assert event.lapse == lapse if lapse else event.terms.weight == 100_00
    if not lapse:
        assert (event.epoch, event.lapses) == (1, False)  # So a later restore ends it.
        answer = Request(c.AnswerAsk(ask=left.id, approve=True), engine.at_ms, author=MANAGER)
        assert decide(table, answer, context).table.tray.fills == 100_00
