"""Forgers who know the format, and can write the file, but lack the table's key."""

import shutil
from dataclasses import replace

import pytest

from dealer_assist.audit import verification
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.audit.verification import verify
from dealer_assist.floor.intake import Intake
from dealer_assist.floor.messages import Batch
from dealer_assist.floor.publisher import Publisher
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import GENESIS
from dealer_assist.journal.keys import Key
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.search.tables import UNINDEXED_KINDS, index_entry
from dealer_assist.journal.signatures import message_for
from dealer_assist.journal.store import Store
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.events import HeadSigned
from dealer_assist.view.alerts import alert_views
from tests.support.commands import json_lines, run
from tests.support.journals import edited, entries_of, faults_in, forging, rewrite
from tests.support.released import JOURNALS, kept_journal
from tests.support.tables import (
    DEALER,
    NOON_MS,
    OPENING_COUNT,
    SUPERVISOR,
    hand_table,
    hand_table_config,
    play_by_hand,
)

FORGERS_KEY = Key(bytes(32))


def close(service):
    """The opening count again, so the tray is over by what the players won."""
    service.command(c.CloseTable(count=OPENING_COUNT), author=DEALER, approver=SUPERVISOR)
    return dict(service.view().report.lines)


@pytest.fixture(scope="module")
def _closed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("closed")
    with hand_table(folder) as service:
        play_by_hand(service)
        service.command(c.BuyIn(amount=20_00), author=DEALER)
        play_by_hand(service)
        return folder, close(service)


@pytest.fixture
def paper(_closed):
    return _closed[1]


@pytest.fixture
def table(_closed, tmp_path):
    """The config of a copy, with its key."""
    return hand_table_config(shutil.copytree(_closed[0], tmp_path / "table"))


@pytest.fixture
def journal(_closed, tmp_path):
    """As an auditor gets it, without the key."""
    return shutil.copy(_closed[0] / "journal.db", tmp_path / "copy.db")


def forge(path, entries, signs_from=None):
    """A perfect chain, with all that is derived from it. From that index on the forger's key signs."""
    chain, previous = [], GENESIS
    for sequence, entry in enumerate(entries, 1):
        entry = entry._replace(sequence=sequence, previous=previous)
        head = f"1:{sequence - 1}:{previous}"
        if entry.kind == "table_closed" and entry.digest() != entry.hash:
            entry = edited(entry, lambda body, head=head: body["report"].update(head=head))
        if entry.kind == "head_signed" and signs_from is not None and sequence > signs_from:
            signature = FORGERS_KEY.sign(message_for(entry, FORGERS_KEY.public))
            closing = entry.event().closing and head
            signed = HeadSigned(key=FORGERS_KEY.public, signature=signature, closing=closing)
            entry = entry._replace(body=signed.model_dump_json())
        chain.append(entry._replace(hash=(previous := entry.digest())))
    rewrite(path, chain)
    with forging(path) as connection:
        connection.execute("DELETE FROM checkpoints")
    assert run("reindex", "--db", path).returncode == 0


def by_another(entries):
    return [entry._replace(author="x") if entry.kind == "bought_in" else entry for entry in entries]


def unsigned(entries):
    return [entry for entry in entries if entry.kind != "head_signed"]


def index_of(kind, entries):
    return next(index for index, entry in enumerate(entries) if entry.kind == kind)


def kinds(path, *kept):
    return {fault.kind for fault in faults_in(path, kept)}


def test_an_auditor_checks_a_pasted_report_without_any_secret(journal, paper):
    pasted = "\n".join(map(" ".join, paper.items()))
    [summary] = json_lines(run("verify", "--db", journal, "--head", pasted, "--json").stdout)
    assert (summary["ok"], summary["held"]) == (True, [f"T1:{paper['Journal head']}"])
    assert [(use["key"], use["given"]) for use in summary["keys"]] == [(paper["Table key"], True)]
    done = run("verify", "--db", journal, "--key", paper["Table key"].upper())
    assert f"by key {paper['Table key']}, as given." in done.stdout
    assert "To rule out a cut tail too" in done.stdout


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("--key", "1:2:" + "a" * 64),
        ("--key", "60e0-5bd1-b195"),
        ("--head", "Table key 6oe0\n1:2:" + "a" * 64),
    ],
)
def test_what_was_meant_for_a_key_is_not_passed_over(journal, option, text):
    done = run("verify", "--db", journal, option, text)
    assert done.returncode == 2 and "is not a key" in done.stderr


def test_a_slip_in_a_key_is_named_as_one(journal, paper):
    key = paper["Table key"]
    [fault] = faults_in(journal, [key[:-1] + ("0" if key[-1] != "0" else "1")])
    assert f"differs by a digit or two from {key}" in fault.message


