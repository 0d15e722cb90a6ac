"""Errors that belong to a chip or a place: weak chips, a bleed into a neighbour, a hand, a poor antenna."""

from contextlib import suppress

import pytest

from benchmarks import chip_rounds
from dealer_assist.pit.source import TablePit
from dealer_assist.registries.weak_chips import weak_chips
from dealer_assist.table import commands as c
from dealer_assist.table.format.events import AlertRaised, StepClosing
from dealer_assist.table.refusals import Refusal, StillChecking
from dealer_assist.table.rows import parse_command
from drivers.emulation.felt import Bleed, Fading, Faint, Spot
from tests.support.commands import json_lines, run
from tests.support.journals import faults_in
from tests.support.pit import served, visitor
from tests.support.tables import PIN, SUPERVISOR

ANTE, BONUS, PLAY = Spot(7, "ante"), Spot(7, "side"), Spot(7, "play")
BETS = {(7, "ante"): 10, (7, "blind"): 10}
WITH_BONUS = BETS | {(7, "bonus"): 5}
SILENT = Faint(1.0)


@pytest.fixture
def table(table):
    """Only the reader of seat 7 runs once the others have read their spots, which saves time."""
    table.emulated._devices = table.service.devices[-1:]
    table.tap = lambda folds=(), tap=table.tap: with_all_readers(table, tap, folds)
    return table


def with_all_readers(table, act, *arguments):
    table.emulated._devices = table.service.devices
    try:
        return act(*arguments)
    finally:
        table.emulated._devices = table.service.devices[-1:]


def weak_bonus(table, weakness):
    table.bet(7, ante=10, blind=10, side=5)
    [uid] = table.felt.chips_on(BONUS)
    table.felt.weak[uid] = weakness
    return uid


def silenced_bonus(table):
    """A chip that has dropped out once, and is now silent for longer."""
    uid = weak_bonus(table, Faint(0))
    for weakness, seconds in ((Faint(0), 2), (SILENT, 1.5), (Faint(0), 1), (SILENT, 0)):
        table.felt.weak[uid] = weakness
        table.wait(seconds)
    table.wait(1)
    return uid


def answer(table, label):
    [action] = (each for each in table.service.view().secondary if each.label == label)
    table.do(parse_command(action.command))
    assert with_all_readers(table, table.wait, 10, lambda: table.table.phase != "closing")


def listed(table):
    with table.service.store.reading() as db:
        return [chip.uid for chip in weak_chips(db)]


@pytest.mark.parametrize("weakness", [Faint(), Fading()], ids=["faint", "fading"])
def test_a_weak_chip_is_locked_raises_no_alert_and_is_listed_but_cannot_be_pinched(table, weakness):
    uid = weak_bonus(table, weakness)
    table.wait(5)
    table.tap()
    table.enter_cards()
    table.wait(30)
    assert (table.locked(), table.alerts(), listed(table)) == (WITH_BONUS, [], [uid])
    table.take(7, "side")
    table.wait(3)
    assert table.alerts() == [("chips_removed", 7, "bonus", 5)]


def test_a_tap_during_a_chips_first_dropout_waits_for_it(table):
    uid = weak_bonus(table, Faint(0))
    table.wait(2)
    table.felt.weak[uid] = SILENT
    table.do(c.Tap())
    with_all_readers(table, table.wait, 1.5)
    del table.felt.weak[uid]
    with_all_readers(table, table.wait, 1)
    assert table.locked() == WITH_BONUS


def test_a_chip_with_longer_dropouts_is_waited_for_longer(table):
    weak_bonus(table, Fading(silent_s=3))
    table.wait(33)
    table.tap()
    table.enter_cards()
    table.wait(20)
    assert (table.locked(), table.alerts()) == (WITH_BONUS, [])


