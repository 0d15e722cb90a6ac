"""A game as data. The engine knows games through this alone.

Journals store it, so its types check nothing: `definitions` does that for what people write.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Literal

from dealer_assist.core.model import CachingModel, Model
from dealer_assist.games.bets import Bet, Situation, Verdict
from dealer_assist.games.layout import CardLayout
from dealer_assist.poker.cards import RANKS
from dealer_assist.poker.hands import KINDS, Hand, HandKind, RankingName

# The side bet on this spot is the one that the rules' `side_bet_label` and `side_bet_on_fold` are about.
FIRST_SIDE_SPOT = "side"


class Street(Model):
    """A moment of decision. A seat that has not bet by the end of the last one has folded."""

    name: str
    label: str
    board_cards: int = 0  # How many lie face up.
    multiples: tuple[int, ...]  # Of the Ante.


class LeastHand(Model):
    hand: HandKind = HandKind.HIGH_CARD
    ranks: str = ""  # Of its first cards, such as "AK".


class Game(CachingModel):
    name: str
    title: str
    ranking: RankingName
    layout: CardLayout
    seat_cards: Literal["face_up", "face_down"] = "face_down"
    house_needs: LeastHand = LeastHand.model_construct()
    qualifier: str  # `house_needs` as the felt has it in words.
    streets: tuple[Street, ...]
    bets: tuple[Bet, ...]  # In paying order.

    def qualifies(self, hand: Hand) -> bool:
        return (hand.level, hand.ranks) >= self._least

    @cached_property
    def _least(self) -> tuple[int, tuple[int, ...]]:
        needs = self.house_needs
        return KINDS[self.ranking].index(needs.hand), tuple(RANKS.index(rank) + 2 for rank in needs.ranks)

    @cached_property
    def bet_named(self) -> Mapping[str, Bet]:
        return {bet.name: bet for bet in self.bets}

    @cached_property
    def bet_on(self) -> Mapping[str, Bet]:
        return {bet.spot: bet for bet in self.bets}

    @cached_property
    def side_bets(self) -> tuple[Bet, ...]:
        return tuple(bet for bet in self.bets if bet.role == "side")

    @cached_property
    def meter_bet(self) -> Bet | None:
        return next((bet for bet in self.bets if bet.meter), None)

    @cached_property
    def pay_tables(self) -> Mapping[str, Bet]:
        """The bet of each, by the name that the rules give it."""
        parts = ((part, bet) for bet in self.bets for part in (bet, bet.extra))
        return {part.name: bet for part, bet in parts if part and part.pays}

    @property
    def main_bets(self) -> Mapping[str, Callable[[Situation], Verdict]]:
        return {bet.name: bet.verdict for bet in self.bets if bet.role != "side"}

    @cached_property
    def ante(self) -> str:
        return self.bet_on["ante"].name

    @cached_property
    def play(self) -> str:
        return self.bet_on["play"].name

    @property
    def side_bet_on_fold(self) -> Literal["pay", "take"] | None:
        first = self.bet_on.get(FIRST_SIDE_SPOT)
        return first.on_fold if first else None

    def shares_the_seats_hand(self, bet: Bet) -> bool:
        return (bet.board_cards, bet.house_cards, bet.ranking) == (len(self.layout.board), 0, self.ranking)
