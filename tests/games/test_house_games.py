"""Games that exist only as a file in the tests, through the kiosk, the devices, the journal and the pit."""

import json
from dataclasses import replace

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.files.rules import load_rules
from dealer_assist.games import Deal, SeatDeal, parse_rules, settle
from dealer_assist.pit.source import TablePit
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.wording.hands import bet_reason, seat_reason
from tests.support.commands import json_lines, run
from tests.support.house_games import HOUSE_GAMES
from tests.support.journals import faults_in
from tests.support.kiosk import kiosk_at
from tests.support.large_games import LARGE_FILES
from tests.support.pit import served, visitor
from tests.support.tables import DEALER, SUPERVISOR, Engine, staff_and_open

STUD, TRIPLE = load_rules(HOUSE_GAMES["plain-stud"]), load_rules(HOUSE_GAMES["triple"])


def table_of(folder, game):
    """From a config file, with no hardware. They pay no more than shipped games, so nobody need approve."""
    config = folder / "table.toml"
    config.write_text(f'table = "T1"\njournal = "T1.db"\nrules = {json.dumps(str(HOUSE_GAMES[game]))}')
    service = TableService(replace(load_config(config), port=0))
    staff_and_open(service)
    return service


def in_the_pit(service, *paths):
    assert faults_in(service.config.journal) == []
    with served(TablePit(service)) as url, visitor(url, SUPERVISOR) as session:
        assert session.get("/pit/api/rounds/T1/1/settlement").json()["agrees"]
        return [session.get(path).raise_for_status().text for path in paths]


def test_a_game_with_no_side_bet_and_no_board(qtbot, tmp_path):
    with table_of(tmp_path, "plain-stud") as service:
        with kiosk_at(qtbot, service) as kiosk:
            kiosk.tap("seat2")
            kiosk.do("bet:ante:1000")
            kiosk.do("primary", "No more bets")
            kiosk.see("cue", "Deal the hands, then turn the house's open card")
            kiosk.pick("As")
            kiosk.see("house", "HOUSE | As" + " | face down" * 4)
            assert kiosk.widget("board") is None
            kiosk.do("enter_bets:2:button:2x")
            kiosk.do("primary", "Next: showdown")
            kiosk.pick("Kd 9c 5s 3h  2d 7d 8d Td Qd")
            kiosk.see("payout", "Flush beats high card", "Raise 20 at 3:1", "PAY | 70")
            kiosk.do("primary", "Confirm")
            kiosk.see("title", "Round 2")
        [limits] = (
            each for menu in service.view().menus for each in menu.actions if each.id == "change_limits"
        )
        assert [each.label for each in limits.inputs] == ["Ante minimum", "Ante maximum"]
        page, sheet, found, live = in_the_pit(service, "/rounds/T1/1", "/rounds/T1/1/sheet", "/find", "/")
    assert "Flush, queen high" in page and "ace-king or better" in page and "Board" not in sheet
    assert "Plain Stud" in found and "Raise" in page
    assert "Play is not watched for patterns in this game" in live


def test_a_game_with_three_side_bets_and_a_ranking_of_its_own(qtbot, tmp_path):
    with table_of(tmp_path, "triple") as service:
        with kiosk_at(qtbot, service) as kiosk:
            kiosk.tap("seat5")
            for bet in ("ante:1000", "pairs:500", "runs:200", "six:100"):
                kiosk.do(f"bet:{bet}")
            kiosk.see("seat5", "Pairs | 5", "Runs | 2", "Six | 1")
            kiosk.do("primary", "No more bets")
            kiosk.do("enter_bets:5:button:1x")
            kiosk.do("primary", "Next: showdown")
            kiosk.pick("Kh 9h 8h  5s 6d 7c")
            kiosk.see(
                "payout",
                "Straight beats flush",
                "Pairs 5 at 6:1",
                "Runs 2 at 20:1",
                "Six 1 at 10:1",
                "PAY | 100",
            )
            kiosk.do("primary", "Confirm")
            kiosk.see("title", "Round 2")
        correction = c.CorrectRound(round=1, seat=5, amounts={"six": 3_00}, reason="Misread")
        service.command(correction, author=DEALER, approver=SUPERVISOR)
        page, found, bets = in_the_pit(
            service, "/rounds/T1/1", "/find?bet=six&hand=straight", "/reports/bets"
        )
    assert "Seat 5 was owed 20" in page and "Runs still plays after a fold" in page
    assert "/rounds/T1/1" in found and all(label in bets for label in ("Pairs", "Runs", "Six"))


