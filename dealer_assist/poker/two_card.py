"""Two cards on their own, for side bets on what a seat was dealt."""

from collections.abc import Sequence

from dealer_assist.poker.cards import RANK_OF, Card
from dealer_assist.poker.hands import Hand, HandKind


def two_card_hand(cards: Sequence[Card]) -> Hand:
    if not len(cards) == len(set(cards)) == 2:
        raise ValueError("this hand is made from two different cards")
    high, low = sorted(cards, key=RANK_OF.__getitem__, reverse=True)
    kind = HandKind.PAIR if high[0] == low[0] else HandKind.HIGH_CARD
    return Hand(kind=kind, cards=(high, low), ranking="two_card")
