"""Totals against sums made here, from the export and the raw entries."""

import csv
import io
import json
from collections import Counter, defaultdict
from decimal import Decimal

import pytest

from dealer_assist.audit import reports
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.totals import recent_pace
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.rounds import find_rounds
from dealer_assist.table import commands as c
from tests.support.commands import run
from tests.support.journals import command, entries_of, play

SCOPES = [Scope(), Scope(table="T1", first_day="2026-06-15", last_day="2026-06-15")]


def report(*arguments):
    return reports.report(*arguments, theory=False)


def cents(text):
    return int(Decimal(text) * 100)


def within(scope, records):
    return [
        r for r in records if scope.table in (None, r["table"]) and r["day"] >= str(scope.first_day or "")
    ]


def figures(rows, keys, names):
    return {tuple(row.cells[key] for key in keys): {name: row.cells[name] for name in names} for row in rows}


@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize(
    ("name", "keys"),
    [("days", ["day"]), ("shifts", ["table", "shift"]), ("tables", ["table"]), ("games", ["game"])],
)
def test_money_totals_equal_those_of_the_export(db, records, scope, name, keys):
    sums = defaultdict(Counter)
    for record in within(scope, records):
        seats = record.get("result", {}).get("seats", [])
        for key in (tuple(record[key] for key in [*keys, "currency"]), (record["currency"],)):
            sums[key].update(
                rounds=1,
                voids=int(record["status"] == "void"),
                wagered=sum(cents(bet["stake"]) for seat in seats for bet in seat["bets"].values()),
                win=-sum(cents(seat["total"]) for seat in seats),
            )
    made, names = report(db, name, scope), ["rounds", "voids", "wagered", "win"]
    assert figures(made.rows, [*keys, "currency"], names) | figures(made.totals, ["currency"], names) == sums


@pytest.mark.parametrize("scope", SCOPES)
def test_bet_totals_equal_those_of_the_export(db, records, scope):
    sums = defaultdict(Counter)
    for record in within(scope, records):
        for seat in record.get("result", {}).get("seats", []):
            bets = {bet: (cents(seat["bets"][bet]["stake"]), -cents(net)) for bet, net in seat["net"].items()}
            bets |= {"cap": (0, cents(seat["cap_deduction"]))} if cents(seat["cap_deduction"]) else {}
            for bet, (stake, win) in bets.items():
                sums[record["game"], bet, record["currency"]].update(placed=1, wagered=stake, win=win)
    made = report(db, "bets", scope)
    assert figures(made.rows, ["game", "bet", "currency"], ["placed", "wagered", "win"]) == sums
    assert [row.cells["win"] for row in made.totals] == [
        r.cells["win"] for r in report(db, "days", scope).totals
    ]


def test_a_shift_agrees_with_its_closing_report(db, floor):
    rows = {(row.cells["table"], row.cells["shift"]): row.cells for row in report(db, "shifts", Scope()).rows}
    closings = [entry.event().report for entry in entries_of(floor, "WHERE kind = 'table_closed'")]
    assert len(closings) == 2
    assert any(closing.variance for closing in closings)
    for closing in closings:
        cells = rows["T1", closing.shift]
        assert (cells["drop"], cells["variance"]) == (closing.tray.drop, closing.variance)
        assert cells["win"] + cells["variance"] == closing.win
        assert cells["hold"] == round(10_000 * cells["win"] / cells["drop"])
    assert rows["T2", 1]["variance"] is None
    heads = [row.cells["detail"] for row in report(db, "closings", Scope()).rows]
    signed = [
        entry.event().closing for entry in entries_of(floor, "WHERE kind = 'head_signed' ORDER BY id DESC")
    ]
    assert heads == list(filter(None, signed))


