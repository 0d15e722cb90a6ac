"""A forger who knows the format changes the schema or the registries, and leaves the entries alone."""

import hashlib
import shutil
import sqlite3
from contextlib import closing

import pytest
from argon2 import PasswordHasher

from dealer_assist.app.desk import Desk
from dealer_assist.app.floor_config import parse_floor_config
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.outside_changes import ChangedOutside
from dealer_assist.journal.store import Store
from dealer_assist.registries import repair as repairing
from dealer_assist.registries.repair import repair
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import SignedOut
from dealer_assist.view.alerts import alert_views
from tests.support.commands import run
from tests.support.journals import entries_of, faults_in, forging
from tests.support.released import kept_journal
from tests.support.tables import (
    DEALER,
    MANAGER,
    NOON_MS,
    PIN,
    RELIEF,
    deal,
    hand_table,
    hand_table_config,
    play_by_hand,
)

STOLEN, GOOD, FAKE = (f"E00400000000000{number}" for number in (1, 3, 9))
TOKEN = hashlib.sha256(b"mine").hexdigest()
COPIER = """CREATE TABLE loot (card); CREATE TRIGGER copier AFTER INSERT ON {vault}
    BEGIN INSERT INTO loot VALUES (NEW.commitment); END"""
NEW_PIN = f"UPDATE staff SET secret_hash = '{PasswordHasher(1, 8, 1).hash('mine')}' WHERE id = '301'"
OLD_SIGN_IN = """INSERT INTO sign_ins
    SELECT 'any', author, at_ms + 36000000 FROM journal WHERE instr(body, '"signed in"')"""

# These work on a journal of any format.
FORGERIES = {
    "UPDATE staff SET role = 'manager' WHERE id = '101'": [
        "account 101 was altered (manager instead of dealer)"
    ],
    "UPDATE staff SET name = 'Nobody' WHERE id = '101'": [
        "account 101 was altered (“Nobody” instead of “Test Dealer”)"
    ],
    "INSERT INTO staff (id, name, role, secret_hash, changed_ms) VALUES ('x', 'X', 'manager', '', 0)": [
        "account x was planted"
    ],
    "UPDATE sign_ins SET staff_id = '301'": ["a sign-in as 301 was planted"],
    "UPDATE sign_ins SET expires_ms = expires_ms + 86400000": ["a sign-in as 101 was planted"],
    f"UPDATE chips SET blocked = 0 WHERE uid = '{STOLEN}'": [f"chip {STOLEN} was altered (unblocked)"],
    f"UPDATE chips SET value = 100000 WHERE uid = '{GOOD}'": [
        f"chip {GOOD} was altered (worth 1,000 instead of 10)"
    ],
    f"UPDATE chips SET uid = '{FAKE}' WHERE uid = '{STOLEN}'": [
        f"chip {STOLEN} was dropped",
        f"chip {FAKE} was planted",
    ],
    "DROP TRIGGER journal_no_delete; DROP INDEX incidents_by_day": [
        "the trigger journal_no_delete was dropped",
        "the index incidents_by_day was dropped",
    ],
    """DROP TRIGGER journal_no_update; CREATE TRIGGER journal_no_update BEFORE UPDATE ON journal WHEN 0
    BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END""": [
        "the trigger journal_no_update was altered"
    ],
    COPIER.format(vault="sealed"): ["the table loot was planted", "the trigger copier was planted"],
    "CREATE INDEX spy ON sealed (card); CREATE VIEW 'a\"b' AS SELECT * FROM sealed": [
        "the index spy was planted",
        'the view a"b was planted',
    ],
    "ALTER TABLE staff ADD COLUMN note TEXT": ["the table staff was altered"],
    "CREATE TRIGGER early AFTER INSERT ON _sqlite_migrations BEGIN DELETE FROM chips; END": [
        "the trigger early was planted"
    ],
    "DELETE FROM _sqlite_migrations WHERE name = '03_chips'; DROP INDEX chips_by_change": [
        "the index chips_by_change was dropped",
        "the note of migration 03_chips was dropped",
    ],
}


