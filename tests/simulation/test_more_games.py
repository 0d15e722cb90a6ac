"""The scripted dealer with side bets, a jackpot, and the games without a board."""

from random import Random

import pytest

from benchmarks.felt_check import differs
from dealer_assist.games import GAMES, default_rules
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.simulation.crew import SUPERVISOR
from dealer_assist.simulation.dealer import GAVE_UP, Dealer
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.history import History
from dealer_assist.simulation.run import simulate
from dealer_assist.simulation.screen import LocalScreen
from dealer_assist.simulation.strategies import Sight, sensible
from dealer_assist.table.commands import ChangeGame
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.settings import Settings
from dealer_assist.view.records import record_document
from tests.support.jackpots import jackpot_rules

STUD_JACKPOT = jackpot_rules("caribbean-stud", ["jackpot"])


@pytest.mark.parametrize(
    ("rules", "cards", "seed"),
    [
        (jackpot_rules(), "shuffler", 2),
        (default_rules("three-card-poker"), "scanner", 1),
        (STUD_JACKPOT, "shoe", 1),
    ],
    ids=lambda value: getattr(value, "game", value),
)
def test_faulty_rounds_with_rare_hands_are_settled_as_they_lay(tmp_path, rules, cards, seed):
    played = list(simulate(tmp_path / "t.db", rules, 3, seed, cards=cards, faults=True, luck=1))
    for record, _, truth in played:
        assert not differs(record_document(record, "sim"), truth.document("sim"), rules)
        assert record.reason != GAVE_UP
    results = [each.record.result for each in played if each.record.result]
    assert any(bet.extra for result in results for seat in result.seats for bet in seat.bets)
    assert any(result.prizes for result in results) == bool(rules.definition.meter_bet)


def test_a_shift_over_all_games_with_jackpots_balances(tmp_path):
    games = [STUD_JACKPOT, default_rules("three-card-poker"), default_rules("casino-holdem"), jackpot_rules()]
    table = EmulatedTable(tmp_path / "t.db", games[0], other_rules=games[1:])
    with table.service() as service:
        dealer = Dealer(table, LocalScreen(service), hurried=True, luck=1)
        dealer.open_table()
        for table.rules in games * 2:
            service.command(ChangeGame(offer=table.rules.game), author=SUPERVISOR)
            table.wait(1.5, idle_scans=False)
            truth = dealer.play_round()
            record, _ = service.runner.recorder.past_round(truth.number)
            assert (record.status, record.game) == ("settled", table.rules.game)
            assert {seat.seat: seat.bets for seat in record.deal.seats} == truth.bets
            assert record.deal.by_place == truth.cards
        dealer.close_table()
        assert service.runner.table.last_closing.variance == 0
    assert dealer.sent["count_stub"] > 0  # With a shuffler, only a jackpot asks for it.
    assert dealer.sent["override_payout"] == 0


@pytest.mark.parametrize("rules", [jackpot_rules(), STUD_JACKPOT], ids=lambda rules: rules.game)
def test_a_history_gets_through_its_jackpots(tmp_path, rules):
    with Store(tmp_path / "t.db") as store:
        recorder = Recorder(store, "T1")
        History(
            recorder, Configure(offer=Offer(rules=rules), settings=Settings()), seed=1, luck=0.7, mishaps=10
        ).play(15)
        assert recorder.table.round.number == 16
        assert recorder.table.own_meter.wins


@pytest.mark.parametrize(
    ("game", "cards", "house", "times"),
    [
        ("three-card-poker", "Qc 6d 4h", "Qs Ks As", 1),
        ("three-card-poker", "Qc 6d 3h", "Qs 2d 7s", 0),
        ("three-card-poker", "2c 2d 3h", "Qs Ks As", 1),
        ("caribbean-stud", "2c 2d 3h 5s 9s", "As Ad Ac Ah Ks", 2),
        ("caribbean-stud", "Ac Qd Jh 9s 8s", "Js 2d 4c 6h 7s", 0),
        ("caribbean-stud", "Ac Kd 9h 5s 2s", "9s 2d 4c 6h 7s", 2),
        ("caribbean-stud", "Ac Kd 9h 5s 2s", "7s 9d 4c 6h 2d", 0),
        ("caribbean-stud", "Ac Kd Jh 8s 3s", "7s 9d 4c 6h 2d", 2),
    ],
)
def test_a_hand_that_is_dealt_whole_is_played_by_its_rule_of_thumb(game, cards, house, times):
    sight = Sight(GAMES[game], GAMES[game].streets[0], tuple(cards.split()), (), tuple(house.split()))
    assert sensible(sight, Random(0)) == times
