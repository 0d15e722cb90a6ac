"""A signature is for an amount that the signer sees, and the threshold follows the money."""

from datetime import timedelta

import pytest

from dealer_assist.games import default_rules, parse_rules
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.changes import net_changes
from dealer_assist.table.decide import decide
from dealer_assist.table.decision import Context, Request
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.stacks import Chip, PayoutCheck, Stack
from dealer_assist.table.refusals import Forbidden, NeedsApproval, Refusal
from tests.support.refusals import refused
from tests.support.rounds import LOSS, ROYAL, at_showdown, dealt, settled, two_seats
from tests.support.tables import DEALER, MANAGER, RELIEF, SUPERVISOR, Engine

VOID = c.VoidRound(reason="Misdeal")


def ante_of(units):
    return c.CorrectRound(round=1, seat=1, amounts={"ante": units * 100}, reason="Misread")


def test_a_correction_shows_the_card_the_results_and_what_it_pays():
    engine = settled((ROYAL[0], "As Kh", ROYAL[2]), ante=50)
    royal = c.CorrectRound(round=1, cards={"seat1.2": "Ks"}, reason="Misread")
    lines = [
        "Pay seat 1 another 24,950.",
        "Seat 1's result: +300 → +25,250",
        "Seat 1, second card: K of hearts → K of spades",
    ]
    assert engine.needs(royal) == ("manager", lines)
    engine.ask(royal)
    [ask] = engine.view().asks
    assert (ask.title, [line.text for line in ask.terms]) == (
        "Correct round: round 1, reason: Misread",
        lines,
    )
    assert all(line.rstrip(".") in ask.text for line in lines)


def test_a_lost_stake_cannot_be_raised_or_lowered_past_the_threshold_even_in_steps():
    engine = settled(LOSS)
    assert engine.needs(ante_of(50_000)) == (
        "manager",
        ["Take 49,990 back from seat 1.", "Seat 1's result: -60 → -50,050", "Seat 1, Ante: 10 → 50,000"],
    )
    engine.approved(ante_of(20_000))
    assert engine.needs(ante_of(30_000))[0] == "manager"
    engine.approved(ante_of(30_000), MANAGER)
    assert [engine.needs(ante_of(units))[0] for units in (10, 20_000)] == ["manager"] * 2


def test_a_correction_weighs_the_whole_swing_and_only_the_seats_that_it_changes():
    engine = settled(controls={"supervisor_payout": 1, "manager_payout": 110})
    assert engine.needs(c.CorrectRound(round=1, cards={"seat1.1": "4s"}, reason="Misread"))[0] == "manager"
    engine = two_seats()
    engine.approved(c.Confirm(), MANAGER)
    other = c.CorrectRound(round=1, seat=2, amounts={"bonus": 5_00}, reason="Dead tag")
    assert engine.needs(other) == (
        "supervisor",
        ["Take 5 back from seat 2.", "Seat 2's result: +50 → +45", "Seat 2, Bonus: 0 → 5"],
    )
    same_result = c.CorrectRound(round=1, cards={"seat2.2": "2h"}, reason="Misread")
    assert engine.needs(same_result) == ("supervisor", ["Seat 2, second card: 2 of clubs → 2 of hearts"])


def test_a_void_of_a_large_paid_win_needs_the_manager_and_no_tax_form():
    engine = at_showdown(ROYAL, ante=50)
    cancelled = ["Seat 1's result: +25,250 → 0", "Bets of 300 are returned."]
    assert engine.needs(VOID) == ("supervisor", cancelled)
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="right"),)))
    assert engine.needs(VOID) == (
        "manager",
        ["Seat 1 is paid 25,250.", "Take 25,250 back from seat 1.", cancelled[0]],
    )
    engine.approved(VOID, MANAGER)
    assert engine.alerts == ["paid_unsigned"]


def test_a_void_after_a_confirmed_seat_weighs_what_is_taken_back():
    engine = two_seats()
    engine.approved(c.Confirm(seat=1), MANAGER)
    assert engine.needs(VOID)[0] == "manager"
    engine.approved(VOID, MANAGER)
    assert engine.alerts == []


