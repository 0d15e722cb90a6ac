"""Chips on a betting spot, and what can be wrong with them."""

from typing import Literal, NamedTuple

from dealer_assist.core.model import Model, added


class Chip(Model):
    uid: str
    value: int = 0
    status: Literal["valid", "unknown", "blocked"] = "valid"


class BetSpot(NamedTuple):
    seat: int
    bet: str


class Stack(Model):
    seat: int
    bet: str
    amount: int
    chips: tuple[Chip, ...] = ()
    by_hand: bool = False
    accepted: bool = False

    @property
    def spot(self) -> BetSpot:
        return BetSpot(self.seat, self.bet)


ProblemKind = Literal[
    "no_bets",
    "unread",
    "unknown_chip",
    "blocked_chip",
    "shared_chip",
    "changed_after_card",
    "no_ante",
    "too_early",
    "outside_limits",
    "unequal",
    "wrong_size",
    "unseen_fold",
    "chip_in_doubt",
    "unlike_answer",
    "unpayable",
]


class Problem(Model):
    """Why a step cannot close."""

    kind: ProblemKind
    seat: int | None = None
    bet: str | None = None
    amount: int = 0
    right: tuple[int, ...] = ()  # Amounts that would be right; 0 means no bet.
    chips: tuple[Chip, ...] = added(())  # Those in doubt: `amount` is without them, and `right` with them.


class ChipAnswer(Model):
    """Whether chips in doubt lie on this spot. None where the dealer left it to the readers."""

    seat: int
    bet: str
    chips: tuple[Chip, ...]
    there: bool | None
    amount: int | None  # Of the whole bet, as the dealer gave it.

    @property
    def spot(self) -> BetSpot:
        return BetSpot(self.seat, self.bet)


PayoutVerdict = Literal["right", "unverified", "overpaid", "underpaid", "loser_left", "winner_taken"]


class PayoutCheck(Model):
    """What the readers saw of one seat's settlement."""

    seat: int
    verdict: PayoutVerdict
    difference: int = 0  # On the felt, less what should be there.
    bets: tuple[str, ...] = added(())  # Lost and left standing, or taken though they did not lose.

    @property
    def wrong(self) -> bool:
        return self.verdict not in ("right", "unverified")
