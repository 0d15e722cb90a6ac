"""Who acknowledged, what devices failed to read, notes, names and order."""

import pytest

from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import TITLES, report
from dealer_assist.core.errors import InputError
from dealer_assist.core.text import natural
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import latest_entries
from dealer_assist.journal.store import Store
from dealer_assist.table import commands as c
from dealer_assist.table.format.causes import DeviceFault
from dealer_assist.table.format.events import AlertAcknowledged, DeviceChanged
from dealer_assist.table.readings import Observe
from tests.support.card_tables import CardTable
from tests.support.journals import command, entries_of, faults_in, forging, play
from tests.support.released import kept_journal
from tests.support.rounds import dealt, settled
from tests.support.tables import DEALER, MANAGER, NOON_MS, OPENING_COUNT, SUPERVISOR, Engine


def listed(journal, name, *keys, scope=None, **options):
    with open_for_reading(journal) as db:
        rows = report(db, name, scope or Scope(), theory=False, **options).rows
    return [tuple(row.cells[key] for key in keys) for row in rows]


def path_of(engine):
    return engine.recorder.store.path


def close_alert(engine, alert, author, approver=None):
    """As one entry of some other command."""
    store, event = engine.recorder.store, AlertAcknowledged(id=alert, withdrawn=approver is None)
    with store.reading() as db:
        [last] = latest_entries(db, "T1", 1)
    entry = last._replace(
        sequence=last.sequence + 1,
        round=engine.table.alerts[alert].round,
        kind=event.KIND,
        version=event.VERSION,
        author=author.id,
        approver=approver and approver.id,
        body=event.model_dump_json(),
        previous=last.hash,
    )
    store.append(entry._replace(hash=entry.digest()), event)


def test_an_alert_is_acknowledged_by_whoever_signed():
    engine = Engine()
    for reason in "abcd":
        engine.do(c.CallSupervisor(reason=reason))
    at_kiosk, in_console, asked, _ = engine.table.alerts
    engine.approved(c.Acknowledge(alert=at_kiosk), SUPERVISOR)
    engine.do(c.Acknowledge(alert=in_console), MANAGER)
    engine.do(c.AnswerAsk(ask=engine.ask(c.Acknowledge(alert=asked)), approve=True), SUPERVISOR)
    assert listed(path_of(engine), "exceptions", "alert", "closed_by", sort="detail") == [
        ("acknowledged", SUPERVISOR.id),
        ("acknowledged", MANAGER.id),
        ("acknowledged", SUPERVISOR.id),
        ("open", None),
    ]


def test_one_signature_closes_several_alerts_and_a_dealer_withdraws_a_stop():
    engine = dealt()
    for order in (
        c.CallSupervisor(reason="a"),
        c.CallSupervisor(reason="b"),
        c.ExposeCard(holder="board", reason="c"),
    ):
        engine.do(order)
    first, second, stop = engine.table.alerts
    close_alert(engine, first, DEALER, MANAGER)
    close_alert(engine, second, DEALER, MANAGER)
    close_alert(engine, stop, DEALER)
    assert listed(path_of(engine), "exceptions", "alert", "closed_by") == [
        ("withdrawn", DEALER.id),
        *[("acknowledged", MANAGER.id)] * 2,
    ]


@pytest.mark.parametrize(
    ("kind", "fault", "words"),
    [
        ("shoe", "alarm", "an alarm"),
        ("shoe", "unread_card", "failed read"),
        ("shoe", "garbled", "may have been missed"),
    ],
)
def test_a_card_that_was_not_read_is_a_fault_of_its_device(tmp_path, kind, fault, words):
    table = CardTable(tmp_path, kind)
    try:
        table.bet()
        table.hands.inject(fault)
        table.draw()
        if table.table.round.doubts:
            table.do(c.AnswerDoubt(was_card=True))
        table.do(c.VoidRound(reason="So that every card is turned"), approved=True)
    finally:
        table.service.close()
    [(device, detail, number)] = listed(table.service.config.journal, "devices", "device", "detail", "round")
    assert (device, words in detail, number) == (kind.capitalize(), True, 1)


def test_a_shufflers_unread_card_is_listed_once_it_is_turned():
    engine = dealt(("Kd 9c 5s 3h 2d", "Ks Qh", "9d ??"))
    assert listed(path_of(engine), "devices", "device") == []
    engine.approved(c.VoidRound(reason="Misdeal"))
    assert listed(path_of(engine), "devices", "device", "detail") == [("Shuffler", "A card came out unread.")]


