"""The meter's books, and prizes and extras in the search, the reports and the exports."""

import csv
import io
import shutil
from collections import Counter
from decimal import Decimal

import pytest

from dealer_assist.audit.export import write_records
from dealer_assist.audit.meter_days import LINES
from dealer_assist.audit.prize_slips import slips_of
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.audit.story import settle_again, story_of
from dealer_assist.floor.intake import Intake
from dealer_assist.floor.messages import Batch, journal_subject
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.search.filters import RoundFilter, matching
from dealer_assist.journal.search.meters import METER_TABLES
from dealer_assist.journal.search.rounds import find_rounds
from dealer_assist.journal.search.tables import rebuild_search_tables
from dealer_assist.journal.store import Store
from dealer_assist.runtime.runner import Runner
from dealer_assist.table import commands as c
from tests.support.commands import json_lines
from tests.support.jackpot_nights import (
    DAY_MS,
    EngineAt,
    correct_cards,
    deal,
    switch,
    write_cut_off,
    write_nights,
)
from tests.support.jackpots import BOARD, HOUSE, NOTHING, ROYAL, SEED, finish, jackpot_rules, play, show_down
from tests.support.journals import command, entries_of, faults_in, forging
from tests.support.tables import MANAGER, NOON_MS, SUPERVISOR


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    path = tmp_path_factory.mktemp("nights") / "journal.db"
    return path, write_nights(path)


@pytest.fixture
def db(nights):
    with open_for_reading(nights[0]) as db:
        yield db


def rows(db, name, **scope):
    return [row.cells for row in report(db, name, Scope(**scope), theory=False).rows]


def assert_reconciled(days):
    for day, following in zip(days, [*days[1:], None], strict=True):
        for side in ("", "reserve_"):
            moved = sum(day.get(side + line, 0) for line in LINES)
            assert day[f"{side}opening"] + moved == day[f"{side}closing"]
            assert following is None or following[f"{side}opening"] == day[f"{side}closing"]
        assert day["liability"] == day["closing"] + day["reserve_closing"]


def test_each_day_reconciles_to_the_entries_and_to_the_tables_own_meter(nights, db):
    path, meter = nights
    days, sums = rows(db, "meters"), Counter()
    for entry in entries_of(path, "WHERE kind = 'meter_moved'"):
        sums[entry.day, entry.event().reason] += entry.event().amount
    assert_reconciled(days)
    assert [day["day"] for day in days] == ["2026-06-15", "2026-06-16"]
    for day in days:
        booked = day | {"reseed": day["from_house"] + day["from_reserve"]}
        assert all(booked[reason] == amount for (on, reason), amount in sums.items() if on == day["day"])
    assert (days[0]["from_reserve"], days[0]["reserve_stakes"]) == (1_002_50, 2_50)
    assert (days[-1]["closing"], days[-1]["reserve_closing"]) == (meter.amount, meter.reserve)


def test_a_period_opens_where_the_days_before_it_closed_and_takes_no_hours(db):
    every = rows(db, "meters")
    assert rows(db, "meters", first_day="2026-06-16", since="2026-06-16T23:00:00Z") == every[1:]
    [still] = rows(db, "meters", first_day="2026-07-01", last_day="2026-07-02")
    assert (still["day"], still["opening"], still["liability"]) == ("2026-07-02", SEED, SEED)
    assert rows(db, "meters", last_day="2026-06-14") == rows(db, "meters", table="T9") == []


def test_each_win_and_adjustment_has_its_reason_and_signer(db):
    moves = rows(db, "meter-moves")[::-1]
    told = [(m["round"], m["kind"], m["detail"], m["signer"]) for m in moves if m["kind"] != "reseed"]
    corrected = "Round corrected: The camera shows other cards"
    assert told == [
        (None, "seed", "The meter was opened", None),
        (None, "adjustment", "From the old system", MANAGER.id),
        (1, "prize", "Seat 7 wins 10%, seat 1 wins 100%, on a meter of 80,000", MANAGER.id),
        (3, "prize", "Seat 3 wins 100%, on a meter of 50,003", None),
        (3, "returned", "Round void: A card was found on the floor", MANAGER.id),
        (4, "prize", "Seat 2 wins 100%, on a meter of 50,003", MANAGER.id),
        (4, "returned", corrected, MANAGER.id),
        (4, "prize", f"Seat 2 wins 10%, on a meter of 50,003. {corrected}", MANAGER.id),
        (4, "returned", "Round corrected: Wrong round", MANAGER.id),
        (5, "prize", "Seat 1 wins 100%, on a meter of 50,010", MANAGER.id),
    ]
    assert [e["amount"] for e in rows(db, "exceptions", kind="meter_adjusted")] == [30_993_00]


