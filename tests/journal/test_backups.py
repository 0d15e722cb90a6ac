import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.audit.export import ended_rounds
from dealer_assist.audit.story import settle_again, story_of
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.marks import COLLECTED, write_mark
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import find_rounds
from dealer_assist.journal.set_aside import set_aside
from dealer_assist.journal.store import JournalInUse, Store
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Request
from dealer_assist.table.format.causes import FloorAhead
from dealer_assist.table.format.events import ServiceStarted
from dealer_assist.table.readings import Observe
from tests.support.commands import json_lines, run
from tests.support.journals import MORNING_MS, command, correct, entries_of, faults_in, forging, play
from tests.support.tables import DEALER, SUPERVISOR, hand_table, play_by_hand, staff_and_open


def test_a_table_is_backed_up_as_it_deals_and_goes_on_from_the_backup(tmp_path):
    config, backup = tmp_path / "table.toml", tmp_path / "backup.db"
    config.write_text('table = "T1"\njournal = "journal.db"\nrules = "ultimate"\n[cards]\nsource = "hand"')
    journal = load_config(config).journal
    with TableService(load_config(config)) as service:
        staff_and_open(service)
        play_by_hand(service)
        play_by_hand(service, confirm=False)
        assert run("backup", backup, "--db", journal).returncode == 0
        service.command(c.Confirm(), author=DEALER)
        refused = run("restore", backup, "--config", config)
        assert (refused.returncode, "another Dealer Assist process" in refused.stderr) == (2, True)
    assert backup.stat().st_mode & 0o777 == 0o600

    journal.write_bytes(b"rubbish" * 1000)
    assert run("restore", backup, "--config", config).returncode == 0
    assert [kept.read_bytes()[:7] for kept in journal.parent.glob("*-replaced-*.db")] == [b"rubbish"]
    assert journal.stat().st_mode & 0o777 == 0o600
    with TableService(load_config(config)) as service:
        assert (service.runner.table.round.number, service.runner.table.phase) == (2, "stopped")
        service.command(c.VoidRound(reason="Restored"), author=DEALER, approver=SUPERVISOR)
        play_by_hand(service)
    records = json_lines(run("export", "--db", journal).stdout)
    assert [(record["epoch"], record["round"]) for record in records] == [(1, 1), (2, 2), (2, 3)]
    assert faults_in(journal) == []
    with open_for_reading(journal) as db:
        story = story_of(db, "T1", 2)
    assert ({step.epoch for step in story.steps}, settle_again(story).agrees) == ({1, 2}, True)


def test_nothing_is_overwritten_or_left_behind(tmp_path):
    with hand_table(tmp_path) as service:
        path = service.store.path
        with pytest.raises(StorageError, match="never overwrites"):
            back_up(path, path)
        with pytest.raises(StorageError, match="No such file"):
            back_up(path, tmp_path / "nowhere" / "backup.db")
        back_up(path, tmp_path / "backup.db")
        with pytest.raises(JournalInUse):
            restore(tmp_path / "backup.db", path, "T1", MORNING_MS)
    (tmp_path / "cut.db").write_bytes((tmp_path / "backup.db").read_bytes()[:-9000])
    before = path.read_bytes(), set(tmp_path.iterdir())
    for backup, table, message in (
        ("backup.db", "T2", r"backup\.db: holds no entry"),
        ("cut.db", "T1", "cut.db"),
    ):
        with pytest.raises(StorageError, match=message):
            restore(tmp_path / backup, path, table, MORNING_MS)
    assert (path.read_bytes(), set(tmp_path.iterdir())) == before


def test_each_restore_has_its_own_epoch_and_all_merge_into_one_file(tmp_path):
    path, backup, floor = (tmp_path / name for name in ("table.db", "backup.db", "floor.db"))
    back_up(play(path, 2, close=False, mishaps=0), backup)
    entries = set()
    for seed in (1, 2, 3):
        play(path, 2, close=False, seed=seed, mishaps=0)
        command(path, c.AddNote(round=3, text=f"life {seed}"))
        entries |= set(entries_of(path))
        if seed < 3:
            restore(backup, path, "T1", MORNING_MS + seed)
    correct(path, 1)
    with Store(floor) as store, store.transaction() as db:
        write_mark(db, COLLECTED, ("stream", 7))
        for entry in sorted(entries | set(entries_of(path))):
            store.append(entry, entry.event())

    assert faults_in(floor) == []
    with open_for_reading(floor) as db:
        exported = [(record.number, ending.epoch, record.revision) for ending, record in ended_rounds(db)]
        assert exported == [(1, 1, 2), (2, 1, 1), *((n, epoch, 1) for n in (3, 4) for epoch in (1, 2, 3))]
        assert len(find_rounds(db, RoundFilter(round=3, flag=["noted"])).rounds) == 3
        assert len(story_of(db, "T1", 1).revisions) == 2
        for epoch in (1, 2, 3):
            story = story_of(db, "T1", 3, epoch)
            assert [step.event.text for step in story.afterwards] == [f"life {epoch}"]
            assert settle_again(story).agrees


def test_an_epoch_may_go_on_from_entries_that_a_floor_set_aside(tmp_path):
    path, floor = play(tmp_path / "table.db", 1, close=False, mishaps=0), tmp_path / "floor.db"
    back_up(path, floor)
    shared = len(entries_of(path))
    play(floor, 8, close=False, seed=1, mishaps=0)
    play(play(path, 2, seed=2, mishaps=0), 1, close=False, mishaps=0)
    with Store(path) as store, store.transaction():
        recorder = Recorder(store, "T1")
        for _ in range(100):  # So that the fork ends at a number at which the other branch is past round 5.
            recorder.record(Request(Observe(event=ServiceStarted(version="1")), MORNING_MS))
        store.begin_epoch("T1", MORNING_MS, FloorAhead(epoch=1, sequence=999))
    play(path, 1, close=False, mishaps=0)
    command(path, c.AddNote(round=5, text="After the fork"))
    with Store(floor) as store, store.transaction() as db:
        write_mark(db, COLLECTED, ("stream", 7))
        for entry in entries_of(path)[shared:]:
            if entry.epoch == 1:
                set_aside(db, "T1", entry, "fork")
            else:
                store.append(entry, entry.event())

    assert faults_in(floor) == []
    with open_for_reading(floor) as db:
        [noted] = find_rounds(db, RoundFilter(flag=["noted"])).rounds
        story = story_of(db, "T1", 5)
    assert (noted.epoch, story.steps[0].table.shift, settle_again(story).agrees) == (2, 2, True)
    with forging(floor) as connection:
        connection.execute("UPDATE set_aside SET entry = json_set(entry, '$[8]', 'x')")
    assert [fault.kind for fault in faults_in(floor)] == ["changed"]