def test_devices_of_one_name_are_counted_table_by_table(tmp_path):
    jam = DeviceChanged(device="Shuffler", reads="cards", fault=DeviceFault(code="jam"))
    for table in ("T10", "T2"):
        command(play(tmp_path / "floor.db", 1, table, mishaps=0), Observe(event=jam), table, author=None)
    with open_for_reading(tmp_path / "floor.db") as db:
        by_device, by_fault = report(db, "devices", Scope()).tallies
    assert sorted(tuple(row.cells.values()) for row in by_device.rows) == [
        ("T10", "Shuffler", 1),
        ("T2", "Shuffler", 1),
    ]
    assert [row.cells["count"] for row in by_fault.rows] == [2]
    assert listed(tmp_path / "floor.db", "tables", "table") == [("T2",), ("T10",)]


def test_notes_and_reviews_are_listed_with_their_round(floor):
    assert listed(floor, "notes", "table", "round", "kind", "detail", "author") == [
        ("T1", 3, "reviewed", "", "sim-supervisor"),
        ("T1", 3, "note", "Seat 2 asked about the kicker", "sim-supervisor"),
    ]
    assert listed(floor, "notes", "round", scope=Scope(table="T2")) == []


def test_two_dealers_of_one_name_are_told_apart():
    engine = settled()
    assert listed(path_of(engine), "dealers", "name") == [(DEALER.name,)]
    engine.do(c.TakeTable(), twin := DEALER.model_copy(update={"id": "007", "name": DEALER.name.upper()}))
    engine.bet(1, ante=10, blind=10)
    engine.do(c.Tap(), twin)
    engine.scan()
    engine.do(c.VoidRound(reason="Misdeal"), twin, approver=SUPERVISOR)
    assert listed(path_of(engine), "dealers", "name") == [("TEST DEALER (007)",), ("Test Dealer (101)",)]


def test_a_shift_has_its_hours():
    engine = Engine()
    engine.at_ms += 7 * 3_600_000 + 1_800_000
    for order in (c.CloseTable(count=OPENING_COUNT), c.OpenTable(count=OPENING_COUNT), c.BuyIn(amount=5_00)):
        engine.approved(order)
    assert listed(path_of(engine), "shifts", "opened_ms", "closed_ms", "hours") == [
        (NOON_MS, engine.at_ms, 7_50),
        (engine.at_ms, None, None),
    ]


def test_natural_order():
    names = ["1", "2", "10", "t2", "T10", "T10a", "Table ²", "x" + "9" * 5000]
    assert sorted(names[3:] + names[2::-1], key=natural) == names


def test_a_list_is_sorted_before_it_is_cut(floor):
    amounts = [amount for (amount,) in listed(floor, "exceptions", "amount", limit=None)]
    given = sorted(amount for amount in amounts if amount is not None)
    assert listed(floor, "exceptions", "amount", limit=2, sort="-amount") == [(given[-1],), (given[-2],)]
    ascending = [amount for (amount,) in listed(floor, "exceptions", "amount", limit=None, sort="amount")]
    assert ascending == given + [None] * amounts.count(None)


def test_what_a_report_cannot_do_is_refused_and_not_ignored(db):
    with pytest.raises(InputError, match="no column"):
        report(db, "notes", Scope(), sort="win")
    with pytest.raises(InputError, match="cannot be narrowed by bet"):
        report(db, "tables", Scope(bet="ante"))


def test_an_upgrade_adds_indexes_that_are_used_and_changes_no_report(tmp_path):
    path = kept_journal("format2/table", tmp_path)

    def every_report():
        with open_for_reading(path) as db:
            queries = []
            db.conn.set_trace_callback(queries.append)
            made = [report(db, name, Scope(), theory=False) for name in TITLES]
            plans = (step[-1] for each in set(queries) for step in db.execute(f"EXPLAIN QUERY PLAN {each}"))
            return made, " ".join(plans)

    before, _ = every_report()
    Store(path).close()
    after, plans = every_report()
    assert (after, faults_in(path)) == (before, [])
    assert all(index in plans for index in ("journal_notes", "journal_misreads", "contexts_by_shift"))


def test_damaged_entries_close_no_report_but_the_one_that_is_read_from_them(tmp_path, without_odds):
    path = kept_journal("format2/table", tmp_path)
    assert entries_of(path, "WHERE kind = 'note_added'")
    with forging(path) as connection:
        connection.execute("UPDATE journal SET body = '{' WHERE kind != 'table_configured'")
    with open_for_reading(path) as db:
        made = {name: report(db, name, Scope()) for name in TITLES.keys() - {"wagers"}}
    assert "damaged" in made["notes"].rows[0].cells["detail"]
    assert {row.cells["outcome"] for row in made["payout-errors"].rows} == {"unknown"}
