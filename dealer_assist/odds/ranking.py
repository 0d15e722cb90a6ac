"""Ranks every hand on a board at once, from tables that the product's own evaluator fills.

A card is its place in `DECK`: four times its rank, plus its suit. A hand's grade is its place among the
7,462 strengths.
"""

from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from dealer_assist.odds.compiled import Array, compiled
from dealer_assist.odds.payoffs import suited, unsuited
from dealer_assist.poker import Card, Hand, best_hand, strength

_KEY = 5 ** np.arange(13)  # Summed over cards, these count each rank in one digit.


class Grades(NamedTuple):
    keys: Array  # Sorted: the key of each five ranks.
    of_seven: Array  # By the place in `keys` and two more ranks, for cards without a flush.
    of_suit: Array  # By a bit for each rank held in one suit. 0 below five cards.


@cache
def grade_tables() -> tuple[Grades, list[Hand]]:
    """The tables, and a hand of each grade."""
    fives, sevens = (
        [ranks for ranks in combinations_with_replacement(range(13), size) if _can_be_dealt(ranks)]
        for size in (5, 7)
    )
    flushes = [ranks for size in (5, 6, 7) for ranks in combinations(range(13), size)]
    cards: list[list[Card]] = [*map(unsuited, fives + sevens), *map(suited, flushes)]
    _, firsts, grades = np.unique([strength(each) for each in cards], return_index=True, return_inverse=True)
    of_fives, of_sevens, of_flushes = np.split(grades.astype(np.uint16), np.cumsum([len(fives), len(sevens)]))

    (keys, _), (seven_keys, of_sevens) = _by_key(fives, of_fives), _by_key(sevens, of_sevens)
    # Five of a rank finds some other hand's place, and is never asked for.
    places = np.searchsorted(seven_keys, keys[:, None, None] + _KEY[:, None] + _KEY)
    of_suit = np.zeros(1 << 13, np.uint16)
    of_suit[[sum(1 << rank for rank in ranks) for ranks in flushes]] = of_flushes
    tables = Grades(keys, of_sevens.take(places, mode="clip"), of_suit)
    return tables, [best_hand(cards[first]) for first in firsts]


def _can_be_dealt(ranks: tuple[int, ...]) -> bool:
    return all(map(int.__ne__, ranks, ranks[4:]))


def _by_key(hands: list[tuple[int, ...]], grades: Array) -> tuple[Array, Array]:
    keys = _KEY[np.array(hands)].sum(axis=1)
    return np.sort(keys), grades[keys.argsort()]


@compiled
def _place_and_suit(tables: Grades, five: Array) -> tuple[int, int, int]:
    """The place of five cards' ranks, their longest suit, and the ranks in it."""
    key, lengths, suit, in_suit = 0, 0, 0, 0
    for card in five:
        key += _KEY[card >> 2]
        lengths += 1 << 4 * (card & 3)
    for other in range(1, 4):
        if lengths >> 4 * other & 15 > lengths >> 4 * suit & 15:
            suit = other
    for card in five:
        if card & 3 == suit:
            in_suit |= 1 << (card >> 2)
    return int(np.searchsorted(tables.keys, key)), suit, in_suit


@compiled
def grade_hands(tables: Grades, board: Array, cards: Array, grades: Array) -> None:
    """Fills `grades` for each pair of `cards`, in the order (1, 0), (2, 0), (2, 1), (3, 0) and so on."""
    place, suit, in_suit = _place_and_suit(tables, board)
    of_ranks, of_suit, pair = tables.of_seven[place], tables.of_suit, 0
    for high in range(len(cards)):
        one = cards[high]
        with_one = in_suit | ((one & 3) == suit) << (one >> 2)
        for low in range(high):
            other = cards[low]
            with_both = with_one | ((other & 3) == suit) << (other >> 2)
            grades[pair] = max(of_ranks[one >> 2, other >> 2], of_suit[with_both])
            pair += 1


@compiled
def pair_number(one: int, other: int) -> int:
    """A pair's place in the order of `grade_hands`."""
    high = max(one, other)
    return high * (high - 1) // 2 + min(one, other)