@pytest.mark.parametrize(("game", "cards"), [("plain-stud", "shoe"), ("triple", "shuffler")])
def test_faulty_rounds_through_the_devices_settle_as_they_lay(tmp_path, game, cards):
    db, truth, file = tmp_path / "sim.db", tmp_path / "truth.jsonl", HOUSE_GAMES[game]
    options = ("--rounds", 5, "--seed", 2, "--faults", "--cards", cards, "--truth", truth, "--json")
    records = run("simulate", "--rules", file, "--db", db, *options).stdout
    results = [record["result"] for record in json_lines(records) if record["status"] == "settled"]
    assert len(results) >= 3
    # A seat that folds in a round entered by hand has no known cards, so only the money is compared.
    lay = json_lines(run("settle", truth, "--rules", file, "--json").stdout)
    assert [[seat["net"] for seat in each["seats"]] for each in lay] == [
        [seat["net"] for seat in each["seats"]] for each in results
    ]
    assert json_lines(run("settle", "--db", db, "--json", stdin=records).stdout) == results
    assert faults_in(db) == []


def test_the_houses_open_card_shows_and_its_others_stay_sealed():
    engine = Engine(STUD)
    engine.bet(1, ante=10)
    engine.tap()
    engine.draw("2d 7d 8d Td Qd", "As Kd 9c 5s 3h")
    assert [card.card for card in engine.view().felt.house.cards] == ["As", None, None, None, None]
    assert engine.table.round.cards == {"house.1": "As"}


def test_a_side_bet_keeps_its_own_limits():
    engine = Engine(TRIPLE)
    engine.bet(1, ante=10, pairs=1, runs=1, six=101)
    assert engine.view().felt.seats[0].problems == (
        "Runs 1 is outside the limits: make it 2",
        "Six 101 is outside the limits: make it 100",
    )


@pytest.mark.parametrize(
    ("house", "own", "plays", "nets", "reason"),
    [
        ("Jh 9d 2c", "3s 5d 8c", True, [0, 10, -10, -10, -10], "the house does not qualify"),
        ("Qh 3d 2c", "Qs 3c 2d", True, [0, 0, -10, -10, -10], "same three ranks as the house"),
        ("2h 3d 4c", "As 2d 3c", True, [-10, -10, 60, 200, -10], "three high loses to four high"),
        ("Ks Qs 2c", "As Js Ts", False, [-10, -10, -10, 10_000], "folded"),
    ],
)
def test_each_side_bet_looks_at_its_own_cards_and_has_its_own_rule_for_a_fold(
    house, own, plays, nets, reason
):
    bets = dict.fromkeys(("ante", "pairs", "runs", "six", *["play"] * plays), 10)
    deal = Deal(board=(), house=house.split(), seats=[SeatDeal(seat=1, cards=own.split(), bets=bets)])
    result = settle(deal, TRIPLE)
    [seat] = result.seats
    assert ([bet.net for bet in seat.bets], seat_reason(seat, result.house)) == (nets, reason)
    assert bet_reason(seat.bets[-1], seat) == ("below the pay table" if plays else "royal flush")


def test_the_check_gives_every_side_bets_edge_and_says_what_it_cannot_compute():
    checked = json.loads(run("rules", "check", HOUSE_GAMES["triple"], "--json").stdout)
    assert (checked["edges"]["pairs"], checked["edges"]["six"]) == (1_608 / 22_100, 2_081_616 / 20_358_520)
    assert (checked["not_computed"], checked["favours_player"]) == ([], [])
    assert parse_rules(checked["rules"]) == TRIPLE
    assert "is not computed for a game" in " ".join(
        run("rules", "check", LARGE_FILES["six-cards"]).stdout.split()
    )
