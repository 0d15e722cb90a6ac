"""What a bet with a meter returns for each unit staked. Envy is left out unless it is named."""

from bisect import bisect_right
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

from dealer_assist.games.bets import Bet
from dealer_assist.games.layout import SEATS
from dealer_assist.odds.results import SideBet

MOST_OTHERS = len(SEATS) - 1
_LEVELS, _REACH = 2000, 20  # The grid for the meter: its steps, and its height in usual rises above the seed.


class Jackpot:
    def __init__(self, bet: Bet, side: SideBet) -> None:
        assert bet.meter and bet.limits
        self._side, self.stake, self.seed = side, bet.limits.max, bet.meter.seed
        _, to_meter, to_reserve = bet.meter.contribution([self.stake])
        self.to_meter, self.to_reserve = Fraction(to_meter, self.stake), Fraction(to_reserve, self.stake)
        self.fixed = 1 - side.edge

    def at(self, meter: int) -> Fraction:
        return self.fixed + self._side.share * meter / self.stake

    def envy(self, others: int) -> Fraction:
        return others * self._side.envy

    def break_even(self, others: int = 0) -> Fraction:
        """The meter, in stakes, at which the bet returns what it costs. 0 if it does so with no meter."""
        return max((1 - self.fixed - self.envy(others)) / self._side.share, Fraction())

    @property
    def long_run(self) -> Fraction:
        """In prizes. All that goes into the meter is won in the end."""
        return self.fixed + self.to_meter + self.reseeds

    @property
    def house_adds(self) -> Fraction:
        return max(self.reseeds - self.to_reserve, Fraction())

    @property
    def reserve_keeps(self) -> Fraction:
        return max(self.to_reserve - self.reseeds, Fraction())

    @property
    def edge(self) -> Fraction:
        """In the long run. What stays in the reserve is the players', so the house does not keep it."""
        return 1 - self.long_run - self.reserve_keeps

    @cached_property
    def reseeds(self) -> Fraction:
        """What it takes in the long run to bring the meter back to its seed after wins."""
        seed, side = Fraction(self.seed, self.stake), self._side
        wins = [(Fraction(row.hands, side.hands), row.share) for row in side.returns if row.share]
        if not self.to_meter or all(share == 1 for _, share in wins):
            return side.share * seed  # Then it does not matter where the meter stood.
        rise = self.to_meter / side.share
        wins_as_decimals = [(_decimal(chance / self.to_meter), _decimal(share)) for chance, share in wins]
        found = _reseeds_by_contribution(_decimal(seed), _decimal(rise), wins_as_decimals)
        return round(Fraction(found) * self.to_meter, 6)


def house_edge(bet: Bet, side: SideBet, others: int = 0) -> Fraction:
    """Of any side bet, in the long run, while so many other seats make it too."""
    return Jackpot(bet, side).edge - others * side.envy if bet.meter else side.edge


def _reseeds_by_contribution(seed: Decimal, rise: Decimal, wins: list[tuple[Decimal, Decimal]]) -> Decimal:
    """`wins` has each share's rate for one unit contributed, and the share.

    A part of the meter needs a reseed only near the seed, so this depends on the time spent at each height.
    The meter passes every height as often upwards as downwards, which gives those times from the top down.
    They span more powers of ten than a float has.
    """
    levels = [seed + _REACH * rise * step**2 / _LEVELS**2 for step in range(_LEVELS + 1)]
    landing = [Decimal()] * (_LEVELS + 2)
    time, all_time, falling, reseeded = Decimal(1), Decimal(), Decimal(), Decimal()
    for step in range(_LEVELS, -1, -1):
        all_time += time
        for rate, share in wins:
            left, often = levels[step] * (1 - share), rate * time
            after = max(left, seed)
            reseeded += often * (after - left)
            below = bisect_right(levels, after) - 1
            upper = (after - levels[below]) / (levels[below + 1] - levels[below])
            landing[below] += often * (1 - upper)
            landing[below + 1] += often * upper
            falling += often
        falling -= landing[step]
        time = falling * (levels[step] - levels[max(step - 1, 0)])
    return reseeded / all_time


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator
