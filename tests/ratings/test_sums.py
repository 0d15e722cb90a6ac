"""A rating is exact, whatever happens to its rounds."""

import csv
import json
from collections import defaultdict
from datetime import date
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from typer.testing import CliRunner

from dealer_assist.analysis.cache import main_game
from dealer_assist.analysis.jobs import weigh_deal
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.audit.resettling import correction_faults
from dealer_assist.cli.app import app_for
from dealer_assist.games import default_rules
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rating_tables import RATING_TABLES
from dealer_assist.journal.search.rounds import find_rounds
from dealer_assist.journal.store import Store
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation import crew
from dealer_assist.simulation.history import History
from dealer_assist.simulation.patrons import Patrons
from dealer_assist.simulation.players import Players
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.settings import Settings
from tests.support.journals import MORNING_MS, command, entries_of, faults_in, forging
from tests.support.odds import STUD, without_the_extra
from tests.support.ratings import GAME, floor_desk, play_a_hand, play_at, rows_of, sittings_of
from tests.support.tables import DEALER, SUPERVISOR, Engine, hand_table

RULES, MINUTE_MS = default_rules(GAME), 60_000


def run(*arguments):
    result = CliRunner().invoke(app_for(arguments), [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def lines(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]


def deal(path, rounds, table="T1", rules=RULES, start_ms=MORNING_MS, **settings):
    configure = r.Configure(offer=r.Offer(rules=rules), settings=Settings(**settings))
    with Store(path) as store:
        recorder, patrons = Recorder(store, table), Patrons(1, [str(each) for each in range(1, 10)])
        History(recorder, configure, 3, start_ms=start_ms, mishaps=10, patrons=patrons).play(rounds)
        return recorder.table


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    """Over two gaming days, with a restart. Round 45 is corrected, and a sitting moves and gets rounds."""
    path = tmp_path_factory.mktemp("rated") / "journal.db"
    table = deal(path, 50)
    record = entries_of(path, "WHERE kind = 'round_ended' AND round = 45")[0].event().record
    seat = min(record.players)
    correction = c.CorrectRound(round=45, seat=seat, amounts={"pair_plus": 77_00}, reason="Dead tag")
    command(path, correction, author=crew.SUPERVISOR, approver=crew.MANAGER)
    other = next(each for each in range(1, 8) if each != seat)
    for order in (c.SeatPlayer(seat=other, player="77"), c.SeatPlayer(seat=seat, player="77")):
        command(path, order, author=table.dealer)
    command(path, c.GiveRounds(seat=seat, from_round=43), author=table.dealer, approver=crew.MANAGER)
    deal(path, 20, start_ms=MORNING_MS + 55 * 90_000)
    deal(path, 10, "T2", currency="USD")
    return path


def test_ratings_add_up_from_export_through_corrections_moves_and_a_restart(journal):
    records, sums = lines("export", "--db", journal), defaultdict(lambda: [0, 0, 0])
    for record in (each for each in records if each["status"] == "settled"):
        for dealt, result in zip(record["seats"], record["result"]["seats"], strict=True):
            if "player" in dealt:
                own = sums[dealt["player"], record["table"], dealt["sitting"]]
                own[:] = (
                    own[0] + 1,
                    own[1] + sum(map(Decimal, dealt["bets"].values())),
                    own[2] + Decimal(result["total"]),
                )
    rated = lines("ratings", "--db", journal)
    assert sums == {
        (each["player"], each["table"], each["sitting"]): [
            each["rounds"],
            Decimal(each["wagered"]),
            Decimal(each["net"]),
        ]
        for each in rated
        if each["rounds"] or each["wagered"] != "0.00"
    }
    kinds = {entry.kind for entry in entries_of(journal)}
    assert {"sitting_moved", "sitting_paused"} <= kinds and any(each["status"] == "void" for each in records)
    assert next(each for each in records if each["round"] == 45)["revision"] == 3
    assert faults_in(journal) == []


def test_periods_add_up_and_currencies_stay_apart(journal):
    def wagered(*options):
        sums = defaultdict(Decimal)
        for line in lines("ratings", "--db", journal, "--no-decisions", *options):
            sums[line["player"], line["currency"]] += Decimal(line["wagered"])
        return sums

    whole, early, late = (
        wagered("--by-player"),
        wagered("--until", "2026-06-14"),
        wagered("--from", "2026-06-15"),
    )
    assert early.keys() & late.keys() and whole == {key: early[key] + late[key] for key in whole}
    both = next(player for player, currency in whole if currency == "USD" and (player, "EUR") in whole)
    assert wagered("--player", f"0{both}", "--table", "T2") == {(both, "USD"): whole[both, "USD"]}
    sheet = csv.DictReader(run("ratings", "--db", journal, "--csv").splitlines())
    assert [row["net"] for row in sheet] == [line["net"] for line in lines("ratings", "--db", journal)]
    assert "Theor. win" in run("ratings", "--db", journal)


def test_theory_is_stake_times_the_published_edge_and_costs_are_those_of_each_round(journal):
    edges = {"ante": Fraction(13_733_780, 407_170_400), "pair_plus": Fraction(1_608, 22_100), "play": 0}
    edges["six_card"] = Fraction(2_081_616, 20_358_520)
    theory, costs = defaultdict(Fraction), defaultdict(int)
    clauses = "WHERE kind IN ('round_ended', 'round_corrected') AND table_id = 'T1' ORDER BY id"
    for record in {each.round: each.event().record for each in entries_of(journal, clauses)}.values():
        choices = weigh_deal(record.deal, RULES) if record.result else ()
        for seat in (each for each in record.deal.seats if record.result and each.seat in record.players):
            sitting = record.players[seat.seat].sitting
            theory[sitting] += sum(edges[bet] * stake for bet, stake in seat.bets.items())
            costs[sitting] += sum(choice.cost for choice in choices if choice.seat == seat.seat)
    main_game(RULES)
    for _weighed_and_then_kept in range(2):
        assert {
            each["sitting"]: (Decimal(each["theoretical"]) * 100, Decimal(each["decisions_cost"]) * 100)
            for each in sittings_of(journal, table="T1")
            if each["rounds"]
        } == {sitting: (round(win), costs[sitting]) for sitting, win in theory.items()}
    assert any(costs.values())


def test_a_jackpots_stake_is_rated_with_its_envy_and_without_what_goes_to_the_meter(tmp_path):
    main_game(STUD)
    configure = r.Configure(offer=r.Offer(rules=STUD), settings=Settings())

    class Two(Players):
        def wagers(self, game, limits):
            return {seat: {"ante": 100_00, "jackpot": 5_00} for seat in (1, 2)}

    with Store(path := tmp_path / "journal.db") as store:
        history = History(Recorder(store, "T1"), configure, players=Two(Random(0)), mishaps=0)
        history.play(1)
        history._scribe.command(c.SeatPlayer(seat=1, player="7"))
        history.play(3)
    envy = Fraction(4 * 1000 + 36 * 300, 2_598_960)
    jackpot = 1 - Fraction(1_378_928, 2_598_960) - envy - Fraction(25, 100)
    ante = Fraction(1_041_372_912_372, 19_933_230_517_200)
    [sitting] = sittings_of(path)
    assert Decimal(sitting["theoretical"]) * 100 == round(3 * (100_00 * ante + 5_00 * jackpot))


def test_without_the_extra_nothing_is_guessed(journal, tmp_path):
    done = without_the_extra(
        tmp_path, "from dealer_assist.cli import main; main()", "ratings", "--db", journal, "--json"
    )
    played = [line for line in map(json.loads, done.stdout.splitlines()) if line["rounds"]]
    assert {(line["theoretical"], line["decisions_cost"]) for line in played} == {(None, None)}
    assert "Theoretical win needs the odds extra" in done.stderr and "decisions needs" in done.stderr


def test_a_round_is_found_by_its_player_and_a_given_one_is_no_correction(journal):
    with open_for_reading(journal) as db:

        def found(**wanted):
            return {
                each.number for each in find_rounds(db, RoundFilter(table="T1", **wanted), limit=200).rounds
            }

        records = [each for each in lines("export", "--db", journal) if each["table"] == "T1"]
        for player in {seat.get("player") for each in records for seat in each["seats"]} - {None}:
            seats = [
                (each, seat) for each in records for seat in each["seats"] if seat.get("player") == player
            ]
            assert found(player=player) == {each["round"] for each, _ in seats}
            assert found(player=player, hand="pair") == {
                each["round"]
                for each, seat in seats
                for result in each.get("result", {"seats": ()})["seats"]
                if (result["seat"], result["hand"]) == (seat["seat"], "pair")
            }
        corrections = report(db, "exceptions", Scope(kind="round_corrected")).rows
        given = {entry.round for entry in entries_of(journal) if getattr(entry.event(), "for_rating", False)}
        assert {row.cells["round"] for row in corrections} & given == {45} < given
        assert found(flag=("corrected",)) & given == {45}


def test_a_correction_cannot_pass_for_a_given_round(journal):
    clauses = (
        "WHERE table_id = 'T1' AND round = 45 AND kind IN ('round_ended', 'round_corrected') ORDER BY id"
    )
    ended, corrected, given = (entry.event() for entry in entries_of(journal, clauses))
    assert not list(correction_faults(corrected.record, RULES, given))
    [fault] = correction_faults(ended.record, RULES, corrected.model_copy(update={"for_rating": True}))
    assert "claims only to give the round" in fault


@pytest.mark.parametrize("table", RATING_TABLES)
def test_verify_and_reindex_cover_the_tables(tmp_path, table):
    with hand_table(tmp_path, GAME) as service:
        service.command(c.SeatPlayer(seat=1, player="7"), author=DEALER)
        service.command(c.BuyIn(seat=1, amount=100_00), author=DEALER)
        service.command(c.ReversePaper(paper=1, reason="Typo"), author=DEALER, approver=SUPERVISOR)
        play_at(service)
    with forging(path := service.config.journal) as connection:
        connection.execute(f"DELETE FROM {table}")
    assert [f"search table {table} " in fault.message for fault in faults_in(path)] == [True]
    run("reindex", "--db", path)
    assert faults_in(path) == []


def test_time_leaves_out_pauses_and_an_idle_end_and_has_given_rounds():
    engine = Engine(GAME, card_source="hand", chip_readers=False)

    def after(minutes, order=None, **signed):
        engine.at_ms += minutes * MINUTE_MS
        return engine.do(order, **signed) if order else play_a_hand(engine.do, lambda: engine.table)

    def minutes():
        return [(each["seconds"] / 60, each["status"]) for each in sittings_of(engine.recorder.store.path)]

    main_game(RULES)
    after(0)
    after(2)
    after(1, c.SeatPlayer(seat=1, player="7"))
    after(4)
    after(1, c.PauseSitting(seat=1))
    assert minutes() == [(5, "paused")]
    after(30, c.PauseSitting(seat=1, paused=False))
    after(3)
    after(0, c.GiveRounds(seat=1, from_round=2), approver=SUPERVISOR)
    engine.at_ms += 25 * MINUTE_MS
    engine.read(r.Review())
    after(0, c.SeatPlayer(seat=2, player="8"))
    after(6, c.CloseSitting(seat=2))
    assert minutes() == [(10, "idle"), (6, "left")]
    assert sittings_of(engine.recorder.store.path, last_day=date(2026, 6, 14)) == []


def test_a_floor_counts_nothing_twice_after_a_restore(tmp_path):
    def do(order):
        service.command(order, author=DEALER, approver=SUPERVISOR)

    def put_right():
        do(c.ReversePaper(paper=2, reason="Typo"))
        do(c.CorrectRound(round=1, seat=1, amounts={"pair_plus": 20_00}, reason="Dead tag"))
        do(c.MarkPaid())

    with hand_table(tmp_path, GAME) as service:
        for order in (c.SeatPlayer(seat=1, player="7"), *(c.BuyIn(seat=1, amount=100_00) for _ in range(2))):
            do(order)
        play_at(service)
        back_up(path := service.store.path, tmp_path / "backup.db")
        put_right()
        play_at(service)
        do(c.CloseSitting(seat=1))
        do(c.SeatPlayer(seat=2, player="8"))
    entries = entries_of(path)
    restore(tmp_path / "backup.db", path, None, service.runner.now_ms())
    with TableService(service.config) as service:
        put_right()
        play_at(service)
    with floor_desk(floor := tmp_path / "floor.db") as (_, _, receive):
        receive(entries)
        receive(entries_of(path))

    def figures(journal):
        return [
            [each[key] for key in ("status", "rounds", "wagered", "buy_ins")] for each in sittings_of(journal)
        ]

    main_game(RULES)
    assert figures(path) == [["open", 2, "65.00", "100.00"]]
    assert figures(floor) == [["open", 3, "90.00", "100.00"], ["restored", 0, "0.00", "0.00"]]
    assert [row["status"] for row in rows_of(floor, kinds=["buy_in"])] == ["valid", "reversed"]
    assert faults_in(floor) == []
