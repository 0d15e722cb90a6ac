"""A game without a board under best play, over every deal: one decision, and at most one open house card.

No two hands are ever compared. The house's hands are added from the weakest up, to a table of how many hold
each set of cards. At any time, inclusion and exclusion over a seat's cards give how many of them it can meet.
"""

from math import comb, lcm

import numpy as np

from dealer_assist.games import Rules
from dealer_assist.games.layout import SEATS
from dealer_assist.games.pay_tables import lines_of
from dealer_assist.odds.compiled import Array
from dealer_assist.odds.endings import ending_shape, losers_of, returns_of, showdowns_of
from dealer_assist.odds.grading import every_hand, grader
from dealer_assist.odds.payoffs import SHOWDOWNS, main_payoffs
from dealer_assist.odds.results import MainGame, Progress
from dealer_assist.odds.swings import Samples, swings_of
from dealer_assist.odds.symmetry import ranks_by_suit, standard_hands

_BATCH = 2048
_TABLES_PER_HAND, _MOST_TABLES = 3, 300_000  # Dealt at random for the swings alone.
_SIZES = np.array([subset.bit_count() for subset in range(32)])
# By a card and a subset of lower ones: how far that card moves the set's row.
_STEPS = np.array([[comb(52, size) + comb(card, size + 1) for size in _SIZES[:16]] for card in range(52)])


def enumerate_without_a_board(rules: Rules, progress: Progress) -> MainGame:
    enumeration = _Enumeration(rules)
    strategy, deals = enumeration.best_play(enumeration.sweep(progress))
    progress(1, 1)
    return MainGame(
        returns=returns_of(rules, deals),
        preflop={},
        losers=losers_of(rules, deals, enumeration.size**rules.definition.layout.house_open),
        swings=swings_of(rules, enumeration.samples(strategy)),
    )


