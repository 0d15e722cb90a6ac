"""Chips between the lock and the result."""

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table.format.events import ChipsChanged
from drivers.emulation.felt import Spot
from tests.support.chip_tables import STRANGER

ANTE = Spot(1, "ante")


def swap(table, uids):
    table.take(1, "ante")
    table.felt.put(ANTE, uids)


CHEATS = {
    "capped": (lambda t: t.bet(1, ante=25), ("chips_added", 1, "ante", 25)),
    "late side bet": (lambda t: t.bet(3, side=5), ("chips_added", 3, "bonus", 5)),
    "pinched": (lambda t: t.hands.pick_up(ANTE, t.felt.chips_on(ANTE)[:1]), ("chips_removed", 1, "ante", 5)),
    "taken back": (lambda t: t.take(3, "blind"), ("chips_removed", 3, "blind", 10)),
    "swapped": (lambda t: t.hands.change(ANTE, 100_00), ("chips_swapped", 1, "ante", 90)),
    "moved": (lambda t: t.move((1, "ante"), (1, "side")), ("chips_moved", 1, "bonus", 5)),
    "moved far": (lambda t: t.move((1, "ante"), (3, "ante"), 2), ("chips_moved", 3, "ante", 10)),
}


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_raises_one_alert_within_three_seconds_and_the_lock_stands(table, name):
    cheat, alert = CHEATS[name]
    table.deal(1, 3)
    locked = table.locked()
    cheat(table)
    table.wait(3)
    assert table.alerts() == [alert]
    table.do(c.Acknowledge(alert=1))
    table.wait(5)
    assert (table.alerts(), table.locked()) == ([], locked)


@pytest.mark.parametrize("seat", [1, 2])
def test_a_cheat_among_tall_stacks_is_caught_although_it_is_undone_after_three_seconds(table, seat):
    for each in (1, 2):
        table.bet(each, ante=49, blind=49, side=9)
    table.tap()
    table.wait(2)
    top = table.felt.take(Spot(seat, "ante"), table.felt.chips_on(Spot(seat, "ante"))[:1])
    table.wait(3)
    table.felt.put(Spot(seat, "ante"), top)
    table.wait(4)
    assert table.alerts() == [("chips_removed", seat, "ante", 25)]


def test_a_chip_moved_for_three_seconds_is_caught_although_its_old_spot_cross_reads_it(chip_table):
    table = chip_table(rates={"missed_read": 0.02, "cross_read": 0.03})
    table.deal(1, 5)
    chip, side = table.felt.chips_on(ANTE)[:1], Spot(1, "side")
    for turn in range(20):
        table.felt.put(side, table.felt.take(ANTE, chip))
        table.wait(3)
        table.felt.put(ANTE, table.felt.take(side, chip))
        table.wait(3 + turn / 10)
        assert ("chips_moved", 1, "bonus", 5) in table.alerts()
        for alert in table.table.alerts:
            table.do(c.Acknowledge(alert=alert))


def test_a_swap_for_an_unknown_chip_is_flagged_twice_over(table):
    table.deal(1)
    swap(table, [STRANGER])
    table.wait(3)
    assert sorted(table.alerts()) == [("chips_swapped", 1, "ante", -10), ("unknown_chip", 1, "ante", 0)]


def test_a_change_for_the_same_total_is_recorded_and_guarded_in_turn(table):
    table.deal(1)
    table.take(1, "ante")
    table.wait(0.7)
    table.felt.put(ANTE, table.hands.tray.take({1_00: 10}))
    table.wait(4)
    [change] = table.recorded(ChipsChanged)
    assert {chip.uid for chip in change.stack.chips} == set(table.felt.chips_on(ANTE))
    assert table.alerts() == []
    table.hands.pick_up(ANTE, table.felt.chips_on(ANTE)[:1])
    table.wait(3)
    assert table.alerts() == [("chips_removed", 1, "ante", 1)]


