"""From the tap to the locked bets."""

import pytest

from dealer_assist.journal.database import StorageError
from dealer_assist.table import commands as c
from dealer_assist.table.format.events import DeviceChanged
from drivers.chips.emulator import modelled_scan_s
from drivers.emulation.felt import Spot
from drivers.emulation.wire import LINE_FAULTS
from tests.support.chip_tables import STRANGER
from tests.support.tables import SUPERVISOR


def test_the_picture_follows_the_felt_in_the_games_names(chip_table):
    table = chip_table("casino-holdem")
    table.bet(7, ante=30, side=1)
    table.wait(2)
    assert table.seen() == {(7, "ante"): 30, (7, "aa"): 1}
    assert len(table.service.runner.felt()) == 21
    table.take(7, "side")
    table.wait(2)
    assert table.seen() == {(7, "ante"): 30}


def test_chips_that_land_or_leave_just_before_the_tap_count_as_they_lie(table):
    table.bet(1, ante=10, blind=10, side=5)
    table.bet(2, ante=10, blind=10, side=5)
    table.wait(2)
    table.take(1, "side")
    table.move((2, "side"), (1, "side"))
    table.bet(5, ante=25, blind=25)
    table.tap()
    sides = {spot: amount for spot, amount in table.locked().items() if spot[1] == "bonus"}
    assert sides == {(1, "bonus"): 5}
    assert table.table.round.seats == (1, 2, 5)


def test_a_last_moment_chip_survives_a_missed_read(chip_table):
    table = chip_table()
    table.bet(7, ante=25, blind=25)
    table.tap()
    table.to_last_street()
    table.bet(7, play=25)
    table.take(7, "ante", "blind")  # So that the missed read can only befall this chip.
    table.readers[3].inject("missed_read")
    table.tap(folds=(7,))
    assert (table.locked()[7, "play"], table.injected()["missed_read"]) == (25, 1)


def test_a_close_takes_no_longer_than_two_scans(chip_table):
    table = chip_table()
    for seat in range(1, 8):
        table.bet(seat, ante=10, blind=10, side=5)
    table.wait(3)
    assert table.tap() <= 2 * 2 * sum(map(modelled_scan_s, (2, 2, 1, 0)))


def test_a_stack_of_several_pages_is_counted_whole(table):
    table.felt.put(Spot(1, "ante"), table.hands.tray.take({1_00: 40}))
    table.bet(1, blind=40)
    table.tap()
    assert table.locked() == {(1, "ante"): 40, (1, "blind"): 40}


@pytest.mark.parametrize("seed", range(4))
def test_bad_air_and_a_bad_line_lock_what_lies_on_the_felt(chip_table, seed):
    rates = {"missed_read": 0.1, "cross_read": 0.03, "partial_scan": 0.05, "air_error": 0.02}
    table = chip_table(seed=seed, rates=rates | {"antenna_fault": 0.02, "failed_selection": 0.02})
    for reader in table.readers:
        reader.wire.rates = dict.fromkeys(LINE_FAULTS, 0.003)
    for seat in range(1, 8):
        table.bet(seat, ante=17, blind=17, side=seat)
    table.wait(15)
    while not table.table.round.stage:
        table.tap()
    expected = {(seat, bet): 17 for seat in range(1, 8) for bet in ("ante", "blind")}
    assert table.locked() == expected | {(seat, "bonus"): seat for seat in range(1, 8)}
    table.wait(20)
    assert table.alerts() == []
    assert len(table.injected()) >= 11


def test_a_chip_seen_by_two_spots_keeps_its_earlier_one(table):
    table.bet(1, ante=10, blind=10)
    table.wait(2)
    table.felt.put(Spot(1, "side"), table.felt.chips_on(Spot(1, "ante"))[:1])
    table.tap()
    assert table.locked() == {(1, "ante"): 10, (1, "blind"): 10}


def test_one_chip_in_two_distant_places_is_an_alarm_and_holds_the_step(table):
    table.bet(1, ante=5, blind=5)
    table.wait(2)
    table.felt.put(Spot(6, "ante"), table.felt.chips_on(Spot(1, "ante")))
    table.bet(6, blind=5)
    table.wait(3)
    table.tap()
    assert table.held_for() == [("shared_chip", 1, "ante"), ("shared_chip", 6, "ante")]
    assert [alert[0] for alert in table.alerts()] == ["cloned_chip"]


