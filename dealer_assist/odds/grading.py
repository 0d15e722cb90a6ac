"""Grades many hands of any ranking and size. A card is its place in `DECK`."""

from bisect import bisect_left
from functools import cache
from math import comb

import numpy as np

from dealer_assist.games.game import Game
from dealer_assist.games.pay_tables import line_of, lines_of
from dealer_assist.odds.compiled import Array
from dealer_assist.odds.shapes import flush_length, grades_of
from dealer_assist.odds.symmetry import ranks_by_suit
from dealer_assist.poker.hands import RankingName

_KEY = 5 ** np.arange(13)  # Summed over cards, these count each rank in one digit.
_RANKS_IN = np.arange(1 << 13)[:, None] >> np.arange(13) & 1  # By the bits of one suit.


class Grader:
    """A grade is a place in `examples`, which go from the weakest hand up."""

    def __init__(self, ranking: RankingName, size: int) -> None:
        grades, digits = grades_of(ranking, size), _KEY.tolist()
        self.examples = [grade.example for grade in grades]
        self.lines = np.array([lines_of(ranking).index(line_of(hand)) for hand in self.examples], np.uint8)
        keyed = sorted(
            (sum([digits[rank] for rank in shape.ranks]) * (-1 if shape.flush else 1), place)
            for place, grade in enumerate(grades)
            for shape in grade.shapes
        )
        self._keys = np.array([key for key, _ in keyed])
        self._grades = np.array([place for _, place in keyed], np.uint16)
        # A flush's key is negative, and that of its suit alone.
        self._suit_keys = _RANKS_IN @ _KEY * np.where(_RANKS_IN.sum(axis=1) < flush_length(ranking), 1, -1)

    def __call__(self, hands: Array) -> Array:
        keys, flushes = np.zeros((2, len(hands)), np.int64)
        for suit in ranks_by_suit(hands).T:
            key = self._suit_keys[suit]
            keys += key
            np.minimum(flushes, key, out=flushes)
        keys = np.where(flushes, flushes, keys)
        return self._grades[np.searchsorted(self._keys, keys)]

    def qualifier(self, game: Game) -> int:
        """The house's lowest qualifying grade."""
        return bisect_left(self.examples, True, key=game.qualifies)


grader = cache(Grader)


def every_hand(size: int, cards: int = 52) -> Array:
    """Each has its cards in rising order. They are sorted by their last card, then the one before."""
    hands = np.empty((1, 0), np.uint8)
    for held in range(size):
        counts = [comb(last, held) for last in range(cards)]
        lasts = np.repeat(np.arange(cards, dtype=np.uint8), counts)
        hands = np.column_stack([np.concatenate([hands[:count] for count in counts]), lasts])
    return hands
