"""What a game must say about itself. The engine knows games through this alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from dealer_assist.games.pay_tables import PayTable
from dealer_assist.money import Odds
from dealer_assist.poker import Hand

SEATS = range(1, 8)

# The four antennas of a seat. A bet's spot is also its part in the game: a Blind equals the Ante,
# a side bet is optional, and the bet on the play spot is the seat's decision.
Spot = Literal["ante", "blind", "side", "play"]
Outcome = Literal["higher", "tie", "lower", "fold"]
Action = Literal["pay", "push", "take"]
Because = Literal["higher", "tie", "lower", "fold", "not_qualified", "pay_table", "below_pay_table"]


@dataclass(frozen=True)
class Bet:
    name: str
    label: str
    spot: Spot
    pays: PayTable | None = None
    board_cards: int = 5  # How many the bet's hand is made with.
    pays_at_least: Odds | None = None  # For a winning hand that the pay table does not list.
    knows_pair_of_aces: bool = False


@dataclass(frozen=True)
class Street:
    """A moment of decision. A seat that has not bet by the end of the last one has folded."""

    name: str
    board_cards: int
    multiples: tuple[int, ...]  # Of the Ante.


class Situation(NamedTuple):
    """All that decides one main bet."""

    outcome: Outcome
    house_qualifies: bool
    listed_odds: Odds | None  # The hand's line in this bet's pay table.


class Verdict(NamedTuple):
    action: Action
    because: Because
    odds: Odds | None = None


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    bets: tuple[Bet, ...]  # In paying order.
    streets: tuple[Street, ...]
    qualifier: str
    qualifies: Callable[[Hand], bool]
    main_bets: Mapping[str, Callable[[Situation], Verdict]]  # For a seat that did not fold.
    side_bet_on_fold: Literal["pay", "take"]
    seat_cards: Literal["face_up", "face_down"]

    @cached_property
    def bet_named(self) -> Mapping[str, Bet]:
        return {bet.name: bet for bet in self.bets}

    @cached_property
    def bet_on(self) -> Mapping[Spot, Bet]:
        return {bet.spot: bet for bet in self.bets}

    @property
    def ante(self) -> str:
        return self.bet_on["ante"].name

    @property
    def play(self) -> str:
        return self.bet_on["play"].name


def by_outcome(outcome: Outcome, odds: Odds, because: Because = "higher") -> Verdict:
    """The higher hand is paid, a tie pushes, the lower hand loses."""
    if outcome == "higher":
        return Verdict("pay", because, odds)
    return Verdict("push" if outcome == "tie" else "take", outcome)
