import json
import subprocess
import sys
from datetime import date
from fractions import Fraction
from random import Random

import pytest

from dealer_assist.analysis.cache import main_game
from dealer_assist.analysis.decisions import weigh_decisions
from dealer_assist.analysis.review import review
from dealer_assist.analysis.theory import theoretical_win
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.games import Deal, SeatDeal, default_rules, parse_rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.odds.positions import Positions
from dealer_assist.poker import parse_cards
from dealer_assist.simulation.history import History
from dealer_assist.simulation.players import Players
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.settings import Settings
from tests.support.journals import entries_of, play
from tests.support.odds import STUD, STUD_FILE, without_the_extra

ULTIMATE, HOLDEM = default_rules("ultimate"), default_rules("casino-holdem")
OPENING = {"ante": 10_00, "blind": 10_00}
BOARD = parse_cards("Kd 9c 5s 3h 2d")


def deal_of(*seats, house="9d 7c"):
    seated = (
        SeatDeal(seat=number, cards=parse_cards(cards) or (None, None), bets=bets)
        for number, (cards, bets) in enumerate(seats, 1)
    )
    return Deal(board=BOARD, house=parse_cards(house), seats=tuple(seated))


def weighed(deal, rules):
    return weigh_decisions(deal, rules, main_game)


def test_each_decision_stands_beside_the_best_one():
    main_game(ULTIMATE)
    deal = deal_of(
        ("As Ah", OPENING | {"play": 30_00}),
        ("Ks 4h", OPENING),
        ("", OPENING),
        ("8s 8h", OPENING | {"play": 25_00}),
    )
    plain = {"game": "ultimate", "rules": "", "currency": "EUR", "day": date.min, "shift": 1, "dealer": None}
    record = EndedRound(number=1, status="settled", deal=deal, result=None, **plain)
    assert review(record, ULTIMATE).status == "computing"
    found = review(record, ULTIMATE, wait_s=500)
    assert [(each.seat, each.street, each.made, each.best, each.cost > 0) for each in found.decisions] == [
        (1, "Pre-flop", "Play 3×", "Play 4×", True),
        (2, "Pre-flop", "Check", "Check", False),
        (2, "Flop", "Check", "Play 2×", True),
        (2, "River", "Fold", "Play 1×", True),
    ]
    assert found.decisions[0].cost == 7_04  # Aces hold 85.2% of the pot against any two cards.
    assert "Seats 3 and 4 cannot be weighed" in found.note
    assert review(record.model_copy(update={"status": "void"}), ULTIMATE).decisions == ()


def test_only_cards_that_the_player_could_see_count():
    seats = ("Qs 4h", {"ante": 10_00}), ("Qh Qd", {"ante": 10_00, "call": 20_00})
    face_down = parse_rules({"game": "casino-holdem", "seat_cards": "face_down"})
    hidden, shown = weighed(deal_of(*seats), face_down), weighed(deal_of(*seats), HOLDEM)
    assert weighed(deal_of(*seats, house="As Ah"), HOLDEM) == shown
    assert hidden[0].values["Call 2×"] == Positions(HOLDEM).value(("Qs", "4h"), BOARD[:3]).bet
    assert (hidden[0].others, shown[0].others) == ((), ("Qh", "Qd"))
    assert shown[0].values["Call 2×"] < hidden[0].values["Call 2×"] - 0.1


@pytest.mark.parametrize(("on_fold", "fold"), [("take", -1 - 8 / 2), ("pay", -1)])
def test_a_fold_can_give_up_a_side_bet_that_has_won(on_fold, fold):
    rules = parse_rules({"game": "casino-holdem", "side_bet_on_fold": on_fold})
    (decision,) = weighed(deal_of(("As Ah", {"ante": 10_00, "aa": 5_00})), rules)
    assert decision.values["Fold"] == fold


def test_the_houses_open_card_counts_and_its_others_do_not():
    def decision(house, rules=STUD, own="As Kd 9c 5s 3h", **bets):
        seat = SeatDeal(seat=1, cards=parse_cards(own), bets={"ante": 10_00, **bets})
        deal = Deal(board=(), house=parse_cards(house), seats=[seat], meter=60_000_00)
        return weighed(deal, rules)[0]

    matched, unmatched = decision("9d 2c 4c 6c 7h"), decision("Qd 2c 4c 6c 7h")
    assert (matched.house, matched.made, matched.best, unmatched.best) == (
        ("9d",),
        "Fold",
        "Raise 2×",
        "Fold",
    )
    assert decision("9d Ah Ad Ac 9h") == matched
    forfeit = parse_rules(STUD_FILE | {"bets": {"jackpot": {"on_fold": "take"}}})
    folded = decision("9d 2c 4c 6c 7h", forfeit, "5s 6s 7s 8s 9s", jackpot=5_00, bad_beat=5_00)
    assert folded.values["Fold"] == -1 - 6_000 / 10


