"""Forgeries that leave every hash and signature as it is."""

import json

import pytest

from dealer_assist.audit.verification import verify
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.entries import GENESIS, INSERT_ENTRY
from dealer_assist.journal.marks import COLLECTED
from dealer_assist.journal.store import Store
from dealer_assist.service.table_service import TableService
from dealer_assist.table.format.causes import Restored
from dealer_assist.table.format.events import BoughtIn
from dealer_assist.table.format.signing import fingerprint_of
from tests.support.commands import run
from tests.support.journals import entries_of, faults_in, forging
from tests.support.tables import hand_table, hand_table_config, play_by_hand


@pytest.fixture
def path(tmp_path):
    """A dealer is disabled in the first epoch, and a supervisor in the second."""
    path = tmp_path / "journal.db"
    with hand_table(tmp_path) as service:
        service.staff.disable("102")
        play_by_hand(service)
    with Store(path) as store:
        store.begin_epoch("T1", entries_of(path)[-1].at_ms, Restored())
    with TableService(hand_table_config(tmp_path)) as service:
        service.staff.disable("201")
        play_by_hand(service)
    return path


def key_of(path):
    return fingerprint_of(entries_of(path, "WHERE kind = 'head_signed'")[-1].event().key)


def kinds_found(path, *heads):
    assert run("reindex", "--db", path).returncode == 0
    return {fault.kind for fault in faults_in(path, [key_of(path), *heads])}


def test_rounds_cannot_be_hidden_among_what_is_set_aside(path):
    [disabling] = entries_of(path, "WHERE epoch = 1 AND body GLOB '*disabled*'")
    hidden = entries_of(path, f"WHERE epoch = 1 AND sequence >= {disabling.sequence}")
    with forging(path) as connection:
        connection.executemany("DELETE FROM journal WHERE hash = ?", ([entry.hash] for entry in hidden))
        rows = ((entry.hash, entry.previous, json.dumps(entry)) for entry in hidden)
        connection.executemany("INSERT INTO set_aside VALUES (?, 'T1', ?, 'fork', ?)", rows)
        connection.execute("UPDATE staff SET active = 1 WHERE id = '102'")
    assert kinds_found(path) == {"removed"}

    with forging(path) as connection:
        connection.execute("INSERT INTO floor_marks VALUES (?, '[\"\", 0]')", [COLLECTED])
    assert verify(path, print).key_lines[-1].endswith(f"set aside, and in no report: {len(hidden)}.")


def test_new_ids_do_not_undo_a_disable(path):
    with forging(path) as connection:
        connection.execute("UPDATE journal SET id = id + 100000 WHERE epoch = 1")
        connection.execute("UPDATE staff SET active = 1 WHERE id = '201'")
    assert kinds_found(path) == {"registry"}


def test_a_chain_under_another_id_needs_its_own_key_or_head(path):
    first = entries_of(path)[0]._replace(table_id="T1 ", previous=GENESIS)
    first = first._replace(hash=first.digest())
    with forging(path) as connection:
        connection.execute(INSERT_ENTRY, first)
    assert (kinds_found(path), kinds_found(path, str(first.head))) == ({"key"}, set())


def test_nothing_can_be_added_to_an_epoch_that_the_table_has_left(path):
    last = entries_of(path, "WHERE epoch = 1")[-1]
    added = last._replace(sequence=last.sequence + 1, previous=last.hash, kind="bought_in")
    added = added._replace(body=BoughtIn(amount=1_000_00).model_dump_json())
    with forging(path) as connection:
        connection.execute(INSERT_ENTRY, added._replace(hash=added.digest()))
    assert kinds_found(path) == {"inserted"}


def test_a_witness_counts_the_rounds_that_a_restore_gave_up(path, tmp_path):
    back_up(path, tmp_path / "old.db")
    with TableService(hand_table_config(tmp_path)) as service:
        play_by_hand(service)
    [witness] = restore(tmp_path / "old.db", path, "T1", 0)
    assert (
        "has 1 round of table T1 that a restore" in run("verify", "--db", path, "--witness", witness).stdout
    )


def test_a_salvage_tells_of_a_planted_trigger(path, tmp_path):
    with forging(path) as connection:
        connection.execute("CREATE TRIGGER spy AFTER INSERT ON vault BEGIN SELECT 1; END")
    run("salvage", "--db", path)
    with TableService(hand_table_config(tmp_path)) as service:
        assert any("spy" in alert.text for alert in service.view().alerts)
