import json
import random
import shutil
from dataclasses import replace

import pytest

from dealer_assist.audit.story import settle_again, story_of
from dealer_assist.audit.verification import verify
from dealer_assist.audit.witness import witnessed_heads
from dealer_assist.core.errors import InputError
from dealer_assist.journal.backups import restore
from dealer_assist.journal.checkpoints import load_checkpoint, save_checkpoint
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.search.tables import LATER_TABLES, SEARCH_TABLES
from dealer_assist.journal.store import Store
from dealer_assist.journal.write_ahead_log import PAGE
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from tests.support.commands import json_lines, run
from tests.support.journals import edited, entries_of, faults_in, forging, play, rewrite
from tests.support.tables import DEALER, SUPERVISOR, hand_table, play_by_hand

CHAIN = ("changed", "removed", "inserted", "reordered")


def chain_faults(path):
    return [(fault.kind, fault.sequence) for fault in faults_in(path) if fault.kind in CHAIN]


def forge(path, *statements):
    with forging(path) as connection:
        for statement in statements:
            assert connection.execute(statement).rowcount


def test_an_honest_journal_passes_with_its_closing_head(floor):
    closing = entries_of(floor, "WHERE kind = 'table_closed'")[0].event().report
    done = run("verify", "--db", floor, "--head", closing.head.upper(), "--json")
    [summary] = json_lines(done.stdout)
    assert (done.returncode, summary["ok"], summary["rounds"]) == (0, True, 140)
    assert summary["heads"] == {entry.table_id: str(entry.head) for entry in entries_of(floor)}


@pytest.mark.parametrize("column", sorted(set(Entry._fields) - {"table_id", "epoch", "sequence"}))
def test_a_change_to_any_column_is_named_once(journal, column):
    value = f"coalesce({column}, 0) + 1" if column in ("at_ms", "round", "version") else "'x'"
    forge(journal, f"UPDATE journal SET {column} = {value} WHERE sequence = 30")
    assert chain_faults(journal) == [("changed", 30)]


def test_each_of_several_faults_is_listed(journal):
    forge(
        journal,
        "UPDATE journal SET author = 'x' WHERE sequence IN (10, 11, 90)",
        "DELETE FROM journal WHERE sequence IN (1, 50, 51, 52)",
    )
    assert chain_faults(journal) == [
        ("removed", 1),
        ("changed", 10),
        ("changed", 11),
        ("removed", 50),
        ("changed", 90),
    ]


def test_a_change_with_a_fresh_hash(journal):
    entries = entries_of(journal)
    entries[29] = entries[29]._replace(author="x")
    entries[29] = entries[29]._replace(hash=entries[29].digest())
    rewrite(journal, entries)
    assert chain_faults(journal) == [("changed", 30)]


def test_a_removal_hidden_by_renumbering(journal):
    entries = entries_of(journal)
    rewrite(journal, entries[:29] + entries[31:])
    assert chain_faults(journal) == [("removed", 30)]


@pytest.mark.parametrize("well_hashed", [False, True])
def test_an_insertion(journal, well_hashed):
    entries = entries_of(journal)
    forged = entries[29]._replace(kind="bought_in", body='{"amount": 100}', round=None)
    rewrite(journal, [*entries[:29], forged._replace(hash=forged.digest() * well_hashed), *entries[29:]])
    assert chain_faults(journal) == [("inserted", 30)]


@pytest.mark.parametrize("other", [31, 45])
def test_two_entries_that_changed_places(journal, other):
    entries = entries_of(journal)
    entries[29], entries[other - 1] = entries[other - 1], entries[29]
    rewrite(journal, entries)
    assert chain_faults(journal) == [("reordered", 30), ("reordered", other)]


def test_rows_that_changed_places_in_the_file(journal):
    forge(journal, "UPDATE journal SET id = 100000 WHERE sequence = 30")
    assert chain_faults(journal) == [("reordered", 31)]


def pay_more(body):
    body.get("record", body)["result"]["seats"][0]["bets"][0]["net"] += 500


def other_card(body):
    reveal = body["reveals"][0]
    reveal["card"] = "As" if reveal["card"] != "As" else "Ks"


def swap_places(body):
    first, second, *_ = body["reveals"]
    first["place"], second["place"] = second["place"], first["place"]


