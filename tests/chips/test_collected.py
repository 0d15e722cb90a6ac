"""Bets whose stake is collected, and payments on spots where no stake stays."""

from dataclasses import replace

import pytest

from dealer_assist.games import default_rules
from dealer_assist.table import commands as c
from dealer_assist.table.format.events import ChipsChanged
from dealer_assist.table.refusals import Refusal
from drivers.emulation.felt import Spot
from tests.support.jackpots import BOARD, HOUSE, NOTHING, STRAIGHT, STRAIGHT_FLUSH, jackpot_rules
from tests.support.tables import DEALER, MANAGER

JACKPOT = jackpot_rules(side_bets=["jackpot"])


@pytest.fixture
def locked(chip_table):
    """The house has queen high and a seven, which beats `NOTHING` and does not qualify."""

    def lock(*hands):
        table = chip_table(JACKPOT)
        table.cards |= {"board": BOARD, "house": HOUSE} | {
            f"seat{n}": hand for n, hand in enumerate(hands, 1)
        }
        table.deal(*range(1, len(hands) + 1), jackpot=5)
        return table

    return lock


def show_down(table, play=(), folds=()):
    for seat in play:
        table.bet(seat, play=10 * max(table.table.street.multiples))
    table.wait(1)
    table.to_last_street()
    table.tap(folds=folds)
    table.enter_cards()
    table.wait(1.5)


def test_a_collected_stake_may_come_back_as_change_but_no_chip_may_take_its_place(locked):
    table = locked(STRAIGHT, NOTHING)
    table.hands.collect(Spot(1, "ante"), table.felt.chips_on(Spot(1, "ante"))[:1])
    table.move((1, "jackpot"), (1, "ante"))
    table.take(2, "jackpot")
    table.wait(4)
    assert table.alerts() == []
    table.bet(2, jackpot=5)
    table.wait(3)
    assert table.alerts() == [("chips_added", 2, "jackpot", 5)]
    assert [change.stack.bet for change in table.recorded(ChipsChanged)] == ["ante"]


def test_a_fixed_prize_is_due_without_its_stake_and_may_hold_that_very_chip(locked):
    table = locked(STRAIGHT)
    stake = table.felt.take(Spot(1, "jackpot"))
    show_down(table, play=[1])
    table.pay(1, play=40, blind=10)
    with pytest.raises(Refusal):
        table.confirm()
    assert table.checks() == {1: ("underpaid", -150)}
    table.pay(1, jackpot=145)
    table.felt.put(Spot(1, "jackpot"), stake)
    table.wait(3)
    assert table.checks() == {1: ("right", 0)}


def test_a_stake_that_was_never_collected_is_a_loser_left(locked):
    table = locked(STRAIGHT)
    show_down(table, play=[1])
    stake = table.felt.chips_on(Spot(1, "jackpot"))
    table.pay(1, play=40, blind=10, jackpot=150)
    table.wait(2)
    with pytest.raises(Refusal):
        table.confirm()
    assert (table.checks(), table.table.round.checks[1].bets) == ({1: ("loser_left", 5)}, ("jackpot",))
    table.hands.collect(Spot(1, "jackpot"), stake)
    table.wait(3)
    assert table.checks() == {1: ("right", 0)}


def test_envy_is_due_at_a_seat_that_folded_and_the_meters_share_nowhere(locked):
    table = locked(NOTHING, STRAIGHT_FLUSH)
    table.take(1, "jackpot")
    table.take(2, "jackpot")
    show_down(table, play=[2], folds=(1,))
    table.take(1)
    table.do(c.CountStub(cards=41))
    table.service.command(c.SignPayout(seat=2), author=DEALER, approver=MANAGER)
    table.pay(2, play=40, blind=500)
    table.wait(5)
    with pytest.raises(Refusal):
        table.confirm()
    assert table.checks() == {2: ("right", 0), 1: ("underpaid", -1500)}
    table.pay(1, jackpot=1500)
    table.wait(3)
    table.confirm()
    assert table.table.last_record.result.prizes == {2: 5_000_20}


@pytest.mark.parametrize("leaves_the_ante", [False, True])
def test_a_lost_ante_still_gets_its_bonus(chip_table, leaves_the_ante):
    table = chip_table("three-card-poker")
    table.cards |= {"house": "9c 9d 9h", "seat1": "4c 5d 6h"}
    table.deal(1)
    show_down(table, play=[1])
    table.take(1, "play")
    if not leaves_the_ante:
        table.take(1, "ante")
        table.wait(3)
        with pytest.raises(Refusal):
            table.confirm()
        assert table.checks() == {1: ("underpaid", -10)}
        table.pay(1, ante=10)
    table.wait(3)
    assert table.checks() == {1: ("right", 0)}


def test_two_games_bets_lie_on_one_antenna_and_leave_no_chips_behind(chip_table):
    table = chip_table()
    table.close()
    config = table.emulated.config
    readers = tuple(
        reader.model_copy(
            update={"seats": {n: s | {"six_card": s["blind"]} for n, s in reader.seats.items()}}
        )
        for reader in config.readers
    )
    offers = config.offers | {"three": default_rules("three-card-poker")}
    table.emulated.config = replace(config, readers=readers, offers=offers)
    table.restart()
    table.bet(1, ante=10, blind=25)
    table.wait(3)
    table.do(c.ChangeGame(offer="three"))
    assert not table.service.view().secondary  # Nothing is to be entered by hand for want of a first scan.
    table.wait(3)
    assert table.seen() == {(1, "ante"): 10, (1, "six_card"): 25}
    table.move((1, "blind"), (5, "ante"))
    table.wait(4)
    table.tap()
    assert table.locked() == {(1, "ante"): 10, (5, "ante"): 25}

    table.service.command(c.VoidRound(reason="Misdeal"), author=DEALER, approver=MANAGER)
    table.readers[3].broken_antennas.add(Spot(7, "blind"))
    table.do(c.ChangeGame(offer="ultimate"))
    table.wait(5)
    assert "bets_by_hand" in [action.id for action in table.service.view().secondary]