@pytest.mark.parametrize(("label", "locked"), [("Bonus is 5", WITH_BONUS), ("No Bonus", BETS)])
def test_the_dealer_answers_in_one_tap_and_on_the_record(table, label, locked):
    uid = silenced_bonus(table)
    table.tap()
    assert table.service.view().prompt.cue == "Seat 7: is the Bonus 5?"
    with pytest.raises(Refusal):
        table.do(c.Tap(answer=100_00))
    answer(table, label)
    assert table.locked() == locked
    said = table.recorded(StepClosing)[-1].answer
    assert ([chip.uid for chip in said.chips], said.there) == ([uid], locked == WITH_BONUS)
    table.wait(1)
    assert table.alerts() == []
    table.wait(3)  # The dealer's word does not stand for a chip that never shows again.
    assert table.alerts() == [("chips_removed", 7, "bonus", 5)] * said.there


def test_a_client_that_only_taps_is_not_stuck_even_across_a_restart(table):
    silenced_bonus(table)
    table.tap()
    table.restart()
    table.wait(1)
    assert table.service.view().primary.command == {"type": "tap"}
    table.tap()
    assert (table.locked(), table.recorded(StepClosing)[-1].answer.there) == (BETS, None)


@pytest.mark.parametrize("seen", [0.5, 1.0])
def test_a_lasting_bleed_is_asked_about_only_where_both_spots_see_alike(table, seen):
    table.felt.bleeds[ANTE] = Bleed(BONUS, seen)
    table.bet(7, ante=10, blind=10, side=5)
    table.wait(5)
    table.tap()
    if seen == 1:
        answer(table, "Ante is 10")
    table.enter_cards()
    table.hands.change(BONUS)
    table.wait(8)
    assert (table.locked(), table.alerts()) == (WITH_BONUS, [])


def test_a_hand_over_a_spot_raises_no_alert_and_marks_no_chip(table):
    table.deal(7)
    for _ in range(4):
        table.felt.covered[ANTE] = table.emulated.now(), table.emulated.now() + 1.5
        table.wait(3)
    assert (table.alerts(), listed(table)) == ([], [])


def test_a_hand_over_a_later_seats_losing_bet_accuses_no_earlier_seat(chip_table):
    table = chip_table()
    table.to_showdown(3, 2)
    table.felt.covered[Spot(2, "ante")] = table.emulated.now(), table.emulated.now() + 1.5
    table.wait(5)
    assert (table.alerts(), table.checks()) == ([], {})


def test_a_poor_antenna_reads_on_and_the_dealer_confirms_its_bet(table):
    table.readers[3].detuned_antennas.add(ANTE)
    table.bet(7, ante=10, blind=10)
    table.wait(4)
    assert (table.seen(), table.problems()) == (BETS, ["An antenna at seat 7 reads poorly."])
    table.tap()
    answer(table, "Ante is 10")
    table.felt.weak[table.felt.chips_on(ANTE)[0]] = SILENT
    table.wait(8)
    assert (table.locked(), table.alerts()) == (BETS, [])
    table.felt.weak.clear()
    table.readers[3].detuned_antennas.clear()
    table.wait(2)
    assert (table.problems(), table.alerts()) == ([], [])


def test_what_is_learnt_outlives_a_restart_and_is_listed_until_the_chip_is_blocked(table, tmp_path):
    uid, journal = weak_bonus(table, Faint()), table.emulated.config.journal
    table.wait(20)
    table.tap()
    table.felt.weak[uid] = SILENT
    table.restart()
    table.wait(1.5)
    table.felt.weak[uid] = Faint()
    table.wait(2)
    assert table.alerts() == []
    assert table.service._watch._lookout._tracker.reliability.of(uid).weak
    assert faults_in(journal) == []

    config = tmp_path / "table.toml"
    config.write_text(f'table = "sim"\njournal = "{journal}"\nrules = "ultimate"\n')
    [row] = json_lines(run("chips", "weak", "--config", config, "--json").stdout)
    assert (row["uid"], row["value"], row["faint"]) == (uid, "5.00", True)
    assert "Missed in" in run("chips", "weak", "--config", config).stdout
    table.service.staff.add(SUPERVISOR, PIN)
    with served(TablePit(table.service)) as url, visitor(url, SUPERVISOR) as session:
        assert "1 weak chip to replace" in session.get("/chips").text
    table.service.chips.block([uid], "Replaced", SUPERVISOR)
    assert run("chips", "weak", "--config", config).stdout == "No chip in play is known to be weak.\n"


