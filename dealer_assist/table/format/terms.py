"""What a signature is for: before, after, and the money that moves."""

import hashlib
from typing import Literal

from dealer_assist.core.model import Model, added
from dealer_assist.core.money import MAX_AMOUNT
from dealer_assist.games import Result
from dealer_assist.poker import Card
from dealer_assist.table.format.causes import TroubleKind
from dealer_assist.table.format.records import Alert, ClosingReport, Debt, Paper, PaperKind
from dealer_assist.table.format.stacks import PayoutCheck, Problem

Changed = Literal[
    PaperKind, "card", "bet", "net", "owed", "float", "stub", "dealer", "game", "day",
    "ante_min", "ante_max", "side_min", "side_max", "prize", "meter", "reserve", "rated",
]  # fmt: skip


class Change(Model):
    """Numbers are amounts. For a kind of paper, they are the shift's totals."""

    what: Changed
    before: int | str | None
    after: int | str
    seat: int = added(0)
    name: str = added("")  # A card's place, or a bet.


class Payout(Model):
    seat: int
    paid: int
    for_dealer: int = added(0)
    difference: int | None = added(None)  # All that moves, where the seat was settled before a correction.
    from_meter: int | None = added(0)  # None until the meter is known.
    late_extra: str = added("")  # The label of envy, where that and no correction makes the difference.

    @property
    def weight(self) -> int:
        """A manager signs for any share of the meter."""
        if self.from_meter != 0:
            return MAX_AMOUNT
        return max(self.paid, self.for_dealer, abs(self.difference or 0))


class Showdown(Model):
    """Of the seats that are signed for."""

    cards: dict[str, Card]  # By place.
    result: Result


class BlockedChip(Model):
    seat: int
    bet: str
    uid: str
    value: int
    reason: str


class Terms(Model):
    weight: int = added(0)  # The amount that sets the signer's rank.
    dealt_by: tuple[str, ...] = added(())  # They may not sign.
    unlikely: bool = added(False)  # It is read back before it counts.

    changes: tuple[Change, ...] = added(())
    payouts: tuple[Payout, ...] = added(())
    showdown: Showdown | None = added(None)
    signed_before: tuple[Payout, ...] = added(())  # Unconfirmed, so nobody knows whether they were paid.
    unpaid: tuple[int, ...] = added(())  # Seats that the readers do not see settled.
    debts: tuple[Debt, ...] = added(())  # As they will stand.
    paid: tuple[Debt, ...] = added(())
    written_off: tuple[Debt, ...] = added(())
    offset: tuple[Debt, ...] = added(())  # Written off before, and now set against the difference.
    returned: int = added(0)  # The stakes of a void round.
    paper: Paper | None = added(None)
    overridden: PayoutCheck | None = added(None)
    problems: tuple[Problem, ...] = added(())
    blocked: tuple[BlockedChip, ...] = added(())
    trouble: TroubleKind | None = added(None)
    favours_player: tuple[str, ...] = added(())
    alerts: tuple[Alert, ...] = added(())  # Acknowledged, or left open by a closing.
    closing: ClosingReport | None = added(None)
    seen_paid: tuple[int, ...] = added(())  # Seats at which the readers saw chips move.
    currency: str = added("")  # Where it is not the table's.
    repeats: int = added(0)  # The number of a paper just like this one.
    exceeds_tray: bool = added(False)
    on_felt: int = added(0)  # At a closing.

    @property
    def digest(self) -> str:
        """A signer names by it the terms that they saw."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]
