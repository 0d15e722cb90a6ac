"""Readers at a table whose cards are typed, and a confirm that comes too soon."""

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table.refusals import ReadBack, StillChecking
from drivers.emulation.felt import Spot
from tests.support.chip_tables import HANDS, HOUSE
from tests.support.tables import DEALER


def announce(table, *seats):
    table.deal(*seats)
    for seat in seats:
        table.bet(seat, play=40)
    table.wait(2)
    table.to_last_street()
    table.tap()
    enter(table, "house", HOUSE)


def enter(table, holder, cards):
    for number, card in enumerate(cards.split(), start=1):
        table.do(c.EnterCard(place=f"{holder}.{number}", card=card))
    table.wait(1.5)


def test_a_seat_is_checked_as_it_is_paid_while_the_others_are_still_guarded(table):
    announce(table, 1, 2, 3)
    enter(table, "seat3", HANDS[3])
    table.pay(3, play=40, ante=10)
    table.bet(1, ante=5)
    table.wait(4)
    assert (table.checks(), table.alerts()) == ({3: ("right", 0)}, [("chips_added", 1, "ante", 5)])


def test_a_seat_that_was_chosen_out_of_order_leaves_no_other_behind(table):
    announce(table, 1, 2, 3)
    enter(table, "seat1", HANDS[1])
    table.pay(1, play=40, ante=10)
    table.wait(2)
    enter(table, "seat3", HANDS[3])
    table.wait(5)
    assert (table.checks(), table.alerts()) == ({1: ("right", 0)}, [])


def test_a_changed_card_raises_no_alarm_for_chips_that_have_moved(table):
    announce(table, 1, 3)
    enter(table, "seat3", HANDS[3])
    table.pay(3, play=40)
    table.do(c.EraseCard(place="seat3.2"))
    table.wait(4)
    table.do(c.EnterCard(place="seat3.2", card="Td"))
    table.pay(3, ante=10)
    table.wait(3)
    assert (table.checks(), table.alerts()) == ({3: ("right", 0)}, [])


def test_a_losing_bet_left_standing_is_named(table):
    table.to_showdown(2, 3, side=5)
    table.pay(3, play=40, ante=10)
    table.take(2)
    table.wait(4)
    assert table.service.view().prompt.details == ("Seat 3: Bonus lost, and still on the felt: take back 5",)


def confirm_at_the_kiosk(table, seen=""):
    while True:
        try:
            return table.service.command(c.Confirm(), author=DEALER, read_back=True, seen=seen)
        except StillChecking:
            table.wait(0.05)


@pytest.mark.parametrize("holds", [True, False])
def test_a_confirm_before_the_chips_have_moved_asks_first_and_leaves_no_trace(chip_table, holds):
    table = chip_table(hold_wrong_payout=holds)
    table.to_showdown(1, 2, 4)
    with pytest.raises(ReadBack) as asked:
        confirm_at_the_kiosk(table)
    assert (asked.value.shown.terms.unpaid, table.alerts(), table.table.phase) == ((1, 2), [], "paying")
    table.take(2)
    table.pay(1, play=40, ante=10)
    confirm_at_the_kiosk(table)
    assert (table.table.round.number, table.alerts()) == (2, [])


def test_with_the_hold_off_a_wrong_payout_is_confirmed_only_when_the_dealer_insists(chip_table):
    table = chip_table(hold_wrong_payout=False)
    table.to_showdown(1)
    table.pay(1, play=40)
    with pytest.raises(ReadBack) as asked:
        confirm_at_the_kiosk(table)
    confirm_at_the_kiosk(table, asked.value.shown.terms.digest)
    assert (table.table.round.number, table.alerts()) == (2, [("wrong_payout", 1, None, -10)])


def test_a_seat_that_waits_for_its_signature_is_not_left_behind(chip_table):
    table = chip_table(supervisor_payout=45)
    table.to_showdown(2, 3)
    table.take(2)
    table.wait(5)
    table.do(c.SignPayout(seat=3))
    table.wait(5)
    assert (table.alerts(), table.service.view().felt.seats[2].payout.status) == ([], "waiting")


def test_a_correction_elsewhere_leaves_an_override_standing(table):
    table.to_showdown(2, 3, side=5)
    table.pay(3, play=45, ante=10)
    table.take(3, "side")
    table.take(2)
    table.wait(4)
    table.do(c.OverridePayout(seat=3, reason="The player has left"))
    table.do(c.CorrectBets(seat=2, amounts={"bonus": 1_00}, reason="Misread"))
    table.wait(5)
    assert (table.alerts(), table.service.view().felt.seats[2].payout.status) == ([], "overridden")


def test_an_added_chip_stays_marked_at_the_showdown_until_it_is_off(table):
    announce(table, 1)
    locked = set(table.felt.chips_on(Spot(1, "ante")))
    table.pay(1, ante=25)
    added = set(table.felt.chips_on(Spot(1, "ante"))) - locked
    table.wait(4)
    enter(table, "seat1", HANDS[1])
    assert table.service.view().felt.seats[0].alarms == ("Ante was locked at 10: have 25 taken off",)
    table.felt.take(Spot(1, "ante"), list(added))
    table.pay(1, ante=10)
    table.wait(2)
    assert table.service.view().felt.seats[0].alarms == ()


def test_a_card_that_made_a_tie_can_be_changed(table):
    table.to_showdown(4)
    assert table.checks() == {4: ("right", 0)}
    table.do(c.EnterCard(place="seat4.2", card="Ah"))
    assert table.table.round.result.nets == {4: 50_00}


def test_a_removed_seat_raises_no_alarm(table):
    table.deal(1, 4)
    table.do(c.CorrectBets(seat=4, amounts={"ante": 0, "blind": 0}, reason="Nobody"))
    table.wait(4)
    assert table.alerts() == []