def forge(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def registries(path):
    staff = rows(path, "SELECT id, name, role, active, secret_hash FROM staff ORDER BY id")
    return staff, rows(path, "SELECT uid, value, blocked, reason FROM chips")


def found_in(path):
    return [fault.message for fault in faults_in(path)]


def start(path):
    return TableService(hand_table_config(path.parent))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with hand_table(tmp_path_factory.mktemp("original")) as service:
        service.chips.enrol({STOLEN: 10_00, GOOD: 10_00})
        service.chips.block([STOLEN], "Stolen", MANAGER)
        service.staff.disable(RELIEF.id, MANAGER)
        service.staff.sign_in(DEALER)
        play_by_hand(service)
    return service.config.journal


@pytest.fixture
def journal(original, tmp_path):
    shutil.copytree(original.parent, tmp_path, dirs_exist_ok=True)
    return tmp_path / original.name


@pytest.mark.parametrize("script", FORGERIES, ids=[each[0] for each in FORGERIES.values()])
def test_a_forgery_is_found_stops_the_start_and_is_undone_on_the_record(journal, script):
    before = registries(journal)
    forge(journal, script)
    assert found_in(journal) == FORGERIES[script]
    with pytest.raises(ChangedOutside, match=f"dealer-assist repair --db {journal}"):
        start(journal)
    result = repair(journal, NOON_MS)
    assert (found_in(journal), registries(journal)) == ([], before)
    assert found_in(result.evidence) == FORGERIES[script]
    with start(journal) as service:
        [alert] = alert_views(service.runner.table)
        assert all(text in alert.text for text in FORGERIES[script])


def test_each_is_found_in_a_released_journal_that_was_never_migrated(tmp_path):
    for script, faults in FORGERIES.items():
        forge(path := kept_journal("format1/table", tmp_path), f"{OLD_SIGN_IN}; {script}")
        assert found_in(path) == faults


@pytest.mark.parametrize("script", [each for each in FORGERIES if "manager' W" in each or "early" in each])
def test_an_upgrade_takes_no_forgery_over(tmp_path, script):
    before = registries(path := kept_journal("format2/table", tmp_path))
    forge(path, script)
    with pytest.raises(ChangedOutside):
        start(path)
    repair(path, NOON_MS)
    start(path).close()
    assert (found_in(path), registries(path)) == ([], before)


def test_what_older_entries_left_out_is_stated_once_and_checked_from_then_on(tmp_path):
    path = kept_journal("format1/table", tmp_path)
    for _ in range(2):
        start(path).close()
    [carried] = entries_of(path, "WHERE instr(body, '\"carried over\"')")
    assert len(carried.event().accounts) == 5 and found_in(path) == []
    forge(path, NEW_PIN)
    assert found_in(path) == ["account 301 was altered (another PIN)"]


def test_chips_that_an_older_table_had_from_its_floor_are_carried_over(journal):
    *_, last = entries_of(journal)
    body = f'{{"registry":"chips","change":"from the floor","subjects":["{FAKE}"],"detail":""}}'
    entry = last._replace(sequence=last.sequence + 1, kind="registry_changed", body=body, previous=last.hash)
    with Store(journal) as store, store.transaction() as db:
        store.append(entry._replace(hash=entry.digest()), entry.event())
        db.execute("INSERT INTO chips VALUES (?, 500, 1, 'Lost', 0)", (FAKE,))
    assert found_in(journal) == []
    start(journal).close()
    forge(journal, f"UPDATE chips SET blocked = 0 WHERE uid = '{FAKE}'")
    assert found_in(journal) == [f"chip {FAKE} was altered (unblocked)"]


def test_an_entry_that_was_edited_to_match_vouches_for_nothing(journal):
    with forging(journal) as connection:
        connection.execute("UPDATE staff SET role = 'manager' WHERE id = '101'")
        connection.execute(
            "UPDATE journal SET body = replace(body, 'dealer', 'manager') WHERE instr(body, 'Dealer, dealer')"
        )
    with pytest.raises(ChangedOutside, match="account '101'"):
        start(journal)


def test_an_enabled_account_a_token_of_ones_own_and_statistics(journal):
    forge(journal, "ANALYZE; VACUUM")
    assert found_in(journal) == [] and "Nothing was changed" in run("repair", "--db", journal).stdout
    forge(journal, f"UPDATE staff SET active = 1; UPDATE sign_ins SET token_hash = '{TOKEN}'")
    assert found_in(journal) == ["account 102 was altered (enabled)", "a sign-in as 101 was planted"]


def test_a_replaced_pin_of_the_only_manager_leaves_a_way_in(journal):
    forge(journal, f"{NEW_PIN}; UPDATE chips SET blocked = 1 WHERE uid = '{GOOD}'")
    said = run("repair", "--db", journal).stdout
    assert "Disabled until a manager sets a new PIN: 301" in said and f"to decide: {GOOD}" in said
    config = journal.with_name("table.toml")
    config.write_text('table = "T1"\njournal = "journal.db"\nrules = "ultimate"\nport = 0\n')
    assert (
        run("staff", "first-manager", "m2", "Second", "--config", config, stdin=f"{PIN}\n" * 2).returncode
        == 0
    )
    with start(journal) as service:
        service.staff.enable(MANAGER.id)
        with pytest.raises(SignedOut):
            service.staff.authenticate(MANAGER.id, PIN)
        assert service.chips.chip(GOOD).status == "blocked"
    assert found_in(journal) == []


def test_dropped_tables_are_made_again_but_not_the_entries(journal):
    before = registries(journal)[1]
    forge(journal, "DROP TABLE rounds; ALTER TABLE chips RENAME TO c; CREATE VIEW chips AS SELECT * FROM c")
    repair(journal, NOON_MS)
    assert (found_in(journal), registries(journal)[1]) == ([], before)
    forge(journal, "ALTER TABLE journal RENAME TO elsewhere")
    with pytest.raises(StorageError, match="restore a backup"):
        repair(journal, NOON_MS + 1)
    assert rows(journal, "SELECT 1 FROM elsewhere")


def test_a_repair_that_is_cut_short_still_comes_on_the_record(journal, monkeypatch):
    forge(journal, "DROP TRIGGER journal_no_delete")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(repairing, "_put_right", lambda *_: 1 / 0)
        repair(journal, NOON_MS)
    with pytest.raises(ChangedOutside):
        start(journal)
    assert [each.name for each in repair(journal, NOON_MS + 1).differences] == ["journal_no_delete"]
    start(journal).close()


def test_the_collector_checks_at_its_start_too(tmp_path):
    path = kept_journal("format1/floor", tmp_path)
    document = {"journal": path.name, "collector": {}, "floor": {"servers": ["nats://127.0.0.1:1"]}}
    config = parse_floor_config(document, tmp_path)
    Desk(config).close()
    forge(path, NEW_PIN)
    with pytest.raises(ChangedOutside):
        Desk(config)
    repair(path, NOON_MS)
    with Desk(config) as desk:
        assert "another PIN" in next(alert_views(desk.runner.table)).text
    assert found_in(path) == []


@pytest.fixture
def dealing(tmp_path):
    """A table with a shuffler, and the copier for wherever it keeps its face-down cards."""
    with hand_table(tmp_path, card_source="shuffler") as service:
        tables = rows(service.config.journal, "SELECT name FROM sqlite_schema WHERE name = 'vault'")
        yield service, service.config.journal, COPIER.format(vault="vault" if tables else "sealed")


def test_a_trigger_planted_under_a_running_table_copies_nothing(dealing):
    service, path, copier = dealing
    forge(path, copier)
    with pytest.raises(ChangedOutside):
        deal(service)
    assert "dealer-assist repair" in str(service.runner.halted) and rows(path, "SELECT * FROM loot") == []
    service.close()
    repair(path, NOON_MS)
    with TableService(service.config) as again:
        deal(again)


def test_nor_does_one_that_is_wiped_from_the_file_once_the_service_has_read_it(dealing):
    service, path, copier = dealing
    forge(path, copier.replace("INTO loot VALUES (", "INTO floor_marks VALUES ('loot' || random(), "))
    forge(path, "DROP TABLE loot")
    service.staff.people()
    forge(path, "PRAGMA writable_schema = ON; DELETE FROM sqlite_schema WHERE name = 'copier'")
    deal(service)
    assert rows(path, "SELECT * FROM floor_marks") == []


def test_a_role_that_is_forged_under_a_running_table_does_nothing(dealing):
    service, path, _ = dealing
    forge(path, "UPDATE staff SET role = 'manager' WHERE id = '102'")
    for act in (
        lambda: service.staff.authenticate(RELIEF.id, PIN),
        lambda: service.staff.change(RELIEF.id, name="Now on the record"),
        lambda: service.command(c.BuyIn(amount=5_00), author=DEALER),
    ):
        with pytest.raises(ChangedOutside, match="account '102' was altered"):
            act()
