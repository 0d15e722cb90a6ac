"""The payout check. With Ante 10 and Play 40, seats 1 and 3 win 50 and push the Blind; seat 2 loses."""

from contextlib import closing, suppress
from dataclasses import replace

import pytest

from dealer_assist.games import parse_rules
from dealer_assist.table import commands as c
from dealer_assist.table.format.events import PayoutChecked
from dealer_assist.table.format.stacks import Chip
from dealer_assist.table.refusals import Refusal, StillChecking
from dealer_assist.tracking.picture import Picture
from dealer_assist.tracking.seat_payout import SeatPayout
from dealer_assist.tracking.tracker import Scan, Tracker
from drivers.emulation.felt import Spot
from tests.support.chip_tables import ChipTable
from tests.support.refusals import refused
from tests.support.tables import Engine

RIGHT, UNVERIFIED = ("right", 0), ("unverified", 0)


def test_right_payouts_tick_themselves_off_and_confirm_at_once(table):
    table.to_showdown(1, 2, 3, side=5)
    table.take(3, "side")
    table.pay(3, play=40, ante=10)
    table.take(2)
    table.wait(2)
    assert table.checks() == {3: RIGHT, 2: RIGHT}
    table.take(1, "side")
    table.pay(1, play=50)  # All on one spot.
    table.wait(2)
    tapped_s = table.emulated.now()
    table.confirm()
    assert table.emulated.now() - tapped_s < 0.3  # One more scan, if the last has just missed a chip.
    assert (table.table.last_record.flags, table.alerts()) == (("by_hand",), [])


@pytest.mark.parametrize(("paid", "check"), [(30, RIGHT), (50, ("overpaid", 20))])
def test_under_a_cap_only_the_capped_amount_is_right(tmp_path, paid, check):
    with closing(ChipTable(tmp_path, parse_rules({"game": "ultimate", "payouts": {"cap": 30}}))) as table:
        table.to_showdown(1, 2)
        table.take(2)
        table.pay(1, play=paid)
        table.wait(2)
        with suppress(Refusal):
            table.confirm()
        [*_, last] = (event.check for event in table.recorded(PayoutChecked) if event.check.seat == 1)
        assert (last.verdict, last.difference / 100) == check


def test_paying_slowly_in_stages_and_with_change_raises_nothing(table):
    table.to_showdown(1)
    table.pay(1, play=40)
    table.wait(5)
    table.pay(1, ante=25)
    table.wait(5)
    table.hands.change(Spot(1, "ante"), 20_00)
    table.wait(2)
    assert (table.checks(), table.alerts()) == ({1: RIGHT}, [])


SLIPS = {
    "overpaid": (lambda t: (t.take(3, "side"), t.pay(3, play=40, ante=15)), 5),
    "underpaid": (lambda t: (t.take(3, "side"), t.pay(3, play=40)), -10),
    "loser_left": (lambda t: t.pay(3, play=40, ante=10), 5),
    "winner_taken": (lambda t: (t.take(3, "side", "blind"), t.pay(3, play=40, ante=10)), -10),
}


@pytest.mark.parametrize("verdict", SLIPS)
@pytest.mark.parametrize("when", ["moves on", "confirms at once"])
def test_a_wrong_payout_shows_its_difference_and_holds_the_round(table, verdict, when):
    slip, difference = SLIPS[verdict]
    table.to_showdown(2, 3, side=5)
    slip(table)
    table.take(2)
    if when == "moves on":
        table.wait(4)
        assert table.checks()[3] == (verdict, difference)
    with refused(Refusal, "Seat 3 is not paid right"):
        table.confirm()
    assert table.alerts() == [("wrong_payout", 3, None, difference)]

    table.take(3)
    table.pay(3, play=80, ante=20, blind=10)
    table.confirm()
    assert table.table.round.number == 2


def test_a_confirm_straight_after_a_right_payout_waits_for_the_readers(table):
    table.to_showdown(1)
    table.wait(5)
    table.pay(1, play=40, ante=10)
    with refused(StillChecking, "seat 1"):
        table.do(c.Confirm())
    table.confirm()
    assert (table.table.last_record.flags, table.alerts()) == (("by_hand",), [])


def test_a_seat_that_was_not_paid_holds_until_it_is_overridden(table):
    table.to_showdown(1)
    with refused(Refusal, "not paid right"):
        table.confirm()
    assert table.checks() == {1: ("underpaid", -50)}
    table.do(c.OverridePayout(seat=1, reason="Paid by hand"))
    table.do(c.Confirm())
    assert "override" in table.table.last_record.flags


def test_with_the_hold_off_a_wrong_payout_is_only_an_alert(chip_table):
    table = chip_table(hold_wrong_payout=False)
    table.to_showdown(1)
    table.pay(1, play=100)
    table.confirm()
    assert (table.table.round.number, table.alerts()) == (2, [("wrong_payout", 1, None, 50)])


@pytest.mark.parametrize("lies_s", [0, 0.2, 0.4, 0.6, 0.8, 1, 1.5])
def test_a_quick_pick_up_is_never_an_alarm(table, lies_s):
    table.to_showdown(1, 2, 3)
    table.pay(3, play=40)
    table.wait(1)
    table.pay(3, ante=10)
    table.wait(lies_s)
    table.take(3)
    table.take(2)
    table.wait(4)
    assert table.checks()[3] in (
        [UNVERIFIED] if lies_s == 0 else [RIGHT] if lies_s > 1 else [RIGHT, UNVERIFIED]
    )
    table.confirm(3)
    assert table.alerts() == []