def test_unknown_and_blocked_chips_are_flagged_at_once_and_once(table):
    table.bet(2, ante=25, blind=25)
    table.felt.put(Spot(3, "ante"), [STRANGER])
    table.wait(1.5)
    assert table.alerts() == [("unknown_chip", 3, "ante", 0)]
    table.service.chips.block(table.felt.chips_on(Spot(2, "blind")), "Stolen", SUPERVISOR)
    table.wait(1.5)
    table.do(c.Acknowledge(alert=1))
    table.tap()
    assert table.held_for() == [("blocked_chip", 2, "blind"), ("unknown_chip", 3, "ante")]
    assert table.alerts() == [("blocked_chip", 2, "blind", 25)]


def test_a_chip_that_is_blocked_again_is_flagged_again(table):
    table.bet(2, ante=25, blind=25)
    chips, uids = table.service.chips, table.felt.chips_on(Spot(2, "blind"))
    for alert in (1, 2):
        chips.block(uids, "Stolen", SUPERVISOR)
        table.wait(1.5)
        assert table.alerts() == [("blocked_chip", 2, "blind", 25)]
        table.do(c.Acknowledge(alert=alert))
        chips.unblock(uids, "Found", SUPERVISOR)


@pytest.mark.parametrize("reader", [0, 1], ids=["usb", "serial"])
def test_an_unplugged_reader_holds_the_step_at_once_and_heals(table, reader):
    seat = 2 * reader + 1
    table.bet(seat, ante=10, blind=10)
    table.wait(2)
    table.readers[reader].wire.unplug()
    assert table.tap() < 2
    assert {problem[:2] for problem in table.held_for()} == {("unread", seat), ("unread", seat + 1)}
    assert table.problems() == [f"The chip reader for seats {seat} and {seat + 1} is not connected."]
    table.readers[reader].wire.replug()
    table.wait(1)
    table.tap()
    assert table.locked() == {(seat, "ante"): 10, (seat, "blind"): 10}
    assert [bool(event.fault) for event in table.recorded(DeviceChanged)] == [True, False]


def test_a_silent_reader_is_given_up_within_seconds(table):
    table.deal(7)
    table.readers[3].wire.rates["deaf"] = 1
    assert table.tap() < 3.5
    assert table.held_for() == [("unread", 7, "play")]
    assert table.problems() == ["The chip reader for seat 7 does not answer."]


def test_a_reboot_only_delays_the_close(table):
    table.deal(7)
    table.bet(7, play=40)
    table.readers[3].inject("reboot")
    table.tap()
    assert table.locked()[7, "play"] == 40
    assert table.injected()["reboot"] == 1
    assert table.recorded(DeviceChanged) == []


@pytest.mark.parametrize("fault", ["broken antenna", "partial_scan", "failed_selection"])
def test_a_spot_that_cannot_be_read_is_never_taken_for_empty(table, fault):
    table.deal(7)
    table.bet(7, play=40)
    if fault == "broken antenna":
        table.readers[3].broken_antennas.add(Spot(7, "play"))
    else:
        table.readers[3].rates[fault] = 1
    table.tap()
    assert table.held_for() == [("unread", 7, "play")]
    assert table.problems() == ["Chips cannot be read at seat 7."]
    table.do(c.EnterBets(seat=7, amounts={"play": 40_00}))
    table.tap()
    table.readers[3].broken_antennas.clear()
    table.readers[3].rates.clear()
    table.wait(5)
    assert table.locked()[7, "play"] == 40
    assert (table.problems(), [alert[0] for alert in table.alerts()]) == ([], ["bets_by_hand"])


def test_a_close_goes_on_after_a_restart(table):
    table.bet(4, ante=10, blind=10)
    table.do(c.Tap())
    table.restart()
    table.wait(5)
    assert table.locked() == {(4, "ante"): 10, (4, "blind"): 10}


def test_a_close_that_could_not_be_stored_is_tried_again(table):
    table.bet(4, ante=10, blind=10)
    table.do(c.Tap())
    with table.service.store.reading() as db:
        db.execute("PRAGMA query_only = ON")
        with pytest.raises(StorageError):
            table.wait(5)
        db.execute("PRAGMA query_only = OFF")
    table.wait(1)
    assert table.locked() == {(4, "ante"): 10, (4, "blind"): 10}
