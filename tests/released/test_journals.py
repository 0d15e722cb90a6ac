"""A journal of every released format opens whole, says what it said, and plays on.

`first` has both games under house rules. `table` has every kind of event, and stops in mid-round with sealed
cards. `corrected` has a checkpoint made just after a correction. `floor` is a collector's.
"""

import json
from collections import defaultdict
from dataclasses import replace

import pytest

from dealer_assist.audit.device_faults import MISREAD_WORDS
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.audit.story import settle_again, story_of
from dealer_assist.floor.intake import Intake
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.registries.badges import Badges
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.apply import _OF_THE_ROUND_ALONE, _table_after, apply
from dealer_assist.table.books import books_after
from dealer_assist.table.format.events import EVENTS
from dealer_assist.table.state import Table
from dealer_assist.view.alerts import alert_views
from tests.support.commands import json_lines, run
from tests.support.every_event import live_through_everything
from tests.support.floors import hashes
from tests.support.journals import entries_of, faults_in
from tests.support.released import JOURNALS, kept_journal, losses, said_of, unpacked
from tests.support.tables import DEALER, MANAGER, NOON_MS, SUPERVISOR, hand_table_config, play_by_hand


@pytest.fixture(params=JOURNALS)
def name(request):
    return request.param


@pytest.fixture(params=["as it was left", "migrated"])
def journal(request, name, tmp_path):
    path = kept_journal(name, tmp_path)
    if request.param == "migrated":
        Store(path).close()
    return path


def heads_of(name):
    return [f"{table}:{head}" for table, head in said_of(name)["heads"].items()]


def test_it_verifies_to_the_same_heads(name, journal):
    *faults, summary = json_lines(run("verify", "--db", journal, "--json").stdout)
    assert (faults, summary["heads"]) == ([], said_of(name)["heads"])


def test_the_events_that_a_replay_spares_the_books_would_change_nothing_there(tmp_path):
    met = set()
    for name in JOURNALS:
        (folder := tmp_path / name).mkdir(parents=True)
        tables = defaultdict(Table)
        for entry in entries_of(kept_journal(name, folder)):
            table = tables[entry.table_id] = apply(tables[entry.table_id], event := entry.event())
            if isinstance(event, _OF_THE_ROUND_ALONE):
                met.add(type(event))
                assert books_after(_table_after(table, event), event) == table
    assert met == set(_OF_THE_ROUND_ALONE)


def test_it_exports_the_same(name, journal):
    assert losses(json_lines(run("export", "--db", journal).stdout), said_of(name)["records"]) == []
    assert (
        run("export", "--db", journal, "--format", "csv").stdout.splitlines()
        == said_of(name)["csv"].splitlines()
    )


def test_its_reports_alerts_and_rounds_read_the_same(name, journal, without_odds):
    said = said_of(name)
    with open_for_reading(journal) as db:
        rows = {each: report(db, each, Scope(), theory=False).rows for each in said["reports"]}
        cells = {each: [row.cells for row in rows[each]] for each in rows}
        if name < "format3":  # They left out the cards that a device had not read.
            cells["devices"] = [
                row for row in cells["devices"] if row["detail"] not in MISREAD_WORDS.values()
            ]
        # And they named the dealer for an acknowledgement that a supervisor signed at the kiosk.
        for then, now in zip(said["reports"]["exceptions"], cells["exceptions"], strict=True):
            if then["closed_by"] == DEALER.id and name < "format3":
                assert now["closed_by"] in (SUPERVISOR.id, MANAGER.id)
                then["closed_by"] = now["closed_by"]
        assert losses(cells, said["reports"]) == []
        for table, texts in said["alerts"].items():
            assert [alert.text for alert in alert_views(recover(db, table)[0])] == texts
        for record in said["records"]:
            assert settle_again(story_of(db, record["table"], record["round"], record["epoch"])).agrees


def test_a_kept_badge_is_still_known_by_its_number(tmp_path, badges_at_full_cost):
    with Store(kept_journal("format5/table", tmp_path)) as store:
        badges = Badges(Runner(Recorder(store, "T1"), lambda: NOON_MS))
        lost, kept, stranger = map(badges.identify, ("0013110988", "0013110989", "0013110990"))
    assert (lost.blocked, kept.blocked, kept.holder, stranger) == (True, False, SUPERVISOR.id, None)


