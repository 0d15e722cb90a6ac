"""`dealer-assist pit --db`."""

import re
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager

from tests.support.commands import PROGRAM, run
from tests.support.pit import visitor, write_history
from tests.support.tables import AUDITOR, PIN, hand_table, play_by_hand


@contextmanager
def console(journal):
    with subprocess.Popen([*PROGRAM, "pit", "--db", journal], stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "http" not in printed:
                printed += next(process.stdout)
            with visitor(re.search(r"http\S+", printed)[0]) as session:
                yield session, printed
        finally:
            process.terminate()
    assert process.returncode == 0


def test_the_files_accounts_sign_in_and_nothing_is_written(tmp_path):
    with hand_table(tmp_path) as service:
        play_by_hand(service)
    journal = service.config.journal
    before = journal.read_bytes()
    with console(journal) as (session, printed):
        assert "PIN" not in printed
        assert session.post("/sign-in", data={"id": AUDITOR.id, "secret": "0000"}).status_code == 403
        session.post("/sign-in", data={"id": AUDITOR.id, "secret": PIN})
        assert "As last recorded" in session.get("/").text
        assert "Pair of kings" in session.get("/rounds/T1/1").text
    assert journal.read_bytes() == before
    assert not any(log.stat().st_size for log in tmp_path.glob("*-wal"))


def test_a_guest_audits_a_journal_that_was_tampered_with(tmp_path):
    journal = write_history(tmp_path / "journal.db", 3, mishaps=0)
    with closing(sqlite3.connect(journal)) as db, db:
        db.execute("DROP TRIGGER journal_no_update")
        db.execute("UPDATE journal SET author = 'another' WHERE round = 2 AND kind = 'seats_confirmed'")
        db.execute("UPDATE journal SET body = replace(body, 'Asia/Tokyo', 'Nowhere') WHERE sequence = 1")
    with console(journal) as (session, printed):
        id, secret = re.search(r"Staff id +(\S+)\s+PIN +(\S+)", printed).groups()
        session.post("/sign-in", data={"id": id, "secret": secret})
        assert "see Proof" in session.get("/").text
        assert "is damaged" in session.get("/rounds/T1/2").text

        def proof(heads):
            session.post("/proof", data={"heads": heads})
            while "data-pending" in (page := session.get("/proof").text):
                time.sleep(0.2)
            return page

        assert "is not a head" in proof("nonsense")
        page = proof(f"1:999:{'a' * 64}")
        assert ">Changed<" in page and 'href="/rounds/T1/2"' in page and "cut short or rewritten" in page
        page = proof("Journal head")
        assert "is not a head" in page and "This is the check before" in page and ">Changed<" in page


def test_bad_arguments_are_named(tmp_path):
    for arguments, fault in ((), "no such journal file"), (("--host", "0.0.0.0"), "TLS is required"):
        done = run("pit", "--db", tmp_path / "absent.db", *arguments)
        assert done.returncode == 2 and fault in done.stderr
    assert not any(tmp_path.iterdir())
