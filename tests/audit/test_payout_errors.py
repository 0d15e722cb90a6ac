"""What By dealer holds against a dealer."""

import pytest

from dealer_assist.audit.payout_errors import LET_STAND
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.journal.database import open_for_reading
from dealer_assist.simulation import mischief
from dealer_assist.table import commands as c
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.readings import PayoutsSeen
from tests.support.commands import json_lines, run
from tests.support.rounds import at_showdown, two_seats
from tests.support.tables import MANAGER

READER = c.OverridePayout(seat=1, reason="The payout is right: a reader is wrong")


def seen(difference, seat=1):
    verdict = "overpaid" if difference > 0 else "underpaid" if difference else "right"
    return PayoutsSeen(checks=(PayoutCheck(seat=seat, verdict=verdict, difference=difference * 100),))


def figures(engine):
    with engine.recorder.store.reading() as db:
        [dealer] = report(db, "dealers", Scope()).rows
        outcomes = [row.cells["outcome"] for row in reversed(report(db, "payout-errors", Scope()).rows)]
    return dealer.cells["errors"], dealer.cells["error_value"] / 100, dealer.cells["overruled"], outcomes


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([-20], (1, 20, 0, ["open"])),
        ([-20, -5, 0], (1, 20, 0, ["mended"])),
        ([-20, 5, -20, -10, 0], (1, 20, 0, ["mended"])),
        ([-20, 0, 5, 0], (2, 25, 0, ["mended", "mended"])),
        ([-100, READER], (0, 0, 1, ["overridden"])),
        ([-100, -25, READER], (0, 0, 1, ["overridden"])),
        ([5, 0, -100, READER], (1, 5, 1, ["mended", "overridden"])),
        ([15, c.OverridePayout(seat=1, reason=LET_STAND)], (1, 15, 0, ["let_stand"])),
        ([15, c.VoidRound(reason="Dispute")], (1, 15, 0, ["round_void"])),
        (
            [30, c.CorrectBets(seat=1, amounts={"bonus": 5_00}, reason="Dead tag")],
            (0, 0, 1, ["result_corrected"]),
        ),
    ],
)
def test_a_slip_counts_once_and_only_if_it_was_the_dealers(steps, expected):
    engine = at_showdown()
    for step in steps:
        engine.read(seen(step)) if isinstance(step, int) else engine.approved(step, MANAGER)
    assert figures(engine) == expected


def test_each_seat_is_judged_by_itself():
    engine = two_seats(controls={"hold_wrong_payout": False})
    for reading in (seen(5), seen(-10, seat=2), seen(0)):
        engine.read(reading)
    engine.approved(c.Confirm(), MANAGER)
    assert figures(engine) == (2, 15, 0, ["mended", "not_seen_mended"])


def test_the_reason_that_lets_an_error_stand_is_one_that_the_kiosk_offers():
    engine = at_showdown()
    engine.read(seen(5))
    assert LET_STAND in engine.view().model_dump_json()


def test_by_dealer_agrees_with_the_truth_of_a_simulation(tmp_path, monkeypatch):
    monkeypatch.setitem(mischief._CHANCE_OF, "payouts", 1.0)  # Or it would take two hundred rounds.
    journal, truth = tmp_path / "journal.db", tmp_path / "truth.jsonl"
    run("simulate", "--db", journal, "--rounds", 8, "--faults", "--seed", 1, "--truth", truth)
    slips = {
        (each["round"], note.removeprefix("payouts.")): each
        for each in json_lines(truth.read_text())
        for note in each["notes"]
        if note.startswith("payouts.")
    }
    with open_for_reading(journal) as db:
        [total] = report(db, "dealers", Scope()).totals
        counted = [row.cells for row in report(db, "payout-errors", Scope(), sort="round").rows]
    assert total.cells["errors"] == len(slips) > 4
    assert total.cells["error_value"] == sum(cells["error_value"] for cells in counted)
    for ((number, slip), felt), cells in zip(slips.items(), counted, strict=True):
        [bets] = (seat["bets"] for seat in felt["seats"] if seat["seat"] == cells["seat"])
        stakes = [round(float(stake) * 100) for stake in bets.values()]
        possible = {
            "overpaid": [5_00],  # One chip of the table's minimum.
            "underpaid": [-5_00],
            "loser_left": stakes,
            "push_taken": [-stake for stake in stakes],
            "winner_taken": [-2 * stake for stake in stakes],  # At even money.
        }
        assert (cells["round"], cells["amount"] in possible[slip]) == (number, True), slip
