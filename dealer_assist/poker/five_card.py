"""The usual ranking: the best five of five to seven cards."""

from collections.abc import Sequence
from functools import cache

from dealer_assist.poker.cards import ACE, DECK, RANK_OF, SUITS, Card
from dealer_assist.poker.hands import Hand, HandKind

_KINDS = tuple(HandKind)
_SUITED = {HandKind.FLUSH, HandKind.STRAIGHT_FLUSH, HandKind.ROYAL_FLUSH}
_STRAIGHTS = [*(tuple(range(top, top - 5, -1)) for top in range(ACE, 5, -1)), (5, 4, 3, 2, ACE)]

# Summing these counts each suit in four bits and, above them, each rank in three.
_TALLY = {card: (1 << 4 * SUITS.index(card[1])) + (1 << 16 + 3 * (RANK_OF[card] - 2)) for card in DECK}
_RANK_SHIFTS = [(rank, 3 * (rank - 2)) for rank in range(ACE, 1, -1)]


def strength(cards: Sequence[Card]) -> int:
    """A number that orders hands: the kind's level, then the five ranks that play, four bits each.

    >>> hex(strength("As Ad Kc 9h 4s 3d 2c".split()))
    '0x1eed94'
    """
    tally = 0
    for card in cards:
        tally += _TALLY[card]
    # Adding three carries into a suit's top bit when it has five cards.
    if flush := (tally + 0x3333) & 0x8888:
        suit = SUITS[flush.bit_length() // 4 - 1]
        return _suited_strength(frozenset(RANK_OF[card] for card in cards if card[1] == suit))
    return _unsuited_strength(tally >> 16)


def best_hand(cards: Sequence[Card]) -> Hand:
    """Where equal cards could play, the earlier one does.

    >>> hand = best_hand("Kd 9c 5s 9h 2d Ks Qh".split())
    >>> hand.kind.value, hand.cards
    ('two_pair', ('Kd', 'Ks', '9c', '9h', 'Qh'))
    """
    if not 5 <= len(cards) == len(set(cards)) <= 7:
        raise ValueError("a hand is made from five to seven different cards")
    value = strength(cards)
    kind = _KINDS[value >> 20]
    pool = list(cards)
    if kind in _SUITED:
        suits = [card[1] for card in cards]
        pool = [card for card in cards if suits.count(card[1]) >= 5]
    five, ranks = [], [RANK_OF[card] for card in pool]
    for shift in (16, 12, 8, 4, 0):
        index = ranks.index(value >> shift & 15)
        five.append(pool[index])
        ranks[index] = 0
    return Hand(kind=kind, cards=tuple(five))


def _pack(kind: HandKind, ranks: Sequence[int]) -> int:
    value = kind.level
    for rank in ranks[:5]:
        value = value << 4 | rank
    return value


@cache
def _straight(ranks: frozenset[int]) -> tuple[int, ...] | None:
    return next((run for run in _STRAIGHTS if ranks.issuperset(run)), None)


@cache
def _suited_strength(ranks: frozenset[int]) -> int:
    if run := _straight(ranks):
        return _pack(HandKind.ROYAL_FLUSH if run[0] == ACE else HandKind.STRAIGHT_FLUSH, run)
    return _pack(HandKind.FLUSH, sorted(ranks, reverse=True))


@cache
def _unsuited_strength(tally: int) -> int:
    held: list[list[int]] = [[], [], [], [], []]  # Ranks by how often they are held, highest first.
    ranks = []
    for rank, shift in _RANK_SHIFTS:
        if count := tally >> shift & 7:
            held[count].append(rank)
            ranks.append(rank)
    _, _, pairs, threes, fours = held

    if fours:
        kind, made = HandKind.FOUR_OF_A_KIND, fours * 4
    elif threes and (others := threes[1:] + pairs):
        kind, made = HandKind.FULL_HOUSE, threes[:1] * 3 + [max(others)] * 2
    elif run := _straight(frozenset(ranks)):
        kind, made = HandKind.STRAIGHT, list(run)
    elif threes:
        kind, made = HandKind.THREE_OF_A_KIND, threes * 3
    elif pairs[1:]:
        kind, made = HandKind.TWO_PAIR, pairs[:1] * 2 + pairs[1:2] * 2
    else:
        kind, made = HandKind.PAIR if pairs else HandKind.HIGH_CARD, pairs * 2
    return _pack(kind, made + [rank for rank in ranks if rank not in made])
