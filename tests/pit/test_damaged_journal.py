"""Whatever was done to a journal, the console opens on it and its proof says so."""

import shutil
import time

import pytest

from dealer_assist.pit.journal_file import journal_file
from dealer_assist.pit.pages import proof
from dealer_assist.pit.pages.rendering import Frame
from tests.support.journals import forging, play
from tests.support.pit import served, visitor
from tests.support.tables import AUDITOR


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return play(tmp_path_factory.mktemp("whole") / "journal.db", 2, mishaps=0)


@pytest.fixture
def journal(whole, tmp_path):
    return shutil.copy(whole, tmp_path / "journal.db")


@pytest.mark.parametrize(
    "script",
    [
        "UPDATE journal SET body = '{' WHERE kind = 'table_closed'",
        "UPDATE journal SET author = CAST(x'ff00fe' AS TEXT)",
        "UPDATE incidents SET at_ms = 9223372036854775807",
        "DROP TABLE incidents; DROP TABLE staff",
        "DROP TABLE journal",
    ],
)
def test_the_page_shows_the_faults(journal, script):
    with forging(journal) as connection:
        connection.executescript(script)
    with journal_file(journal) as pit:
        assert pit.admit_guest()
    done = proof.check_journal(journal, proof.Proof.begun([], AUDITOR), lambda *_: None)
    assert "✕" in proof.page(journal, Frame(AUDITOR, False), done, done)


def test_from_the_sign_in_to_the_verdict_on_a_file_that_was_cut_short(journal):
    journal.write_bytes(journal.read_bytes()[:60_000])
    with journal_file(journal) as pit, served(pit) as url, visitor(url, follow_redirects=True) as session:
        guest = pit.admit_guest()
        live = session.post("/sign-in", data={"id": guest.id, "secret": guest.secret.get_secret_value()})
        assert "trouble with the journal" in live.text and 'class="button" href="/proof"' in live.text
        assert "closings cannot be read" in session.get("/proof").raise_for_status().text
        for _ in ("a double", "click"):
            session.post("/proof").raise_for_status()
        while "data-pending" in (page := session.get("/proof").text):
            time.sleep(0.1)
        assert "too damaged to be checked" in page
