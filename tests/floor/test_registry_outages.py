"""Accounts and chips while the floor and a table cannot hear each other."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from dealer_assist.app.serving import running
from dealer_assist.cli import reach as cli_reach
from dealer_assist.floor import intake, uplink
from dealer_assist.floor.messages import REGISTRY_STREAM, Status
from dealer_assist.floor.registries import held_by, receive_rows
from dealer_assist.journal.lookups import block_reason
from dealer_assist.pit.source import TablePit
from dealer_assist.registries.lock_outs import MAX_FAILURES
from dealer_assist.registries.repair import repair
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import SignedOut
from tests.floor.test_live_floor import UID, finish, lock_the_chip
from tests.support.commands import run
from tests.support.floors import alerts, ask_broker, eventually, faults, floor, holds_all, opened, table
from tests.support.journals import faults_in, forging
from tests.support.pit import served, visitor
from tests.support.tables import DEALER, MANAGER, PIN, RELIEF, SUPERVISOR, hand_table_config

SECOND = Person(id="302", name="Second Manager", role="manager")


@pytest.fixture(autouse=True)
def quick_heartbeat(monkeypatch):
    monkeypatch.setattr(uplink, "BEAT_S", 0.2)


def lacks(station):
    return [
        f"{lack.what}. {lack.where}"
        for registry in (station.staff, station.chips)
        for lack in registry.reach().lacks
    ]


def settled(desk, *tables):
    eventually(lambda: holds_all(desk, *tables) and desk.staff.reach().arrived and desk.chips.reach().arrived)
    eventually(lambda: holds_all(desk, *tables))


@contextmanager
def cut_off(folder, link):
    """A floor, and a table T1 that had its accounts and chip. It is online only inside `running`."""
    config = hand_table_config(folder, "casino-holdem", chip_readers=True)
    with floor(folder / "floor.db", link) as desk, TableService(replace(config, floor=link)) as t1:
        for person in (DEALER, RELIEF, SUPERVISOR, MANAGER, SECOND):
            desk.staff.add(person, PIN)
        desk.chips.enrol({UID: 25_00})
        with running(t1):
            settled(desk, t1)
        yield desk, t1


def test_a_table_is_named_until_it_has_each_change_and_then_tells_what_it_did(tmp_path, link):
    with cut_off(tmp_path, link) as (desk, t1), served(desk) as url, visitor(url, MANAGER) as pit:
        opened(t1)
        page = pit.post(f"/staff/{DEALER.id}/disable", follow_redirects=True).text
        assert "Still works at T1." in page and "at once" not in page and "is disabled" not in page
        page = pit.post(
            "/chips", data={"uid": UID, "reason": "Stolen", "block": True}, follow_redirects=True
        ).text
        assert "Still plays at T1." in page
        desk.staff.change(SUPERVISOR.id, role="dealer", by=MANAGER)
        desk.staff.disable(RELIEF.id, MANAGER)  # Who does nothing meanwhile.
        t1.staff.sign_in(DEALER)
        lock_the_chip(t1)
        finish(t1)
        with running(t1):
            settled(desk, t1)
            told = sorted(alerts(desk))
            assert [each.partition(", but before table T1 knew: ")[0] for each in told] == [
                "Test Dealer (101) was disabled",
                "Test Supervisor (201) got a lower role",
                f"chip {UID} was blocked",
            ]
            assert "1 sign-in and " in told[0] and told[0].endswith("steps in round 1")
            assert told[1].endswith("1 signature in round 1") and told[2].endswith("played in round 1")
            assert "Every table is up to date." in pit.get("/staff").text

            # What it did under a change that it knew is not told again.
            t1.staff.sign_in(SUPERVISOR)
            desk.staff.change(SUPERVISOR.id, name="Renamed", by=MANAGER)
            desk.chips.unblock([UID], "Found", MANAGER)
            for _ in range(MAX_FAILURES):
                with pytest.raises(SignedOut):
                    t1.staff.authenticate(SECOND.id, "0000")
            settled(desk, t1)
        assert len(alerts(desk)) == 3 and "Locked out at T1 until" in pit.get("/staff").text
    assert faults(tmp_path / "floor.db") == faults(t1.store.path) == []


def test_the_command_line_names_the_tables_with_the_collector_and_the_broker_down(
    tmp_path, broker, link, monkeypatch
):
    with cut_off(tmp_path, link):
        broker.kill()
    monkeypatch.setattr(cli_reach, "PATIENCE_S", 0)
    config = tmp_path / "floor.toml"
    config.write_text(f'journal = "floor.db"\n[collector]\n[floor]\nservers = ["{broker.url}"]\n')

    def as_manager(*arguments):
        return run(*arguments, "--config", config, "--as", MANAGER.id, stdin=f"{PIN}\n").stdout

    assert "Test Dealer (101) was disabled. Still works at T1." in as_manager("staff", "disable", DEALER.id)
    assert "Still plays at T1." in as_manager("chips", "block", UID, "--reason", "Stolen")
    assert "Still plays at T1." in run("chips", "list", "--config", config).stdout


def test_a_tables_own_block_reaches_the_floor_is_said_and_can_be_undone(tmp_path, link):
    with cut_off(tmp_path, link) as (desk, t1), table(tmp_path, "T2", link) as t2:
        t1.chips.block([UID], "Looks forged", SUPERVISOR)
        for person in (DEALER, RELIEF):
            t1.staff.disable(person.id, MANAGER)
        assert len(lacks(t1)) == 3 and all("at this table only" in lack for lack in lacks(t1))
        desk.staff.change(DEALER.id, name="Renamed", by=MANAGER)  # Later, but it lifts nothing.
        desk.staff.set_secret(RELIEF.id, PIN, MANAGER)
        with running(t1):
            eventually(lambda: not lacks(t1) and t2.chips.chip(UID).status == "blocked")
            settled(desk, t1, t2)
            taken = "The floor has taken that over for all tables, and its console can undo it"
            assert alerts(desk) == [
                f"Test Supervisor blocked chip {UID} at table T1 (Looks forged). {taken}",
                f"Test Manager disabled Renamed (101) at table T1. {taken}",
                "Test Manager disabled Test Relief (102) at table T1. "
                "The floor has changed it since, so that no longer holds",
            ]
            for station in (desk, t1, t2):
                assert [person.id for person, active in station.staff.people() if not active] == [DEALER.id]
            desk.chips.unblock([UID], "Genuine", SUPERVISOR)
            desk.staff.enable(DEALER.id, MANAGER)
            settled(desk, t1, t2)
        assert t1.chips.chip(UID).status == "valid" and t1.staff.authenticate(DEALER.id, PIN)
    # A floor journal that starts from nothing meets those entries again.
    with floor(tmp_path / "new.db", link) as new:
        eventually(lambda: holds_all(new, t1, t2))
        assert new.chips.chip(UID).status == "valid" and all(active for _, active in new.staff.people())
        assert alerts(new) == []


def test_what_the_floor_never_sent_does_not_wait_for_it(tmp_path, link):
    config = hand_table_config(tmp_path)
    with TableService(config) as alone:
        alone.staff.add(DEALER, PIN)
    with TableService(replace(config, floor=link)) as joined:
        joined.staff.disable(DEALER.id)
        assert lacks(joined) == []


def test_joining_a_floor_lifts_no_bar_and_the_floor_takes_them_over(tmp_path, link):
    config, early, found = hand_table_config(tmp_path), "E004015000000077", "E004015000000088"
    with floor(tmp_path / "floor.db", link) as desk:
        desk.chips.enrol({early: 25_00})
        with TableService(config) as alone:
            for person in (DEALER, MANAGER):
                alone.staff.add(person, PIN)
            alone.staff.disable(DEALER.id, MANAGER)
            alone.chips.enrol(dict.fromkeys((UID, early, found), 25_00))
            alone.chips.block([UID, early, found], "Stolen", MANAGER)
            alone.chips.unblock([found], "Found", MANAGER)
        for person in (MANAGER, DEALER):
            desk.staff.add(person, PIN)
        desk.chips.enrol({UID: 25_00, found: 25_00})
        with TableService(replace(config, floor=link)) as t1, running(t1):
            eventually(lambda: len(alerts(desk)) >= 2 and desk.chips.chip(UID).status == "blocked")
            settled(desk, t1)
            for station in (desk, t1):
                statuses = [station.chips.chip(uid).status for uid in (UID, early, found)]
                assert (statuses, (DEALER, False) in station.staff.people()) == (
                    ["blocked", "blocked", "valid"],
                    True,
                )
            assert all(text.startswith("Test Manager") and "taken that over" in text for text in alerts(desk))
            with served(TablePit(t1)) as url, visitor(url, MANAGER) as session:
                page = session.get("/chips", params={"uid": UID}).text
            assert (page.count("</b> by Test Manager"), page.count('"By">Test Manager')) == (1, 2)
            assert "by the floor:" not in page
            desk.chips.unblock([UID], "Found", MANAGER)
            desk.staff.enable(DEALER.id, MANAGER)
            eventually(lambda: t1.chips.chip(UID).status == "valid" and (DEALER, True) in t1.staff.people())
    assert faults_in(config.journal) == faults_in(desk.journal) == []


def test_a_floor_that_begins_again_from_nothing_lifts_no_bar(tmp_path, link):
    with cut_off(tmp_path, link) as (_, t1):
        t1.chips.block([UID], "Stolen", MANAGER)
        t1.staff.disable(DEALER.id, MANAGER)
        config = t1.config
    ask_broker(link, lambda js: js.delete_stream(REGISTRY_STREAM))
    with floor(tmp_path / "new.db", link) as new:
        for person in (MANAGER, DEALER):
            new.staff.add(person, PIN)
        new.chips.enrol({UID: 25_00})
        eventually(lambda: held_by(new.store) == new.runner.recorder.head)
        with TableService(config) as t1:
            ask_broker(link, lambda js: receive_rows(js, t1.runner, t1.chips))
            assert (t1.chips.chip(UID).status, (DEALER, False) in t1.staff.people()) == ("blocked", True)
            with running(t1):
                eventually(lambda: (DEALER, False) in new.staff.people())
                eventually(lambda: new.chips.chip(UID).status == "blocked")


def test_a_dismissed_manager_shuts_nobody_out_of_the_floor(tmp_path, link):
    with cut_off(tmp_path, link) as (desk, t1):
        desk.staff.disable(SECOND.id, MANAGER)
        t1.staff.disable(MANAGER.id, SECOND)
        with running(t1):
            settled(desk, t1)
        assert (MANAGER, True) in desk.staff.people()
        said, used = alerts(desk)
        assert "Second Manager is no manager now" in said and used.endswith("knew: 1 step")


def test_a_table_of_an_older_release_is_not_called_up_to_date(tmp_path, link, monkeypatch):
    monkeypatch.setattr(uplink, "Status", lambda registries, **older: Status(**older))
    with floor(tmp_path / "floor.db", link) as desk, table(tmp_path, "T1", link):
        desk.chips.enrol({UID: 25_00})
        assert "Not known for T1" in eventually(lambda: desk.chips.reach().untold)
        assert not desk.chips.reach().arrived


def test_a_block_that_an_earlier_release_collected_is_taken_over_once(tmp_path, link, monkeypatch):
    with cut_off(tmp_path, link) as (desk, t1):
        with monkeypatch.context() as earlier, running(t1):
            earlier.setattr(intake, "follow_change", lambda *_: [])
            t1.chips.block([UID], "Forged", SUPERVISOR)
            settled(desk, t1)
        with desk.store.transaction() as db:
            db.execute("DELETE FROM floor_marks WHERE name = 'bars followed'")
        for _ in range(2):
            desk.collector.intake.catch_up_on_bars()
        assert (desk.chips.chip(UID).status, len(alerts(desk))) == ("blocked", 1)


def test_a_slow_clock_hides_nothing_and_the_floors_reason_stands(tmp_path, link):
    with cut_off(tmp_path, link) as (desk, t1):
        desk.chips.block([UID], "Stolen", MANAGER)
        t1.chips.block([UID], "Looks odd", SUPERVISOR)
        real = t1.runner.now_ms
        t1.runner.now_ms = lambda: real() - 120_000
        desk.staff.disable(DEALER.id, MANAGER)
        t1.staff.sign_in(DEALER)
        with running(t1):
            settled(desk, t1)
        with desk.store.reading() as db:
            assert block_reason(db, UID) == "Stolen"
        kinds = {type(alert.cause).__name__ for alert in desk.runner.table.alerts.values()}
        assert "UsedMeanwhile" in kinds


def test_an_order_that_was_carried_out_is_not_called_undone_later(tmp_path, link):
    with cut_off(tmp_path, link) as (desk, t1):
        opened(t1)
        t1.command(c.CallSupervisor(reason="Seat 3"), author=DEALER)
        order = ("T1", c.Acknowledge(alert=t1.runner.table.last_id), SUPERVISOR, "a" * 32)
        with running(t1):
            settled(desk, t1)
            desk.command(*order)
        desk.command(*order)
        assert not t1.runner.table.alerts


def test_a_repaired_table_takes_from_the_floor_what_its_entries_cannot_give(tmp_path, link):
    with cut_off(tmp_path, link) as (desk, t1):
        t1.chips.block([UID], "Seen here", SUPERVISOR)
        t1.close()
        with forging(t1.store.path) as connection:
            connection.execute("UPDATE staff SET secret_hash = 'mine' WHERE id = ?", (MANAGER.id,))
            connection.execute("UPDATE chips SET blocked = 0, changed_ms = 0")
        assert repair(t1.store.path, desk.runner.now_ms()).without_pin == [MANAGER.id]
        with TableService(t1.config) as again, running(again):
            eventually(lambda: (MANAGER, True) in again.staff.people())
            settled(desk, again)
            assert again.staff.authenticate(MANAGER.id, PIN) and again.chips.chip(UID).status == "blocked"
    assert faults(tmp_path / "floor.db") == faults(t1.store.path) == []