def test_a_chip_that_reads_well_again_leaves_the_list(table):
    uid = weak_bonus(table, Faint())
    table.wait(20)
    assert listed(table) == [uid]
    table.felt.weak.clear()
    assert table.wait(300, until=lambda: not table.service._watch._lookout._tracker.reliability.of(uid).weak)
    assert listed(table) == []


def test_a_slice_of_the_benchmark(tmp_path):
    tally = chip_rounds.play(tmp_path, "casino-holdem", None, 5, weak=True)
    assert [each.name for each in chip_rounds.judge("weak", [tally]) if not each.met] == []
    assert tally.listed[False] == 0


def test_an_answer_is_asked_for_again_once_the_step_was_held_for_something_else(table):
    silenced_bonus(table)
    table.bet(7, blind=5)
    table.tap()
    answer(table, "Bonus is 5")
    table.take(7, "side", "blind")
    table.bet(7, blind=10)
    table.wait(7)
    table.tap()
    answer(table, "No Bonus")
    assert table.locked() == BETS


def silenced_play(table, *seats):
    """At the last street, with a question about it."""
    for seat in (7, *seats):
        table.bet(seat, ante=5, blind=5)
    table.tap()
    table.enter_cards()
    table.to_last_street()
    table.bet(7, play=5)
    [uid] = table.felt.chips_on(PLAY)
    table.felt.weak[uid] = Faint()
    table.wait(8)
    table.felt.weak[uid] = SILENT
    table.wait(4)
    table.tap(folds=(7, *seats))


def test_no_seat_is_folded_for_a_weak_chip_but_one_that_never_shows_is_reported(table):
    silenced_play(table)
    answer(table, "Play is 5")
    assert (table.locked()[7, "play"], table.table.folded) == (5, ())
    table.enter_cards()
    assert table.table.is_paying
    table.wait(7)
    assert table.alerts() == [("chips_removed", 7, "play", 5)]


def test_the_question_goes_with_a_seat_that_is_taken_out(table):
    silenced_play(table, 6)
    table.do(c.CorrectBets(seat=7, amounts={"ante": 0, "blind": 0}, reason="Not playing"))
    assert "Seat 7" not in table.service.view().prompt.cue


def test_an_answer_that_the_readers_contradict_holds_the_step_once(table):
    uid = silenced_bonus(table)
    table.tap()
    del table.felt.weak[uid]
    table.wait(1)
    answer(table, "No Bonus")
    assert table.service.view().prompt.details == (
        "Seat 7: Bonus now counts 5, not 0 as answered: look again",
    )
    table.tap()
    assert table.locked() == WITH_BONUS


def faint_bonus_at_the_showdown(table):
    uid = weak_bonus(table, Faint())
    table.wait(8)
    table.tap()
    table.enter_cards()
    table.bet(7, play=40)
    table.wait(2)
    table.to_last_street()
    table.tap()
    return uid


def test_a_weak_chip_that_is_pinched_just_before_the_result_is_reported(table):
    faint_bonus_at_the_showdown(table)
    table.take(7, "side")
    table.wait(1.4)
    table.enter_cards()
    table.wait(7)
    assert table.alerts() == [("chips_removed", 7, "bonus", 5)]


@pytest.mark.parametrize("cause", ["dropout", "poor antenna"])
def test_nothing_hides_an_overpayment(chip_table, cause):
    table, blind = chip_table(), Spot(3, "blind")
    table.to_showdown(3)
    table.pay(3, ante=10, play=40, blind=5)
    if cause == "poor antenna":
        for reader in table.readers:
            reader.detuned_antennas.add(Spot(3, "ante"))
    table.wait(1.5)
    if cause == "dropout":
        chip = table.felt.take(blind, table.felt.chips_on(blind)[-1:])
        table.wait(1.2)
        with pytest.raises(StillChecking):
            table.do(c.Confirm())
        table.felt.put(blind, chip)
    with suppress(Refusal):
        table.confirm()
    assert table.table.round.checks[3].verdict == "overpaid"


