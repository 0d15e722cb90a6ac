"""Every hand against every house hand on one board: ranked once, and then compared by counting."""

from typing import NamedTuple

import numpy as np

from dealer_assist.odds.compiled import Array, compiled
from dealer_assist.odds.ranking import Grades, grade_hands
from dealer_assist.odds.stakes import Stakes

CARDS, PAIRS = 47, 1081  # Beside a board.
OPPONENTS = 990  # The house's hands, beside a board and a seat.
_GRADES = 7462


class Showdowns(NamedTuple):
    """All but `cards` are by pair of `cards`."""

    cards: Array  # Those that are not on the board.
    hands: Array  # The pair's number among all 52 cards.
    grades: Array
    counts: Array  # First by place in `SHOWDOWNS`: the house's hands that end so.
    play: Array  # Gains summed over the house's hands, as in `Stakes`.
    opening: Array


@compiled
def count_showdowns(tables: Grades, stakes: Stakes, board: Array) -> Showdowns:
    """The board's cards are in rising order."""
    cards, on_board = np.empty(CARDS, np.uint8), 0
    for card in range(52):
        if on_board < 5 and board[on_board] == card:
            on_board += 1
        else:
            cards[card - on_board] = card
    grades = np.empty(PAIRS, np.uint16)
    grade_hands(tables, board, cards, grades)
    levels, level_grades = _levels(grades)
    below, qualifying = _below(levels, len(level_grades)), (level_grades < stakes.qualifier).sum()

    hands = np.empty(PAIRS, np.uint16)
    beaten, matched, short = np.empty(PAIRS, np.int16), np.empty(PAIRS, np.int16), np.empty(PAIRS, np.int16)
    pair = 0
    for high in range(CARDS):
        first_hand = cards[high] * (cards[high] - 1) // 2
        for low in range(high):
            level = levels[pair]
            # The house cannot hold either card. The seat's own pair is taken off twice, so once it goes back.
            beaten[pair] = below[level, CARDS] - below[level, high] - below[level, low]
            matched[pair] = below[level + 1, CARDS] - below[level + 1, high] - below[level + 1, low] + 1
            others = below[qualifying, CARDS] - below[qualifying, high] - below[qualifying, low]
            short[pair] = others + (level < qualifying)
            hands[pair] = first_hand + cards[low]
            pair += 1

    counts = np.empty((6, PAIRS), np.int16)
    for pair in range(PAIRS):
        short_beaten, short_matched = min(beaten[pair], short[pair]), min(matched[pair], short[pair])
        counts[0, pair] = beaten[pair] - short_beaten
        counts[1, pair] = matched[pair] - beaten[pair] - (short_matched - short_beaten)
        counts[2, pair] = OPPONENTS - matched[pair] - (short[pair] - short_matched)
        counts[3, pair] = short_beaten
        counts[4, pair] = short_matched - short_beaten
        counts[5, pair] = short[pair] - short_matched
    lines = np.empty(PAIRS, np.uint8)
    for pair in range(PAIRS):
        lines[pair] = stakes.lines[grades[pair]]
    play, opening = _gains(stakes.play, lines, counts), _gains(stakes.opening, lines, counts)
    return Showdowns(cards, hands, grades, counts, play, opening)


@compiled
def _levels(grades: Array) -> tuple[Array, Array]:
    """Each grade's place among the few that occur on this board (136 at most), and those few."""
    level_of, found, count = np.zeros(_GRADES, np.uint8), np.empty(PAIRS, np.uint16), 0
    for grade in grades:
        found[count] = grade
        count += 1 - level_of[grade]
        level_of[grade] = 1
    found = found[:count]
    for grade in found:  # For so few, counting beats sorting.
        level = 0
        for place in range(count):
            level += found[place] < grade
        level_of[grade] = level
    levels = np.empty(PAIRS, np.uint8)
    for pair in range(PAIRS):
        levels[pair] = level_of[grades[pair]]
    return levels, found


@compiled
def _below(levels: Array, count: int) -> Array:
    """By level and card: the pairs with that card below that level. The last column counts all pairs."""
    at, below = np.zeros((count, CARDS + 1), np.int16), np.zeros((count + 1, CARDS + 1), np.int16)
    pair = 0
    for high in range(CARDS):
        for low in range(high):
            at[levels[pair], high] += 1
            at[levels[pair], low] += 1
            pair += 1
    for level in range(count):
        cards = 0
        for card in range(CARDS):
            cards += at[level, card]
        at[level, CARDS] = cards >> 1
    for level in range(count):
        for column in range(CARDS + 1):
            below[level + 1, column] = below[level, column] + at[level, column]
    return below


@compiled
def _gains(payoffs: Array, lines: Array, counts: Array) -> Array:
    gains = np.zeros(PAIRS)
    for showdown in range(6):
        by_line = payoffs[:, showdown]
        if by_line.min() == by_line.max():  # Most do not depend on the hand, and this loop is far quicker.
            payoff = by_line[0]
            for pair in range(PAIRS):
                gains[pair] += payoff * counts[showdown, pair]
        else:
            for pair in range(PAIRS):
                gains[pair] += by_line[lines[pair]] * counts[showdown, pair]
    return gains