def test_the_first_format_is_kept_with_all_its_kinds_of_event(tmp_path):
    assert len({entry.kind for entry in entries_of(kept_journal("format1/table", tmp_path))}) == 47


def test_the_newest_format_is_kept_with_all_that_it_writes(tmp_path):
    kinds = {entry.kind for entry in entries_of(kept_journal(JOURNALS[-1], tmp_path))}
    assert kinds == EVENTS.keys() - {"differences_paid"}


def test_the_next_format_can_be_kept_in_the_same_way(tmp_path):
    journal = live_through_everything(tmp_path)
    assert {entry.kind for entry in entries_of(journal)} == EVENTS.keys() - {"differences_paid"}
    assert faults_in(journal) == []


def test_a_difference_that_the_first_format_left_on_screen_becomes_a_debt(tmp_path):
    kept_journal("format1/corrected", tmp_path)
    with TableService(replace(hand_table_config(tmp_path, "casino-holdem"), id="T2")) as service:
        assert [debt.text for debt in service.view().debts] == ["Round 1: seat 1 owes 60 EUR"]
        assert service.runner.table.tray.players_net == 30_00
        service.command(c.MarkPaid(), author=DEALER)
        assert service.runner.table.tray.players_net == -30_00
        with service.store.reading() as db:
            [(old_id,)] = db.execute("SELECT min(request) FROM journal WHERE kind = 'bought_in'").fetchall()
        assert service.command(c.BuyIn(amount=20_00), author=DEALER, id=old_id) == []


def test_a_round_that_was_left_paying_is_confirmed(tmp_path):
    journal = kept_journal("format1/first", tmp_path)
    with TableService(hand_table_config(tmp_path)) as service:
        service.command(c.Confirm(), author=DEALER)
    assert faults_in(journal, heads_of("format1/first")) == []
    assert json_lines(run("export", "--db", journal).stdout)[-1]["result"]["seats"][0]["total"] == "50.00"


@pytest.mark.parametrize("name", [name for name in JOURNALS if name.endswith("/table")])
def test_sealed_cards_and_waiting_requests_play_on(name, tmp_path):
    journal = kept_journal(name, tmp_path)
    with TableService(hand_table_config(tmp_path)) as service:
        fill, void = service.view().asks
        assert (fill.title, void.title) == ("Fill: 100 (4 × 25)", "Void round: reason: Device failure")
        service.command(c.AnswerAsk(ask=fill.id, approve=True), author=SUPERVISOR)
        assert [ask.id for ask in service.view().asks] == [void.id]
        for command in (
            c.BetsByHand(),
            c.EnterBets(seat=1, amounts={"play": 40_00}),
            *[c.Tap()] * 3,
            c.Confirm(),
        ):
            service.command(command, author=DEALER)
        play_by_hand(service)
        correction = c.CorrectRound(round=1, seat=2, amounts={"bonus": 0}, reason="No such bet")
        service.command(correction, author=DEALER, approver=SUPERVISOR)
    assert faults_in(journal, heads_of(name)) == []
    first, *_, sealed, by_hand = json_lines(run("export", "--db", journal).stdout)
    assert (sealed["board"], sealed["dealer"]) == ("Kd 9c 5s 3h 2d", "9d 7c")
    assert [record["result"]["seats"][0]["total"] for record in (sealed, by_hand)] == ["50.00", "50.00"]
    assert first["revision"] == 4


def test_a_new_collector_takes_an_old_tables_messages(tmp_path):
    messages = [
        (each["subject"], each["data"].encode())
        for each in map(json.loads, unpacked("format1/stream.jsonl").splitlines())
    ]
    with Store(tmp_path / "new.db") as store:
        runner = Runner(Recorder(store, "floor"), lambda: NOON_MS)
        Intake(runner).take(messages, len(messages))
    assert hashes(store.path) == hashes(kept_journal("format1/floor", tmp_path))
    assert [alert.text for alert in alert_views(runner.table)] == said_of("format1/floor")["alerts"]["floor"]
    assert faults_in(store.path) == []
