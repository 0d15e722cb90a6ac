import shutil
from types import SimpleNamespace

import pytest

from dealer_assist.journal.last_backup import HOUR_MS, LastBackup, note_backup
from dealer_assist.service.caretaker import Caretaker
from dealer_assist.table import commands as c
from tests.support.tables import DEALER, SUPERVISOR, hand_table, play_by_hand


@pytest.fixture
def table(tmp_path, monkeypatch):
    """`after(hours)` lets them pass on the table's clock, and gives the pit's alerts."""
    with hand_table(tmp_path) as service:
        table = SimpleNamespace(service=service, now_ms=service.runner.now_ms(), free=2**33, total=2**34)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: table)
        service.runner.now_ms = lambda: table.now_ms
        caretaker = Caretaker(service.runner)

        def after(hours):
            table.now_ms += int(hours * HOUR_MS)
            caretaker.look_round()
            return [alert.text for alert in service.view(SUPERVISOR).alerts]

        table.after = after
        yield table


def back_up(table, hours_ago=0, alert_after=36):
    made_ms = table.now_ms - hours_ago * HOUR_MS
    note_backup(
        table.service.config.journal, LastBackup(folder="b", made_ms=made_ms, alert_after_hours=alert_after)
    )


def acknowledge(table):
    table.service.command(c.Acknowledge(alert=max(table.service.runner.table.alerts)), author=SUPERVISOR)


def test_backups_that_stop_raise_one_alert_a_day_until_they_go_on(table):
    assert table.after(100) == []
    back_up(table)
    assert table.after(35) == []
    alerts = ["Backups have stopped: none was made for 37 h. Tell a technician"]
    assert table.after(2) == table.after(30) == alerts
    acknowledge(table)
    assert "68 h" in table.after(1)[0]
    acknowledge(table)
    assert table.after(23) == []
    back_up(table)
    assert table.after(30) == []
    back_up(table, alert_after=0)
    assert table.after(1000) == []


def test_a_computer_that_was_off_has_an_hour_to_make_up_its_backup(table):
    back_up(table, hours_ago=200)
    assert (table.after(0.9), len(table.after(0.2))) == ([], 1)


def test_a_disk_that_fills_is_told_to_the_pit_between_rounds(table):
    play_by_hand(table.service, confirm=False)
    table.free = 900 * 2**20
    assert table.after(0.1) == []
    table.service.command(c.Confirm(), author=DEALER)
    assert table.after(0) == [
        "The journal's disk is nearly full: 900 of 16,384 MB were left. Tell a technician"
    ]
    assert table.service.view(DEALER).alerts == ()
