"""`sync push` and `sync pull`: what reaches the floor journal, and what is kept out of it."""

import shutil

import pytest
from nats.js import JetStreamContext

from dealer_assist.core.errors import InputError
from dealer_assist.files.floor_section import FloorLink
from dealer_assist.floor import sync
from dealer_assist.floor.broker import BrokerError
from dealer_assist.floor.collector import collect
from dealer_assist.floor.messages import JOURNAL_STREAM, Batch, journal_subject
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import select_entries
from dealer_assist.simulation.broker import LocalBroker, free_port
from tests.support.commands import run
from tests.support.floors import ask_broker, faults, forgotten_by, hashes, open_link, play, pull, push
from tests.support.tables import PACKETS, deal, hand_table


def entries_of(path):
    with open_for_reading(path) as db:
        return list(select_entries(db, "ORDER BY id"))


def publish(link, subject, data):
    ask_broker(link, lambda js: js.publish(subject, data))


def publish_entries(link, table, origin, entries):
    publish(link, journal_subject(table, origin.hash[:16]), Batch(entries=entries).model_dump_json().encode())


def test_the_floor_exports_exactly_the_tables_rounds(tmp_path, broker):
    tables = [play(tmp_path / f"{name}.db", name, 6) for name in ("T1", "T2")]
    for path in tables:
        assert run("sync", "push", "--db", path, "--nats", broker.url).returncode == 0
    floor = tmp_path / "floor.db"
    pulled = run("sync", "pull", "--db", floor, "--nats", broker.url)
    assert (pulled.returncode, pulled.stdout) == (0, f"Added {len(hashes(*tables))} entries.\n")
    exported = [sorted(run("export", "--db", path).stdout.splitlines()) for path in (floor, *tables)]
    assert (len(exported[0]), exported[0]) == (12, sorted(exported[1] + exported[2]))
    assert faults(floor) == []


def test_a_broker_that_is_down_or_not_secured_is_named(tmp_path):
    path = play(tmp_path / "T1.db", "T1", 1)
    down = run("sync", "push", "--db", path, "--nats", f"nats://user:hush@127.0.0.1:{free_port()}")
    assert (down.returncode, down.stderr.startswith("broker 127.0.0.1:"), "hush" in down.stderr) == (
        2,
        True,
        False,
    )
    with pytest.raises(ValueError, match="TLS is required"):
        FloorLink(servers="nats://broker.example")


def test_a_broker_without_jetstream_and_a_mistyped_host_are_named(tmp_path):
    path = play(tmp_path / "T1.db", "T1", 1)
    with LocalBroker(tmp_path / "plain", "jetstream: disabled") as plain:
        assert "JetStream is switched off" in run("sync", "push", "--db", path, "--nats", plain.url).stderr
    with pytest.raises(ValueError, match="label empty"):
        FloorLink(servers="tls://broker..example")


def test_push_and_pull_mixed_up_change_no_journal(tmp_path, link):
    path, floor = play(tmp_path / "T1.db", "T1", 1), tmp_path / "floor.db"
    push(path, link)
    pull(floor, link)
    push(play(path, "T1", 1), link)
    push(play(tmp_path / "T2.db", "T2", 1), link)
    before = hashes(floor), hashes(path)
    with pytest.raises(InputError, match="is a floor's journal"):
        push(floor, link)
    with pytest.raises(InputError, match="is a table's journal"):
        pull(path, link)
    assert (hashes(floor), hashes(path)) == before


def test_a_pull_ends_although_its_messages_expire_under_it(tmp_path, link, monkeypatch):
    async def collect_too_late(js, intake):
        await js.update_stream(
            (await js.stream_info(JOURNAL_STREAM)).config.evolve(max_age=0.1, duplicate_window=0.1)
        )
        while (await js.stream_info(JOURNAL_STREAM)).state.messages:
            pass
        turns = iter(range(100))
        async for drained in collect(js, intake):
            assert next(turns, None) is not None, "it goes on for ever"
            yield drained

    push(play(tmp_path / "T1.db", "T1", 1), link)
    monkeypatch.setattr(sync, "collect", collect_too_late)
    assert pull(tmp_path / "floor.db", link) == (0, [])


def test_a_last_message_that_is_lost_on_its_way_is_noticed(tmp_path, link, monkeypatch):
    async def lossy(self, *arguments):
        await fetch(self, *arguments)
        return []

    push(play(tmp_path / "T1.db", "T1", 1), link)
    fetch = JetStreamContext.PullSubscription.fetch
    with monkeypatch.context() as patch, pytest.raises(BrokerError, match="lost on their way"):
        patch.setattr(JetStreamContext.PullSubscription, "fetch", lossy)
        pull(tmp_path / "floor.db", link)
    assert pull(tmp_path / "floor.db", link) == (len(hashes(tmp_path / "T1.db")), [])


def test_a_pull_finds_what_a_broker_stored_under_numbers_that_it_had_lost(tmp_path, broker, link):
    path, floor = play(tmp_path / "T1.db", "T1", 1), tmp_path / "floor.db"
    push(path, link)
    with forgotten_by(broker):
        for _ in range(2):
            push(play(path, "T1", 1), link)
        pull(floor, link)
    push(play(path, "T1", 1), link)
    assert (pull(floor, link).faults, hashes(floor)) == ([], hashes(path))


def test_only_the_backlog_is_sent_and_redelivery_adds_nothing(tmp_path, link):
    path, floor = play(tmp_path / "T1.db", "T1", 3), tmp_path / "floor.db"
    first = push(path, link).entries
    assert (push(path, link).entries, pull(floor, link).entries) == (0, first)
    play(path, "T1", 2)
    assert push(path, link).entries == len(hashes(path)) - first
    assert push(path, link, everything=True).entries == len(hashes(path))
    assert pull(floor, link) == (len(hashes(path)) - first, [])
    assert hashes(floor) == hashes(path)


