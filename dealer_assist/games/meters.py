"""A progressive meter: what feeds it, and what a round draws from it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from dealer_assist.core.model import Model, added
from dealer_assist.core.money import WrittenAmount
from dealer_assist.games.prizes import Share, WrittenShare

METER_CARDS = 5  # Whatever the game, so that a shared meter is as hard to win at every table.


class Contribution(NamedTuple):
    stakes: int = 0
    to_meter: int = 0
    to_reserve: int = 0

    def plus(self, other: "Contribution") -> "Contribution":
        return Contribution(*map(sum, zip(self, other, strict=True)))

    def less(self, other: "Contribution") -> "Contribution":
        return Contribution(*(mine - theirs for mine, theirs in zip(self, other, strict=True)))


class MeterRules(Model):
    name: str
    seed: WrittenAmount  # The meter never stands below it.
    to_meter: WrittenShare  # Of each stake.
    to_reserve: WrittenShare  # For the next seed.
    whole_units: bool = added(False)  # In a currency without decimals.

    @property
    def unit(self) -> int:
        """Contributions and prizes are rounded down to it."""
        return 100 if self.whole_units else 1

    def contribution(self, stakes: Iterable[int]) -> Contribution:
        unit = self.unit
        each = [(stake, self.to_meter.of(stake, unit), self.to_reserve.of(stake, unit)) for stake in stakes]
        return Contribution(*map(sum, zip(*each, strict=True)))


class Draw(NamedTuple):
    prizes: dict[int, int]  # By seat.
    reseeded: int


def draw(meter: int, seed: int, shares: Mapping[int, Share], unit: int = 1) -> Draw:
    """Each seat in turn, on the meter as it then stands. Those that win all of it share equally.

    >>> draw(80_000_00, 50_000_00, {7: Share(10_00), 2: Share(100_00)})
    Draw(prizes={7: 800000, 2: 7200000}, reseeded=5000000)
    """
    prizes: dict[int, int] = {}
    reseeded = 0
    for seat, share in shares.items():
        if seat not in prizes:
            winners = [each for each in shares if shares[each] == share] if share.fraction == 1 else [seat]
            prizes |= dict.fromkeys(winners, share.of(meter) // (len(winners) * unit) * unit)
            left = meter - prizes[seat] * len(winners)
            meter = max(left, seed)
            reseeded += meter - left
    return Draw(prizes, reseeded)
