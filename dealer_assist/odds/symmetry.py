"""Hands and boards that differ only by the names of the suits play alike, so one stands for them all."""

from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from dealer_assist.odds.compiled import Array

HANDS = np.array([(high, low) for high in range(52) for low in range(high)])  # In `pair_number` order.
_RENAMED = np.array([[card & ~3 | suits[card & 3] for card in range(52)] for suits in permutations(range(4))])
RENAMINGS = len(_RENAMED)
# By card. A hand's four suits are worked on as one number.
_IN_ITS_SUIT = np.array(
    [[(card & 3 == suit) << (card >> 2) for suit in range(4)] for card in range(52)], np.uint16
).view(np.uint64)[:, 0]


class Flops(NamedTuple):
    standard: Array  # By three cards in rising order: the number of the flop that stands for them.
    renaming: Array  # By the same: the renaming of suits that leads there.
    hands: Array  # By renaming and hand: the hand that it becomes.
    origins: Array  # The other way: the hand that it was.
    fixed: Array  # By standard flop and renaming: whether that leaves the flop as it is.


def standard_hands(hands: Array) -> tuple[Array, Array]:
    """Those of `every_hand` that stand for the rest, and for how many each does: 134,459 of five cards."""
    suits = ranks_by_suit(hands)
    standard = (suits[:, 0] <= suits[:, 1]) & (suits[:, 1] <= suits[:, 2]) & (suits[:, 2] <= suits[:, 3])
    suits = suits[standard]
    weights, alike = np.full(len(suits), RENAMINGS), np.ones(len(suits), int)
    for suit in range(1, 4):  # Suits that hold the very same ranks can swap names to no effect.
        alike = 1 + alike * (suits[:, suit] == suits[:, suit - 1])
        weights //= alike
    return hands[standard], weights


def ranks_by_suit(hands: Array) -> Array:
    """By hand and suit: a bit for each rank. In a standard hand they never fall from suit to suit."""
    held = np.zeros(len(hands), np.uint64)
    for cards in hands.T:
        held |= _IN_ITS_SUIT[cards]
    return held.view(np.uint16).reshape(-1, 4)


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