def test_a_lost_floor_journal_comes_back_from_the_stream_or_from_the_tables(tmp_path, link):
    path = play(tmp_path / "T1.db", "T1", 4)
    push(path, link)
    pull(tmp_path / "lost.db", link)
    pull(tmp_path / "from-stream.db", link)
    with LocalBroker(tmp_path / "new-broker") as new:
        push(path, open_link(new))
        pull(tmp_path / "from-tables.db", open_link(new))
        assert pull(tmp_path / "lost.db", open_link(new)) == (0, [])
    assert hashes(tmp_path / "from-stream.db") == hashes(tmp_path / "from-tables.db") == hashes(path)


def test_no_face_down_card_reaches_the_broker(tmp_path, link):
    with hand_table(tmp_path, card_source="shuffler") as service:
        deal(service)
        assert push(service.config.journal, link).entries == service.runner.recorder.head.sequence
        secrets = [(each.card, each.salt) for each in service.runner.recorder._vault.values()]
    text = ask_broker(link, lambda js: js.get_msg(JOURNAL_STREAM, 1)).data.decode().replace("\\", "")
    assert "commitments" in text
    assert len(secrets) == sum(map(len, PACKETS))
    assert not any(f'"{card}"' in text or salt in text for card, salt in secrets)


def test_a_gap_raises_an_alert_and_closes_when_the_entries_come(tmp_path, link):
    path, floor = play(tmp_path / "T1.db", "T1", 3), tmp_path / "floor.db"
    entries = entries_of(path)
    pull(floor, link)
    publish_entries(link, "T1", entries[0], entries[:10] + entries[20:])
    added, [alert] = pull(floor, link)
    assert (added, alert.startswith("entries before 1:21 of table T1 are missing")) == (10, True)
    push(path, link, everything=True)
    assert pull(floor, link) == (len(entries) - 10, [])
    assert (hashes(floor), faults(floor)) == (hashes(path), [])


def test_two_tables_with_one_id_overwrite_nothing(tmp_path, link):
    first, floor = play(tmp_path / "a.db", "T1", 2), tmp_path / "floor.db"
    push(first, link)
    push(play(tmp_path / "b.db", "T1", 4, seed=5), link)
    [alert] = pull(floor, link).faults
    assert alert.startswith("two tables use the id T1")
    push(play(first, "T1", 1), link)
    assert pull(floor, link).faults == []
    assert (hashes(floor), faults(floor)) == (hashes(first), [])


def test_a_table_put_back_from_an_old_copy_goes_on_in_a_new_epoch(tmp_path, link):
    path, floor = play(tmp_path / "T1.db", "T1", 2), tmp_path / "floor.db"
    push(path, link)
    shutil.copy(path, tmp_path / "old.db")
    push(play(path, "T1", 3), link)
    pull(floor, link)
    before = hashes(floor)

    shutil.copy(tmp_path / "old.db", path)
    [fault] = push(play(path, "T1", 5, seed=9), link).faults
    assert fault.endswith("It goes on in a new epoch")
    assert push(play(path, "T1", 2, seed=9), link).faults == []
    forked, began = pull(floor, link).faults
    assert ("has forked" in forked, began.startswith("table T1 goes on in epoch 2")) == (True, True)
    assert hashes(floor) == before + [row for row in hashes(path) if row[1] == 2]
    assert faults(floor) == faults(path) == []


def test_a_restored_table_rejoins_with_an_alert(tmp_path, link):
    path, floor = play(tmp_path / "T1.db", "T1", 2), tmp_path / "floor.db"
    assert run("backup", "--db", path, tmp_path / "backup.db").returncode == 0
    push(play(path, "T1", 2), link)
    restored = tmp_path / "restored.db"
    assert run("restore", tmp_path / "backup.db", "--db", restored).returncode == 0
    assert push(play(restored, "T1", 2, seed=9), link).faults == []
    epoch, key = pull(floor, link).faults  # In another place, it has not got its key.
    assert epoch.startswith("table T1 goes on in epoch") and "the floor had pinned" in key
    assert (hashes(floor), faults(floor)) == (sorted(set(hashes(path, restored))), [])


def test_a_table_of_a_newer_release_raises_one_alert_and_not_one_a_round(tmp_path, link):
    entries, floor = entries_of(play(tmp_path / "T1.db", "T1", 3)), tmp_path / "floor.db"
    newer = entries[:1]
    for entry in entries[1:]:
        entry = entry._replace(previous=newer[-1].hash, version=entry.version + (entry.kind == "round_ended"))
        newer.append(entry._replace(hash=entry.digest()))
    pull(floor, link)
    publish_entries(link, "T1", entries[0], newer)
    [alert] = pull(floor, link).faults
    assert "is damaged or from a newer release" in alert


def test_forged_and_broken_messages_are_kept_out_and_stop_nothing(tmp_path, link):
    path, floor = play(tmp_path / "T1.db", "T1", 1), tmp_path / "floor.db"
    entries = entries_of(path)
    pull(floor, link)
    publish(link, "journal.T1.0", b"\xff not JSON")
    publish_entries(link, "T2", entries[0], entries)
    unreadable = entries[0]._replace(kind="from_the_future")
    publish_entries(link, "T1", entries[0], [unreadable._replace(hash=unreadable.digest())])
    publish_entries(link, "T1", entries[0], [entries[0]._replace(sequence=2**70)])
    push(path, link)
    assert len(pull(floor, link).faults) == 4
    assert (hashes(floor), faults(floor)) == (hashes(path), [])
