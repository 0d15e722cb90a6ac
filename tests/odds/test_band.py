from math import sqrt
from random import Random

import pytest

from benchmarks.edge import outside_the_band, round_net
from dealer_assist.games import default_rules
from dealer_assist.odds.band import Scatter, Staking
from dealer_assist.odds.results import LargePayout, Swings
from tests.support.odds import STUD


def band(rounds, same=1.0, across=0.0, large=()):
    scatter = Scatter()
    scatter.add(Swings(same_seat=[[same]], two_seats=[[across]], large_payouts=large), Staking(rounds))
    return scatter.band()


def test_seats_that_share_a_board_swing_together():
    spread = sqrt(100 * (10**2 + 30**2 + 2 * 0.5 * 10 * 30))
    assert band([[(10,), (30,)]] * 100, across=0.5) == pytest.approx(
        (-1.96 * spread, 1.96 * spread), rel=1e-3
    )


def test_a_rare_large_payout_stretches_the_players_side_alone():
    # One in ten sittings has a payout of 100, and one in 214 has two or more.
    jackpot = LargePayout(chance=0.001, shared=False, nets=(100,))
    low, high = band([[(1,)]] * 100, same=1 + 0.001 * 100**2, large=[jackpot])
    assert (low, high) == pytest.approx((-10 - 19.2, 90 + 7.6), abs=1.5)


def test_a_jackpot_that_almost_never_comes_only_moves_the_band():
    jackpot = LargePayout(chance=1e-8, shared=False, nets=(10**7,))
    assert band([[(1,)]] * 100, same=1 + 10**6, large=[jackpot]) == pytest.approx((-29.6, 9.6), abs=0.1)


@pytest.mark.parametrize(
    "rules",
    [*map(default_rules, ("ultimate", "casino-holdem", "three-card-poker")), STUD],
    ids=lambda rules: rules.game,
)
def test_it_holds_about_19_in_20_of_simulated_wins(rules):
    random = Random(2)
    nets = [round_net(rules, random) for _ in range(3000)]
    assert outside_the_band(rules, nets, 50, 4000, random) == pytest.approx((0.025, 0.025), abs=0.012)
