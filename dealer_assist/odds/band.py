"""The range in which the players' total gain over many rounds lies 19 times in 20.

The total is taken as a normal part plus a Poisson count of each large payout. The variance counts that seats
share the board and the house's hand; the large payouts make the range lopsided, as real results are.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import erf, exp, sqrt
from operator import mul

from dealer_assist.odds.results import Swings
from dealer_assist.odds.wagers import Staked

_TAIL = 0.025
_NEGLIGIBLE = 0.04  # The very largest payouts, up to this share of a tail together, simply fall outside.
_STEPS, _SPREADS = 16, 16  # The grid for the large payouts: steps in a standard deviation, and its length.


class Staking:
    """How often each stake was made, by one seat and by a whole table together."""

    def __init__(self, rounds: Iterable[Sequence[Staked]]) -> None:
        self.seats: Counter[Staked] = Counter()
        self.tables: Counter[Staked] = Counter()
        for seats in rounds:
            if any(together := tuple(map(sum, zip(*seats, strict=True)))):
                self.seats.update(seats)
                self.tables[together] += 1


class Scatter:
    def __init__(self) -> None:
        self._variance = 0.0
        self._large: dict[float, float] = defaultdict(float)  # How often each size of payout is expected.

    def add(self, swings: Swings, staking: Staking) -> None:
        seats, tables = staking.seats, staking.tables
        for staked, count in seats.items():
            self._variance += count * (_square(swings.same_seat, staked) - _square(swings.two_seats, staked))
        for staked, count in tables.items():
            self._variance += count * _square(swings.two_seats, staked)
        for payout in swings.large_payouts:
            for staked, count in (tables if payout.shared else seats).items():
                size, rate = sum(map(mul, payout.nets, staked)), count * payout.chance
                self._large[size] += rate
                if payout.apart:
                    self._variance += rate * size**2

    def band(self, among: int = 1) -> tuple[float, float]:
        """The ends of the range, from the mean.

        With `among`, so wide that this many totals all lie in theirs at least 19 times in 20 (Bonferroni).
        """
        tail = _TAIL / among
        variance, mean, outside = self._variance, 0.0, 0.0
        large = sorted(self._large.items())
        while large and outside + large[-1][1] < _NEGLIGIBLE * tail:
            size, rate = large.pop()
            variance, mean, outside = variance - rate * size**2, mean - rate * size, outside + rate
        if variance <= 0:
            return mean, mean

        step = sqrt(variance) / _STEPS
        rates: dict[int, float] = defaultdict(float)
        for size, rate in large:
            if size >= 2 * step:  # Smaller ones are frequent enough for the normal part.
                rates[round(size / step)] += rate
                variance -= rate * size**2
        mean -= step * sum(steps * rate for steps, rate in rates.items())
        # By Chebyshev's inequality, what lies beyond a grid of this length is a small part of the tail.
        chances = _compound(rates, round(_STEPS * _SPREADS * sqrt(among)))
        totals = [
            (mean + steps * step, chance) for steps, chance in enumerate(chances) if chance > 1e-7 / among
        ]
        spread = max(sqrt(max(variance, 0)), step)
        low, high = (_quantile(totals, spread, share / (1 - outside)) for share in (tail, 1 - tail))
        return low, high


def _square(matrix: Sequence[Sequence[float]], staked: Staked) -> float:
    return sum(stake * sum(map(mul, row, staked)) for stake, row in zip(staked, matrix, strict=True) if stake)


def _compound(rates: Mapping[int, float], length: int) -> list[float]:
    """The chance of each total of Poisson counts of these sizes, by Panjer's recursion."""
    chances = [exp(-sum(rates.values()))]
    for total in range(1, length):
        ways = (size * rate * chances[total - size] for size, rate in rates.items() if size <= total)
        chances.append(sum(ways) / total)
    return chances


def _quantile(totals: list[tuple[float, float]], spread: float, share: float) -> float:
    low, high = totals[0][0] - 5 * spread, totals[-1][0] + 5 * spread
    for _ in range(24):
        middle = (low + high) / 2
        below = sum(chance * (1 + erf((middle - total) / spread / sqrt(2))) / 2 for total, chance in totals)
        low, high = (middle, high) if below < share else (low, middle)
    return low
