import random
from collections import Counter
from itertools import combinations, pairwise

import pytest
from phevaluator import Card, evaluate_cards

from dealer_assist.poker import DECK, HandKind, best_hand, compare, parse_card, parse_cards, strength

THEIR_CARD = {card: Card.to_id(card) for card in DECK}


def their_rank(cards):
    """1 is the best hand."""
    return evaluate_cards(*(THEIR_CARD[card] for card in cards))


def assert_same_order(pairs):
    """Each strength goes with exactly one of their ranks, and a greater one with a better rank."""
    assert all(low[0] < high[0] and low[1] > high[1] for low, high in pairwise(sorted(pairs)))


def test_every_five_card_hand_agrees_with_phevaluator():
    ours = map(strength, combinations(DECK, 5))
    theirs = (evaluate_cards(*cards) for cards in combinations(THEIR_CARD.values(), 5))
    pairs = Counter(zip(ours, theirs, strict=True))
    assert len(pairs) == 7462
    assert_same_order(pairs)
    by_kind = Counter()
    for (value, _), hands in pairs.items():
        by_kind[value >> 20] += hands
    counts = [by_kind[kind.level] for kind in reversed(HandKind)]
    assert counts == [4, 36, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540]


def seven_card_hands(count):
    """Short decks as well, in which the rare kinds are common and crowd one another."""
    chance = random.Random(7)
    two_suits = [card for card in DECK if card[1] in "hs"]
    decks = [DECK, DECK, two_suits, DECK[:16] + DECK[-4:], DECK[-24:], two_suits[:10] + two_suits[-2:]]
    return (chance.sample(decks[number % len(decks)], 7) for number in range(count))


def test_seven_card_hands_agree_with_phevaluator():
    pairs = {(strength(cards), their_rank(cards)) for cards in seven_card_hands(300_000)}
    assert len(pairs) > 4600  # Of the 4,824 that seven cards can make.
    assert_same_order(pairs)


def test_the_five_that_play_are_the_best_and_compare_as_phevaluator_says():
    hands = [(best_hand(cards), their_rank(cards), cards) for cards in seven_card_hands(12_000)]
    assert {hand.kind for hand, _, _ in hands} == set(HandKind)
    hands.sort(key=lambda each: each[1])
    for (hand, rank, cards), (other, other_rank, _) in pairwise(hands):
        assert len(set(hand.cards) & set(cards)) == 5
        assert their_rank(hand.cards) == rank
        standings = compare(hand, other).standing, compare(other, hand).standing
        assert standings == (("tie", "tie") if rank == other_rank else ("higher", "lower"))


@pytest.mark.parametrize(
    ("cards", "kind", "five"),
    [
        ("As 2d 3c 4h 5s Kd Kh", "straight", "5s 4h 3c 2d As"),
        ("Qs Kd Ac 2h 3s 7d 8h", "high_card", "Ac Kd Qs 8h 7d"),
        ("9s 9d 7c 7h 5s 5d 2h", "two_pair", "9s 9d 7c 7h 5s"),
        ("4s 4d 4c 9h 9s 9d Ah", "full_house", "9h 9s 9d 4s 4d"),
        ("4s 4d 4c 4h 9s 9d Ah", "four_of_a_kind", "4s 4d 4c 4h Ah"),
        ("9c 9h 8h 7h 6h 5h Td", "straight_flush", "9h 8h 7h 6h 5h"),
    ],
)
def test_the_five_come_most_telling_first(cards, kind, five):
    hand = best_hand(cards.split())
    assert (hand.kind, " ".join(hand.cards)) == (kind, five)


@pytest.mark.parametrize("cards", ["As Kd Qh Jc", "As As Qh Jc 9d", "As Kd Qh Jc 9d 8d 7d 2c"])
def test_a_hand_needs_five_to_seven_different_cards(cards):
    with pytest.raises(ValueError, match="five to seven different"):
        best_hand(cards.split())


@pytest.mark.parametrize("text", ["Th", "10H", "th", "TH", "10♥", "t♡", " 10♥\ufe0f "])
def test_spellings_of_a_card(text):
    assert parse_card(text) == "Th"


@pytest.mark.parametrize("text", ["", "T", "1h", "11h", "Tx", "hT", "ThKd"])
def test_what_is_no_card(text):
    with pytest.raises(ValueError, match="is not a card"):
        parse_card(text)


def test_cards_stand_between_spaces_or_commas():
    assert parse_cards(" as,10♦ , 2C\t") == ("As", "Td", "2c")
