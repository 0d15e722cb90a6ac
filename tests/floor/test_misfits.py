"""Gaps, restores and twins at tables that are online."""

import shutil
import time

import pytest

from dealer_assist.floor.messages import JOURNAL_STREAM, LAGGING_ENTRIES, Batch, Receipt, journal_subject
from dealer_assist.floor.publisher import Publisher
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import Head, select_entries
from dealer_assist.journal.store import Store
from tests.support.floors import (
    alerts,
    ask_broker,
    eventually,
    faults,
    floor,
    floor_health,
    hashes,
    holds_all,
    opened,
    play,
    pull,
    push,
    table,
    tile,
)
from tests.support.journals import forging
from tests.support.tables import play_by_hand


def restored(tmp_path, link):
    """The floor holds rounds that the table has lost."""
    path = play(tmp_path / "T1.db", "T1", 1)
    back_up(path, tmp_path / "backup.db")
    push(play(path, "T1", 2), link)
    pull(tmp_path / "floor.db", link)
    restore(tmp_path / "backup.db", path, None, time.time_ns() // 1_000_000)
    return path


def leave_only_the_last_entry(path, link):
    """As when the stream's older messages have expired."""
    with open_for_reading(path) as db:
        first, *_, last = select_entries(db, "ORDER BY id")
    ask_broker(link, lambda js: js.delete_stream(JOURNAL_STREAM))
    pull(path.with_name("maker.db"), link)
    data = Batch(entries=[last]).model_dump_json().encode()
    ask_broker(link, lambda js: js.publish(journal_subject("T1", first.hash[:16]), data))


@pytest.mark.parametrize("after_a_restore", [False, True])
def test_an_online_table_fills_a_gap(tmp_path, link, after_a_restore):
    path = restored(tmp_path, link) if after_a_restore else tmp_path / "T1.db"
    push(play(path, "T1", 2, seed=9), link)
    leave_only_the_last_entry(path, link)
    with floor(tmp_path / "floor.db", link) as desk, table(tmp_path, "T1", link):
        eventually(lambda: set(hashes(path)) <= set(hashes(desk.journal)))
        assert "are missing" in alerts(desk)[0]
    assert faults(desk.journal) == []


def test_what_the_floor_cannot_take_is_resent_once_until_its_collector_starts_again(tmp_path, link):
    async def resent(js):
        counts = []
        for connection in ("first", "first", "second"):
            await publisher.meet(js)
            publisher.take(
                Receipt(origin=None, head=Head(), connection=connection, position=99, has_view=True)
            )
            counts.append(await publisher.publish_next(js))
        return counts

    path = play(tmp_path / "T1.db", "T1", 1)
    entries = push(path, link).entries
    publisher = Publisher("T1", lambda: open_for_reading(path), None)
    assert ask_broker(link, resent) == [entries, 0, entries]


def test_a_restored_table_knows_how_far_behind_it_is_without_counting(tmp_path, link):
    path = play(restored(tmp_path, link), "T1", 3)
    with Store(path) as store, store.reading() as db:
        publisher, steps = Publisher("T1", store.reading, None), []
        db.conn.set_progress_handler(lambda: steps.append(1), 1)
        behind = publisher.behind(Head(*hashes(path)[-1][1:]))
    assert len(steps) < behind == len(hashes(path))


def test_an_old_copy_that_is_put_back_goes_on_in_a_new_epoch(tmp_path, link):
    path = play(tmp_path / "T1.db", "T1", 1)
    shutil.copy(path, tmp_path / "old.db")
    push(play(path, "T1", 2), link)
    lost = hashes(path)
    shutil.copy(tmp_path / "old.db", path)
    with floor(tmp_path / "floor.db", link) as desk, table(tmp_path, "T1", link) as t1:
        [alert] = eventually(lambda: alerts(t1))
        assert alert.endswith("goes on in epoch 2")
        eventually(lambda: hashes(desk.journal) == lost + [row for row in hashes(path) if row[1] == 2])
        eventually(lambda: tile(desk, "T1").link == "online" and floor_health(t1).ok)
        assert alerts(desk)[-1].startswith("table T1 goes on in epoch 2")
    assert faults(desk.journal) == faults(path) == []


@pytest.mark.parametrize("copied", [False, True], ids=["own journal", "copied journal"])
def test_two_live_tables_with_one_id_are_told_and_come_to_rest(tmp_path, link, copied):
    def latest_epoch():
        return max(row[1] for row in hashes(desk.journal))

    other = tmp_path / "other"
    other.mkdir()
    with floor(tmp_path / "floor.db", link) as desk, table(tmp_path, "T1", link) as first:
        play_by_hand(opened(first))
        eventually(lambda: holds_all(desk, first))
        if copied:
            back_up(first.config.journal, other / "T1.db")
        play_by_hand(first)
        eventually(lambda: holds_all(desk, first))
        with table(other, "T1", link) as second:
            eventually(
                lambda: any("two tables use the id T1" in text for text in alerts(desk)) or latest_epoch() > 3
            )
            assert latest_epoch() == (3 if copied else 1)
            eventually(lambda: floor_health(second).problem == "Another table has this table's id.")
            play_by_hand(first)
            eventually(lambda: set(hashes(first.config.journal)) <= set(hashes(desk.journal)))
            eventually(lambda: tile(desk, "T1").view.round == 4)
    assert faults(desk.journal) == []


def test_a_table_whose_entries_do_not_get_in_shows_as_lagging(tmp_path, link):
    path = play(tmp_path / "T1.db", "T1", 10)
    with forging(path) as db:
        db.execute("UPDATE journal SET author = 'forger' WHERE sequence = 5")
    with floor(tmp_path / "floor.db", link) as desk, table(tmp_path, "T1", link):
        eventually(lambda: alerts(desk) and tile(desk, "T1").link == "lagging")
        eventually(lambda: LAGGING_ENTRIES < tile(desk, "T1").behind == len(hashes(path)) - 4)
        assert alerts(desk)[0].startswith("entry 1:5 of table T1 is damaged")