def test_a_folds_bets_may_go_at_the_last_street_but_its_bonus_stays(table):
    table.deal(1, 2, side=5)
    table.to_last_street()
    table.take(1, "ante", "blind")
    table.wait(4)
    assert table.alerts() == []
    table.take(1, "side")
    table.wait(3)
    assert table.alerts() == [("chips_removed", 1, "bonus", 5)]


def test_a_folds_bets_may_be_stacked_to_be_taken_but_the_seat_cannot_then_play(table):
    table.deal(1)
    table.to_last_street()
    table.move((1, "ante"), (1, "blind"), 2)
    table.wait(4)
    assert table.alerts() == []
    table.bet(1, play=10)
    table.wait(4)
    assert table.alerts() == [("chips_moved", 1, "blind", 10)]


def test_a_seat_that_took_its_bets_back_cannot_then_play(table):
    table.deal(1)
    table.to_last_street()
    table.take(1, "blind")
    table.wait(3)
    table.bet(1, play=10)
    table.wait(4)
    assert table.alerts() == [("chips_removed", 1, "blind", 10)]


def test_a_fold_in_casino_holdem_loses_its_side_bet_too(chip_table):
    table = chip_table("casino-holdem")
    table.deal(1, side=5)
    table.take(1)
    table.wait(4)
    assert table.alerts() == []


@pytest.mark.parametrize(("house", "alerts"), [("8d 7c", []), ("9d 7c", [("chips_removed", 1, "ante", 10)])])
def test_antes_go_back_first_only_when_the_house_does_not_qualify(table, house, alerts):
    table.deal(1)
    table.bet(1, play=40)
    table.to_last_street()
    table.tap()
    for place, card in zip(("house.1", "house.2"), house.split(), strict=True):
        table.do(c.EnterCard(place=place, card=card))
    table.take(1, "ante")
    table.wait(4)
    assert table.alerts() == alerts


def test_a_dead_tag_entered_by_hand_raises_nothing_more(table):
    table.bet(1, ante=10, blind=10)
    table.readers[0].dead_tags.add(table.felt.chips_on(ANTE)[0])
    table.do(c.EnterBets(seat=1, amounts={"ante": 10_00}))
    table.tap()
    table.wait(4)
    table.hands.change(ANTE)
    table.wait(4)
    assert table.alerts() == [("bets_by_hand", 1, "ante", 10)]


def test_a_dead_tag_does_not_hide_an_added_chip(table):
    table.bet(1, ante=25, blind=25)
    table.readers[0].dead_tags.update(table.felt.chips_on(ANTE))
    table.do(c.EnterBets(seat=1, amounts={"ante": 25_00}))
    table.tap()
    table.bet(1, ante=5)
    table.wait(3)
    assert table.alerts()[1:] == [("chips_added", 1, "ante", 5)]


def test_a_chip_added_just_before_the_result_does_not_pass_for_a_payment(chip_table):
    table = chip_table()
    table.deal(7)
    table.bet(7, play=40)
    table.to_last_street()
    table.bet(7, ante=25)
    assert table.wait(3, until=lambda: table.seen()[7, "ante"] == 35)
    assert table.alerts() == []
    table.do(c.Tap())
    table.enter_cards()
    table.wait(1)
    assert (table.table.phase, table.alerts()) == ("paying", [("chips_added", 7, "ante", 25)])


def test_chips_are_compared_with_the_lock_after_a_restart(table):
    table.deal(1, 2)
    table.close()
    table.bet(2, blind=5)
    table.restart()
    table.wait(5)
    assert table.alerts() == [("chips_added", 2, "blind", 5)]


def test_chips_may_lie_anywhere_once_the_round_is_over(table):
    table.deal(1, 2)
    table.do(c.VoidRound(reason="Misdeal"))
    table.move((1, "ante"), (2, "play"))
    table.wait(4)
    assert table.alerts() == []