def test_a_table_with_weak_chips_searches_the_side_spot_of_a_new_bet(table):
    weak_bonus(table, Faint())
    table.wait(20)
    table.take(7)
    table.wait(7)
    table.bet(7, ante=10, blind=10)
    lookout = table.service._watch._lookout
    assert table.wait(3, until=lambda: table.seen() == BETS)
    assert lookout.urgency(BONUS) > lookout.urgency(ANTE)
    table.wait(4)
    assert lookout.urgency(BONUS) == lookout.urgency(ANTE)


def test_a_faint_losing_bet_that_was_taken_is_not_called_left(chip_table):
    table = chip_table()
    table.to_showdown(2, side=5)
    [uid] = table.felt.chips_on(Spot(2, "side"))
    habits = table.service._watch._lookout._tracker.reliability.of(uid)
    habits.reads, habits.gaps, habits.faint, habits.weak = 100, 75, True, True
    table.take(2, "ante", "blind", "play")
    table.wait(3)
    table.take(2, "side")
    table.wait(0.5)
    table.confirm()
    assert table.recorded(AlertRaised) == []


def test_a_chip_that_was_glimpsed_but_never_counted_is_asked_about(table):
    uid = weak_bonus(table, SILENT)
    traces = table.service._watch._lookout._tracker.states[BONUS].traces
    for _ in range(3):
        table.felt.weak[uid] = Faint(0)
        assert table.wait(2, until=lambda: uid in traces and not traces[uid].misses)
        table.felt.weak[uid] = SILENT
        assert table.wait(2, until=lambda: uid not in traces)
    table.tap()
    assert table.service.view().prompt.cue == "Seat 7: is the Bonus 5?"


def test_a_faint_chip_that_is_swapped_for_a_higher_one_is_reported_before_it_is_known_to_be_gone(table):
    uid = weak_bonus(table, Faint(0.72))
    table.wait(30)
    table.tap()
    assert table.locked() == WITH_BONUS
    table.felt.take(BONUS, [uid])
    table.bet(7, side=25)
    table.wait(3, until=table.alerts)
    assert table.alerts() == [("chips_added", 7, "bonus", 25)]


def test_a_change_that_is_made_during_a_dropout_has_its_whole_second(table):
    table.bet(7, ante=10, blind=10, side=10)
    uid, _ = old = table.felt.chips_on(BONUS)
    for missed, seconds in ((0, 2), (1, 1.5), (0, 2), (1, 1.5), (0, 2)):
        table.felt.weak[uid] = Faint(missed)
        table.wait(seconds)
    table.tap()
    table.wait(2)
    table.felt.weak[uid] = SILENT
    table.wait(1)
    table.felt.put(BONUS, table.hands.tray.take({5_00: 2}))
    table.wait(0.8)
    table.felt.take(BONUS, old)
    table.wait(6)
    assert table.alerts() == []


def test_a_stack_that_is_carried_over_another_spot_to_be_changed_is_not_moved(table):
    table.deal(7)
    old = table.felt.take(ANTE)
    table.wait(0.4)
    table.felt.put(BONUS, old)
    table.wait(0.9)
    table.felt.take(BONUS, old)
    table.felt.put(ANTE, table.hands.tray.take({5_00: 2}))
    table.wait(5)
    assert table.alerts() == []


def test_a_weak_chip_that_goes_in_a_change_just_before_the_result_is_not_missed(table):
    uid = faint_bonus_at_the_showdown(table)
    table.felt.take(BONUS, [uid])
    table.felt.put(BONUS, table.hands.tray.take({5_00: 1}))
    table.wait(1.4)
    table.enter_cards()
    table.wait(8)
    assert table.alerts() == []
