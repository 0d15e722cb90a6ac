from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from dealer_assist.app.serving import running
from dealer_assist.floor import registries, uplink
from dealer_assist.floor.messages import Rows
from dealer_assist.journal.marks import write_mark
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.broker import LocalBroker
from dealer_assist.table.format.registries import BadgeUse
from dealer_assist.table.refusals import Refusal
from drivers.clock import RealClock
from tests.support.badges import NUMBERS, Pad
from tests.support.floors import alerts, eventually, faults, floor, holds_all, open_link
from tests.support.tables import DEALER, MANAGER, PIN, SUPERVISOR, hand_table_config


@pytest.fixture
def linked(tmp_path, monkeypatch):
    monkeypatch.setattr(uplink, "BEAT_S", 0.2)
    pad = Pad(clock=RealClock())
    with TableService(hand_table_config(tmp_path)) as alone:
        alone.staff.add(DEALER, PIN)
        alone.staff.badges.enrol(DEALER.id, "0099887766")
    with LocalBroker(tmp_path / "broker") as broker, floor(tmp_path / "floor.db", open_link(broker)) as desk:
        config = replace(hand_table_config(tmp_path), floor=open_link(broker), badges=pad.config)
        for person in NUMBERS:
            desk.staff.add(person, PIN)
        with TableService(config, pad.surroundings) as t1:
            yield desk, t1, pad


def blocked(station):
    return {badge.holder: badge.blocked for badge in station.staff.badges.all()}


def test_a_badge_is_enrolled_at_a_table_and_blocked_from_either_end(linked):
    desk, t1, pad = linked
    kept = desk.staff.badges
    with running(t1), ThreadPoolExecutor() as pool:
        with pytest.raises(Refusal, match="table_silent"):
            kept.enrol_touched(SUPERVISOR.id, "T2", MANAGER)
        eventually(lambda: t1.touches.device.ready and "T1" in desk.collector.heartbeats)
        enrolling = pool.submit(kept.enrol_touched, SUPERVISOR.id, "T1", MANAGER)
        eventually(lambda: enrolling.done() or t1.touches._live())
        pad.emulator.touch(NUMBERS[SUPERVISOR])
        touched, typed = enrolling.result(), kept.enrol(DEALER.id, NUMBERS[DEALER], MANAGER)
        assert kept.identify(NUMBERS[SUPERVISOR]).id == touched.id
        eventually(lambda: kept.reach().arrived and holds_all(desk, t1))
    assert t1.staff.badges.identify(NUMBERS[DEALER]).id == typed.id
    assert t1.staff.badges.identify("0099887766") is None  # The floor could not have blocked it.

    kept.block(DEALER.id, "Lost", MANAGER)
    assert [lack.where for lack in kept.reach().lacks] == ["Still works at T1."]
    t1.staff.sign_in(DEALER, BadgeUse(id=typed.id, alone=False))
    t1.staff.badges.block(SUPERVISOR.id, "Stolen", MANAGER)
    with running(t1):
        eventually(lambda: len(alerts(desk)) == 2 and not t1.staff.badges.reach().lacks)
        assert blocked(desk) == blocked(t1) == {DEALER.id: True, SUPERVISOR.id: True}
        kept.unblock(touched.id, "Found", MANAGER)
        eventually(lambda: not blocked(t1)[SUPERVISOR.id])
    assert sorted(alerts(desk)) == [
        f"Test Manager blocked badge {touched.id} of Test Supervisor (201) at table T1 (Stolen). "
        "The floor has taken that over for all tables, and its console can undo it",
        f"badge {typed.id} of Test Dealer (101) was blocked, but before table T1 knew: 1 sign-in",
    ]
    assert faults(desk.journal) == faults(t1.config.journal) == []


def test_a_table_gets_the_badges_that_its_earlier_release_passed_over(linked, monkeypatch):
    desk, t1, _ = linked
    desk.staff.badges.enrol(DEALER.id, NUMBERS[DEALER], MANAGER)

    def parsed_without_badges(kind, data):
        return Rows.model_validate_json(data).model_copy(update={"badges": ()})

    with monkeypatch.context() as earlier:
        earlier.setattr(registries, "parsed", parsed_without_badges)
        with running(t1):
            eventually(lambda: desk.staff.badges.reach().arrived)
    assert blocked(t1) == {}
    with t1.store.transaction() as db:
        write_mark(db, registries._CAUGHT_UP, None)
    with running(t1):
        eventually(lambda: blocked(t1) == {DEALER.id: False}, 20)
