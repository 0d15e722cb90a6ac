"""What is owed is never lost, and every decided round can be ended."""

from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.refusals import NeedsApproval, Refusal
from dealer_assist.table.settings import Settings
from dealer_assist.view.projection import past_round
from tests.support.refusals import refused
from tests.support.rounds import LOSS, ROYAL, at_showdown, play_again, settled, two_seats
from tests.support.tables import MANAGER, OPENING_COUNT, RELIEF, SUPERVISOR

OPENING = 16_000_00
DEFER = c.DeferWins(reason="No manager")


def ante_of(units, round=1):
    return c.CorrectRound(round=round, seat=1, amounts={"ante": units * 100}, reason="Misread")


def owed(engine):
    return [debt.text for debt in engine.view().debts]


def test_debts_of_two_rounds_do_not_cancel_and_the_next_bets_do_not_settle_them():
    engine = settled(ante=20)
    play_again(engine, ante=20)
    engine.approved(ante_of(10, round=1))
    engine.approved(ante_of(30, round=2))
    assert engine.view().prompt.details == ("Pay seat 1 another 10.",)
    play_again(engine)
    assert owed(engine) == ["Round 2: seat 1 is owed 10 EUR", "Round 1: seat 1 owes 10 EUR"]
    assert engine.table.tray.expected == OPENING - 250_00
    engine.do(c.MarkPaid(round=1, seat=1))
    assert (engine.debts, engine.table.tray.expected) == ({(2, 1): 10_00}, OPENING - 240_00)
    for other in (c.MarkPaid(round=1), c.MarkPaid(round=2, seat=2)):
        with refused(Refusal, "Nothing is owed"):
            engine.do(other)


def test_corrections_of_one_round_and_seat_add_up():
    engine = settled()
    engine.approved(ante_of(30))
    engine.approved(ante_of(15))
    assert engine.debts == {(1, 1): 5_00}
    engine.approved(ante_of(10))
    assert (engine.debts, engine.view().prompt.details) == ({}, ("Nothing is owed.",))


def test_a_debt_outlasts_the_closing_and_moves_the_tray_of_the_shift_that_pays_it():
    engine = settled()
    engine.approved(ante_of(30))
    close = c.CloseTable(count=OPENING_COUNT | {25_00: 198})
    assert "Unpaid. Round 1: seat 1 is owed 20 EUR" in engine.needs(close)[1]
    engine.approved(close)
    assert engine.table.last_closing.variance == 0
    assert (dict(engine.view().report.lines)["Open debts"], engine.view().report.urgent) == (
        "1",
        ("Open debts",),
    )
    with refused(Refusal, "Open the table first"):
        engine.do(c.MarkPaid())
    engine.approved(c.OpenTable(count=OPENING_COUNT))
    with refused(Refusal, "Nothing is owed"):  # With no round named, it means one that is on screen.
        engine.do(c.MarkPaid())
    engine.do(c.MarkPaid(round=1))
    assert (engine.debts, engine.table.tray.expected) == ({}, OPENING - 20_00)


def test_a_write_off_is_signed_for_its_amount_and_moves_no_chips():
    engine = settled(LOSS)
    engine.approved(ante_of(30_010), MANAGER)
    assert engine.needs(c.MarkPaid()) == (None, [])
    write_off = c.WriteOff(round=1, seat=1, reason="The player has left")
    assert engine.needs(write_off) == ("manager", ["Round 1: seat 1 owes 30,000 EUR: it is written off."])
    [event] = engine.approved(write_off, MANAGER)
    assert (engine.debts, engine.table.tray.expected, event.reason) == ({}, OPENING + 60_00, write_off.reason)
    assert engine.view().prompt.cue == "Place your bets"


def test_a_debt_in_an_earlier_currency_moves_no_chips_of_the_new_one():
    engine = settled()
    engine.approved(c.CloseTable(count={}))
    engine.read(r.Configure(offer=r.Offer(rules=engine.table.rules), settings=Settings(currency="JPY")))
    engine.approved(c.OpenTable(count=OPENING_COUNT))
    signer, lines = engine.needs(ante_of(30))
    assert (signer, lines[0]) == ("manager", "These amounts are in EUR, and the cage settles them.")
    engine.approved(ante_of(30), MANAGER)
    assert engine.view().secondary == ()
    assert engine.needs(c.WriteOff(round=1, seat=1, reason="Left"))[0] == "manager"
    [debt] = engine.view().debts
    assert (debt.text, debt.note) == ("Round 1: seat 1 is owed 20 EUR", "The cage settles it, not the tray.")
    engine.do(c.MarkPaid())
    assert (engine.debts, engine.table.tray.expected) == ({}, OPENING)


def test_a_round_is_corrected_while_another_is_in_play():
    engine = settled()
    play_again(engine, confirm=False)
    engine.approved(ante_of(30))
    engine.do(c.Confirm())
    assert (engine.debts, engine.table.tray.expected) == ({(1, 1): 20_00}, OPENING - 100_00)


