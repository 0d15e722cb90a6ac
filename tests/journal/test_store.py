import hashlib
import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import JournalInUse, Store
from dealer_assist.simulation.history import DEALERS
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Request
from tests.support.journals import MORNING_MS, entries_of, faults_in, forging, play


@pytest.fixture
def path(tmp_path):
    return play(tmp_path / "journal.db", 10, close=False)


def test_the_hash_is_as_documented():
    entry = Entry(
        "Té", 1, 2, 3, "2026-06-15", None, "bought_in", 1, "101", None, None, '{"amount":5}', "0" * 64
    )
    text = (
        r'["T\u00e9",1,2,3,"2026-06-15",null,"bought_in",1,"101",null,null,"{\"amount\":5}","'
        + "0" * 64
        + '"]'
    )
    assert entry.digest() == hashlib.sha256(text.encode()).hexdigest()


@given(st.text(st.characters(max_codepoint=130)) | st.text(st.characters()), st.none() | st.integers())
@example("".join(map(chr, range(127))), 2**63)
@example("\x7f", None)
@example("\ud800", 1)
@example("", 2**64)
@example("", float("inf"))
@example("", 1e-7)
def test_the_hash_is_the_same_whichever_library_writes_the_array(text, number):
    entry = Entry("T1", 1, 2, 3, "2026-06-15", number, "note_added", 1, text, None, None, text, "0" * 64)
    documented = json.dumps(entry[:-1], separators=(",", ":"))
    assert entry.digest() == hashlib.sha256(documented.encode()).hexdigest()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE journal SET author = 'x'",
        "DELETE FROM journal",
        "INSERT OR REPLACE INTO journal SELECT * FROM journal WHERE id = 1",
    ],
)
def test_the_journal_is_append_only(path, statement):
    with closing(sqlite3.connect(path)) as connection, pytest.raises(sqlite3.Error, match="append-only"):
        connection.execute(statement)


def test_one_writer_with_durable_commits_and_a_private_file(path):
    with Store(path) as store, store.reading() as db:
        pragmas = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")]
        assert pragmas == ["wal", 2]
        assert {file.stat().st_mode & 0o077 for file in (path, path.with_name("journal.db-wal"))} == {0}
        with pytest.raises(JournalInUse):
            Store(path)
    Store(path).close()


def test_a_reader_cannot_write(path):
    with pytest.raises(StorageError, match="readonly"), open_for_reading(path) as db:
        db.execute("DELETE FROM rounds")


def test_a_failed_step_leaves_no_entry_no_search_row_and_no_change(path):
    def fail(db):
        raise OSError("No space left on device")

    entries = entries_of(path)
    with Store(path) as store:
        recorder = Recorder(store, "T1")
        table = recorder.table
        with pytest.raises(StorageError, match="No space left"):
            recorder.record(Request(c.BuyIn(amount=100), MORNING_MS, author=DEALERS[0]), also=fail)
        assert recorder.table is table
    assert (entries_of(path), faults_in(path)) == (entries, [])


@pytest.mark.parametrize("statement", ["DELETE FROM checkpoints", "UPDATE checkpoints SET state = '{}'"])
def test_a_checkpoint_only_saves_time(path, statement):
    with open_for_reading(path) as db:
        recovered = recover(db, "T1")
    with forging(path) as connection:
        assert connection.execute(statement).rowcount == 1
    with open_for_reading(path) as db:
        assert recover(db, "T1") == recovered


def test_a_table_does_not_go_on_from_a_changed_entry(path):
    with forging(path) as connection:
        connection.execute("DELETE FROM checkpoints")
        connection.execute("UPDATE journal SET author = 'x' WHERE id = (SELECT max(id) FROM journal)")
    with Store(path) as store, pytest.raises(StorageError, match="damaged at entry"):
        Recorder(store, "T1")


def test_a_newer_or_foreign_file_is_refused_untouched(path, tmp_path):
    with forging(path) as connection:
        connection.execute(
            "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('dealer_assist', '99')"
        )
    with forging(tmp_path / "other.db") as connection:
        connection.execute("CREATE TABLE guests (name)")
    for file, message in (
        (path, "newer Dealer Assist"),
        (tmp_path / "other.db", "not a Dealer Assist journal"),
    ):
        before = file.read_bytes()
        with pytest.raises(StorageError, match=message):
            Store(file)
        assert file.read_bytes() == before
