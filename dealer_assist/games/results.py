"""A deal, and what it comes to."""

from collections.abc import Container

from dealer_assist.core.model import Model, added
from dealer_assist.core.money import Odds
from dealer_assist.games.bets import Action, Because, Outcome
from dealer_assist.games.layout import places_of
from dealer_assist.games.prizes import Share, WrittenPrize
from dealer_assist.poker import Card, Comparison, Hand

Cards = tuple[Card | None, ...]  # None for a card that was never known.


class SeatDeal(Model):
    seat: int
    cards: Cards
    bets: dict[str, int]
    accepted: tuple[str, ...] = ()  # Bets that stand although their size breaks a rule.


class Deal(Model):
    board: Cards
    house: Cards
    seats: tuple[SeatDeal, ...]
    meter: int | None = added(None)  # With this round's contributions in it.

    @property
    def by_place(self) -> dict[str, Card | None]:
        hands = {"board": self.board, "house": self.house} | {
            f"seat{seat.seat}": seat.cards for seat in self.seats
        }
        return {
            place: card
            for holder, cards in hands.items()
            for place, card in zip(places_of(holder, len(cards)), cards, strict=True)
        }


class BetResult(Model):
    bet: str
    stake: int
    action: Action
    because: Because
    odds: Odds | None = None
    net: int  # The player's gain from the tray, with any extra.
    rounding: int = 0  # The part of `net` that is due to rounding.
    hand: Hand | None = None  # Only where the bet looks at other cards than the seat's hand.
    line: str = added("")  # The one that pays, where the hand's kind does not say it.
    extra: int = added(0)  # An Ante bonus, or envy.
    collected: bool = added(False)  # The stake went into the tray before the deal.
    prize: WrittenPrize | None = added(None)  # Of a collected stake, in place of odds.
    from_meter: int | None = added(0)  # The cage pays it. None until the meter is known.

    @property
    def taken(self) -> int:
        return self.stake if self.collected or self.action == "take" else 0

    @property
    def paid(self) -> int:
        """From the tray, with any extra."""
        return self.net + self.taken

    @property
    def gain(self) -> int:
        """From the tray and the meter."""
        return self.net + (self.from_meter or 0)


class SeatResult(Model):
    seat: int
    outcome: Outcome
    hand: Hand | None
    comparison: Comparison | None = None
    bets: tuple[BetResult, ...]  # In paying order.
    cap_deduction: int = 0

    @property
    def paid(self) -> int:
        """What leaves the tray."""
        return sum([bet.paid for bet in self.bets]) - self.cap_deduction

    @property
    def whole_payout(self) -> int:
        """From the tray and the meter."""
        return sum([bet.paid + (bet.from_meter or 0) for bet in self.bets]) - self.cap_deduction

    @property
    def taken(self) -> int:
        return sum(bet.taken for bet in self.bets)

    @property
    def to_take(self) -> int:
        """From the felt. A collected stake is in the tray already."""
        return sum(bet.taken for bet in self.bets if not bet.collected)

    @property
    def net(self) -> int:
        return sum([bet.net for bet in self.bets]) - self.cap_deduction

    @property
    def jackpot(self) -> BetResult | None:
        """Its bet that wins a share of the meter."""
        return next((bet for bet in self.bets if isinstance(bet.prize, Share)), None)

    @property
    def gain(self) -> int:
        """`net` is what moves at the table. This has the meter's prize too."""
        return sum([bet.gain for bet in self.bets]) - self.cap_deduction


class Result(Model):
    house: Hand
    qualifies: bool
    seats: tuple[SeatResult, ...]  # In the deal's order.

    @property
    def nets(self) -> dict[int, int]:
        return {seat.seat: seat.net for seat in self.seats}

    @property
    def prizes(self) -> dict[int, int | None]:
        """From the meter, by seat. None where the amount is still to come."""
        return {seat.seat: bet.from_meter for seat in self.seats if (bet := seat.jackpot)}

    def only(self, seats: Container[int]) -> "Result":
        return self.model_copy(update={"seats": tuple(seat for seat in self.seats if seat.seat in seats)})
