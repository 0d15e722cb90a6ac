"""A floor keeps what a table forgot in a restore, and says so."""

import pytest

from dealer_assist.audit.story import settle_again, story_of
from dealer_assist.floor.intake import Intake
from dealer_assist.floor.messages import Batch, journal_subject
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.pit.pages import rounds
from dealer_assist.pit.pages.rendering import Frame
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from tests.support.journals import entries_of
from tests.support.tables import DEALER, NOON_MS, SUPERVISOR, hand_table, play_by_hand

FRAME = Frame(viewer=SUPERVISOR, writable=True)


def correct(service, play, reason):
    correction = c.CorrectRound(round=1, seat=1, amounts={"play": play}, reason=reason)
    service.command(correction, author=DEALER, approver=SUPERVISOR)


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    """Round 1 is corrected both after the backup and after the restore. Rounds 2 and 3 are lost."""
    folder = tmp_path_factory.mktemp("restored")
    with hand_table(folder) as service:
        play_by_hand(service)
        back_up(service.store.path, folder / "backup.db")
        correct(service, 30_00, "Before the restore")
        service.command(c.MarkPaid(), author=DEALER)
        play_by_hand(service)
        play_by_hand(service)
    path = service.store.path
    entries = entries_of(path)
    restore(folder / "backup.db", path, None, service.runner.now_ms())
    with TableService(service.config) as service:
        correct(service, 20_00, "After the restore")
        play_by_hand(service)
    entries += [entry for entry in entries_of(path) if entry.epoch == 2]
    subject = journal_subject("T1", entries[0].hash[:16])
    with Store(folder / "floor.db") as store:
        messages = [(subject, Batch(entries=[entry]).model_dump_json().encode()) for entry in entries]
        Intake(Runner(Recorder(store, "floor"), lambda: NOON_MS)).take(messages, len(messages))
    return store.path


def test_a_round_follows_the_table_and_shows_what_that_forgot(journal):
    with open_for_reading(journal) as db:
        story = story_of(db, "T1", 1)
    assert [record.reason for record in story.revisions[1:]] == ["After the restore"]
    assert settle_again(story).agrees and not story.lost_in_restore
    for html in (
        rounds.page(journal, FRAME, "T1", 1, None, True),
        rounds.sheet(journal, FRAME, "T1", 1, None),
    ):
        kept, forgotten = html.split("Forgotten by the table in a restore")
        assert "After the restore" in kept and "Before the restore" not in kept
        assert "Before the restore" in forgotten and "Seat 1 owed 10: collected" in forgotten


@pytest.mark.parametrize("number", [2, 3])
def test_a_lost_round_says_so_and_takes_no_note_even_before_its_number_is_used_again(journal, number):
    html = rounds.page(journal, FRAME, "T1", number, 1, False)
    assert "forgot this round" in html and 'id="note"' not in html and 'id="correct"' not in html
    assert f"/rounds/T1/{5 - number}?epoch=1" in html
    assert "forgot this round" in rounds.sheet(journal, FRAME, "T1", number, 1)
    assert "forgot this round" not in rounds.page(journal, FRAME, "T1", 2, None, False)
