"""Tables and a collector at work, with the shipped broker configs."""

import asyncio
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from dealer_assist.floor.broker import BrokerError, connected, jetstream
from dealer_assist.floor.link import FloorLink
from dealer_assist.floor.messages import JOURNAL_STREAM
from dealer_assist.model import InputError
from dealer_assist.service.staff import SignedOut
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Forbidden, Refusal
from dealer_assist.table.readings import ChipsCounted
from dealer_assist.table.stacks import Chip, Stack
from tests.support.floors import SecuredBrokers, eventually, faults, floor, hashes, play, pull, push, table
from tests.support.tables import (
    AUDITOR,
    DEALER,
    MANAGER,
    OPENING_COUNT,
    PIN,
    STAFF,
    SUPERVISOR,
    play_by_hand,
)

UID = "E004015000000001"


@pytest.fixture
def secured(tmp_path):
    with SecuredBrokers(tmp_path, ["T1", "T2"]) as brokers:
        yield brokers


def opened(service):
    service.command(c.TakeTable(), author=DEALER)
    service.command(c.OpenTable(count=OPENING_COUNT), author=DEALER, approver=SUPERVISOR)
    return service


def tile(desk, name):
    return next((tile for tile in desk.tiles() if tile.table == name), None)


def floor_health(service):
    return next(device for device in service.view().devices if device.kind == "floor")


@contextmanager
def served(config):
    """The real command in a process of its own, ended by SIGKILL."""
    command = [Path(sys.executable).with_name("dealer-assist"), "serve", "--config", config]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "is served at" in process.stdout.readline()
            yield
        finally:
            process.kill()


def test_a_table_deals_on_without_the_broker_and_catches_up_by_itself(tmp_path, secured):
    with (
        floor(tmp_path / "floor.db", secured.link("floor")) as desk,
        table(tmp_path, "T1", secured.link("T1")) as t1,
    ):
        play_by_hand(opened(t1))
        eventually(lambda: hashes(desk.journal) == hashes(t1.config.journal) and floor_health(t1).ok)
        secured.nodes[0].kill()
        for _ in range(3):
            play_by_hand(t1)
        eventually(lambda: floor_health(t1).problem.startswith("No link to the floor"))
        eventually(lambda: tile(desk, "T1").link == tile(desk, "floor").link == "offline")
        with pytest.raises(Refusal, match="does not answer"):
            desk.command("T1", c.MarkReviewed(round=1), SUPERVISOR, "review")

        secured.nodes[0].start()
        eventually(lambda: hashes(desk.journal) == hashes(t1.config.journal) and floor_health(t1).ok)
        eventually(lambda: (tile(desk, "T1").link, tile(desk, "T1").view.round) == ("online", 5))
        assert tile(desk, "floor").alerts == ()
    assert faults(desk.journal) == []


def test_killing_the_broker_the_collector_and_a_table_in_mid_stream_loses_nothing(tmp_path, secured):
    tables = [play(tmp_path / "T1.db", "T1", 150), play(tmp_path / "T2.db", "T2", 150)]
    journal = play(tmp_path / "floor.db", "floor", 0)
    for name in ("T1", "T2"):
        head = f'table = "{name}"\njournal = "{name}.db"\nrules = "ultimate"\nport = 0\n'
        (tmp_path / f"{name}.toml").write_text(head + secured.toml(name))
    (tmp_path / "floor.toml").write_text(
        'journal = "floor.db"\nport = 0\n[collector]\n' + secured.toml("floor")
    )

    def until_more_arrive():
        held = len(hashes(journal))
        eventually(lambda: len(hashes(journal)) > held)

    with served(tmp_path / "floor.toml"), served(tmp_path / "T1.toml"):
        until_more_arrive()
    with served(tmp_path / "T2.toml"), served(tmp_path / "floor.toml"), served(tmp_path / "T1.toml"):
        secured.nodes[0].kill()
        secured.nodes[0].start()
        eventually(lambda: hashes(journal) == hashes(*tables))
    assert faults(journal) == []


def test_the_floor_goes_on_when_one_node_of_three_is_killed(tmp_path):
    async def leader():
        async with connected(brokers.link("floor"), "test") as client:
            return (await jetstream(client).stream_info(JOURNAL_STREAM)).cluster.leader

    with (
        SecuredBrokers(tmp_path, ["T1"], nodes=3) as brokers,
        floor(tmp_path / "floor.db", brokers.link("floor"), collector={"replicas": 3}) as desk,
        table(tmp_path, "T1", brokers.link("T1")) as t1,
    ):
        play_by_hand(opened(t1))
        eventually(lambda: hashes(desk.journal) == hashes(t1.config.journal))
        doomed = brokers.nodes[int(asyncio.run(leader())[-1]) - 1]
        play_by_hand(t1)
        doomed.kill()
        play_by_hand(t1)
        eventually(lambda: hashes(desk.journal) == hashes(t1.config.journal))
    assert faults(desk.journal) == []


def test_a_table_resends_what_a_new_floor_and_a_new_stream_lack(tmp_path, broker, link):
    async def lose_the_stream():
        async with connected(link, "test") as client:
            await jetstream(client).delete_stream(JOURNAL_STREAM)

    with table(tmp_path, "T1", link) as t1:
        play_by_hand(opened(t1))
        with floor(tmp_path / "lost.db", link) as desk:
            eventually(lambda: hashes(desk.journal) == hashes(t1.config.journal))
        asyncio.run(lose_the_stream())
        with floor(tmp_path / "new.db", link) as desk:
            eventually(lambda: hashes(desk.journal) == hashes(t1.config.journal))


def test_a_table_can_publish_only_as_itself(tmp_path, secured):
    async def refused(subject):
        async with connected(secured.link("T1"), "T1") as client:
            await client.publish(subject, b"{}")
            await client.flush()
            return "permissions violation" in str(client.last_error)

    pull(tmp_path / "floor.db", secured.link("floor"))
    assert push(play(tmp_path / "T1.db", "T1", 1), secured.link("T1")).entries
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


def test_accounts_and_chips_reach_every_table_also_one_that_was_offline(tmp_path, secured):
    with (
        floor(tmp_path / "floor.db", secured.link("floor")) as desk,
        table(tmp_path, "T1", secured.link("T1")) as t1,
    ):
        desk.staff.add(DEALER, PIN)
        desk.chips.enrol({UID: 25_00})
        eventually(lambda: t1.chips.chip(UID).value == 25_00 and t1.staff.people())
        token = t1.staff.sign_in(t1.staff.authenticate(DEALER.id, PIN))
        with pytest.raises(InputError, match="change them there"):
            t1.staff.add(MANAGER, PIN)

        desk.staff.disable(DEALER.id)
        desk.chips.block([UID], "Stolen", SUPERVISOR)
        eventually(lambda: t1.chips.chip(UID).status == "blocked")
        with pytest.raises(SignedOut):
            t1.staff.person_for(token)
    # With the collector gone too, and then into a floor journal that starts from nothing.
    with (
        table(tmp_path, "T2", secured.link("T2")) as t2,
        floor(tmp_path / "new.db", secured.link("floor")) as new,
    ):
        for station in (t2, new):
            eventually(lambda: station.chips.chip(UID).status == "blocked")  # noqa: B023
            assert station.staff.people() == [(DEALER, False)]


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
        eventually(lambda: hashes(desk.journal) == hashes(*(service.config.journal for service in tables)))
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