class _Enumeration:
    def __init__(self, rules: Rules) -> None:
        self._rules, game = rules, rules.definition
        self.size, self._is_open = game.layout.seat, bool(game.layout.house_open)
        self._grade = grader(game.ranking, self.size)
        self._qualifier = self._grade.qualifier(game)
        self._every = every_hand(self.size)
        hands, weights = standard_hands(self._every)
        order = np.argsort(self._grade(hands), kind="stable")
        self._hands, self._weights, self._grades = hands[order], weights[order], self._grade(hands[order])

    def sweep(self, progress: Progress) -> Array:
        """By standard hand and a card of the house: its hands that are lower, no higher, and unqualified."""
        grades = self._grade(self._every)
        order, every_grade = np.argsort(grades, kind="stable"), np.arange(len(self._grade.examples) + 1)
        houses, rows, holding = self._every[order], _rows(self._hands), _Holding(self.size)
        added, asked = (np.searchsorted(each, every_grade).tolist() for each in (grades[order], self._grades))
        beaten, matched, short = counts = np.zeros((3, len(rows), 52), np.int32)
        for grade in range(len(self._grade.examples)):
            these = slice(asked[grade], asked[grade + 1])
            if grade == self._qualifier:
                for start in range(0, len(rows), _BATCH):
                    short[start : start + _BATCH] = holding.without(rows[start : start + _BATCH])
            beaten[these] = holding.without(rows[these])
            holding.add(houses[added[grade] : added[grade + 1]])
            matched[these] = holding.without(rows[these])
            if grade % 64 == 0:
                progress(added[grade], len(houses))
        return counts

    def best_play(self, counts: Array) -> tuple[Array, Array]:
        """The Antes to bet, by standard hand and open card, and how the deals then end."""
        choices = np.array([0, *sorted(self._rules.definition.streets[0].multiples)], np.uint8)
        strategy = np.zeros((len(self._hands), 52 if self._is_open else 1), np.uint8)
        deals, lines = np.zeros(ending_shape(self._rules), np.int64), self._grade.lines[self._grades]
        for line in np.unique(lines):
            gains, of_line = self._gains(choices.tolist(), line), np.flatnonzero(lines == line)
            for batch in np.array_split(of_line, len(of_line) // _BATCH + 1):
                ends = self._showdowns(self._hands[batch], counts[:, batch])
                strategy[batch] = best = choices[np.einsum("ts,shc->thc", gains, ends).argmax(axis=0)]
                for times in choices:
                    weights = (best == times) * self._weights[batch, None]
                    deals[times, line] += np.einsum("shc,hc->s", ends, weights)
        return strategy, deals

    def samples(self, strategy: Array) -> Samples:
        tables, size = min(_TABLES_PER_HAND * len(self._every), _MOST_TABLES), self.size
        decks = np.random.default_rng(0).permuted(np.tile(np.arange(52, dtype=np.uint8), (tables, 1)), axis=1)
        house, *seats = np.split(decks[:, : size * (len(SEATS) + 1)], len(SEATS) + 1, axis=1)
        keys = ranks_by_suit(self._hands).view(np.uint64)[:, 0]
        order, of_house, endings = keys.argsort(), self._grade(house), []
        for own in seats:
            suits = ranks_by_suit(own)
            hands = order[np.searchsorted(keys[order], np.sort(suits).view(np.uint64)[:, 0])]
            shown = np.zeros(tables, int)
            if self._is_open:  # Its suit is renamed along with the seat's.
                beside = suits[np.arange(tables), house[:, 0] & 3]
                shown = (house[:, 0] >> 2) * 4 + (suits < beside[:, None]).sum(axis=1)
            grades = self._grades[hands]
            showdowns = showdowns_of(self._qualifier, grades, of_house)
            endings.append((strategy[hands, shown], self._grade.lines[grades], showdowns))
        chances = np.full(tables, 1 / tables)
        return Samples(chances, decks[:, :0], house, self._grade.lines[of_house], seats, endings)

    def _gains(self, choices: list[int], line: int) -> Array:
        """By choice and showdown. Whole numbers of a fraction of the Ante compare without rounding."""
        name = lines_of(self._rules.definition.ranking)[line]
        nets = [
            [sum(main_payoffs(self._rules, times, name, *showdown).values()) for showdown in SHOWDOWNS]
            for times in choices
        ]
        per_ante = lcm(*(net.denominator for row in nets for net in row))
        return np.array([[float(net * per_ante) for net in row] for row in nets])

    def _showdowns(self, hands: Array, counts: Array) -> Array:
        """By place in `SHOWDOWNS`, hand and open card: the house's hands that end so."""
        every = np.full((len(hands), 52), comb(51 - self.size, self.size - 1), np.int32)
        beaten, matched, short = counts
        standings = np.diff([0 * every, beaten, matched, every], axis=0)
        unqualified = np.diff(np.minimum([0 * every, beaten, matched, every], short), axis=0)
        ends: Array = np.concatenate([standings - unqualified, unqualified])
        ends[:, np.arange(len(hands))[:, None], hands] = 0  # The house has none of the seat's cards.
        return ends if self._is_open else ends.sum(axis=2, keepdims=True) // self.size


class _Holding:
    """By a set of cards and one more card: how many of the hands added so far hold them all."""

    def __init__(self, size: int) -> None:
        self._table = np.zeros((sum(comb(52, cards) for cards in range(size)), 52), np.int32)
        subsets = np.arange(1 << size)
        self._subsets, self._beside = np.nonzero(~subsets[:, None] >> np.arange(size) & 1)
        self._signs = (-1) ** _SIZES[subsets[:-1]].astype(np.int32)

    def add(self, hands: Array) -> None:
        places = 52 * _rows(hands)[:, self._subsets] + hands[:, self._beside]
        np.add.at(self._table.reshape(-1), places.ravel(), np.int32(1))

    def without(self, rows: Array) -> Array:
        """By hand, given as its `_rows`, and a card not in it: those with that card and none of its own."""
        counts: Array = np.einsum("s,hsc->hc", self._signs, self._table[rows[:, :-1]])
        return counts


def _rows(hands: Array) -> Array:
    """By hand and subset of its cards: that set's row in a table of all sets."""
    rows = np.zeros((len(hands), 1 << hands.shape[1]), np.int64)
    for place in range(hands.shape[1]):
        known = 1 << place
        rows[:, known : 2 * known] = rows[:, :known] + _STEPS[hands[:, place], :known]
    return rows
