"""Tables and a collector at work, with the shipped broker configs."""

import asyncio
from contextlib import ExitStack, contextmanager

import pytest

from dealer_assist.files.floor_section import FloorLink
from dealer_assist.floor.broker import BrokerError, connected
from dealer_assist.table import commands as c
from dealer_assist.table.format.stacks import Chip, Stack
from dealer_assist.table.readings import ChipsCounted
from dealer_assist.table.refusals import Forbidden
from tests.support.floors import eventually, floor, holds_all, opened, play, pull, push, table, tile
from tests.support.pit import served, visitor
from tests.support.tables import AUDITOR, DEALER, MANAGER, PIN, STAFF, SUPERVISOR, play_by_hand

UID = "E004015000000001"


def test_a_table_can_publish_only_as_itself(tmp_path, secured, caplog):
    async def refused(subject):
        async with connected(secured.link("T1"), "T1") as client:
            await client.publish(subject, b"{}")
            # The first ping can overtake the message, which is written by another task.
            await client.flush()
            await client.flush()
            return "permissions violation" in str(client.last_error)

    path = play(tmp_path / "T1.db", "T1", 1)
    with pytest.raises(BrokerError, match="no stream JOURNAL yet"):
        push(path, secured.link("T1"))
    pull(tmp_path / "floor.db", secured.link("floor"))
    assert push(path, secured.link("T1")).entries
    assert "eof_received" not in caplog.text
    with pytest.raises(BrokerError, match=r'permissions violation for publish to "journal\.t2'):
        push(play(tmp_path / "T2.db", "T2", 1), secured.link("T1"))
    others = ("table.T2.status", "floor.T2.order", "registry.rows", "$JS.API.STREAM.DELETE.JOURNAL")
    assert [asyncio.run(refused(subject)) for subject in (*others, "table.T1.status")] == [True] * 4 + [False]


def test_the_broker_needs_the_password_and_the_table_needs_the_certificate(tmp_path, secured, broker):
    path, section = play(tmp_path / "T1.db", "T1", 1), secured.section("T1")
    with pytest.raises(BrokerError, match=r"(?i)authorization"):
        push(path, FloorLink(**section | {"password": "a guess"}))
    with pytest.raises(BrokerError, match=r"(?i)certificate"):
        push(path, FloorLink(**section | {"ca": None}))
    with pytest.raises(BrokerError, match=r"(?i)secure"):
        push(path, FloorLink(**section | {"servers": f"tls://127.0.0.1:{broker.port}"}))


def test_the_floor_acknowledges_and_approves_with_the_tables_own_roles(tmp_path, secured):
    with (
        floor(tmp_path / "floor.db", secured.link("floor")) as desk,
        table(tmp_path, "T1", secured.link("T1")) as t1,
    ):
        for person in STAFF:
            desk.staff.add(person, PIN)
        eventually(lambda: len(t1.staff.people()) == len(STAFF))
        opened(t1).command(c.CallSupervisor(reason="Fill needed"), author=DEALER)
        t1.command(c.Fill(count={5_00: 20}), author=DEALER, ask_pit=True)
        seen = eventually(lambda: (each := tile(desk, "T1")) and each.asks and each)
        approve = c.AnswerAsk(ask=seen.asks[0].id, approve=True)
        for person in (AUDITOR, DEALER):
            with pytest.raises(Forbidden):
                desk.command("T1", approve, person, person.id)
        with pytest.raises(Forbidden):
            desk.command("T1", c.VoidRound(reason="From afar"), MANAGER, "void")
        desk.command("T1", approve, SUPERVISOR, "approve")
        desk.command("T1", c.Acknowledge(alert=seen.alerts[0].id), SUPERVISOR, "acknowledge")
        assert (t1.runner.table.tray.fills, t1.runner.table.alerts) == (100_00, {})


