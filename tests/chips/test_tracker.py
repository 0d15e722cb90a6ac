"""The tracker alone, scan by scan."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

from dealer_assist.table.format.registries import ChipRating
from dealer_assist.tracking.tracker import Scan, Spot, Tracker

ANTE, BLIND, FAR = PLACES = Spot(1, "ante"), Spot(1, "blind"), Spot(5, "ante")


def see(tracker, place, uids, times=1, complete=True):
    """Each letter is a chip. Gives the chips that then count there."""
    for _ in range(times):
        tracker.see(place, Scan(frozenset(uids), complete, tracker.moment, 0))
    return "".join(sorted(tracker.states[place].uids))


def test_a_chip_counts_after_three_hits_and_is_gone_after_five_misses():
    tracker = Tracker(PLACES)
    assert [see(tracker, ANTE, "a") for _ in range(3)] == ["", "", "a"]
    assert [see(tracker, ANTE, "") for _ in range(5)] == ["a", "a", "a", "a", ""]


def test_a_chip_that_came_from_afar_and_drops_out_at_once_is_waited_for():
    tracker = Tracker(PLACES)
    see(tracker, ANTE, "a", 3)
    see(tracker, ANTE, "", 4)
    see(tracker, FAR, "a", 3)
    see(tracker, ANTE, "")
    assert tracker.states[FAR].uids == {"a"}
    assert (see(tracker, FAR, "", 5), tracker.states[FAR].may_return) == ("", {"a"})


def test_a_clone_that_is_missed_in_every_other_scan_is_no_cross_read():
    tracker = Tracker(PLACES, {"a": ChipRating(reads=40, gaps=20, dropouts=0, dropout_ms=0, faint=True)})
    see(tracker, ANTE, "a", 3)
    for _ in range(4):
        see(tracker, FAR, "a")
        see(tracker, FAR, "")
        see(tracker, ANTE, "a")
    assert tracker.clones == {"a"}


def test_a_chip_that_shows_twice_with_a_gap_seems_weak_but_one_that_passes_does_not():
    tracker = Tracker(PLACES)
    for uids in ("ab", "b", "", "a", "", "", "", "", ""):
        see(tracker, ANTE, uids)
    assert {uid: trace.seems_weak for uid, trace in tracker.states[ANTE].absent.items()} == {
        "a": True,
        "b": False,
    }


def test_a_partial_scan_adds_chips_but_never_removes_one():
    tracker = Tracker(PLACES)
    see(tracker, ANTE, "a", 3)
    assert see(tracker, ANTE, "b", 50, complete=False) == "ab"


def test_a_spot_is_unread_until_scans_agree_and_again_after_a_fault():
    tracker = Tracker(PLACES)
    see(tracker, ANTE, "a", 2)
    assert not tracker.states[ANTE].read
    see(tracker, ANTE, "a")
    assert tracker.states[ANTE].read
    assert tracker.lose(ANTE) == [ANTE]
    assert not tracker.states[ANTE].read


def test_a_cross_read_that_comes_first_does_not_take_the_chip():
    tracker = Tracker(PLACES)
    see(tracker, BLIND, "a")
    assert (see(tracker, ANTE, "a", 3), see(tracker, BLIND, "")) == ("a", "")
    assert tracker.states[BLIND].calm


def test_a_moved_chip_never_counts_twice():
    tracker = Tracker(PLACES)
    see(tracker, ANTE, "a", 3)
    assert see(tracker, FAR, "a", 10) == ""
    see(tracker, ANTE, "", 5)
    assert (tracker.lies_on("a"), tracker.clones) == ([FAR], set())


def test_a_new_chip_that_two_spots_see_alike_is_left_to_the_dealer():
    tracker = Tracker(PLACES)
    for _ in range(6):
        see(tracker, ANTE, "a")
        see(tracker, BLIND, "a")
    assert (tracker.lies_on("a"), tracker.clones) == ([ANTE, BLIND], set())


def test_poor_readers_are_believed_later():
    tracker, random = Tracker(PLACES), Random(1)
    assert tracker.scans_to_trust == 2
    for _ in range(500):
        see(tracker, ANTE, [uid for uid in "abcdefghij" if random.random() > 0.12])
    assert tracker.scans_to_trust == 4
    see(tracker, ANTE, "a", 20)
    assert see(tracker, ANTE, "", 7) == "a"


@given(st.lists(st.tuples(st.sampled_from(PLACES), st.text("abcd", max_size=4), st.booleans()), max_size=60))
def test_after_any_scans_good_ones_bring_the_truth_back(history):
    tracker, truth = Tracker(PLACES), {ANTE: "ab", BLIND: "c", FAR: ""}
    for place, uids, complete in history:
        see(tracker, place, uids, complete=complete)
    for _ in range(6):
        for place, uids in truth.items():
            see(tracker, place, uids)
    assert {place: see(tracker, place, uids) for place, uids in truth.items()} == truth
    assert all(
        spot.calm and spot.read and spot.traces.keys() == spot.uids for spot in tracker.states.values()
    )
    assert not tracker.clones
