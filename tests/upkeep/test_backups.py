import shutil
from types import SimpleNamespace

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.games.catalogue import PRESETS
from dealer_assist.journal.last_backup import last_backup
from dealer_assist.service.table_service import TableService
from dealer_assist.upkeep.backups import backups_in, make_backup, rotate
from tests.support.commands import run
from tests.support.journals import entries_of


def test_a_backup_has_the_config_and_its_files_but_not_the_key(config, tmp_path):
    journal, into = config.with_name("T1.db"), tmp_path / "backups"
    with TableService(load_config(config)):
        shutil.copy(PRESETS / "decks" / "suit-and-rank.csv", config.with_name("deck.csv"))
        config.write_text(config.read_text() + '[Cards]\nsource = "scanner"\nDeck = "deck.csv"\n')
        assert last_backup(journal) is None
        assert run("backup", "--config", config, "--into", into).returncode == 0
    [made] = backups_in(into)
    names = sorted(file.name for file in made.folder.iterdir())
    assert names == ["contents.json", "deck.csv", "house.toml", "journal.db", "table.toml"]
    assert (made.folder.stat().st_mode & 0o777, entries_of(made.journal)) == (0o700, entries_of(journal))
    assert (last_backup(journal).folder, last_backup(journal).made_ms) == (made.folder, made.contents.made_ms)


def test_rotation_takes_only_the_older_routine_backups_of_this_journal(config, tmp_path):
    into = tmp_path / "backups"
    of_a_lost_journal = make_backup(config, into, "routine", 1).folder
    config.write_text(config.read_text().replace("T1.db", "new.db"))
    TableService(load_config(config)).close()
    before_upgrade = make_backup(config, into, "upgrade", 2).folder
    oldest, older = (make_backup(config, into, "routine", at_ms).folder for at_ms in (30, 40))
    (into / "T1-mine").mkdir()
    done = run("backup", "--config", config, "--into", into, "--keep", 2)
    newest = last_backup(config.with_name("new.db")).folder
    assert f"Removed {oldest}." in done.stdout
    assert set(into.iterdir()) == {of_a_lost_journal, before_upgrade, older, newest, into / "T1-mine"}
    # Under a clock that was set back, the one just made is still the one to keep.
    assert rotate(make_backup(config, into, "routine", 5), 1) == [newest, older]


@pytest.mark.parametrize("cause", ["is damaged", "has 1 MB free"])
def test_a_backup_that_fails_removes_none_and_is_not_noted(config, tmp_path, monkeypatch, cause):
    journal, into = config.with_name("T1.db"), tmp_path / "backups"
    run("backup", "--config", config, "--into", into)
    before = last_backup(journal), list(into.iterdir())
    if cause == "is damaged":
        journal.write_bytes(journal.read_bytes()[:-9000])
    else:
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20, total=2**34))
    done = run("backup", "--config", config, "--into", into, "--keep", 1)
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert (last_backup(journal), list(into.iterdir())) == before


@pytest.mark.parametrize("given", ["", "a.db", "--config t.toml", "a.db --db T1.db --keep 2"])
def test_the_two_forms_do_not_mix(given):
    assert "give either" in run("backup", *given.split()).stderr
