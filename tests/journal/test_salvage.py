import json
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.carving import carved_rows
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import JournalDamaged, StorageError, open_for_reading
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.marks import COLLECTED, has_collected, read_mark, write_mark
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.salvage import salvage
from dealer_assist.journal.store import Store
from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.registries.repair import repair_salvaged
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.causes import Salvaged
from dealer_assist.table.format.events import ServiceStarted
from tests.support.commands import run
from tests.support.journals import MORNING_MS, command, entries_of, faults_in, forging, pages_of, play, spoil
from tests.support.released import kept_journal
from tests.support.tables import DEALER, MANAGER, PIN, hand_table, hand_table_config, play_by_hand


def collect(floor, *journals):
    with Store(floor) as store, store.transaction() as db:
        write_mark(db, COLLECTED, ("stream", 7))
        for entry in sorted({entry for journal in journals for entry in entries_of(journal)}):
            store.append(entry, entry.event())
    return floor


def enrol(path, chips, keeper="T1"):
    with Store(path) as store:
        runner = Runner(Recorder(store, keeper), lambda: MORNING_MS)
        ChipRegistry(runner).enrol({f"E004{n:012X}": 5_00 for n in chips})


def chips_in(path):
    with open_for_reading(path) as db:
        return db["chips"].count


def state_of(path):
    with open_for_reading(path) as db:
        return recover(db, "T1")[0]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Twenty rounds, a backup after ten, and a floor that also has another table."""
    folder = tmp_path_factory.mktemp("salvage")
    journal, backup = play(folder / "T1.db", 10, close=False), folder / "backup.db"
    enrol(journal, range(600))
    back_up(journal, backup)
    play(journal, 10, close=False)
    floor = collect(folder / "floor.db", journal, play(folder / "T2.db", 2, table="T2"))
    enrol(floor, range(600), DESK)
    return SimpleNamespace(journal=journal, backup=backup, floor=floor, entries=entries_of(journal))


@pytest.fixture
def path(files, tmp_path):
    return shutil.copy(files.journal, tmp_path / "T1.db")


def test_carving_finds_every_entry_also_a_long_one_in_the_log(path):
    with Store(path) as store:
        last = entries_of(path)[-1]
        store.append(last._replace(sequence=10**9, at_ms=-1, body="é" * 9000), ServiceStarted(version="1"))
        assert sorted(map(Entry._make, carved_rows(path))) == sorted(entries_of(path))


@pytest.mark.parametrize(
    "pages", [("journal", "internal"), ("journal_by_round", "leaf"), ("sqlite_autoindex_journal_1", "leaf")]
)
def test_damage_on_the_way_to_the_entries_loses_none(files, path, pages):
    spoil(path, *pages_of(path, *pages))
    damaged = path.read_bytes()
    result = salvage(path, [], None, MORNING_MS)
    assert (result.whole, result.new_epoch, [file.read_bytes() for file in result.kept]) == (
        True,
        None,
        [damaged],
    )
    assert (entries_of(path)[:-1], faults_in(path), chips_in(path)) == (files.entries, [], 600)


def test_a_gap_is_listed_and_a_backup_fills_it_later(files, path):
    spoil(path, pages_of(path, "journal")[5])
    done = run("salvage", "--db", path)
    lost = sorted(set(files.entries) - set(entries_of(path)))
    assert (
        f"Missing: entries 1:{lost[0].sequence} to 1:{lost[-1].sequence} of table T1, between" in done.stdout
    )
    assert (done.returncode, entries_of(path)[-1].event().cause) == (1, Salvaged(missing=len(lost)))
    assert (state_of(path), faults_in(path)[0].kind) == (state_of(files.journal), "removed")
    play(path, 1, close=False)

    told = json.loads(run("salvage", "--db", path, "--from", files.backup, "--json").stdout)
    assert (told["whole"], told["entries"][str(files.backup)], faults_in(path)) == (True, len(lost), [])


def test_a_lost_end_comes_from_the_floor(files, path):
    spoil(path, *pages_of(path, "journal")[-3:])
    result = salvage(path, [files.backup, files.floor], None, MORNING_MS)
    assert (result.whole, result.new_epoch) == (True, None)
    assert (entries_of(path)[:-1], faults_in(path)) == (files.entries, [])


@pytest.mark.parametrize("page", [-1, -3])
def test_without_a_witness_the_table_goes_on_from_before_the_loss_in_a_new_epoch(files, path, page):
    spoil(path, pages_of(path, "journal")[page])
    result = salvage(path, [], None, MORNING_MS)
    [gap], (*kept, began) = result.missing, entries_of(path)
    assert kept == [entry for entry in files.entries if not gap.first <= entry.sequence <= gap.last]
    assert (began.epoch, began.previous) == (2, files.entries[gap.first - 2].hash)
    command(path, c.AddNote(round=1, text="The table goes on"))


def test_a_table_is_rebuilt_from_the_floor_alone_without_the_rounds_that_a_restore_left(
    files, path, tmp_path
):
    restore(files.backup, path, "T1", MORNING_MS)
    entries = entries_of(play(path, 1, close=False, seed=1))
    floor, new = collect(tmp_path / "floor.db", files.floor, path), tmp_path / "new" / "T1.db"
    enrol(floor, range(700, 703), DESK)
    new.parent.mkdir()
    with pytest.raises(StorageError, match="give --config"):
        salvage(new, [floor], None, MORNING_MS)
    result = salvage(new, [floor], "T1", MORNING_MS)
    assert (result.missing, result.end_unknown, result.new_epoch) == ([], True, 3)
    assert (entries_of(new)[:-1], chips_in(new)) == (entries, 3)
    assert len(repair_salvaged(new, MORNING_MS).differences) == 603
    assert (faults_in(new), chips_in(new)) == ([], 600)
    with open_for_reading(new) as db:
        assert not has_collected(db)


def test_a_floor_is_completed_from_a_table_and_takes_its_stream_again(files, tmp_path):
    floor = shutil.copy(files.floor, tmp_path / "floor.db")
    spoil(floor, pages_of(floor, "journal")[5])
    assert salvage(floor, [files.journal], DESK, MORNING_MS).whole
    assert (sorted(entries_of(floor)[:-1]), faults_in(floor)) == (sorted(entries_of(files.floor)), [])
    with open_for_reading(floor) as db:
        assert read_mark(db, COLLECTED) == ["", 0]


def test_chips_on_a_damaged_page_are_reported_and_come_back_from_the_entries(files, path, tmp_path):
    spoil(path, pages_of(path, "chips")[1])
    again = shutil.copy(path, tmp_path / "again.db")
    assert salvage(path, [], None, MORNING_MS).incomplete == ["chips"]
    assert 400 < chips_in(path) < 600
    done = run("salvage", "--db", again)
    assert (done.returncode, "chips put right by the entries" in done.stdout) == (0, True)
    assert (chips_in(again), faults_in(again)) == (600, [])
    with TableService(replace(hand_table_config(tmp_path), journal=again)) as service:
        assert any("found by a salvage" in alert.text for alert in service.view().alerts)


def test_a_changed_entry_gives_way_to_the_true_one(files, path):
    with forging(path) as connection:
        connection.execute("UPDATE journal SET author = 'x' WHERE id = 9")
        forged = files.entries[19]._replace(author="x")
        connection.execute("UPDATE journal SET author = 'x', hash = ? WHERE id = 20", (forged.digest(),))
    assert salvage(path, [files.backup], None, MORNING_MS).entries[str(files.backup)] == 2
    assert entries_of(path)[:-1] == files.entries


def test_another_history_adds_nothing(files, path, tmp_path):
    twin = play(shutil.copy(files.backup, tmp_path / "twin.db"), 14, seed=1)
    result = salvage(path, [twin], None, MORNING_MS)
    assert (result.disputed, entries_of(path)[:-1]) == ([(str(twin), "T1")], files.entries)


def test_the_wrong_files_change_nothing(files, path, tmp_path):
    (rubbish := tmp_path / "rubbish.db").write_bytes(b"rubbish" * 2000)
    floor = shutil.copy(files.floor, tmp_path / "floor.db")
    before = {file: file.read_bytes() for file in tmp_path.glob("*.db")}
    for journal, others, table, message in (
        (path, [], "T2", "not the journal of table T2"),
        (path, [], DESK, "not the journal of the floor"),
        (floor, [], "T1", "not the journal of table T1"),
        (path, [files.floor.with_name("T2.db")], "T1", "T2.db: holds no readable entry"),
        (path, [tmp_path / "none.db"], "T1", "none.db: .*No such file"),
        (rubbish, [], "T1", "no entry could be read"),
    ):
        with pytest.raises(StorageError, match=message):
            salvage(journal, others, table, MORNING_MS)
    assert {file: file.read_bytes() for file in tmp_path.glob("*.db")} == before


@pytest.mark.parametrize("name", ["format1/table", "format1/floor", "format2/table"])
def test_a_released_journal_is_salvaged_whole(tmp_path, name):
    entries = set(entries_of(path := kept_journal(name, tmp_path)))
    assert salvage(path, [], None, MORNING_MS).whole
    assert (entries - set(entries_of(path)), faults_in(path)) == (set(), [])


@pytest.mark.parametrize("seed", range(8))
def test_after_any_damage_the_floor_makes_the_record_whole(files, path, seed):
    random, data = Random(seed), bytearray(path.read_bytes())
    for _ in range(random.choice((1, 10, 100))):
        size = random.choice((1, 512, 4096))
        start = random.randrange(len(data) // size) * size
        data[start : start + size] = random.choice((bytes(size), random.randbytes(size)))
    if seed % 4 == 1:
        del data[random.randrange(len(data)) :]
    if seed % 4 == 2:
        data[:100] = bytes(100)
    path.write_bytes(data)
    assert salvage(path, [files.floor], "T1", MORNING_MS).missing == []
    assert (entries_of(path)[:-1], faults_in(path)) == (files.entries, [])
    assert state_of(path) == state_of(files.journal)


@pytest.mark.parametrize("page", [-1, -3])
def test_the_end_that_one_salvage_gave_up_is_filled_by_the_next(files, path, page):
    spoil(path, pages_of(path, "journal")[page])
    salvage(path, [], None, MORNING_MS)
    command(path, c.AddNote(round=1, text="The table goes on"))
    state = state_of(path)
    with forging(path) as connection:
        connection.execute("DELETE FROM checkpoints")
    result = salvage(path, [files.journal], None, MORNING_MS)
    assert (result.whole, result.new_epoch, state_of(path)) == (True, None, state)
    assert (set(files.entries) - set(entries_of(path)), faults_in(path)) == (set(), [])


def test_a_demotion_and_chips_outlive_their_lost_entries(tmp_path):
    path, backup = tmp_path / "journal.db", tmp_path / "backup.db"
    with hand_table(tmp_path) as service:
        service.staff.add(MANAGER.model_copy(update={"id": "302"}), PIN)
        play_by_hand(service)
        service.staff.change("302", role="dealer")
        service.chips.enrol({f"E004{n:012X}": 5_00 for n in range(20)})
        play_by_hand(service)
    back_up(path, backup)
    with forging(path) as connection:
        connection.execute(
            "UPDATE journal SET hash = id WHERE body GLOB '*demoted*' OR body GLOB '*enrolled*'"
        )
    assert "Check them: 302, E004" in run("salvage", "--db", path).stdout
    assert run("salvage", "--db", path, "--from", backup).returncode == 0
    with open_for_reading(path) as db:
        assert (db["staff"].get("302")["role"], chips_in(path), faults_in(path)) == ("dealer", 20, [])


def test_steps_beyond_a_flipped_bit_in_the_log_are_not_dropped(tmp_path):
    (crashed := tmp_path / "crashed").mkdir()
    path = crashed / "journal.db"
    with hand_table(tmp_path) as service:
        play_by_hand(service)
        entries = entries_of(tmp_path / "journal.db")
        for ending in ("", "-wal"):
            shutil.copy(tmp_path / f"journal.db{ending}", crashed)
    log = bytearray(Path(f"{path}-wal").read_bytes())
    log[32 + 4120 * (len(log) // 4120 * 3 // 4) + 16] ^= 1
    Path(f"{path}-wal").write_bytes(log)
    with pytest.raises(JournalDamaged, match="salvage"):
        Store(path)
    assert salvage(path, [], None, MORNING_MS).missing == []
    assert entries_of(path)[:-1] == entries


@pytest.mark.parametrize("emptied", [True, False])
def test_a_log_without_its_file_is_spared_for_the_salvage(tmp_path, emptied):
    (crashed := tmp_path / "crashed").mkdir()
    path = crashed / "journal.db"
    with hand_table(tmp_path):
        entries = entries_of(tmp_path / "journal.db")
        shutil.copy(tmp_path / "journal.db-wal", crashed)
    if emptied:
        path.touch()
    assert "salvage" in run("verify", "--db", path).stderr
    salvage(path, [], None, MORNING_MS)
    assert entries_of(path)[:-1] == entries


def test_a_round_that_a_restore_leads_back_into_can_only_be_voided(tmp_path):
    path, backup = tmp_path / "journal.db", tmp_path / "backup.db"
    with hand_table(tmp_path) as service:
        service.command(c.EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}), author=DEALER)
        service.command(c.Tap(), author=DEALER)
    back_up(path, backup)
    restore(backup, path, "T1", MORNING_MS)
    for _ in range(2):
        with TableService(hand_table_config(tmp_path)) as service:
            view = service.view()
            assert (view.phase, view.primary.id, view.secondary) == ("stopped", "void_round", ())
            assert len(view.alerts) == 1
