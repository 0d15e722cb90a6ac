from collections import Counter
from itertools import combinations, pairwise

from dealer_assist.poker import DECK, compare
from dealer_assist.poker.three_card import three_card_hand


def test_all_hands_come_to_their_published_counts():
    assert Counter(three_card_hand(cards).kind for cards in combinations(DECK, 3)) == {
        "high_card": 16_440,
        "pair": 3_744,
        "flush": 1_096,
        "straight": 720,
        "three_of_a_kind": 52,
        "straight_flush": 48,
    }


def test_their_order():
    rising = "5s3d2c AsKdJc 2s2dAc 3s2d3c 3s4d3c 5s3s2s AsKsJs As2d3c 4s2d3c AsKdQc 2s2d2c As2s3s AsKsQs"
    hands = [three_card_hand([text[:2], text[2:4], text[4:]]) for text in rising.split()]
    assert {compare(high, low).standing for low, high in pairwise(hands)} == {"higher"}