@pytest.mark.parametrize("forgery", ["count rewritten", "closing cut off", "alert cut off"])
def test_a_reports_head_covers_the_closing_and_its_alert(journal, paper, forgery):
    entries = unsigned(entries_of(journal))
    *_, closing, alert = entries
    assert (closing.kind, alert.event().alert.kind) == ("table_closed", "tray_variance")
    entries = entries_of(journal)[: closing.sequence]
    if forgery == "count rewritten":
        entries[-1] = edited(closing, lambda body: body["report"].update(count={"100": 1}))
    forge(journal, entries[:-1] if forgery == "closing cut off" else entries)
    assert "head" in kinds(journal, paper["Journal head"])
    assert "head" not in kinds(journal, closing.event().report.head)  # What an earlier release printed.


def test_a_rebuilt_chain_does_not_fit_the_signatures(journal):
    forge(journal, by_another(entries_of(journal)))
    assert [fault.kind for fault in faults_in(journal)] == ["signature"] * 2


@pytest.mark.parametrize("column", ["at_ms", "round", "author"])
def test_the_last_signature_covers_its_own_entry(journal, column):
    *entries, last = entries_of(journal)
    forge(journal, [*entries, last._replace(**{column: 1 if column != "author" else "x"})])
    assert kinds(journal) == {"signature"}


def test_a_closings_signature_cannot_name_another_head(journal):
    *entries, last = entries_of(journal)
    for head in (str(entries[0].head), ""):
        forge(journal, [*entries, edited(last, lambda body, head=head: body.update(closing=head))])
        assert kinds(journal) == {"signature"}


def test_signatures_stripped_from_the_forgery_on(journal):
    entries = by_another(entries_of(journal))
    start = index_of("bought_in", entries)
    forge(journal, entries[:start] + unsigned(entries[start:]))
    assert [fault.message for fault in faults_in(journal)] == ["its signature is missing"] * 2


@pytest.mark.parametrize("forgery", ["stripped", "signed anew"])
def test_a_journal_without_any_of_its_signatures(journal, table, paper, forgery):
    witness = shutil.copy(journal, journal.with_name("witness.db"))
    entries = by_another(entries_of(journal))
    for path in (journal, table.journal):
        forge(path, unsigned(entries) if forgery == "stripped" else entries, signs_from=0)
    assert kinds(journal) == set()  # By itself it could be an earlier release's, or another computer's.
    assert kinds(journal, paper["Table key"]) == kinds(table.journal) == {"key"}
    assert "has signed nothing here" in run("verify", "--db", journal, "--witness", witness).stdout

    with TableService(table) as service:
        [*_, alert] = service.runner.table.alerts.values()
        assert alert.kind == "new_key"
    assert kinds(table.journal, paper["Table key"]) == {"key"}


def test_the_table_does_not_sign_a_forged_round_for_the_forger(table, paper):
    entries = entries_of(table.journal)
    last_end = max(index for index, entry in enumerate(entries) if entry.kind == "round_ended")
    forge(table.journal, by_another(entries)[: last_end + 1])
    with TableService(table) as service:
        play_by_hand(service)
    [fault] = faults_in(table.journal, [paper["Table key"]])
    assert (fault.round, fault.message) == (2, "its signature is missing")


def test_a_forgers_key_from_the_forgery_on(journal, paper):
    entries = by_another(entries_of(journal))
    forge(journal, entries, signs_from=index_of("bought_in", entries))
    assert ["without an alert" in fault.message for fault in faults_in(journal)] == [True]
    assert "which was not given" in faults_in(journal, [paper["Table key"]])[-1].message


def test_an_epoch_that_goes_on_from_before_the_key_is_not_excused(journal):
    entries = entries_of(journal)
    start = index_of("head_signed", entries)
    with Store(journal) as store, store.transaction() as db:
        previous = entries[start - 1].hash
        for sequence, entry in enumerate(unsigned(entries[start:]), 1):
            entry = entry._replace(epoch=2, sequence=sequence, previous=previous)
            db.execute(
                f"INSERT INTO journal VALUES (NULL{', ?' * 14})", entry := entry._replace(hash=entry.digest())
            )
            previous = entry.hash
    assert [fault.epoch for fault in faults_in(journal) if fault.kind == "signature"] == [2] * 3


@pytest.mark.parametrize("loss", ["deleted", "garbled", "journal moved"])
def test_a_lost_key_is_replaced_in_sight_and_signed_for(table, paper, loss):
    if loss == "journal moved":
        table = replace(table, journal=table.journal.rename(table.journal.with_name("moved.db")))
    else:
        table.key_file.path.unlink() if loss == "deleted" else table.key_file.path.write_bytes(b"\xff" * 9)
    old = paper["Table key"]
    with TableService(table) as service:
        service.command(c.OpenTable(count=OPENING_COUNT), author=DEALER, approver=SUPERVISOR)
        play_by_hand(service)
        assert "NOBODY HAS SIGNED for that" in run("verify", "--db", table.journal).stdout
        [alert] = [alert for alert in service.view().alerts if old in alert.text]
        service.command(c.Acknowledge(alert=alert.id), author=DEALER, approver=SUPERVISOR)
        new = close(service)["Table key"]
    assert new in alert.text
    assert kinds(table.journal, old) == {"key"}
    assert kinds(table.journal, new) == kinds(table.journal, old, new) == set()
    assert verify(table.journal, pytest.fail).keys[1].signed_for_by == SUPERVISOR.id
    with open_for_reading(table.journal) as db:
        [row] = [
            row.cells for row in report(db, "exceptions", Scope()).rows if row.cells["kind"] == "new_key"
        ]
    assert row["closed_by"] == SUPERVISOR.id