def test_dealers(db, floor, records):
    sums, dealt_by = defaultdict(Counter), {}
    for record in records:
        dealt_by[record["table"], record["round"]] = key = record["dealer_id"], record["currency"]
        flags = {flag: int(flag in record["flags"]) for flag in ("by_hand", "corrected")}
        sums[key].update(rounds=1, voids=int(record["status"] == "void"), errors=0, error_value=0, **flags)
    for entry in entries_of(floor, "WHERE kind = 'payout_checked'"):
        if difference := json.loads(entry.body)["check"]["difference"]:
            sums[dealt_by[entry.table_id, entry.round]].update(errors=1, error_value=abs(difference))
    rows = report(db, "dealers", Scope()).rows
    names = ["rounds", "voids", "errors", "error_value", "by_hand", "corrected"]
    assert figures(rows, ["dealer", "currency"], names) == sums
    # The history deals a round in 90 seconds, and in a little more where it goes wrong.
    assert all(30_00 < row.cells["pace"] < 45_00 for row in rows)
    last_ms = entries_of(floor, "WHERE table_id = 'T2' ORDER BY id DESC LIMIT 1")[0].at_ms
    assert 30_00 < recent_pace(db, "T2", last_ms) < 45_00
    assert recent_pace(db, "T2", last_ms + 4_000_000) is None


def test_exceptions_and_device_faults(db, floor):
    kinds = Counter(entry.kind for entry in entries_of(floor))
    rows = [row.cells for row in report(db, "exceptions", Scope(), None).rows]
    alerts = Counter(cells["alert"] for cells in rows)
    assert alerts["acknowledged"] == kinds["alert_acknowledged"] == kinds["alert_raised"] - alerts["open"]
    corrections = [cells for cells in rows if cells["kind"] == "round_corrected"]
    assert len(corrections) == kinds["round_corrected"]
    assert {cells["approver"] for cells in corrections} == {"sim-supervisor"}
    cut = report(db, "exceptions", Scope(), 3)
    assert ([row.cells for row in cut.rows], cut.complete) == (rows[:3], False)

    faults = [row for row in report(db, "devices", Scope()).rows if row.cells["seconds"] is not None]
    assert 2 * len(faults) == kinds["device_changed"] > 0
    assert all(10 <= row.cells["seconds"] <= 30 and find_rounds(db, row.rounds).rounds for row in faults)


def test_csv_has_plain_numbers_and_keeps_a_reason_as_text(journal):
    with open_for_reading(journal) as db:
        win = report(db, "tables", Scope()).rows[0].cells["win"]
    command(journal, c.TakeTable())
    command(journal, c.CallSupervisor(reason="=SUM(A1:A9)"))
    with open_for_reading(journal) as db:
        sheets = {name: io.StringIO() for name in ("tables", "exceptions")}
        for name, out in sheets.items():
            reports.contents(db, name, Scope(), theory=False).write_csv(out)
    first = {name: next(csv.DictReader(io.StringIO(out.getvalue()))) for name, out in sheets.items()}
    assert cents(first["tables"]["Win"]) == win
    assert first["exceptions"]["Detail"] == "'=SUM(A1:A9)"


def test_the_theoretical_win_stands_beside_the_actual_one(tmp_path):
    path = play(tmp_path / "journal.db", 25, mishaps=0)
    assert run("edge", "--game", "ultimate").returncode == 0  # So that it is not computed in the background.
    with open_for_reading(path) as db:
        bets, shifts = (reports.report(db, name, Scope()) for name in ("bets", "shifts"))
    cells = {row.cells["bet"]: row.cells for row in bets.rows}
    expected = 0.021849714 * cells["ante"]["wagered"] + 0.0349794 * cells["bonus"]["wagered"]
    for row in (*bets.totals, *shifts.rows, *shifts.totals):
        assert row.cells["low"] < row.cells["theoretical"] == pytest.approx(expected, abs=1)
    assert cells["bonus"]["theoretical"] == pytest.approx(0.0349794 * cells["bonus"]["wagered"], abs=1)
    assert "win theoretical low high verdict" in " ".join(column.key for column in shifts.columns)
    assert ("best play" in shifts.note, shifts.pending) == (True, False)
