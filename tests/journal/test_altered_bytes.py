"""Damage that SQLite does not notice: a page is sound, but what it holds is not what was written."""

import shutil

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Entry
from dealer_assist.service.table_service import TableService
from tests.support.commands import run
from tests.support.journals import entries_of, faults_in, forging, play
from tests.support.tables import MANAGER, PIN, play_by_hand, staff_and_open

LATIN_1 = "CAST(x'766f6ce9' AS TEXT)"


@pytest.fixture
def config(tmp_path):
    (path := tmp_path / "T1.toml").write_text('table = "T1"\njournal = "T1.db"\nrules = "ultimate"\nport = 0')
    with TableService(load_config(path)) as service:
        staff_and_open(service)
        play_by_hand(service)
    return path


@pytest.fixture
def journal(config):
    return config.with_suffix(".db")


def alter(journal, statement):
    with forging(journal) as connection:
        assert connection.execute(statement).rowcount


@pytest.mark.parametrize("body", ["body || ' '", LATIN_1])
def test_no_backup_of_an_altered_entry_takes_the_place_of_a_good_one(config, journal, tmp_path, body):
    into, entries = tmp_path / "backups", entries_of(journal)
    assert run("backup", "--config", config, "--into", into).returncode == 0
    good = set(into.iterdir())
    alter(journal, f"UPDATE journal SET body = {body} WHERE sequence = 5")
    for arguments in (
        ("--config", config, "--into", into, "--keep", 1),
        (tmp_path / "b.db", "--db", journal),
    ):
        done = run("backup", *arguments)
        assert (done.returncode, "dealer-assist salvage" in done.stderr) == (2, True)
    assert (set(into.iterdir()), (tmp_path / "b.db").exists()) == (good, False)
    assert run("salvage", "--config", config, "--from", into).returncode == 0
    assert entries_of(journal)[: len(entries)] == entries


@pytest.mark.parametrize("count", [1, 6])
def test_last_entries_under_a_garbled_table_id_are_missed(journal, tmp_path, count):
    good, last = shutil.copy(journal, tmp_path / "good.db"), len(entries_of(journal))
    alter(journal, f"UPDATE journal SET table_id = 'T0' WHERE sequence > {last - count}")
    again = shutil.copy(journal, tmp_path / "again.db")
    done = run("salvage", "--db", journal)
    assert (done.returncode, f"1:{last} of table T1" in done.stdout) == (1, True)
    assert run("salvage", "--db", again, "--from", good).returncode == 0
    assert entries_of(again)[:last] == entries_of(good)


def test_a_table_with_an_altered_entry_names_the_way_on(config, journal):
    alter(journal, "UPDATE journal SET body = body || ' ' WHERE kind = 'round_ended'")
    with pytest.raises(StorageError, match=r"damaged at entry 1:\d+ .* dealer-assist salvage"):
        TableService(load_config(config))


def test_a_checkpoint_that_is_no_text_is_passed_over(config, journal):
    alter(journal, f"INSERT INTO checkpoints VALUES ('T1', 1, 5, {LATIN_1}, '')")
    with TableService(load_config(config)) as service:
        assert service.runner.table.round.number == 2


def test_a_name_in_another_encoding_is_damage_that_a_backup_mends(config, journal, tmp_path):
    good = shutil.copy(journal, tmp_path / "good.db")
    alter(journal, f"UPDATE staff SET name = {LATIN_1} WHERE role = 'manager'")
    assert "dealer-assist salvage" in run("repair", "--db", journal).stderr
    with pytest.raises(StorageError, match="dealer-assist salvage"):
        TableService(load_config(config))
    assert run("salvage", "--db", journal, "--from", good).returncode == 0
    with TableService(load_config(config)) as service:
        assert service.staff.authenticate(MANAGER.id, PIN) == MANAGER
    assert faults_in(journal) == []


def test_a_record_with_a_garbled_byte_is_not_exported(journal):
    alter(
        journal, f"UPDATE journal SET body = replace(body, 'ultimate', {LATIN_1}) WHERE kind = 'round_ended'"
    )
    done = run("export", "--db", journal)
    assert (done.returncode, done.stdout, "dealer-assist salvage" in done.stderr) == (2, "", True)


def test_stray_rows_at_the_end_are_no_missing_entries(journal):
    others = ", ".join(Entry._fields[1:])
    alter(journal, f"INSERT INTO journal (table_id, {others}) SELECT 'T9', {others} FROM journal LIMIT 3")
    assert "Nothing is missing" in run("salvage", "--db", journal).stdout


def test_a_typed_name_in_another_encoding_is_refused(config):
    arguments = ("al", "Andr\udce9", "--role", "dealer", "--config", config, "--as", MANAGER.id)
    done = run("staff", "add", *arguments, stdin=f"{PIN}\n" * 3)
    assert (done.returncode, "is not UTF-8" in done.stderr) == (2, True)


@pytest.mark.parametrize("change", ["body = json_set(body, '$.key', 'abcd')", "hash = previous"])
def test_a_damaged_witness_accuses_nobody(journal, tmp_path, change):
    witness = shutil.copy(journal, tmp_path / "witness.db")
    alter(witness, f"UPDATE journal SET {change} WHERE kind = 'head_signed'")
    done = run("verify", "--db", journal, "--witness", witness)
    assert (done.returncode, done.stderr.startswith(f"{witness}: is damaged")) == (2, True)


def test_another_tables_backup_does_not_take_a_journals_place(journal, tmp_path):
    entries = entries_of(journal)
    done = run("restore", play(tmp_path / "T2.db", 1, "T2"), "--db", journal)
    assert (done.returncode, "of table T2" in done.stderr, entries_of(journal)) == (2, True, entries)
