"""Which of two hands is higher, and what decides it."""

from functools import cache
from typing import Literal

from dealer_assist.core.model import Model
from dealer_assist.poker.hands import Hand, HandKind

_FIRST_KICKER = {
    HandKind.HIGH_CARD: 1,
    HandKind.PAIR: 2,
    HandKind.TWO_PAIR: 4,
    HandKind.THREE_OF_A_KIND: 3,
    HandKind.FOUR_OF_A_KIND: 4,
}


class Comparison(Model):
    standing: Literal["higher", "tie", "lower"]
    decided_by: Literal["kind", "rank", "kicker"] | None = None
    position: int | None = None  # Of the deciding card in both hands.


_comparison = cache(Comparison)  # There are only a few, and they are frozen.


def compare(hand: Hand, other: Hand) -> Comparison:
    """How `hand` stands against `other`, which is of the same ranking.

    >>> from dealer_assist.poker import best_hand
    >>> compare(best_hand("Kd Ks As 9c 5s".split()), best_hand("Kh Kc Qs 9d 5h".split()))
    Comparison(standing='higher', decided_by='kicker', position=2)
    """
    if hand.kind != other.kind:
        return _comparison(standing="higher" if hand.level > other.level else "lower", decided_by="kind")
    for position, (mine, theirs) in enumerate(zip(hand.ranks, other.ranks, strict=True)):
        if mine != theirs:
            return _comparison(
                standing="higher" if mine > theirs else "lower",
                decided_by="kicker" if position >= _FIRST_KICKER.get(hand.kind, 5) else "rank",
                position=position,
            )
    return _comparison(standing="tie")