@pytest.mark.parametrize(
    ("kind", "edit", "message"),
    [
        ("round_settled", pay_more, "but the dealer was shown"),
        ("round_ended", pay_more, "but the record has"),
        ("round_ended", lambda body: body["record"]["deal"]["board"].reverse(), "not those that were turned"),
        ("round_ended", lambda body: body["record"].update(rules="0" * 16), "other rules"),
        ("round_ended", lambda body: body["record"].update(result=None), "does not fit its status"),
        ("round_corrected", pay_more, "but revision 2 has"),
        ("round_corrected", lambda body: body["owed"].update({"7": 1}), "not the difference"),
        ("seats_confirmed", lambda body: body["nets"].update({"7": 1}), "that the dealer confirmed"),
        ("cards_turned", other_card, "not the one that was sealed"),
        ("cards_turned", swap_places, "dealt to another place"),
        ("cards_dealt", lambda body: body["commitments"].reverse(), "dealt to another place"),
        ("cards_dealt", lambda body: body["commitments"].pop(), "never dealt"),
    ],
)
def test_a_round_that_was_rewritten_under_a_perfect_chain(journal, kind, edit, message):
    entries = entries_of(journal)
    number = next(entry.round for entry in entries if entry.kind == "round_corrected")
    index = next(index for index, entry in enumerate(entries) if (entry.kind, entry.round) == (kind, number))
    entries[index] = edited(entries[index], edit)
    rewrite(journal, entries, rehash=True)
    faults = faults_in(journal)
    assert not [fault for fault in faults if fault.kind in CHAIN]
    assert {fault.round for fault in faults if message in fault.message} == {number}
    with open_for_reading(journal) as db:
        again = settle_again(story_of(db, "T1", number))
    assert not again.agrees
    assert any(message in fault for fault in again.faults)


@pytest.mark.parametrize(
    ("kind", "edit", "message"),
    [
        ("bought_in", lambda body: body.update(amount=1), "closing report's tray"),
        ("table_configured", lambda body: body["rules"]["payouts"].update(cap="1"), "of its fingerprint"),
    ],
)
def test_the_shift_rewritten_under_a_perfect_chain(journal, kind, edit, message):
    entries = [edited(entry, edit) if entry.kind == kind else entry for entry in entries_of(journal)]
    rewrite(journal, entries, rehash=True)
    assert any(message in fault.message for fault in faults_in(journal))


def test_a_cut_tail_shows_in_what_was_derived(journal):
    forge(journal, "DELETE FROM journal WHERE sequence > 100")
    assert {fault.kind for fault in faults_in(journal)} == {"checkpoint", "search_table"}


@pytest.mark.parametrize("forgery", ["cut", "rewritten"])
def test_a_thorough_forgery_shows_only_against_a_head_or_a_witness(journal, forgery):
    witness = shutil.copy(journal, journal.with_name("witness.db"))
    entries = entries_of(journal)
    closing = next(entry for entry in entries if entry.kind == "table_closed")
    before = [entry for entry in entries[: closing.sequence - 1] if entry.kind != "head_signed"]
    shutil.rmtree(journal.with_suffix(".keys"))
    rewrite(journal, before[:100] if forgery == "cut" else [e._replace(author="x") for e in before], True)
    forge(journal, "DELETE FROM checkpoints")
    assert run("reindex", "--db", journal).returncode == 0
    assert faults_in(journal) == []
    head = closing.event().report.head
    assert [fault.kind for fault in faults_in(journal, [head, f"T1:{head[:-40]}"])] == ["head", "head"]
    assert run("verify", "--db", journal, "--witness", witness).returncode == 1


def test_a_witness_may_lag_and_may_hold_what_a_restore_left_behind(journal, tmp_path):
    def witnessed(witness):
        return [fault.kind for fault in faults_in(journal, witnessed_heads(journal, witness))]

    early, late = shutil.copy(journal, tmp_path / "early.db"), tmp_path / "late.db"
    shutil.copy(play(journal, 1), late)
    assert witnessed(early) == []
    restore(early, journal, "T1", 0)
    assert witnessed(late) == []
    restored = shutil.copy(journal, tmp_path / "restored.db")
    shutil.copy(early, journal)
    assert witnessed(late) == witnessed(restored) == ["head"]
    with pytest.raises(InputError, match="can witness nothing"):
        witnessed(play(tmp_path / "other.db", 1, "T2"))


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE rounds SET win = win + 1 WHERE number = 2",
        "UPDATE round_bets SET wagered = 0",
        "UPDATE incidents SET approver = 'x'",
        "UPDATE contexts SET dealer = NULL",
        "UPDATE days SET last_ms = 0",
        "INSERT INTO round_tags VALUES ('flag:void', 1, 1, 0)",
        *(f"DELETE FROM {table}" for table in SEARCH_TABLES if table not in LATER_TABLES),
    ],
)
def test_a_search_table_that_disagrees(journal, statement):
    forge(journal, statement)
    [table] = set(statement.split()) & set(SEARCH_TABLES)
    faults = faults_in(journal)
    assert faults
    assert all(f"search table {table} " in fault.message for fault in faults)