def test_a_correction_in_mid_round_shows_the_new_result_and_its_confirmation_the_difference():
    engine = two_seats()
    engine.approved(c.Confirm(seat=1), MANAGER)
    misread = c.CorrectCards(cards={"seat1.2": "Kh"}, reason="Misread")
    assert engine.needs(misread) == (
        "manager",
        ["Seat 1's result: +25,250 → +300", "Seat 1, second card: K of spades → K of hearts"],
    )
    engine.approved(misread, MANAGER)
    told = "Seat 1 was settled before the correction. Take 24,950 back from seat 1."
    signer, lines = engine.needs(c.Confirm(seat=1))
    assert (signer, lines[:2]) == ("supervisor", [told, "Seat 1: straight, ace high"])


def test_a_stake_cannot_be_raised_past_the_threshold_in_mid_round_either():
    def play_of(units):
        return c.CorrectBets(seat=1, amounts={"play": units * 100}, reason="Misread")

    engine = at_showdown(LOSS)
    assert [engine.needs(play_of(units))[0] for units in (24_999, 25_000)] == ["supervisor", "manager"]
    engine.approved(play_of(25_000), MANAGER)
    assert engine.needs(play_of(40))[0] == "manager"


@pytest.mark.parametrize(("overridden", "taken_back"), [(False, 110_00), (True, 50_00)])
def test_a_void_takes_back_a_wrong_payout_as_the_readers_saw_it(overridden, taken_back):
    engine = two_seats()
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=2, verdict="overpaid", difference=60_00),)))
    if overridden:
        engine.approved(c.OverridePayout(seat=2, reason="A reader is wrong"))
        assert engine.view().felt.seats[1].payout.owed is None
    assert "Bets of 300 are returned." in engine.needs(VOID)[1]
    engine.approved(VOID)
    engine.bet(2, play=140)
    assert (engine.debts, engine.view().felt.seats[1].problems) == ({(1, 2): -taken_back}, ())


def test_nobody_clears_their_own_cash():
    engine = Engine()
    engine.do(c.TakeTable(), SUPERVISOR)
    engine.do(c.BuyIn(amount=5_000_00), SUPERVISOR)
    engine.do(c.TakeTable())
    assert engine.needs(c.Acknowledge(alert=1), SUPERVISOR)[0] == "supervisor"
    ask = engine.ask(c.ReversePaper(paper=1, reason="Mistyped"))
    assert engine.view().asks[0].barred == (SUPERVISOR.id, DEALER.id)
    for approve in (True, False):
        with refused(Refusal, "Test Supervisor dealt that round or booked that entry"):
            engine.do(c.AnswerAsk(ask=ask, approve=approve), SUPERVISOR)
    engine.approved(c.CloseTable(count={}))
    assert engine.table.last_closing.dealers == (DEALER.id, SUPERVISOR.id)
    with refused(Forbidden, "Test Supervisor dealt in that shift"):
        engine.do(c.CountDrop(shift=1, amount=0), SUPERVISOR)


def test_before_the_showdown_the_terms_tell_nothing_of_the_result():
    bets = c.CorrectBets(seat=1, amounts={"bonus": 5_00}, reason="Dead tag")
    assert dealt().needs(bets) == ("supervisor", ["Seat 1, Bonus: 0 → 5"])
    assert dealt().needs(VOID) == ("supervisor", ["Bets of 20 are returned."])
    assert at_showdown().needs(bets)[1] == ["Seat 1's result: +50 → +45", "Seat 1, Bonus: 0 → 5"]


@pytest.mark.parametrize(("over", "signer"), [(5_00, "supervisor"), (-25_000_00, "manager")])
def test_an_override_shows_and_weighs_the_difference(over, signer):
    engine = two_seats()
    verdict = "overpaid" if over > 0 else "underpaid"
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict=verdict, difference=over),)))
    wrong = "Seat 1: Overpaid: take back 5" if over > 0 else "Seat 1: Underpaid: pay 25,000"
    assert engine.needs(c.OverridePayout(seat=1, reason="Left")) == (
        signer,
        [
            wrong,
            "Seat 1 is paid 25,250.",
            f"Closes the alert. Seat 1: wrong payout by {abs(over) // 100:,}: {verdict}",
        ],
    )


