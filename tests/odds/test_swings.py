from math import inf, sqrt
from random import Random
from statistics import fmean, pvariance

import numpy as np
import pytest

from dealer_assist.analysis.cache import main_game, side_bets
from dealer_assist.games import Deal, SeatDeal, default_rules, settle
from dealer_assist.games.pay_tables import line_of, lines_of
from dealer_assist.odds.band import Scatter, Staking
from dealer_assist.odds.payoffs import SHOWDOWNS
from dealer_assist.odds.swings import Samples, swings_of
from dealer_assist.odds.wagers import staked_on, wagers_of
from dealer_assist.poker import DECK
from tests.support.jackpots import jackpot_rules
from tests.support.odds import STUD


def test_the_swings_of_some_deals_are_those_of_their_settlement(monkeypatch):
    """With every side bet, from a deck in which envy, aces against aces and bad beats are common."""
    rules, random, lines = jackpot_rules(), Random(1), lines_of("five_card")
    deck = [card for card in DECK if card[0] == "A" or card in "Ks Qs Js Ts 9s Kh Qh Jh Th".split()]
    bets = dict.fromkeys(("ante", "blind", "bonus", "bad_beat", "hole_cards", "jackpot"), 5_00)
    bets |= {"play": 20_00}
    dealt, results = [random.sample(deck, 13) for _ in range(600)], []
    for cards in dealt:
        seats = [SeatDeal(seat=n, cards=cards[5 + 2 * n : 7 + 2 * n], bets=bets) for n in (1, 2, 3)]
        results.append(settle(Deal(board=cards[:5], house=cards[5:7], seats=seats, meter=10**7), rules))
    settled = [bet for result in results for seat in result.seats for bet in seat.bets]
    assert any(bet.extra for bet in settled) and any(bet.line == "aces_against_aces" for bet in settled)

    def ending(result, seat):
        return 4, lines.index(line_of(seat.hand)), SHOWDOWNS.index((seat.outcome, result.qualifies))

    cards = np.array([[*map(DECK.index, each)] for each in dealt])
    endings = np.array([[ending(result, seat) for seat in result.seats] for result in results])
    samples = Samples(
        chances=np.full(len(dealt), 1 / len(dealt)),
        board=cards[:, :5],
        house=cards[:, 5:7],
        house_lines=np.array([lines.index(line_of(result.house)) for result in results]),
        seats=np.split(cards[:, 7:], 3, axis=1),
        endings=[tuple(seat) for seat in endings.transpose(1, 2, 0)],
    )
    # Where huge payouts are this common, a variance that is taken off wrongly leaves no band at all.
    scatter = Scatter()
    scatter.add(swings_of(rules, samples), Staking([staked_on(wagers_of(rules.definition), [bets] * 3)] * 50))
    low, high = scatter.band()
    spread = sqrt(50 * pvariance([sum(result.nets.values()) for result in results]))
    assert high - low == pytest.approx(2 * 1.96 * spread, rel=0.25)

    monkeypatch.setattr("dealer_assist.odds.swings._HUGE", inf)
    swings = swings_of(rules, samples)
    covariances = 3 * np.array(swings.same_seat) + 6 * np.array(swings.two_seats)
    for only in (rules.definition.bet_named, *([bet.name] for bet in rules.definition.side_bets)):
        wagers = [
            each if each.bet.name in only else each._replace(base="") for each in wagers_of(rules.definition)
        ]
        staked = np.array(staked_on(wagers, [bets] * 3)[0])
        nets = [sum(b.net for seat in each.seats for b in seat.bets if b.bet in only) for each in results]
        assert staked @ covariances @ staked == pytest.approx(pvariance(nets), rel=1e-9)


@pytest.mark.parametrize(
    "rules", [*map(default_rules, ("casino-holdem", "three-card-poker")), STUD], ids=lambda rules: rules.game
)
def test_the_sampled_deals_scatter_as_all_the_deals_do(rules):
    main, game = main_game(rules), rules.definition
    endings = {bet: [(row.nets[bet], row.deals) for row in main.returns] for bet in main.edges}
    side = game.side_bets[-1].name
    endings[side] = [(row.net, row.hands) for row in side_bets(rules, main_game)[side].returns]
    for bet, rows in endings.items():
        nets, deals = zip(*rows, strict=True)
        exact = fmean([net**2 for net in nets], deals) - fmean(nets, deals) ** 2
        place = list(game.bet_named).index(bet)
        apart = sum(each.chance * each.nets[place] ** 2 for each in main.swings.large_payouts if each.apart)
        # A side bet's rarest lines come only a few times among the samples.
        assert main.swings.same_seat[place][place] + apart == pytest.approx(
            exact, rel=0.3 if bet == side else 0.04
        )