@pytest.mark.parametrize(("paid", "check"), [(60, ("overpaid", 10)), (45, ("underpaid", -5))])
def test_a_wrong_payout_that_lay_for_three_seconds_is_caught_after_its_pick_up(table, paid, check):
    table.to_showdown(1)
    table.pay(1, play=paid)
    table.wait(3)
    table.take(1)
    table.wait(2)
    with refused(Refusal, "not paid right"):
        table.confirm()
    assert table.checks() == {1: check}


def test_a_tick_is_withdrawn_when_more_is_paid(table):
    table.to_showdown(1)
    table.pay(1, play=50)
    table.wait(2)
    assert table.checks() == {1: RIGHT}
    table.pay(1, blind=10)
    table.wait(4)
    assert table.checks() == {1: ("overpaid", 10)}


def test_bets_for_the_next_round_do_not_spoil_a_settled_seat(table):
    table.to_showdown(1, 2, 3)
    table.pay(3, play=50)
    table.take(2)
    table.pay(1, play=50)
    table.wait(3)
    table.take(3, "play")
    table.wait(2)
    table.bet(3, side=100)
    table.bet(2, ante=25, blind=25)
    table.wait(4)
    table.restart()
    table.wait(4)
    assert (table.checks(), table.alerts()) == (dict.fromkeys((1, 2, 3), RIGHT), [])


def test_antes_that_were_pushed_back_are_not_missed(chip_table):
    table = chip_table(house="8d 7c")
    table.to_showdown(1, 3)
    table.take(3, "ante")
    table.pay(3, play=40)
    table.pay(1, play=40, ante=10)
    table.wait(2)
    with refused(Refusal, "Seat 1"):
        table.confirm()
    assert table.checks() == {3: RIGHT, 1: ("overpaid", 10)}


def test_a_seat_whose_wins_equal_its_losses_does_not_tick_untouched(table):
    table.to_showdown(1, side=50)
    table.wait(3)
    assert table.checks() == {}
    table.take(1, "side")
    with refused(Refusal, "not paid right"):
        table.wait(2), table.confirm()
    assert table.checks() == {1: ("underpaid", -50)}


@pytest.mark.parametrize(("paid", "check"), [(50, UNVERIFIED), (100, ("overpaid", 45))])
def test_a_dead_tag_excuses_a_shortfall_but_no_excess(chip_table, paid, check):
    table = chip_table(hold_wrong_payout=False)
    table.bet(1, ante=10, blind=10)
    table.readers[0].dead_tags.add(table.felt.chips_on(Spot(1, "ante"))[0])
    table.do(c.EnterBets(seat=1, amounts={"ante": 10_00}))
    table.tap()
    table.bet(1, play=40)
    table.to_last_street()
    table.tap()
    table.enter_cards()
    table.pay(1, play=paid)
    table.confirm()
    assert [(e.check.verdict, e.check.difference / 100) for e in table.recorded(PayoutChecked)] == [check]


def test_chips_on_a_losing_seat_do_not_hurry_the_seats_before_it(table):
    table.to_showdown(2, 3)
    table.bet(2, ante=25)
    table.wait(6)
    assert table.checks() == {2: ("loser_left", 85)}


def test_a_chip_that_left_as_the_result_came_is_no_sign_of_a_pick_up(table):
    table.deal(1)
    table.bet(1, play=40, side=25)
    table.wait(3)
    table.to_last_street()
    table.take(1, "side")
    table.tap()
    table.enter_cards()
    table.pay(1, play=45)
    with refused(Refusal, "not paid right"):
        table.confirm()
    assert table.checks() == {1: ("underpaid", -5)}


def test_a_seat_without_its_reader_is_unverified(table):
    table.to_showdown(1)
    table.readers[0].wire.unplug()
    table.confirm()
    assert "unverified" in table.table.last_record.flags


def test_a_glimpse_of_a_neighbours_chip_does_not_excuse_an_underpayment():
    """Seat 2 picks its chip up just after seat 1's antenna has seen it once. Seat 1 is then paid 10 short."""
    engine = Engine("casino-holdem")
    engine.bet(1, ante=10)
    engine.tap()
    engine.draw("Ad 9c 6s 4h 2d", "As Jh", "9d 7c")
    engine.bet(1, call=20)
    engine.tap()
    values = {"ante": 10_00, "call": 20_00, "paid": 20_00, "theirs": 5_00}
    ante, side, play, theirs = Spot(1, "ante"), Spot(1, "side"), Spot(1, "play"), Spot(2, "ante")
    tracker = Tracker([ante, side, play, theirs])
    picture = Picture(tracker, engine.table.game, lambda uid: Chip(uid=uid, value=values[uid]))

    def scan(place, *uids, times=1, seat=None):
        for _ in range(times):
            seen = Scan(uids=frozenset(uids), complete=True, begun=tracker.mark(), ended_s=0.0)
            picture.redraw(tracker.see(place, seen))
            if seat:
                seat.look(0.0)

    for place, uids in {ante: ["ante"], play: ["call"], side: [], theirs: ["theirs"]}.items():
        scan(place, *uids, times=6)
    locked = tuple(stack for stack in picture.felt if stack.seat == 1 and stack.amount)
    round_ = replace(engine.table.round, locked=locked)
    seat = SeatPayout(
        round_.result.seats[0], replace(engine.table, round=round_), picture, picture.tracker.mark()
    )
    scan(ante, "ante", "theirs", seat=seat)
    scan(theirs, times=6)
    for place, uids in {play: ["call", "paid"], ante: ["ante"], side: []}.items():
        scan(place, *uids, times=6, seat=seat)
    scan(play, "call", "paid", seat=seat)
    assert (seat.check.verdict, seat.check.difference) == ("underpaid", -10_00)
