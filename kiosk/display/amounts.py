"""Amounts as a sign gives them."""

from dealer_assist.api import LimitView
from dealer_assist.wording.formats import money


def span(limit: LimitView) -> str:
    return "–".join(map(money, dict.fromkeys((limit.min, limit.max))))
