import pytest

from tests.support.practice import ACES_UP, sitting


@pytest.fixture
def at(tmp_path):
    with sitting(tmp_path) as at:
        at.alone(ACES_UP)
        at.bet(ante=5, blind=5)
        yield at


def state_of(at, fault):
    return next(each.state for each in at.view.faults if each.id == fault)


def test_a_shuffler_fault_blocks_the_deal_until_it_is_switched_off(at):
    at.switch("cards.door_open")
    at.wait(lambda: "deal" not in at.live)
    assert at.view.headline == "Shuffler needs attention"
    at.switch("cards.door_open", on=False)
    at.wait(lambda: "deal" in at.live)
    assert at.finish().flags == ()


def test_a_cheat_waits_for_the_lock_and_is_caught(at):
    at.switch("cheats.chip_added")
    assert state_of(at, "cheats.chip_added") == "waiting"
    at.press("deal")
    at.wait(lambda: at.kiosk.alerts)
    assert [alert.text for alert in at.kiosk.alerts] == ["Seat 4: 5 added to Ante after the lock"]
    assert at.finish().deal.seats[0].bets["ante"] == 5_00
    assert state_of(at, "cheats.chip_added") == "off"


def test_a_wrong_payout_holds_the_round_until_it_is_mended(at):
    at.switch("payouts.overpaid")
    at.press("deal", "bet-4", "new-game")
    at.wait(lambda: at.view.headline == "Mend the payout at seat 4")
    assert at.live == {"way-on"}
    at.press("way-on", "new-game")
    at.wait(lambda: at.view.round == 2)
    assert at.ended.nets == {4: 25_00}


@pytest.mark.parametrize("fault", ["readers.unplug", "readers.broken_antenna", "cards.unplug", "cards.jam"])
def test_a_round_ends_with_a_device_that_stays_broken(at, fault):
    at.switch(fault)
    at.rest(6)
    assert not all(device.ok for device in at.kiosk.devices)
    assert at.finish().status == "settled"


def test_a_bet_that_holds_the_tap_can_be_mended(at):
    at.switch("bets.unknown_chip")
    at.press("deal")
    at.wait(lambda: at.view.way_on)
    assert (at.view.headline, at.view.way_on.label) == ("Check seat 4", "Mend the bet")
    assert at.finish().status == "settled"
