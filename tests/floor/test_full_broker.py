"""A broker with a store of 3 MB."""

import asyncio

import pytest

from dealer_assist.files.floor_section import DESK
from dealer_assist.floor.broker import BrokerError, stream_identity
from dealer_assist.floor.messages import JOURNAL_STREAM, REGISTRY_STREAM, REGISTRY_SUBJECT
from dealer_assist.floor.publisher import Publisher
from dealer_assist.floor.room import broker_room, registries_room
from dealer_assist.journal.entries import Head
from dealer_assist.journal.room import MB
from dealer_assist.simulation.broker import LocalBroker
from tests.support.floors import (
    ask_broker,
    eventually,
    floor,
    floor_health,
    hashes,
    holds_all,
    opened,
    play,
    push,
    table,
    tile,
)
from tests.support.tables import SUPERVISOR

UID = "E004015000000001"


def with_store(broker, size):
    config = f'jetstream {{ store_dir: "{broker.folder}", max_file_store: {size} }}'
    (broker.folder / "nats.conf").write_text(config)
    return broker


@pytest.fixture
def broker(tmp_path):
    with with_store(LocalBroker(tmp_path / "broker"), "3MB") as broker:
        yield broker


def send(link, subject, data, times):
    async def publish(js):
        for _ in range(times):
            await js.publish(subject, data)

    ask_broker(link, publish)


def fill_with_entries(link):
    """The last message again and again, with enough white space to be quick."""
    last = ask_broker(link, lambda js: js.get_last_msg(JOURNAL_STREAM, "journal.*.*"))
    send(link, last.subject, last.data + b" " * 100_000, 40)


def kinds(desk):
    return [alert.kind for alert in desk.runner.table.alerts.values()]


def test_a_store_that_the_journal_has_filled_is_freed_and_never_fills_again(tmp_path, link):
    ask_broker(link, lambda js: stream_identity(js, REGISTRY_STREAM))
    push(play(tmp_path / "gone.db", "T9", 1), link)
    push(play(tmp_path / "T2.db", "T2", 1), link)
    with pytest.raises(BrokerError, match="its store is full: raise max_file_store"):
        fill_with_entries(link)
    with pytest.raises(BrokerError, match="no collector"):
        asyncio.run(broker_room(link))
    with table(tmp_path, "T1", link) as t1:
        eventually(lambda: "broker is full" in (floor_health(t1).problem or ""))
        with floor(tmp_path / "floor.db", link) as desk:
            desk.chips.enrol({UID: 25_00})
            eventually(lambda: t1.chips.chip(UID).status == "valid")
            fill_with_entries(link)
            desk.chips.block([UID], "Stolen", SUPERVISOR)
            eventually(lambda: t1.chips.chip(UID).status == "blocked")
            eventually(
                lambda: hashes(desk.journal) == hashes(*map(tmp_path.joinpath, ("gone.db", "T1.db", "T2.db")))
            )
            assert (kinds(desk), floor_health(t1).ok) == ([], True)
    room = asyncio.run(broker_room(link))
    assert (room.is_low, 1.3 * MB < room.free <= 1.5 * MB) == (False, True)


def test_registries_that_fill_the_rest_are_announced_and_wait_for_a_larger_store(
    tmp_path, broker, link, caplog
):
    with floor(tmp_path / "floor.db", link) as desk, table(tmp_path, "T1", link) as t1:
        eventually(lambda: not desk.collector.fault)
        send(link, REGISTRY_SUBJECT, b" " * 100_000, 12)
        desk.chips.enrol({UID: 25_00})
        eventually(lambda: t1.chips.chip(UID).value and kinds(desk) == ["broker_filling"])
        with pytest.raises(BrokerError, match="store is full"):
            send(link, REGISTRY_SUBJECT, b" " * 100_000, 40)
        desk.chips.block([UID], "Stolen", SUPERVISOR)
        eventually(lambda: kinds(desk) == ["broker_filling", "broker_full"])
        eventually(lambda: [lack.where for lack in desk.chips.reach(UID).lacks] == ["Still plays at T1."])
        assert tile(desk, DESK).link == tile(desk, "T1").link == "online"
        assert ("its store is full" in caplog.text, "switched off" in caplog.text) == (True, False)

        opened(t1)
        broker.kill()
        with_store(broker, "30MB").start()
        eventually(lambda: t1.chips.chip(UID).status == "blocked" and holds_all(desk, t1))
        eventually(lambda: not asyncio.run(broker_room(link)).is_low)


def test_a_table_resends_again_if_the_stream_drops_what_it_resent(tmp_path, link, monkeypatch):
    async def crowded_out(publisher, js):
        """Three times, the collector is held up while T2's messages push T1's out of the stream."""
        if len(lost) == 3 or publisher.acknowledged != Head():
            return await publish_next(publisher, js)
        with desk.store.lock:
            await js.publish(other.subject, other.data)
            await asyncio.sleep(0.5)
            lost.append(await publish_next(publisher, js))
            for _ in range(20):
                await js.publish(other.subject, other.data + b" " * 100_000)
        return lost[-1]

    push(play(tmp_path / "T2.db", "T2", 1), link)
    other = ask_broker(link, lambda js: js.get_last_msg(JOURNAL_STREAM, "journal.*.*"))
    lost, publish_next = [], Publisher.publish_next
    monkeypatch.setattr(Publisher, "publish_next", crowded_out)
    with floor(tmp_path / "floor.db", link) as desk:
        eventually(lambda: not desk.collector.fault and ask_broker(link, registries_room))
        with table(tmp_path, "T1", link) as t1:
            eventually(lambda: hashes(desk.journal) == hashes(t1.config.journal, tmp_path / "T2.db"))
    assert len(lost) == 3
