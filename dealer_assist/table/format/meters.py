"""A meter as the journal names it, and as its entries leave it."""

import hashlib
from functools import cached_property
from typing import Literal

from pydantic import Field

from dealer_assist.core.model import CachingModel, Model, added
from dealer_assist.games.meters import MeterRules
from dealer_assist.games.prizes import WrittenShare

# What a reseed adds beyond the reserve's part comes from the house. So does the first seed.
MeterReason = Literal["seed", "stakes", "prize", "reseed", "returned", "adjustment"]


class MeterTerms(CachingModel):
    """They never change: other terms are another meter. So tables share one only where all agree."""

    rules: MeterRules
    currency: str
    stake: int
    shares: dict[str, WrittenShare]  # By line.
    shared: bool  # The floor keeps it, and not the table.

    @cached_property
    def id(self) -> str:
        # The rounding follows from the currency. A meter that began without it must keep its money.
        text = self.model_dump_json(exclude={"rules": {"whole_units"}})
        return f"{self.rules.name}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


class Source(Model):
    """The entry of a table's that the floor books."""

    epoch: int
    sequence: int
    hash: str  # Its first digits.
    fork: str = added("")  # Where it is set aside: the first digits of its branch's first hash.


class Win(Model):
    """What a claim took from the meter, so that it can be put back."""

    stood_at: int
    fed: int = 0  # The meter's, at that moment.
    paid: int = 0
    reseeded: int = 0
    from_reserve: int = 0


class Meter(Model):
    terms: MeterTerms
    amount: int = 0
    reserve: int = 0
    fed: int = 0  # By stakes, in all its life.
    wins: dict[str, Win] = Field(default_factory=dict)  # By `win_key`. One hand in 65,000 makes one.

    @property
    def liability(self) -> int:
        return self.amount + self.reserve


def win_key(table: str, claim: str) -> str:
    return f"{table}/{claim}"


def chain_key(table: str, epoch: int, fork: str = "") -> str:
    """Names a run of entries that reach the floor in their order."""
    return f"{table}/{epoch}/{fork}"
