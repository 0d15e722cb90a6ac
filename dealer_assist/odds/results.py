"""What the mathematics gives. Nets are the player's gain; an edge is the house's."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

from dealer_assist.core.model import Model
from dealer_assist.games.bets import Outcome
from dealer_assist.poker.cards import RANK_OF

Progress = Callable[[int, int], object]  # Told the work done, and all that there is to do.
TIE = "tie"  # In place of a line, for deals without a losing hand.


class SideReturn(Model):
    line: str
    hands: int
    net: Fraction  # From the tray.
    share: Fraction  # Of the meter.
    envy: Fraction  # For each other seat that has the bet.

    @property
    def wins(self) -> bool:
        return self.net >= 0 or self.share > 0


class SideBet(Model):
    returns: tuple[SideReturn, ...]

    @cached_property
    def hands(self) -> int:
        return sum(row.hands for row in self.returns)

    @cached_property
    def edge(self) -> Fraction:
        """The tray's: a meter and envy are not in it."""
        return -self._mean(lambda row: row.net)

    @property
    def envy(self) -> Fraction:
        return self._mean(lambda row: row.envy)

    @property
    def share(self) -> Fraction:
        return self._mean(lambda row: row.share)

    @property
    def hit_rate(self) -> Fraction:
        return self._mean(lambda row: Fraction(row.wins))

    def _mean(self, value: Callable[[SideReturn], Fraction]) -> Fraction:
        return sum((row.hands * value(row) for row in self.returns), Fraction()) / self.hands


class MainReturn(Model):
    times: int  # The Play or Call bet, in Antes. 0 for a fold.
    outcome: Outcome
    qualifies: bool
    line: str
    deals: int
    nets: dict[str, Fraction]  # By bet, in Antes.

    @property
    def net(self) -> Fraction:
        return sum(self.nets.values(), Fraction())


class LargePayout(Model):
    chance: float  # For one seat or, if `shared`, for one round.
    shared: bool  # The board pays every seat at once.
    nets: tuple[float, ...]
    apart: bool = False  # It is left out of the covariances.


class Swings(Model):
    """How results scatter under best play. By wager, for each unit staked."""

    same_seat: tuple[tuple[float, ...], ...]  # Covariances of two wagers.
    two_seats: tuple[tuple[float, ...], ...]  # The same, across seats that share the board and the house.
    large_payouts: tuple[LargePayout, ...]


class MainGame(Model):
    returns: tuple[MainReturn, ...]
    # By starting hand, such as "K5s": the expected Antes of each bet before the flop, and of 0, the check.
    preflop: dict[str, dict[int, float]]
    losers: dict[str, int]  # Deals by the line of the lower hand, the seat's or the house's, or `TIE`.
    swings: Swings

    @cached_property
    def deals(self) -> int:
        return sum(row.deals for row in self.returns)

    @cached_property
    def edges(self) -> dict[str, Fraction]:
        """Each main bet's part of the edge, per Ante."""
        return {
            bet: -sum((row.deals * row.nets[bet] for row in self.returns), Fraction()) / self.deals
            for bet in self.returns[0].nets
        }

    @property
    def edge(self) -> Fraction:
        return sum(self.edges.values(), Fraction())

    def share(self, times: int) -> Fraction:
        """Of the deals on which best play bets so many Antes. With 0, of folds."""
        return Fraction(sum(row.deals for row in self.returns if row.times == times), self.deals)


def starting_hand(one: str, other: str) -> str:
    """Two cards without their suits: "QQ", "K5s" or "K5o"."""
    high, low = sorted((one, other), key=RANK_OF.__getitem__, reverse=True)
    return high[0] + low[0] + ("" if high[0] == low[0] else "s" if high[1] == low[1] else "o")
