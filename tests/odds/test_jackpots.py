from fractions import Fraction
from random import Random

import pytest

from dealer_assist.games.meters import draw
from dealer_assist.odds.jackpots import Jackpot
from dealer_assist.odds.side_bets import count_side_bet
from tests.support.jackpots import SEED, jackpot_rules

HANDS = 2_598_960


def counted(pays=None, **meter):
    rules = jackpot_rules(bets={"jackpot": {"meter": meter}}, pays={"jackpot": pays} if pays else {})
    bet = rules.definition.meter_bet
    side = count_side_bet(rules, bet)
    return rules, side, Jackpot(bet, side)


def test_the_published_figures():
    _, _, jackpot = counted()
    assert (jackpot.fixed * HANDS, f"{float(jackpot.break_even()):,.2f}") == (1_378_928, "160,530.53")
    assert (jackpot.at(SEED) - jackpot.fixed) * HANDS == 4 * 10_000 + 36 * 1_000
    assert jackpot.envy(6) * HANDS == 6 * (4 * 1_000 + 36 * 300)
    assert jackpot.at(jackpot.break_even(3) * 5_00) + jackpot.envy(3) == 1


def test_the_house_keeps_neither_the_reserve_nor_what_it_adds_to_that():
    usual, bare = counted()[2], counted(to_reserve="1%")[2]
    assert (usual.edge, usual.house_adds) == (1 - usual.fixed - Fraction(25, 100), 0)
    assert bare.long_run == usual.long_run == 1 - bare.edge
    assert bare.house_adds == usual.reseeds - Fraction(1, 100) > 0


def test_a_meter_that_nothing_feeds_stays_at_its_seed():
    _, _, jackpot = counted(to_meter="0.1%")  # Of 5, that rounds down to nothing.
    assert jackpot.long_run == jackpot.at(SEED)


@pytest.mark.parametrize(
    ("pays", "seed"),
    [
        (None, 500_000),
        ({"royal_flush": "50%", "straight_flush": "20%"}, 200_000),
        ({"royal_flush": "0.01%"}, 50_000),
    ],
)
def test_the_long_run_against_a_meter_that_is_played_for(pays, seed):
    rules, side, jackpot = counted(pays, seed=seed)
    wins, random = [row for row in side.returns if row.share], Random(1)
    ways = [row.hands for row in wins]
    meter, stakes, reseeded = seed * 100, 0, 0
    for row in random.choices(wins, ways, k=40_000):
        played = round(random.expovariate(sum(ways) / HANDS))
        meter, stakes = meter + played * 1_00, stakes + played * 5_00
        prizes, added = draw(meter, seed * 100, {1: rules.pays["jackpot"][row.line]})
        meter, reseeded = meter - prizes[1] + added, reseeded + added
    assert jackpot.reseeds == pytest.approx(reseeded / stakes, rel=0.04)
