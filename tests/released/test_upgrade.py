"""An upgrade hides no damage, and one that fails changes nothing."""

import sqlite3
from contextlib import closing

import pytest

from dealer_assist.journal.backups import restore
from dealer_assist.journal.checkpoints import load_checkpoint, recover
from dealer_assist.journal.database import MIGRATIONS, StorageError, open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Request
from tests.support.journals import faults_in, forging, play
from tests.support.released import kept_journal
from tests.support.tables import NOON_MS


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def damaged(name, folder):
    path = kept_journal(f"format1/{name}", folder)
    with forging(path) as connection:
        connection.execute("UPDATE journal SET at_ms = at_ms + 1 WHERE sequence = 40")
    return path


def is_seen_to_be_cut(path):
    return any("which is gone" in fault.message for fault in faults_in(path))


def test_a_journal_that_was_cut_short_still_shows_it(tmp_path):
    path = kept_journal("format1/corrected", tmp_path)
    with forging(path) as connection:
        connection.execute("DELETE FROM journal WHERE sequence > 150")
    Store(path).close()
    assert is_seen_to_be_cut(path)


def test_the_next_step_does_not_write_over_the_sign_of_a_cut(tmp_path):
    path = play(tmp_path / "journal.db", 30, close=False)
    with forging(path) as connection:
        [last] = connection.execute(
            "SELECT min(sequence) FROM journal WHERE kind = 'head_signed' AND sequence > 200"
        ).fetchone()
        connection.execute("DELETE FROM journal WHERE sequence > ?", (last,))
    assert is_seen_to_be_cut(path)
    with Store(path) as store:
        recorder = Recorder(store, "T1")
        assert recorder.record(Request(c.BuyIn(amount=5_00), NOON_MS, author=recorder.table.dealer))
    assert is_seen_to_be_cut(path)


@pytest.mark.parametrize("name", ["corrected", "table"])
def test_a_journal_that_cannot_be_replayed_is_left_to_its_own_release(name, tmp_path):
    path = damaged(name, tmp_path)
    before = contents(path)
    for _ in range(2):  # The lock is given back too.
        with pytest.raises(StorageError, match=r"damaged at entry 1:40 .*not upgraded.*verify"):
            Store(path)
    assert contents(path) == before


def test_a_backup_that_cannot_be_upgraded_replaces_nothing(tmp_path):
    (tmp_path / "backups").mkdir()
    backup, path = damaged("corrected", tmp_path / "backups"), kept_journal("format1/corrected", tmp_path)
    before = contents(backup), contents(path)
    with pytest.raises(StorageError, match=r"backups/journal.db: was not restored: .*1:40 .*not upgraded"):
        restore(backup, path, None, NOON_MS)
    assert (contents(backup), contents(path)) == before


def test_a_floor_is_upgraded_whatever_its_tables_sent(tmp_path):
    path = kept_journal("format1/floor", tmp_path)
    with forging(path) as connection:
        assert connection.execute("UPDATE journal SET at_ms = 1 WHERE table_id != 'floor'").rowcount
    with Store(path) as store, store.reading() as db:
        assert MIGRATIONS.pending(db) == []


def test_the_upgrades_replay_is_the_only_one(tmp_path):
    path = kept_journal("format1/corrected", tmp_path)
    Store(path).close()
    with open_for_reading(path) as db:
        assert load_checkpoint(db, "T2") == recover(db, "T2")
