"""A step is stored before it is shown, whatever happens to the process or the disk."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from dealer_assist.games import default_rules
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.store import JournalInUse
from dealer_assist.service.caretaker import Caretaker
from dealer_assist.service.devices import Surroundings
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.sealing import commitment_to
from tests.support.journals import forging
from tests.support.tables import DEALER, PACKETS, SUPERVISOR, deal, hand_table, play_by_hand


def journal_text(service):
    with service.store.reading() as db:
        return " ".join(body for (body,) in db.execute("SELECT body FROM journal"))


def test_after_a_restart_the_round_stands_at_the_same_step_with_its_cards_hidden(tmp_path):
    with hand_table(tmp_path, card_source="shuffler") as service:
        deal(service)
        service.command(c.Tap(), author=DEALER)
        before = service.view()
    with TableService(service.config) as service:
        assert service.view() == before
        assert [
            card for packet in PACKETS for card in packet if f'"{card}"' in journal_text(service)
        ] == PACKETS[0][:3]
        service.command(c.Tap(), author=DEALER)
        service.command(c.Tap(folds=(1,)), author=DEALER)
        assert [card.card for card in service.view().felt.house.cards] == ["9d", "7c"]


def test_a_card_altered_in_the_file_is_never_played(tmp_path):
    with hand_table(tmp_path, card_source="shuffler") as service:
        deal(service)
    with closing(sqlite3.connect(service.config.journal)) as db, db:
        nine = commitment_to("9c", b"9c".hex() * 8)
        db.execute(
            "UPDATE vault SET box = (SELECT box FROM vault WHERE commitment != ?1) WHERE commitment = ?1",
            (nine,),
        )
        db.execute("INSERT INTO sealed VALUES (?, 'T1', 'As', '')", (nine,))
    with TableService(service.config) as service:
        service.command(c.Tap(), author=DEALER)
        assert service.view().card_request.place == "board.2"


def test_a_changed_config_waits_for_the_end_of_the_round(tmp_path):
    with hand_table(tmp_path) as service:
        play_by_hand(service, confirm=False)
    with TableService(replace(service.config, offers={"holdem": default_rules("casino-holdem")})) as service:
        assert service.view().game.name == "ultimate"
        service.command(c.Confirm(), author=DEALER)
        assert service.view().game.name == "casino-holdem"


def test_a_second_service_on_the_same_journal_is_refused(tmp_path):
    with hand_table(tmp_path) as service, pytest.raises(JournalInUse):
        TableService(service.config)


def test_a_locked_database_stops_play_and_play_goes_on_by_itself(tmp_path):
    with hand_table(tmp_path) as service:
        play_by_hand(service, confirm=False)
        with closing(sqlite3.connect(service.config.journal)) as intruder:
            intruder.execute("BEGIN IMMEDIATE")
            with pytest.raises(StorageError, match="locked"):
                service.command(c.Confirm(), author=DEALER)
            view = service.view()
            assert (view.phase, view.round, view.primary) == ("halted", 1, None)
        Caretaker(service.runner).look_round()
        assert service.view().phase == "paying"


def test_a_full_disk_stops_play_and_shows_no_step_that_was_not_stored(tmp_path):
    with hand_table(tmp_path) as service:
        with service.store.reading() as db:
            db.execute("PRAGMA max_page_count = 1")  # No page more than it has now.
        with pytest.raises(StorageError, match="full"):
            for _ in range(50):
                play_by_hand(service)
        shown = service.runner.table
        assert "disk is full" in service.view().prompt.details[0]
    with TableService(service.config) as service:
        assert service.runner.table == shown


def test_a_damaged_journal_is_refused_with_its_place(tmp_path):
    with hand_table(tmp_path) as service:
        service.command(c.Fill(count={5_00: 20}), author=DEALER, approver=SUPERVISOR)
    with forging(service.config.journal) as db:
        db.execute("UPDATE journal SET body = replace(body, '20', '30') WHERE kind = 'tray_filled'")
    with pytest.raises(StorageError, match=f"damaged at entry 1:{service.runner.recorder.head.sequence}"):
        TableService(service.config)
    service.config.journal.write_bytes(b"not a database" * 100)
    with pytest.raises(StorageError, match="not a database"):
        TableService(service.config)


def test_a_clock_that_is_set_back_raises_an_alert(tmp_path):
    with hand_table(tmp_path) as service:
        now = service.runner.now_ms()
        service.runner.now_ms = lambda: now
        caretaker = Caretaker(service.runner)
        now -= 3_600_000
        caretaker.look_round()
        assert service.view().alerts[0].text == "The clock was set back: by 60 min"


def test_a_clock_set_back_while_the_service_was_down_raises_an_alert(tmp_path):
    with hand_table(tmp_path) as service:
        earlier_ms = service.runner.now_ms() - 5 * 3_600_000
    with TableService(service.config, Surroundings(now_ms=lambda: earlier_ms)) as service:
        Caretaker(service.runner).look_round()
        assert service.view().alerts[0].kind == "clock_set_back"
