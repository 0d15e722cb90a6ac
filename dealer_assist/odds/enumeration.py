"""A game with a board under best play, over every deal.

The first pass finds the best decisions, from the river back to the start. The second counts the deals that
end in each way under them. The edge is those whole counts times the exact payouts.
"""

import os
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import comb
from queue import SimpleQueue

import numpy as np

from dealer_assist.games import Rules
from dealer_assist.games.layout import SEATS
from dealer_assist.odds.boards import FLOPS_PER_BOARD, Strategy, tally, weigh
from dealer_assist.odds.compiled import Array
from dealer_assist.odds.endings import ending_shape, losers_of, returns_of
from dealer_assist.odds.grading import every_hand
from dealer_assist.odds.ranking import grade_tables
from dealer_assist.odds.results import MainGame, Progress, starting_hand
from dealer_assist.odds.showdowns import OPPONENTS
from dealer_assist.odds.stakes import multiples_at, stakes_of
from dealer_assist.odds.swings import Samples, swings_of
from dealer_assist.odds.symmetry import HANDS, RENAMINGS, standard_flops, standard_hands
from dealer_assist.poker import DECK

_BATCH = 1024
_MOST_THREADS = 8  # Each has 19 MB of sums to itself.
_TABLES_PER_BOARD = 4  # Dealt at random for the swings alone. No edge depends on them.
_DEALS_PER_HAND = comb(50, 5) * FLOPS_PER_BOARD * OPPONENTS


def enumerate_main_game(rules: Rules, progress: Progress, threads: int = 0) -> MainGame:
    enumeration = _Enumeration(rules, progress, threads or min(os.cpu_count() or 1, _MOST_THREADS))
    strategy, preflop = enumeration.best_play()
    deals, samples = enumeration.outcomes(strategy)
    names = [starting_hand(DECK[high], DECK[low]) for high, low in HANDS]
    chart: dict[str, dict[int, float]] = defaultdict(dict)
    for times, values in preflop.items():
        for name, value in zip(names, values.tolist(), strict=True):
            chart[name][times] = value
    return MainGame(
        returns=returns_of(rules, deals),
        losers=losers_of(rules, deals, FLOPS_PER_BOARD),
        preflop=chart if len(preflop) > 1 else {},
        swings=swings_of(rules, samples),
    )


class _Enumeration:
    def __init__(self, rules: Rules, progress: Progress, threads: int) -> None:
        self._rules, self._progress, self._threads, self._done = rules, progress, threads, 0
        self._stakes, self._flops = stakes_of(rules), standard_flops()
        self._game = grade_tables()[0], self._stakes, self._flops
        # In this order neighbours share flops, which stay in the processor's cache.
        boards, self._weights = standard_hands(every_hand(5))
        self._boards = boards.astype(np.int64)

    def best_play(self) -> tuple[Strategy, dict[int, Array]]:
        """With it, by each choice before the flop, every hand's expected Antes."""
        flops = self._flops
        gains = np.zeros((self._threads, len(flops.fixed), len(HANDS)))
        totals = np.zeros((self._threads, len(HANDS), 3))

        def work(thread: int, batch: slice) -> None:
            weigh(*self._game, self._boards[batch], self._weights[batch], gains[thread], totals[thread])

        self._over_the_boards(work)

        # A board stood for all its renamings, so each hand now collects what went to its look-alikes.
        gathered, gain = gains.sum(axis=0), np.zeros_like(gains[0])
        for renamed, fixed in zip(flops.hands, flops.fixed.T, strict=True):
            gain[fixed] += gathered[fixed][:, renamed]
        from_flops = (np.maximum(gain, 0) / flops.fixed.sum(axis=1, keepdims=True)).sum(axis=0)
        play, opening, waiting = FLOPS_PER_BOARD * totals.sum(axis=0)[flops.hands].sum(axis=0).T
        values = {0: waiting + from_flops[flops.hands].sum(axis=0)}
        values |= {times: times * play + opening for times in multiples_at(self._rules, 0)}

        best = np.array(list(values))[np.argmax(list(values.values()), axis=0)]
        per_ante = RENAMINGS * _DEALS_PER_HAND * self._stakes.per_ante
        return Strategy(best, gain > 0), {times: value / per_ante for times, value in values.items()}

    def outcomes(self, strategy: Strategy) -> tuple[Array, Samples]:
        deals = np.zeros((self._threads, *ending_shape(self._rules)), np.int64)
        holders = np.zeros((len(self._boards), _TABLES_PER_BOARD, len(SEATS) + 1, 5), np.uint8)
        dealt = np.zeros((len(self._boards), _TABLES_PER_BOARD, 5), np.uint8)

        def work(thread: int, batch: slice) -> None:
            boards, weights = self._boards[batch], self._weights[batch]
            # The order of the board, and two cards for the house and each seat.
            draws = np.random.default_rng(batch.start).random((_BATCH, _TABLES_PER_BOARD, 2 * len(SEATS) + 7))
            tally(*self._game, strategy, boards, weights, deals[thread], draws, holders[batch], dealt[batch])

        self._over_the_boards(work)
        house, *seats = np.ascontiguousarray(holders.reshape(-1, len(SEATS) + 1, 5).transpose(1, 2, 0))
        return deals.sum(axis=0), Samples(
            chances=np.repeat(self._weights / self._weights.sum() / _TABLES_PER_BOARD, _TABLES_PER_BOARD),
            board=dealt.reshape(-1, 5),
            house=house[3:].T,
            house_lines=house[1],
            seats=[seat[3:].T for seat in seats],
            endings=[(seat[0], seat[1], seat[2]) for seat in seats],
        )

    def _over_the_boards(self, work: Callable[[int, slice], None]) -> None:
        """No two batches that run at once are given the same thread number."""
        count = len(self._boards)
        idle: SimpleQueue[int] = SimpleQueue()
        for thread in range(self._threads):
            idle.put(thread)

        def run(start: int) -> int:
            thread = idle.get()
            try:
                work(thread, slice(start, start + _BATCH))
            finally:
                idle.put(thread)
            return min(_BATCH, count - start)

        with ThreadPoolExecutor(self._threads) as pool:
            for boards in pool.map(run, range(0, count, _BATCH)):
                self._done += boards
                self._progress(self._done, 2 * count)
