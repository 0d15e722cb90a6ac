"""A bet as data, and its fate."""

from collections.abc import Container
from typing import Literal, NamedTuple

from dealer_assist.core.model import Model, added
from dealer_assist.core.money import EVENS, WrittenAmount, WrittenOdds
from dealer_assist.games.meters import MeterRules
from dealer_assist.games.pay_tables import PAIR_OF_ACES, lines_of
from dealer_assist.games.prizes import Prize, WrittenPrize
from dealer_assist.poker.hands import HandKind, RankingName

# A Blind equals the Ante, a side bet is optional, and the play bet is the seat's decision.
BetRole = Literal["ante", "blind", "side", "play"]
Outcome = Literal["higher", "tie", "lower", "fold"]
Action = Literal["pay", "push", "take"]
Because = Literal["higher", "tie", "lower", "fold", "not_qualified", "pay_table", "below_pay_table"]


class Limit(Model):
    min: WrittenAmount
    max: WrittenAmount


class Situation(NamedTuple):
    """All that decides a bet that was not lost by a fold."""

    outcome: Outcome
    house_qualifies: bool
    listed_odds: Prize | None  # The hand's line in this bet's pay table.


class Verdict(NamedTuple):
    action: Action
    because: Because
    odds: Prize | None = None


class Extra(Model):
    """Paid beside a bet, whatever that bet's own fate. Its pay table stands in the rules under its name."""

    name: str
    label: str
    # On the hand of a seat that played, or on that of each other seat that has the bet too.
    paid_for: Literal["playing", "another_seat"]
    pays: dict[str, WrittenOdds]


class Bet(Model):
    name: str
    label: str
    role: BetRole
    spot: str  # Its antenna at each seat. A main bet's is its role.
    # Its hand is made from the seat's cards, with so many of the board's and of the house's.
    board_cards: int
    house_cards: int = 0
    ranking: RankingName
    pays: dict[str, WrittenPrize] | None = None  # A main bet without a pay table pays evens.
    pays_at_least: WrittenOdds | None = None  # For a winning hand that is not listed, which otherwise pushes.
    unqualified: Literal["plays", "push", "pay"] = "plays"  # When the house does not qualify.
    on_fold: Literal["pay", "take"] = "take"
    limits: Limit | None = None  # In place of the table's.
    looks_at: Literal["seat", "loser"] = added("seat")  # The lower of the seat's hand and the house's.
    extra: Extra | None = added(None)
    meter: MeterRules | None = added(None)  # Its stake is then fixed, and collected before the deal.

    @property
    def knows_pair_of_aces(self) -> bool:
        return PAIR_OF_ACES in (self.pays or ()) or self.ranking == "two_card"

    def lines_for(self, table: Container[str]) -> tuple[str, ...]:
        """Those that a pay table of this bet is held to. A royal flush never loses, so it leaves no gap."""
        spared = self.looks_at == "loser" and HandKind.ROYAL_FLUSH not in table
        return tuple(line for line in lines_of(self.ranking) if not (spared and line == HandKind.ROYAL_FLUSH))

    def verdict(self, situation: Situation) -> Verdict:
        outcome, house_qualifies, listed = situation
        if self.role == "side":
            return Verdict("pay", "pay_table", listed) if listed else Verdict("take", "below_pay_table")
        odds = listed or self.pays_at_least or (None if self.pays else EVENS)
        if not house_qualifies and self.unqualified != "plays":
            pays = self.unqualified == "pay" and odds
            return Verdict("pay", "not_qualified", odds) if pays else Verdict("push", "not_qualified")
        if outcome != "higher":
            return Verdict("push" if outcome == "tie" else "take", outcome)
        if odds is None:
            return Verdict("push", "below_pay_table")
        return Verdict("pay", "pay_table" if listed else "higher", odds)