def test_rulings_and_the_set_up_show_what_they_are_about():
    engine = Engine()
    engine.recorder.offers = {"other": r.Offer(rules=default_rules("casino-holdem"), favours_player=("aa",))}
    engine.bet(1, ante=500, blind=500)
    engine.bet(2, ante=1, blind=1)
    accept = c.AcceptBet(seat=1, bet="ante", amount=500_00, reason="Late")
    assert engine.needs(accept)[1] == ["Seat 1: Ante 500 is outside the limits: make it 200"]
    limits = c.ChangeLimits(ante_min=5_00, ante_max=500_00, side_min=2_00, side_max=100_00)
    assert engine.needs(limits)[1] == ["Ante maximum: 200 → 500", "Side bet minimum: 1 → 2"]
    assert engine.needs(c.ChangeGame(offer="other"))[1] == ["Game: Ultimate Poker → Casino Hold'em"]
    engine.approved(c.ChangeGame(offer="other"))
    assert engine.needs(c.ApproveRules(reason="Promotion")) == (
        "manager",
        ["The player may have the edge on AA."],
    )
    engine.do(c.CallSupervisor(reason="Dispute"))
    assert engine.needs(c.Acknowledge(alert=1))[1] == [
        "Closes the alert. The dealer calls the supervisor: Dispute"
    ]
    engine = at_showdown()
    engine.do(c.CardsDiffer())
    assert engine.needs(c.Resume(reason="Checked"))[1] == [
        "The cards differ from the screen",
        "Closes the alert. Round stopped: The cards differ from the screen",
    ]
    assert "The cards differ from the screen" in engine.needs(VOID)[1]


def test_the_pits_own_alerts_reach_no_terms():
    engine = Engine()
    engine.read(r.RaiseAlert(alert=Alert(kind="play_pattern", detail="Seat 3 sees a card")))
    with refused(Refusal, "not open"):
        engine.do(c.Acknowledge(alert=1))
    assert not any("Seat 3" in line for line in engine.needs(c.CloseTable(count={}))[1])


@pytest.mark.parametrize(
    ("cap", "forms"), [(1_000, []), (2_000, [2_000_00]), (3_000, [3_000_00]), (9_000, [5_000_00])]
)
def test_a_tax_form_is_for_no_more_than_is_paid(cap, forms):
    engine = settled(ROYAL, rules=parse_rules({"game": "ultimate", "payouts": {"cap": cap}}))
    assert [alert.amount for alert in engine.table.alerts.values()] == forms


def test_whoever_dealt_a_round_does_not_oversee_it_after_handing_over():
    engine = dealt()
    engine.do(c.TakeTable(), SUPERVISOR, approver=MANAGER)
    engine.do(c.CallSupervisor(reason="Dispute"), SUPERVISOR)
    engine.do(c.TakeTable(), RELIEF, approver=MANAGER)
    with refused(NeedsApproval, "Test Supervisor dealt that round") as raised:
        engine.do(VOID, RELIEF, approver=SUPERVISOR)
    assert raised.value.approver == "supervisor"
    with refused(NeedsApproval, "dealt that round"):
        engine.do(c.TakeTable(), DEALER, approver=SUPERVISOR)
    assert engine.needs(c.Acknowledge(alert=1), SUPERVISOR)[0] == "supervisor"
    engine.do(c.Fill(count={5_00: 1}), RELIEF, approver=SUPERVISOR)

    engine.do(c.TakeTable(), approver=MANAGER)
    engine.bet(1, play=40)
    for _ in range(3):
        engine.tap()
    engine.do(c.Confirm())
    assert engine.table.last_record.dealers == (DEALER.id, SUPERVISOR.id, RELIEF.id, DEALER.id)
    with refused(NeedsApproval, "dealt that round"):
        engine.approved(ante_of(20))
    with refused(Forbidden, "Test Supervisor dealt that round"):
        engine.do(c.MarkReviewed(round=1), SUPERVISOR)
    assert engine.needs(c.Acknowledge(alert=1), SUPERVISOR)[0] == "supervisor"
    engine.approved(ante_of(20), MANAGER)
    with refused(NeedsApproval, "dealt that round"):
        engine.approved(c.WriteOff(round=1, seat=1, reason="Left"))
    engine.do(c.MarkReviewed(round=1), MANAGER)
    engine.do(c.Acknowledge(alert=1), MANAGER)