def test_a_jackpots_theory_is_the_trays_and_counts_envy_by_the_players(tmp_path):
    main_game(STUD)
    path = play(tmp_path / "journal.db", 25, rules=STUD_FILE, seed=1, mishaps=0)
    records = [entry.event().record for entry in entries_of(path, "WHERE kind = 'round_ended'")]
    players = [sum("jackpot" in seat.bets for seat in record.deal.seats) for record in records]
    assert max(players) > 1
    expected = sum(5_00 * n * (1 - Fraction(1_378_928 + (n - 1) * 14_800, 2_598_960)) for n in players)
    with open_for_reading(path) as db:
        by_bet = {row.cells["bet"]: row.cells for row in report(db, "bets", Scope()).rows}
        by_round = [row.cells["theoretical"] for row in report(db, "rounds", Scope()).rows]
        whole = theoretical_win(db, [row["id"] for row in db["rounds"].rows])
    assert (by_bet["jackpot"]["theoretical"], sum(by_round)) == (round(expected), whole.win)
    assert whole.low < whole.win < whole.high and "jackpot's meter" in whole.note


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    return play(tmp_path_factory.mktemp("luck") / "journal.db", 40)


def test_theoretical_win_is_the_stakes_times_the_published_edges(journal):
    main_game(ULTIMATE)
    records = [entry.event().record for entry in entries_of(journal, "WHERE kind = 'round_ended'")]
    assert any(record.status == "void" for record in records)
    with open_for_reading(journal) as db:
        ids = [row["id"] for row in db["rounds"].rows]
        query = "SELECT bet, sum(wagered) FROM round_bets GROUP BY bet"
        staked = dict(db.execute(query).fetchall())
        whole, few = theoretical_win(db, ids), theoretical_win(db, ids[:5])
        by_bet = {bet: theoretical_win(db, ids, bet) for bet in staked}
    bonus = staked["bonus"] * Fraction(4_679_700, 133_784_560)
    assert whole.win == round(staked["ante"] * Fraction(607_723_787_676, 27_813_810_024_000) + bonus)
    assert by_bet["bonus"].win == round(bonus)
    assert sum(each.win for each in by_bet.values()) == pytest.approx(whole.win, abs=2)
    # The house can lose more on the Bonus, by large payouts, than it can win.
    assert bonus - by_bet["bonus"].low > by_bet["bonus"].high - bonus > 0
    assert whole.low < 0 < whole.win < whole.high
    assert (few.status, few.low, few.high) == ("ready", None, None)


ASK = """import sys
from pathlib import Path
from dealer_assist.journal.database import open_for_reading
from dealer_assist.analysis.theory import theoretical_win
with open_for_reading(Path(sys.argv[1])) as db:
    print(theoretical_win(db, range(1000)).model_dump_json())
sys.exit(bool(sys.modules.get("numba")))"""


def test_a_report_never_waits_for_an_enumeration_and_says_why_a_figure_is_missing(
    journal, tmp_path, monkeypatch
):
    monkeypatch.setenv("DEALER_ASSIST_CACHE", str(tmp_path))
    # The output ends only when the child that was started has gone too, since it shares standard error.
    done = subprocess.run([sys.executable, "-c", ASK, journal], capture_output=True, check=True)
    assert "Theoretical win is still being computed" in json.loads(done.stdout)["note"]
    assert not list(tmp_path.glob("*/*MainGame.json"))
    assert "needs the odds extra" in json.loads(without_the_extra(tmp_path, ASK, journal).stdout)["note"]


def test_the_rows_of_a_report_add_up(tmp_path):
    """Rounds in which every seat folded belong to the Call's theory too."""
    main_game(HOLDEM)
    with Store(path := tmp_path / "journal.db") as store:
        configure = Configure(offer=Offer(rules=HOLDEM), settings=Settings())
        History(Recorder(store, "T1"), configure, players=Players(Random(1), seats=[1]), mishaps=0).play(30)
    with open_for_reading(path) as db:
        made = report(db, "bets", Scope())
    rows = {row.cells["bet"]: row.cells for row in made.rows}
    assert rows["call"]["rounds"] < rows["ante"]["rounds"]
    total = made.totals[0].cells["theoretical"]
    assert sum(row["theoretical"] for row in rows.values()) == pytest.approx(total, abs=2)