def test_the_floors_console_shows_finds_and_acts_for_all_tables(tmp_path, link):
    with (
        floor(tmp_path / "floor.db", link) as desk,
        table(tmp_path, "T1", link) as t1,
        table(tmp_path, "T2", link) as t2,
        served(desk) as url,
    ):
        desk.staff.add(SUPERVISOR, PIN)
        desk.chips.enrol({UID: 25_00})
        for service in (t1, t2):
            play_by_hand(opened(service))
        t2.command(c.CallSupervisor(reason="Fill needed"), author=DEALER)
        eventually(lambda: t2.staff.people() and holds_all(desk, t1, t2) and tile(desk, "T2").alerts)
        with visitor(url, SUPERVISOR) as pit:
            board = eventually(lambda: "Fill needed" in (text := pit.get("/").text) and text)
            assert board.index('id="tile-T2"') < board.index('id="tile-T1"')
            assert {each["table"] for each in pit.get("/pit/api/rounds").json()["rounds"]} == {"T1", "T2"}
            for alert in tile(desk, "T2").alerts:
                assert pit.post("/live/acknowledge", data={"table": "T2", "alert": alert.id}).is_redirect
            assert t2.runner.table.alerts == {}
            assert pit.post("/rounds/T2/1/notes", data={"text": "Seen from afar"}).is_redirect
            eventually(lambda: "Seen from afar" in pit.get("/rounds/T2/1").text)
            assert pit.post("/chips", data={"uid": UID, "reason": "Stolen", "block": True}).is_redirect
            eventually(lambda: t1.chips.chip(UID).status == t2.chips.chip(UID).status == "blocked")
            assert "does not answer" in pit.post("/rounds/T9/1/review").text


def test_reports_warn_of_a_table_that_the_floor_has_lost_touch_with(tmp_path, link):
    with floor(tmp_path / "floor.db", link) as desk, table(tmp_path, "T1", link) as t1, served(desk) as url:
        desk.staff.add(SUPERVISOR, PIN)
        with visitor(url, SUPERVISOR) as pit:

            def warned(query=""):
                page, export = (pit.get(f"/reports/days{part}{query}") for part in ("", "/csv"))
                return "not up to date with T2" in page.text, "INCOMPLETE" in str(export.headers)

            with table(tmp_path, "T2", link) as t2:
                for service in (t1, t2):
                    play_by_hand(opened(service))
                eventually(lambda: holds_all(desk, t1, t2) and warned() == (False, False))
            eventually(lambda: warned() == (True, True))
            assert warned("?table=T1") == (False, False)


def lock_the_chip(service):
    chips = {(1, "ante"): (Chip(uid=UID, value=25_00),)}
    service.command(c.Tap(), author=DEALER)
    stacks = [
        Stack(seat=seat, bet=bet, amount=25_00 * ((seat, bet) in chips), chips=chips.get((seat, bet), ()))
        for seat, bet in service.runner.table.open_spots
    ]
    service.runner.submit(ChipsCounted(stacks=stacks))


def finish(service):
    for place, card in zip(("board.1", "board.2", "board.3"), ("2c", "3c", "4c"), strict=True):
        service.command(c.EnterCard(place=place, card=card), author=DEALER)
    service.command(c.Tap(folds=(1,)), author=DEALER)
    service.runner.submit(ChipsCounted(stacks=(Stack(seat=1, bet="call", amount=0),)))
    service.command(c.VoidRound(reason="Enough"), author=DEALER, approver=SUPERVISOR)


@contextmanager
def two_tables(tmp_path, link=None):
    with ExitStack() as stack:
        options = {"game": "casino-holdem", "chip_readers": True}
        yield [opened(stack.enter_context(table(tmp_path, name, link, **options))) for name in ("T1", "T2")]


def test_one_chip_at_two_tables_raises_one_alert_while_they_play(tmp_path, link):
    with floor(tmp_path / "floor.db", link) as desk, two_tables(tmp_path, link) as tables:
        for service in tables:
            lock_the_chip(service)
        [alert] = eventually(lambda: tile(desk, "floor").alerts)
        assert alert.text.endswith(f"{UID} at table T1 (round 1) and table T2 (round 1)")
        with pytest.raises(Forbidden):
            desk.command("floor", c.Acknowledge(alert=alert.id), DEALER, "a")
        desk.command("floor", c.Acknowledge(alert=alert.id), SUPERVISOR, "b")
        for service in tables:
            finish(service)
        eventually(lambda: holds_all(desk, *tables))
        assert tile(desk, "floor").alerts == ()


@pytest.mark.parametrize(("steps", "alerts"), [("1 2 1 2", 1), ("1 1 2 2", 0)])
def test_one_chip_at_two_tables_is_found_in_their_backlog(tmp_path, link, steps, alerts):
    with two_tables(tmp_path) as tables:
        for minute, step in enumerate(steps.split()):
            service = tables[int(step) - 1]
            service.runner.now_ms = lambda minute=minute: 1_800_000_000_000 + minute * 60_000
            (finish if service.runner.table.round.begun else lock_the_chip)(service)
    for service in tables:
        push(service.config.journal, link)
    assert len(pull(tmp_path / "floor.db", link).faults) == alerts
