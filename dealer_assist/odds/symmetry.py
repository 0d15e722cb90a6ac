"""Boards and flops that differ only by the names of the suits play alike, so one stands for them all."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, permutations, product
from math import factorial, perm
from typing import NamedTuple

import numpy as np

from dealer_assist.odds.compiled import Array

HANDS = np.array([(high, low) for high in range(52) for low in range(high)])  # In `pair_number` order.
_RENAMED = np.array([[card & ~3 | suits[card & 3] for card in range(52)] for suits in permutations(range(4))])
RENAMINGS = len(_RENAMED)
_SUIT_LENGTHS = ((5,), (4, 1), (3, 2), (3, 1, 1), (2, 2, 1), (2, 1, 1, 1))


class Flops(NamedTuple):
    standard: Array  # By three cards in rising order: the number of the flop that stands for them.
    renaming: Array  # By the same: the renaming of suits that leads there.
    hands: Array  # By renaming and hand: the hand that it becomes.
    origins: Array  # The other way: the hand that it was.
    fixed: Array  # By standard flop and renaming: whether that leaves the flop as it is.


def standard_boards() -> tuple[Array, Array]:
    """The 134,459 boards, each with its cards in rising order, and how many boards each stands for."""
    rows = np.array(list(_boards()), np.int64)
    boards = np.sort(rows[:, 1:], axis=1)
    order = np.lexsort(boards.T)  # Neighbours then share flops, which stay in the processor's cache.
    return boards[order], rows[order, 0]


def _boards() -> Iterator[list[int]]:
    """Each board's cards, led by its weight."""
    for lengths in _SUIT_LENGTHS:
        namings = perm(4, len(lengths))
        groups = (
            combinations_with_replacement(combinations(range(0, 52, 4), length), suits)
            for length, suits in Counter(lengths).items()
        )
        for grouped in product(*groups):
            held = sum(grouped, ())
            # Among five cards, only one group of suits can hold the very same ranks.
            alike = len(held) - len(set(held)) + 1
            yield [
                namings // factorial(alike),
                *(card + suit for suit, cards in enumerate(held) for card in cards),
            ]


def standard_flops() -> Flops:
    flops = np.array(list(combinations(range(52), 3)))
    masks = (1 << _RENAMED[:, flops]).sum(axis=2)
    lowest, numbers = np.unique(masks.min(axis=0), return_inverse=True)
    standard, renaming = np.zeros((2, 52, 52, 52), np.uint16)
    standard[*flops.T], renaming[*flops.T] = numbers, masks.argmin(axis=0)

    fixed = np.zeros((len(lowest), RENAMINGS), bool)
    is_standard = masks[0] == lowest[numbers]
    fixed[numbers[is_standard]] = (masks == masks[0]).T[is_standard]

    high, low = _RENAMED[:, HANDS].max(axis=2), _RENAMED[:, HANDS].min(axis=2)
    hands = np.ascontiguousarray(high * (high - 1) // 2 + low, np.uint16)
    return Flops(standard, renaming, hands, hands.argsort().astype(np.uint16), fixed)