def test_the_books_read_no_stakes_entry(tmp_path):
    engine, steps = EngineAt(tmp_path / "journal.db", jackpot_rules()), []
    for _ in range(2):
        for _ in range(4):
            play(engine, {1: NOTHING})
        with open_for_reading(tmp_path / "journal.db") as db:
            counted = []
            db.conn.set_progress_handler(lambda counted=counted: counted.append(1), 1)
            assert rows(db, "meters") and rows(db, "meter-moves")
            steps.append(len(counted))
    engine.recorder.store.close()
    assert steps[0] == steps[1]


@pytest.mark.parametrize("table", METER_TABLES)
def test_the_proof_finds_forged_books_and_reindex_mends_them(nights, tmp_path, table):
    path = shutil.copy(nights[0], tmp_path / "journal.db")
    with forging(path) as connection:
        connection.execute(f"UPDATE {table} SET reserve = reserve + 1")
    assert {f"search table {table} " in fault.message for fault in faults_in(path)} == {True}
    with Store(path) as store, store.transaction() as db:
        rebuild_search_tables(db, lambda done: None)
    assert faults_in(path) == []


def test_a_floor_that_holds_what_a_keeper_forgot_closes_where_the_keeper_stands(tmp_path):
    path = tmp_path / "journal.db"
    engine = EngineAt(path, jackpot_rules())
    play(engine, {1: NOTHING})
    back_up(path, tmp_path / "backup.db")
    play(engine, {1: ROYAL})
    engine.recorder.store.close()
    entries = entries_of(path)
    restore(tmp_path / "backup.db", path, None, NOON_MS + DAY_MS)
    command(path, c.AdjustMeter(amount=7_00, reason="Lost stakes"), author=MANAGER)
    entries += [entry for entry in entries_of(path) if entry.epoch == 2]
    subject = journal_subject("T1", entries[0].hash[:16])
    with Store(tmp_path / "floor.db") as store:
        messages = [(subject, Batch(entries=entries).model_dump_json().encode())]
        Intake(Runner(Recorder(store, "floor"), lambda: NOON_MS)).take(messages, 1)
    for journal, forgotten in ((path, 0), (store.path, 1_00)):
        with open_for_reading(journal) as db:
            assert_reconciled(days := rows(db, "meters"))
            assert (days[-1]["closing"], days[-1]["reserve_closing"]) == (SEED + 8_00, 25)
            assert sum(day["restored"] for day in days) == forgotten
    with open_for_reading(store.path) as db:
        assert [slip.state for slip in slips_of(story_of(db, "T1", 2))] == ["lost"]
    assert not [fault for fault in faults_in(store.path) if fault.kind == "search_table"]


def test_every_round_settles_again_on_the_meter_of_its_time(db):
    assert [settle_again(story_of(db, "T1", number)).faults for number in range(1, 7)] == [()] * 6


def test_so_does_one_without_the_bet_and_one_during_which_an_older_meter_moves(tmp_path):
    engine = EngineAt(tmp_path / "journal.db", jackpot_rules())
    play(engine, {1: ROYAL})
    deal(engine, (BOARD, NOTHING, HOUSE), {"ante": 5, "blind": 5}, {1: {"play": 20}})
    switch(engine, jackpot_rules(bets={"jackpot": {"meter": {"seed": 40_000}}}))
    show_down(engine, {1: NOTHING})
    correct_cards(engine, 1, 1, NOTHING)
    finish(engine)
    with engine.recorder.store as store, open_for_reading(store.path) as db:
        assert [settle_again(story_of(db, "T1", number)).faults for number in (1, 2, 3)] == [()] * 3


def test_a_changed_or_withdrawn_prize_voids_its_slip_and_no_two_share_a_number(db):
    slips = [slip for number in range(1, 7) for slip in slips_of(story_of(db, "T1", number))]
    assert [(slip.seat, slip.amount, slip.state) for slip in slips] == [
        (1, 72_000_00, "payable"),
        (7, 8_000_00, "payable"),
        (2, 50_003_00, "replaced"),
        (2, 5_000_30, "withdrawn"),
        (1, 50_010_00, "payable"),
    ]
    assert len({slip.number for slip in slips}) == 5
    assert slips[2].replaced_by == slips[3].number


def test_a_slip_names_who_signed_for_the_prize_and_outlasts_a_correction_of_another_bet(tmp_path):
    engine = EngineAt(tmp_path / "journal.db", jackpot_rules())
    show_down(engine, {1: ROYAL, 2: NOTHING})
    engine.do(c.CountStub(cards=41))
    engine.approved(c.SignPayout(seat=1), MANAGER)
    engine.approved(c.Confirm(), SUPERVISOR)  # For the other seat's envy.
    with engine.recorder.store as store, open_for_reading(store.path) as db:
        [before] = slips_of(story_of(db, "T1", 1))
        engine.approved(c.CorrectRound(round=1, seat=1, amounts={"bonus": 5_00}, reason="Missed"), MANAGER)
        assert slips_of(story_of(db, "T1", 1)) == [before]
    assert (before.signer, before.state) == (MANAGER.id, "payable")