def test_only_the_blocked_chips_concerned_are_named_with_the_registrys_reason():
    def stack(seat, uid):
        return Stack(
            seat=seat, bet="ante", amount=25_00, chips=(Chip(uid=uid, value=25_00, status="blocked"),)
        )

    def named(command):
        context = Context(felt=(stack(1, "A"), stack(2, "B")), block_reason=lambda uid: f"{uid} is stolen")
        with pytest.raises(NeedsApproval) as raised:
            decide(engine.table, Request(command, engine.at_ms, author=DEALER), context)
        return [chip.reason for chip in raised.value.shown.terms.blocked]

    engine, accept = Engine(), c.AcceptBet(seat=1, bet="ante", amount=25_00, reason="A regular")
    assert (named(accept), named(c.BetsByHand())) == (["A is stolen"], ["A is stolen", "B is stolen"])
    engine.approved(accept)
    assert named(c.BetsByHand()) == ["B is stolen"]


def test_a_correction_may_name_every_card_and_every_bet():
    engine = settled(bonus=5)
    cards = engine.past_round(1)[0].deal.by_place
    amounts = {"ante": 10_00, "blind": 10_00, "play": 40_00, "bonus": 0}
    whole = c.CorrectRound(round=1, cards=cards, seat=1, amounts=amounts, reason="No such bet")
    assert engine.needs(whole)[1][-1] == "Seat 1, Bonus: 5 → 0"


def test_the_readers_verdicts_count_once_and_only_while_a_seat_is_being_paid():
    def see(seat, verdict, difference=0):
        return engine.read(
            r.PayoutsSeen(checks=(PayoutCheck(seat=seat, verdict=verdict, difference=difference),))
        )

    engine = two_seats()
    with refused(Refusal, "Seat 2 holds nothing up"):
        engine.approved(c.OverridePayout(seat=2, reason="Left"))
    see(2, "overpaid", 5_00)
    assert engine.view().alerts[0].text == "Seat 2: wrong payout by 5: overpaid"
    assert see(2, "overpaid", 5_00) == see(3, "right") == []
    with refused(Refusal, "Seat 2 is not paid right"):
        engine.do(c.Confirm(seat=2))
    with refused(Refusal, "Seat 3 has nothing to confirm"):
        engine.do(c.Confirm(seat=3))
    see(2, "unverified")
    see(1, "right")
    assert engine.approved(c.Confirm(), MANAGER)[0].unverified == (2,)
    with refused(Refusal, "not possible at this step"):
        see(1, "right")


def test_following_the_clock_back_names_both_days():
    engine = Engine()
    today = engine.table.day
    engine.at_ms -= 23 * 3_600_000
    with pytest.raises(NeedsApproval) as needed:
        engine.do(c.FollowClock())
    [change] = needed.value.shown.terms.changes
    assert (change.what, change.before, change.after) == ("day", str(today), str(today - timedelta(1)))


def test_a_seat_that_a_correction_adds_or_removes_is_compared_with_nothing():
    result = two_seats().table.round.result
    for old, new, shown in ((result, result.only({1}), (50_00, 0)), (result.only({1}), result, (0, 50_00))):
        assert [(each.seat, each.before, each.after) for each in net_changes(old, new)] == [(2, *shown)]
    assert [*net_changes(result, None), *net_changes(None, result)] == []


def test_a_seat_that_the_readers_could_not_judge_has_not_been_seen_paid():
    engine = two_seats()
    engine.approved(c.SignPayout(seat=1), MANAGER)
    void = engine.needs(VOID)
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="unverified"),)))
    assert engine.needs(VOID) == void
    engine = two_seats()
    engine.do(c.Confirm(seat=2))
    defer = engine.needs(c.DeferWins(reason="Nobody came"))
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="unverified"),)))
    assert engine.needs(c.DeferWins(reason="Nobody came")) == defer
