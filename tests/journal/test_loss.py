"""The journal's files are deleted, replaced or damaged under a table that deals."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.custody import JournalLost
from dealer_assist.journal.database import JournalDamaged
from dealer_assist.journal.salvage import salvage
from dealer_assist.journal.store import JournalInUse
from dealer_assist.service.caretaker import Caretaker
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from tests.support.commands import run
from tests.support.journals import MORNING_MS, entries_of, faults_in, forging, pages_of, play, spoil
from tests.support.tables import DEALER, SUPERVISOR, deal, hand_table, play_by_hand

LOSSES = {
    "deleted": lambda path, backup: path.unlink(),
    "all deleted": lambda path, backup: [file.unlink() for file in path.parent.glob("journal.db*")],
    "log deleted": lambda path, backup: Path(f"{path}-wal").unlink(),
    "folder deleted": lambda path, backup: shutil.rmtree(path.parent),
    "replaced": lambda path, backup: backup.rename(path),
    "copied over": lambda path, backup: shutil.copy(backup, path),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_journal_stops_the_next_step_and_play_goes_on_from_what_was_saved(tmp_path, loss):
    (folder := tmp_path / "table").mkdir()
    with hand_table(folder) as service:
        path = service.config.journal
        back_up(path, tmp_path / "backup.db")
        play_by_hand(service)
        play_by_hand(service, confirm=False)
        shown, entries = service.view(), entries_of(path)
        LOSSES[loss](path, tmp_path / "backup.db")
        with pytest.raises(JournalLost):
            service.command(c.Confirm(), author=DEALER)
        Caretaker(service.runner).look_round()
        view = service.view()
        assert (view.phase, view.round, view.primary) == ("halted", 2, None)
        assert view.prompt.details == (
            "The journal file was deleted or replaced. What could be saved is in journal-rescued.db.",
            "Leave the cards and chips as they lie. Call a technician to salvage the journal.",
        )
    assert (folder / "journal-rescued.db").stat().st_mode & 0o777 == 0o600
    with pytest.raises(JournalLost, match=f"salvage --db {path}"):
        TableService(service.config)

    done = run("salvage", "--db", path)
    assert (done.returncode, "Nothing is missing." in done.stdout) == (0, True)
    with TableService(service.config) as service:
        assert (service.view().phase, service.view().felt) == (shown.phase, shown.felt)
        service.command(c.Confirm(), author=DEALER)
    assert (entries_of(path)[: len(entries)], faults_in(path)) == (entries, [])


def test_an_idle_table_notices_and_says_so_while_nothing_can_be_saved(tmp_path):
    (folder := tmp_path / "table").mkdir()
    with hand_table(folder) as service:
        shutil.rmtree(folder)
        folder.touch()
        Caretaker(service.runner).look_round()
        assert "no copy could be saved yet" in service.view().prompt.details[0]
        folder.unlink()
        Caretaker(service.runner).look_round()
        assert "journal-rescued.db" in service.view().prompt.details[0]
    assert faults_in(folder / "journal-rescued.db") == []


def test_a_service_that_stops_before_it_has_noticed_still_saves_its_journal(tmp_path):
    with hand_table(tmp_path) as service:
        path, entries = service.config.journal, entries_of(service.config.journal)
        back_up(path, tmp_path / "backup.db")
        path.unlink()
    [kept] = restore(tmp_path / "backup.db", path, "T1", MORNING_MS)
    assert entries_of(kept) == entries
    TableService(service.config).close()


def test_deleting_the_lock_file_admits_no_second_writer(tmp_path):
    with hand_table(tmp_path) as service:
        path = service.config.journal
        back_up(path, tmp_path / "backup.db")
        for second in (
            lambda: TableService(service.config),
            lambda: restore(tmp_path / "backup.db", path, "T1", MORNING_MS),
            lambda: salvage(path, [], "T1", MORNING_MS),
        ):
            Path(f"{path}.lock").unlink(missing_ok=True)
            with pytest.raises(JournalInUse):
                second()
        play_by_hand(service)


def spoil_page(path):
    spoil(path, *pages_of(path, "round_tags"))


def drop_table(path):
    with forging(path) as connection:
        connection.execute("DROP TABLE round_bets")


@pytest.mark.parametrize(
    ("damage", "ending", "approver"),
    [(spoil_page, c.Confirm(), None), (drop_table, c.VoidRound(reason="Misdeal"), SUPERVISOR)],
)
def test_a_damaged_search_table_lets_the_round_end_and_no_other_begin(tmp_path, damage, ending, approver):
    with hand_table(tmp_path) as service:
        play_by_hand(service, confirm=False)
    path = service.config.journal
    if damage is spoil_page:
        damage(path)
    with TableService(service.config) as service:
        if damage is drop_table:  # With that, no service would start.
            damage(path)
        service.command(ending, author=DEALER, approver=approver)
        for _ in range(2):
            view = service.view()
            assert (view.phase, view.round, view.prompt.details[0][:28]) == (
                "halted",
                2,
                "The journal file is damaged.",
            )
            with pytest.raises(JournalDamaged):
                play_by_hand(service)
            Caretaker(service.runner).look_round()
    assert len(entries_of(path, "WHERE kind = 'round_ended'")) == 1
    way_on = f"run: dealer-assist salvage --db {path}"
    with pytest.raises(JournalDamaged, match=way_on):
        TableService(service.config)
    assert way_on in run("reindex", "--db", path).stderr

    assert run("salvage", "--db", path).returncode == 0
    with TableService(service.config) as service:
        play_by_hand(service)
        assert (service.view().round, service.runner.recorder.head.epoch) == (3, 1)
    assert faults_in(path) == []


def test_damage_that_stops_a_step_is_not_called_mended_and_a_salvage_keeps_the_cards(tmp_path):
    with hand_table(tmp_path, card_source="shuffler") as service:
        deal(service)
    spoil(path := service.config.journal, *pages_of(path, "requests"))
    assert f"salvage --db {path}" in run("backup", tmp_path / "backup.db", "--db", path).stderr
    with TableService(service.config) as service:
        with pytest.raises(JournalDamaged):
            service.command(c.Tap(), author=DEALER, id="tap")
        Caretaker(service.runner).look_round()
        assert service.view().phase == "halted"
    assert salvage(path, [], None, MORNING_MS).whole
    with TableService(service.config) as service:
        for tap in (c.Tap(), c.Tap(), c.Tap(folds=(1,))):
            service.command(tap, author=DEALER)
        assert [card.card for card in service.view().felt.house.cards] == ["9d", "7c"]


def test_a_killed_backup_leaves_nothing_behind(tmp_path):
    path, backups = play(tmp_path / "journal.db", 1), tmp_path / "backups"
    for name in ("abandoned", "at-work"):
        (backups / f".copying-{name}").mkdir(parents=True)
    os.utime(backups / ".copying-abandoned", (0, 0))
    killed_before_its_end = """if True:
        import os, pathlib, sys
        from dealer_assist.journal.backups import back_up
        os.fsync = lambda _: os.killpg(0, 9)
        back_up(*map(pathlib.Path, sys.argv[1:]))"""
    command = [sys.executable, "-c", killed_before_its_end, path, backups / "monday.db"]
    # Its output ends once the process that cleans up after it has ended too.
    done = subprocess.run(command, capture_output=True, start_new_session=True)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")
    assert [file.name for file in backups.iterdir()] == [".copying-at-work"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize("owned", ["folder", "journal"])
def test_what_root_restores_or_salvages_belongs_to_the_service(tmp_path, owned):
    backup, folder = play(tmp_path / "backup.db", 1), tmp_path / "table"
    folder.mkdir()
    path = folder / "journal.db"
    if owned == "journal":
        shutil.copy(backup, path)
    os.chown(folder if owned == "folder" else path, 4321, 4321)
    for mend in (lambda: restore(backup, path, "T1", MORNING_MS), lambda: salvage(path, [], "T1", 0)):
        mend()
        assert {(file.stat().st_uid, file.stat().st_gid) for file in folder.iterdir()} == {(4321, 4321)}
        assert path.stat().st_mode & 0o777 == 0o600