def test_a_key_file_with_one_digit_changed_is_not_taken_for_a_forgery_alone(table):
    secret = table.key_file.path.read_text()
    table.key_file.path.write_text(f"{int(secret[0], 16) ^ 1:x}{secret[1:]}")
    [fault] = faults_in(table.journal)
    assert fault.kind == "key" and "or the key's file is damaged" in str(fault)


def test_a_restored_table_keeps_its_key(table, paper, tmp_path):
    back_up(table.journal, tmp_path / "backup.db")
    restore(tmp_path / "backup.db", table.journal, "T1", NOON_MS)
    with TableService(table) as service:
        service.command(c.OpenTable(count=OPENING_COUNT), author=DEALER, approver=SUPERVISOR)
        play_by_hand(service)
        later = close(service)
    assert later["Table key"] == paper["Table key"] and later["Journal head"].startswith("2:")
    assert kinds(table.journal, *map(" ".join, list(later.items())[-2:])) == set()


def test_the_first_signature_covers_a_released_journal(tmp_path):
    path = kept_journal("format1/first", tmp_path)
    assert "Table T1 has no signature." in run("verify", "--db", path).stdout
    with TableService(hand_table_config(tmp_path)) as service:
        assert "new_key" not in [alert.kind for alert in service.runner.table.alerts.values()]
    assert kinds(path) == set()
    first, *entries = entries_of(path)
    forge(path, [first._replace(author="x"), *entries])
    assert "signature" in kinds(path)


def collected(folder, *journals):
    """The floor's alerts, once it has taken each journal as a table would send it."""
    with Store(folder / "floor.db") as store:
        desk = Runner(Recorder(store, "floor"), lambda: NOON_MS)
        for journal in journals:
            publisher = Publisher("T1", lambda journal=journal: open_for_reading(journal), None)
            while batch := publisher._next_batch():
                data = Batch(entries=batch).model_dump_json().encode()
                Intake(desk).take([(f"journal.T1.{publisher.origin}", data)], 1)
                publisher.acknowledged = batch[-1].head
        return [alert.text for alert in alert_views(desk.table)]


def test_the_floor_never_gets_an_end_without_its_signature(journal, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "dealer_assist.floor.publisher.BATCH_ENTRIES", index_of("round_ended", entries_of(journal)) + 1
    )
    assert collected(tmp_path, journal) == []
    assert kinds(tmp_path / "floor.db") == set()


@pytest.mark.parametrize(
    ("forgery", "alert"),
    [
        ("stripped", "false or missing"),
        ("false", "false or missing"),
        ("signed anew", "the floor had pinned"),
    ],
)
def test_the_floor_holds_a_table_to_its_key(journal, tmp_path, forgery, alert):
    entries = by_another(entries_of(journal))
    start = index_of("bought_in", entries)
    forge(early := shutil.copy(journal, tmp_path / "early.db"), entries[:start])
    tail = unsigned(entries[start:]) if forgery == "stripped" else entries[start:]
    forge(journal, entries[:start] + tail, start if forgery == "signed anew" else None)
    [text] = collected(tmp_path, early, journal)
    assert alert in text
    assert entries_of(tmp_path / "floor.db", "WHERE table_id = 'T1' ORDER BY id") == entries_of(journal)


def test_a_second_process_finds_the_same(journal, paper, monkeypatch):
    forge(journal, by_another(entries_of(journal)))
    with forging(journal) as connection:
        connection.execute("UPDATE rounds SET win = 0")
        connection.execute("UPDATE journal SET day = 'x' WHERE sequence = 2")
    alone, apart = [], []
    summary = verify(journal, alone.append, [paper["Table key"]])
    monkeypatch.setattr(verification, "_WORTH_A_PROCESS", 1)
    assert (verify(journal, apart.append, [paper["Table key"]]), apart) == (summary, alone)
    assert {fault.kind for fault in apart} >= {"changed", "signature", "search_table"}


def test_the_kinds_that_verify_does_not_index_change_no_row(tmp_path):
    kept = entries_of(kept_journal(JOURNALS[-1], tmp_path))
    passed_over = [entry for entry in kept if entry.kind in UNINDEXED_KINDS]
    assert {entry.kind for entry in passed_over} == set(UNINDEXED_KINDS)
    for entry in passed_over:
        index_entry(None, 0, entry, entry.event())  # Any row would need the database.
