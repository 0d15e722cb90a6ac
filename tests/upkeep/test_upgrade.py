import shutil
import sqlite3
from contextlib import closing

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.journal import database
from dealer_assist.service.table_service import TableService
from dealer_assist.upkeep.backups import backups_in
from tests.support.commands import run
from tests.support.journals import entries_of, faults_in, forging
from tests.support.released import kept_journal
from tests.support.tables import play_by_hand


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


@pytest.fixture
def older(tmp_path):
    """The config of a journal that an earlier release wrote."""
    kept_journal("format1/corrected", tmp_path)
    (tmp_path / "table.toml").write_text('table = "T2"\njournal = "journal.db"\nrules = "ultimate"\n')
    return tmp_path / "table.toml"


def test_the_backup_is_as_the_earlier_release_left_the_journal(older, tmp_path):
    before = contents(tmp_path / "journal.db")
    done = run("upgrade", "--config", older)
    [backup] = backups_in(tmp_path / "backups")
    assert ("The journal is upgraded." in done.stdout, "upgrade --back" in done.stdout) == (True, True)
    assert contents(backup.journal) == before != contents(tmp_path / "journal.db")


@pytest.mark.parametrize("cause", ["No such file", "not upgraded", "changed outside"])
def test_an_upgrade_that_fails_leaves_the_journal_to_its_release(older, tmp_path, cause):
    with forging(tmp_path / "journal.db") as connection:
        if cause == "not upgraded":
            connection.execute("UPDATE journal SET at_ms = at_ms + 1 WHERE sequence = 40")
        elif cause == "changed outside":
            connection.execute("INSERT INTO chips VALUES ('E0FF', 500, 0, '', 0)")
    before, into = contents(tmp_path / "journal.db"), "not/mounted" if cause == "No such file" else "backups"
    done = run("upgrade", "--config", older, "--into", tmp_path / into)
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert contents(tmp_path / "journal.db") == before


def test_the_way_back_from_a_later_release(config, tmp_path):
    journal = config.with_name("T1.db")
    run("backup", "--config", config, "--into", tmp_path / "backups")
    with pytest.MonkeyPatch.context() as later:
        later.setattr(database.MIGRATIONS, "_migrations", list(database.MIGRATIONS._migrations))
        later.setitem(database._SCRIPTS, "99_later", "CREATE TABLE later (a);")
        database._register("99_later", database._SCRIPTS["99_later"])
        assert "is upgraded" in run("upgrade", "--config", config).stdout
        with TableService(load_config(config)) as service:
            assert "another Dealer Assist process" in run("upgrade", "--config", config).stderr
            play_by_hand(service)
        run("backup", "--config", config, "--into", tmp_path / "backups")
        assert "install the earlier release first" in run("upgrade", "--back", "--config", config).stdout
        played = contents(journal)

    assert "upgrade --back" in run("upgrade", "--config", config).stderr
    assert "-before-upgrade" in run("upgrade", "--back", "--config", config).stdout
    assert [contents(kept) for kept in config.parent.glob("T1-replaced-*.db")] == [played]
    with TableService(load_config(config)) as service:
        assert (service.runner.table.round.number, service.runner.table.alerts) == (2, {})
    assert (entries_of(journal)[-1].epoch, faults_in(journal)) == (2, [])


def test_a_backup_disk_that_is_gone_keeps_no_table_down(config, tmp_path):
    (tmp_path / "usb").mkdir()
    run("backup", "--config", config, "--into", tmp_path / "usb" / "backups")
    shutil.rmtree(tmp_path / "usb")
    done = run("upgrade", "--config", config)
    assert (done.returncode, "lies beside the journal" in done.stdout) == (0, True)
    assert len(backups_in(config.with_name("backups"))) == 1


def test_damage_leads_to_salvage_and_never_back(config, tmp_path):
    journal = config.with_name("T1.db")
    run("backup", "--config", config, "--into", tmp_path / "backups")
    whole = journal.read_bytes()
    with forging(journal) as connection:
        connection.execute("DELETE FROM checkpoints")
        connection.execute("UPDATE journal SET at_ms = at_ms + 1 WHERE sequence = 3")
    for damaged in (journal.read_bytes(), whole[:-9000], bytes(100) + whole[100:], b""):
        journal.write_bytes(damaged)
        for back in ((), ("--back",)):
            said = run("upgrade", *back, "--config", config).stderr
            assert ("salvage" in said, "--back" in said, journal.read_bytes() == damaged) == (
                True,
                False,
                True,
            )


def test_a_new_table_has_nothing_to_upgrade(older, tmp_path):
    (tmp_path / "journal.db").unlink()
    assert run("upgrade", "--config", older).returncode == 0
    assert list(tmp_path.iterdir()) == [older]
