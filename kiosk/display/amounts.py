"""Amounts as a sign gives them."""

from dealer_assist.api import LimitView
from dealer_assist.wording.formats import money


def to_the_cent(amount: int) -> str:
    """A meter keeps its decimals, so that its digits stand still."""
    return money(amount) + ".00" * (not amount % 100)


def span(limit: LimitView) -> str:
    return "–".join(map(money, dict.fromkeys((limit.min, limit.max))))