def test_an_amount_from_the_floor_is_no_correction(tmp_path):
    with open_for_reading(write_cut_off(tmp_path / "journal.db")) as db:
        first, second = (story_of(db, "T1", number) for number in (1, 2))
        assert [(s.amount, s.state, s.signer, s.replaces) for s in (*slips_of(first), *slips_of(second))] == [
            (None, "replaced", MANAGER.id, ()),
            (6_100_00, "payable", MANAGER.id, ()),
            (None, "pending", MANAGER.id, ()),
        ]
        assert settle_again(first).agrees and settle_again(second).agrees
        assert rows(db, "exceptions", kind="round_corrected") == []
        assert [row["corrected"] for row in rows(db, "dealers")] == [0]
        assert found(db, amount="6100") == [1]
        assert "The floor keeps" in report(db, "meters", Scope()).note


def found(db, **wanted):
    return sorted(each.number for each in find_rounds(db, RoundFilter.model_validate(wanted)).rounds)


@pytest.mark.parametrize(
    ("wanted", "numbers"),
    [
        ({"flag": ["jackpot"]}, [1, 4, 5]),
        ({"game": "caribbean-stud"}, [5]),
        ({"bet": "bad_beat"}, [1]),
        ({"bet": "raise", "seat": 2}, [5]),
        ({"bet": "raise", "seat": 3}, [5]),  # The bet is the round's.
        ({"bet": "jackpot", "hand": "straight"}, [1, 2]),
        ({"bet": "six_card", "hand": "straight", "seat": 1}, [6]),
        ({"amount": "72000", "seat": 1}, [1]),  # The prize.
        ({"amount": "150", "seat": 2, "bet": "jackpot", "round": 2}, [2]),  # 30 for 1.
        ({"amount": "6500", "seat": 4}, [1]),  # Envy on a bet that lost.
        ({"amount": "76385", "or_net": True}, [1]),
        ({"amount": "4385", "or_net": True}, [1]),
        ({"min_payout": "76395", "seat": 1}, [1]),
        ({"min_payout": "76395.01", "seat": 1}, []),
        ({"min_payout": "10", "seat": 1, "round": 6}, [6]),  # The bonus of an Ante that lost.
    ],
)
def test_find(db, wanted, numbers):
    assert found(db, **wanted) == numbers


def test_the_hand_that_won_a_jackpot_bet_is_found_where_the_seat_shows_another(tmp_path):
    engine = EngineAt(tmp_path / "journal.db", jackpot_rules())
    engine.bet(1, ante=5, blind=5, jackpot=5)
    engine.tap()
    engine.draw("Qs Js Ts 3s 2s", "Ah Kd", "7c 4d")
    engine.bet(1, play=20)
    while engine.table.phase == "deciding":
        engine.tap()
    finish(engine)
    with engine.recorder.store as store, open_for_reading(store.path) as db:
        assert [found(db, hand=hand, bet="jackpot") for hand in ("straight", "flush")] == [[1], [1]]
        by_both = RoundFilter(hand="royal_flush", bet="jackpot")
        assert matching(db, by_both).parameters["tag"] == "hand:royal_flush"  # And not every round.


def exported(db, as_csv):
    write_records(db, out := io.StringIO(), as_csv, lambda done: None)
    return list(csv.DictReader(io.StringIO(out.getvalue()))) if as_csv else json_lines(out.getvalue())


def test_the_csv_adds_up_to_the_players_results_and_without_the_cage_to_the_tables_win(db):
    table, nets = exported(db, as_csv=True), Counter()
    for row in (row for row in table if row["status"] == "settled"):
        nets[int(row["round"]), int(row["seat"]), row["bet"]] += Decimal(row["net"])
    results = (
        (r["round"], s) for r in exported(db, as_csv=False) for s in r.get("result", {}).get("seats", ())
    )
    assert dict(nets) == {
        (n, s["seat"], bet): Decimal(net) for n, s in results for bet, net in s["net"].items()
    }
    at_the_tray = -100 * sum(Decimal(row["net"]) for row in table if row["action"] != "cage")
    for name in ("tables", "bets", "wagers"):
        assert sum(row["win"] for row in rows(db, name)) == at_the_tray
    ante = [(r["action"], r["net"]) for r in table if (r["round"], r["seat"], r["bet"]) == ("6", "1", "ante")]
    assert ante == [("take", "-10.00"), ("extra", "10.00")]
    assert sum(row["from_meter"] or 0 for row in rows(db, "wagers")) == 80_000_00 + 50_010_00