def test_a_forged_checkpoint_that_the_service_would_trust(journal):
    with Store(journal) as store, store.transaction() as db:
        table, head = load_checkpoint(db, "T1")
        save_checkpoint(db, "T1", head, replace(table, tray=table.tray.model_copy(update={"drop": 0})))
    assert [(fault.kind, fault.sequence) for fault in faults_in(journal)] == [("checkpoint", head.sequence)]


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE journal SET body = '{' WHERE kind = 'round_ended'",
        "UPDATE journal SET body = CAST(x'ff00fe' AS TEXT), author = char(27) WHERE sequence = 9",
        "UPDATE journal SET table_id = 'T9' WHERE sequence = 9",
        "UPDATE journal SET epoch = -5 WHERE sequence = 9",
        "UPDATE journal SET sequence = 9223372036854775807 WHERE sequence = 9",
        "UPDATE journal SET sequence = -sequence",
        "DELETE FROM journal",
        "DROP TABLE journal",
        "DROP TABLE rounds",
        "DROP INDEX journal_by_round",
        """CREATE TABLE loose AS SELECT * FROM journal; DROP TABLE journal;
        ALTER TABLE loose RENAME TO journal;
        UPDATE journal SET body = x'00', sequence = NULL, epoch = 'one' WHERE id = 9""",
    ],
)
def test_any_vandalism_is_a_fault_and_no_traceback(journal, script):
    with forging(journal) as connection:
        connection.executescript(script)
    assert [json.loads(fault.model_dump_json()) for fault in faults_in(journal)]
    assert faults_in(journal, [f"T1:1:9:{'a' * 64}"])


def test_a_damaged_file(journal):
    data = bytearray(journal.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 9000] = random.Random(1).randbytes(9000)
    journal.write_bytes(data)
    assert "file" in {fault.kind for fault in faults_in(journal)}


def test_every_entry_before_a_damaged_page_is_replayed(journal):
    with open_for_reading(journal) as db:
        query = "SELECT pageno FROM dbstat WHERE name = 'journal' AND pagetype = 'leaf' ORDER BY path"
        pages = db.execute(query).fetchall()
    with journal.open("r+b") as file:
        file.seek((pages[len(pages) // 2][0] - 1) * PAGE)
        file.write(b"\xff" * PAGE)
    readable = []
    with pytest.raises(StorageError), open_for_reading(journal) as db:
        readable.extend(db.execute("SELECT body FROM journal ORDER BY table_id, epoch, sequence"))
    assert verify(journal, lambda fault: None).entries == len(readable) > 0


def test_a_file_that_was_cut_short(journal):
    journal.write_bytes(journal.read_bytes()[:100_000])
    assert [fault.kind for fault in faults_in(journal)] == ["file"]
    assert run("verify", "--db", journal).stdout.endswith(f"dealer-assist salvage --db {journal}\n")


def test_the_command_names_the_fault_and_exits_1(journal):
    forge(journal, "UPDATE journal SET at_ms = 0 WHERE sequence = 1")
    done = run("verify", "--db", journal)
    assert done.returncode == 1
    assert "table T1, entry 1:1: was changed" in done.stdout
    assert "salvage" not in done.stdout  # It would drop the entry that shows the change.


def test_what_is_no_journal_or_no_head_is_bad_input(journal, tmp_path):
    (tmp_path / "text.db").write_text("rounds " * 100)
    for arguments in ([tmp_path / "none.db"], [tmp_path / "text.db"], [journal, "--head", "abc"]):
        done = run("verify", "--db", *arguments)
        assert (done.returncode, done.stdout) == (2, "")


def test_a_checkpoint_made_just_after_a_correction_is_the_state_that_the_entries_lead_to(tmp_path):
    with hand_table(tmp_path) as service:
        play_by_hand(service)
        correction = c.CorrectRound(round=1, cards={"seat1.1": "4s"}, reason="Misread card")
        service.command(correction, author=DEALER, approver=SUPERVISOR)
        for _ in range(200):
            service.command(c.BuyIn(amount=20_00), author=DEALER)
    assert faults_in(service.config.journal) == []
    with TableService(service.config) as restarted:
        assert restarted.view().prompt.cue == "Round 1 is corrected"