def test_another_dealer_finishes_a_round_with_a_supervisors_signature():
    engine = at_showdown(ROYAL, ante=50)
    assert engine.do(c.TakeTable()) == []
    [take_over] = engine.view(RELIEF).secondary
    command = c.TakeTable.model_validate(take_over.command)
    assert engine.needs(command, RELIEF) == ("supervisor", ["Dealer: Test Dealer → Test Relief"])
    engine.do(command, RELIEF, approver=SUPERVISOR)
    engine.do(c.Confirm(), RELIEF, approver=MANAGER)
    assert (engine.table.last_record.nets, engine.table.last_record.dealer) == ({1: 25_250_00}, RELIEF.id)


def test_a_win_that_nobody_may_sign_is_owed_until_somebody_does():
    engine = two_seats()
    with refused(Refusal, "Confirm the other seats first"):
        engine.do(DEFER)
    engine.do(c.Confirm(seat=2))
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="underpaid", difference=-1),)))
    assert "defer_wins" in [action.id for action in engine.view().secondary]
    assert engine.needs(DEFER) == (
        "supervisor",
        [
            "The readers saw chips move at seat 1: put any payout back first.",
            "Pay seat 1 its win of 25,250, once it is signed for.",
        ],
    )
    engine.approved(DEFER)
    recalled = past_round(*engine.past_round(1), engine.table).felt.seats
    assert [(seat.payout.status, seat.payout.owed) for seat in recalled[:2]] == [
        ("waiting", 25_250_00),
        ("confirmed", None),
    ]
    assert (engine.table.last_record.status, engine.debts) == ("settled", {(1, 1): 25_250_00})
    assert (engine.alerts, engine.table.tray.expected) == (
        ["wrong_payout", "win_owed", "tax_form"],
        OPENING - 50_00,
    )
    view = engine.view()
    assert view.alerts[1].text == "Seat 1: a win of 25,250 was recorded as owed: No manager"
    assert (view.prompt.details, view.secondary) == (
        ("Pay seat 1 its win of 25,250, once it is signed for.",),
        (),
    )
    assert view.debts[0].actions[-1].approver == "manager"

    engine.approved(c.CorrectRound(round=1, seat=1, amounts={"play": 150_00}, reason="3x"), MANAGER)
    assert engine.needs(c.MarkPaid()) == (
        "manager",
        [
            "Round 1: seat 1 is owed 25,200 EUR: it is paid now.",
            "Closes the alert. Seat 1: a win of 25,250 was recorded as owed: No manager",
        ],
    )
    with refused(NeedsApproval, "not a manager"):
        engine.approved(c.MarkPaid())
    engine.approved(c.MarkPaid(), MANAGER)
    assert (engine.debts, engine.table.tray.expected) == ({}, OPENING - 25_250_00)


def test_of_a_seat_that_was_settled_before_a_correction_only_the_difference_is_deferred():
    engine = two_seats()
    engine.approved(c.Confirm(seat=1), MANAGER)
    engine.approved(c.CorrectBets(seat=1, amounts={"play": 150_00}, reason="3x"), MANAGER)
    engine.do(c.Confirm(seat=2))
    engine.do(DEFER)
    assert (engine.debts, engine.table.tray.expected) == ({(1, 1): -50_00}, OPENING - 25_300_00)
    assert (engine.table.debts[0].cause, "win_owed" in engine.alerts) == ("correction", False)


def test_a_correction_does_not_refund_what_was_written_off():
    engine = settled(LOSS)
    engine.approved(ante_of(1_010))
    engine.approved(c.WriteOff(round=1, seat=1, reason="The player has left"))
    assert (
        "Written off before, and set against this. Round 1: seat 1 owes 400 EUR"
        in engine.needs(ante_of(610))[1]
    )
    engine.approved(ante_of(610))
    assert engine.debts == {}
    engine.approved(ante_of(5))
    assert (engine.debts, engine.table.written_off) == ({(1, 1): 5_00}, ())
    assert engine.table.tray.expected == OPENING + 60_00


def test_a_write_off_is_not_set_against_another_round_or_a_further_debt():
    engine = settled(LOSS)
    engine.approved(ante_of(110))
    engine.approved(c.WriteOff(round=1, seat=1, reason="The player has left"))
    play_again(engine, LOSS)
    engine.approved(ante_of(5, round=2))
    engine.approved(ante_of(130))
    assert engine.debts == {(2, 1): 5_00, (1, 1): -20_00}


def test_an_older_rounds_difference_comes_with_a_warning():
    engine = settled()
    play_again(engine)
    engine.approved(ante_of(30))
    assert engine.view().prompt.details == ("Pay seat 1 another 20.", "Check that it is the same player.")
