"""The ranking of three cards, in which a straight beats a flush."""

from collections.abc import Sequence

from dealer_assist.poker.cards import ACE, RANK_OF, Card
from dealer_assist.poker.hands import Hand, HandKind


def three_card_hand(cards: Sequence[Card]) -> Hand:
    if not len(cards) == len(set(cards)) == 3:
        raise ValueError("this hand is made from three different cards")
    held = [RANK_OF[card] for card in cards]
    ordered = sorted(cards, key=lambda card: (held.count(RANK_OF[card]), RANK_OF[card]), reverse=True)
    high, middle, low = (RANK_OF[card] for card in ordered)
    suited = len({card[1] for card in cards}) == 1
    if ace_is_low := (high, middle, low) == (ACE, 3, 2):
        ordered.append(ordered.pop(0))
    if high == middle:
        kind = HandKind.THREE_OF_A_KIND if high == low else HandKind.PAIR
    elif ace_is_low or high - low == 2:
        kind = HandKind.STRAIGHT_FLUSH if suited else HandKind.STRAIGHT
    else:
        kind = HandKind.FLUSH if suited else HandKind.HIGH_CARD
    return Hand(kind=kind, cards=tuple(ordered), ranking="three_card")
