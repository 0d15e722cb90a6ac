import re
from itertools import permutations
from math import exp
from queue import Queue
from random import Random
from statistics import fmean

import pytest

from benchmarks import patterns as simulated
from dealer_assist.analysis.deal_pattern import deal_evidence
from dealer_assist.analysis.patterns import find_patterns
from dealer_assist.analysis.play_pattern import _log_ratios
from dealer_assist.analysis.watch import LOOK_EVERY_ROUNDS, watching
from dealer_assist.games import default_rules
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.odds.evidence import SequentialTest
from dealer_assist.odds.positions import Positions
from dealer_assist.runtime.runner import Runner
from dealer_assist.simulation import instant_crew
from dealer_assist.simulation.history import History
from dealer_assist.simulation.players import Players
from dealer_assist.simulation.strategies import careless
from dealer_assist.table.commands import Acknowledge
from dealer_assist.table.format.events import AlertRaised, RoundEnded
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.settings import Settings
from dealer_assist.wording.alerts import alert_text
from dealer_assist.wording.patterns import deal_evidence_text
from tests.support.journals import play
from tests.support.odds import without_the_extra
from tests.support.tables import NOON_MS, SUPERVISOR

HOLDEM = default_rules("casino-holdem")


@pytest.mark.parametrize("game", ["ultimate", "casino-holdem"])
def test_honest_play_gains_no_evidence_on_average_whatever_it_does(game):
    """The bound on false alerts rests on this."""
    for played in simulated.Seat(game, hands=10, seed=3).rounds(simulated.slapdash, 1, 4):
        ratios = [_log_ratios(played._replace(house=house)) for house in permutations(played.unseen, 2)]
        assert [fmean(exp(each[glimpse]) for each in ratios) for glimpse in ratios[0]] == pytest.approx(
            [1] * 6
        )


@pytest.mark.parametrize("game", ["ultimate", "casino-holdem"])
def test_a_seen_card_is_found_and_honest_play_is_not(game):
    seat = simulated.Seat(game, hands=150, seed=4)
    assert seat.alerted(simulated.good, 10) == seat.alerted(simulated.slapdash, 10) == 0
    assert seat.alerted(simulated.expert_cheat, 10) >= 0.9


def test_a_run_starts_only_at_a_stride_and_forgets_a_losing_past():
    test = SequentialTest(window=40, stride=10, suspicions=1, false_alerts=0.025)
    assert exp(test.bar) == pytest.approx(25 / 0.025)
    ratios = [{"seen": -1.0}] * 12 + [{"seen": 1.0}] * 9
    assert test.strongest(range(1, 21), ratios[:20]) is None
    assert test.strongest(range(1, 22), ratios) == ("seen", slice(10, 21), 7)
    assert [test.first_round(30), test.first_round(95), test.first_round(95, after=72)] == [1, 61, 81]


@pytest.mark.parametrize(
    ("shuffle", "evidence"),
    [
        (simulated.one_card_short, "the card As came 0 times"),
        (simulated.house_favoured, "in the house's hand from the shoe, tens to aces came"),
        (simulated.sometimes_unshuffled, "cards of the round before came"),
    ],
)
def test_a_biased_deal_is_named(shuffle, evidence):
    assert evidence in deal_evidence_text(deal_evidence(simulated.dealt(shuffle, 400, Random(1)), "shoe"))


def test_fair_deals_raise_nothing():
    assert simulated.deals_alerted(simulated.fair, 5, Random(1)) == 0


def test_cards_entered_by_hand_only_for_good_hands_are_no_bias():
    def as_entered(record):
        kept = tuple(seat for seat in record.deal.seats if any(card[0] in "QKA" for card in seat.cards))
        return record.model_copy(update={"deal": record.deal.model_copy(update={"seats": kept})})

    rounds = list(map(as_entered, simulated.dealt(simulated.fair, 200, Random(1))))
    assert deal_evidence(rounds, "hand") is None
    assert deal_evidence(rounds, "shoe")


class OneCheat(Players):
    """Seat 2 sees the house's first card. Seat 5 is careless."""

    def __init__(self):
        super().__init__(Random(1))
        self.positions, self.random = Positions(HOLDEM), Random(1)

    def wagers(self, game, limits):
        return {2: {"ante": 10_00}, 5: {"ante": 10_00}}

    def decide(self, seat, sight):
        if seat == 5:
            return careless(sight, self.random)
        return 2 * (self.positions.value(sight.cards, sight.board).peeks[sight.house[0]] > 0)


def test_the_watcher_raises_a_finding_once(tmp_path):
    path, raised = tmp_path / "journal.db", Queue()
    with Store(path) as store:
        runner = Runner(Recorder(store, "T1"), lambda: NOON_MS)
        configure = Configure(offer=Offer(rules=HOLDEM), settings=Settings())
        history = History(runner.recorder, configure, players=OneCheat(), mishaps=0)
        history.play(8 * LOOK_EVERY_ROUNDS)
        runner.listeners.append(lambda events: [raised.put(e) for e in events if isinstance(e, AlertRaised)])
        with watching(runner, path):
            runner.announce([RoundEnded(record=runner.table.last_record, owed={})])
            event = raised.get(timeout=500)
        assert (event.alert.kind, event.alert.seat, raised.empty()) == ("play_pattern", 2, True)
        figures = r"made (\d+) decisions .* (\d+) departed .* (\d+) were right .* would give ([\d.]+)\. "
        decisions, departures, agreed, by_chance = map(
            float, re.search(figures, alert_text(event.alert, HOLDEM)).groups()
        )
        assert decisions > departures >= agreed > 2 * by_chance

        runner.submit(Acknowledge(alert=event.id), author=SUPERVISOR)
        history.play(3)
    assert find_patterns(path, "T1") == []


def test_a_missing_card_is_found_without_the_extra_and_laid_to_its_own_source(tmp_path, monkeypatch):
    with monkeypatch.context() as short:
        short.setattr(instant_crew, "DECK", instant_crew.DECK[1:])
        path = play(tmp_path / "journal.db", 100, mishaps=0)
    program = """import sys
from pathlib import Path
from dealer_assist.analysis.jobs import look_for_patterns
from dealer_assist.runtime.workers import Worker
from dealer_assist.wording.patterns import deal_evidence_text
alerts = Worker(0).run(look_for_patterns, Path(sys.argv[1]), "T1")
print(*(deal_evidence_text(alert.cause) for alert in alerts))"""
    done = without_the_extra(tmp_path, program, path)
    assert ("from the shuffler, the card 2c came 0 times" in done.stdout, done.stderr) == (True, "")
    play(path, 1, mishaps=0, card_source="shoe")
    assert [alert for alert in find_patterns(path, "T1") if alert.kind == "deal_pattern"] == []
