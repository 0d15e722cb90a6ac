"""The two passes over the boards."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from dealer_assist.odds.compiled import Array, compiled
from dealer_assist.odds.ranking import Grades, pair_number
from dealer_assist.odds.showdowns import CARDS, OPPONENTS, PAIRS, Showdowns, count_showdowns
from dealer_assist.odds.stakes import Stakes
from dealer_assist.odds.symmetry import Flops

_HANDS = 1326
_FLOPS = np.array(list(combinations(range(5), 3)))
FLOPS_PER_BOARD = len(_FLOPS)


class Strategy(NamedTuple):
    preflop: Array  # By hand: the Antes to bet, or 0.
    flop: Array  # By standard flop and hand: whether to bet.


@compiled
def _river_times(stakes: Stakes, play: float, opening: float) -> int:
    return stakes.river_times * (stakes.river_times * play + opening > OPPONENTS * stakes.fold)


@compiled
def weigh(
    tables: Grades, stakes: Stakes, flops: Flops, boards: Array, weights: Array, gains: Array, totals: Array
) -> None:
    """The first pass. Adds to `gains`, by standard flop and hand, what a bet there gains over waiting.

    Adds to `totals`, by hand, the gains on a Play bet of one Ante, on the opening bets, and from waiting.
    """
    for board, weight in zip(boards, weights):  # noqa: B905 (Numba knows no `strict`.)
        ends, gain = count_showdowns(tables, stakes, board), np.zeros(_HANDS)
        hands = ends.hands
        for pair in range(PAIRS):
            play, opening = ends.play[pair], ends.opening[pair]
            times = _river_times(stakes, play, opening)
            waiting = times * play + opening if times else OPPONENTS * stakes.fold
            gain[hands[pair]] = weight * (stakes.flop_times * play + opening - waiting)
            totals[hands[pair], 0] += weight * play
            totals[hands[pair], 1] += weight * opening
            totals[hands[pair], 2] += weight * waiting
        for places in _FLOPS:
            flop = board[places[0]], board[places[1]], board[places[2]]
            row, origins = gains[flops.standard[flop]], flops.origins[flops.renaming[flop]]
            for hand in range(_HANDS):
                row[hand] += gain[origins[hand]]


@compiled
def tally(
    tables: Grades,
    stakes: Stakes,
    flops: Flops,
    strategy: Strategy,
    boards: Array,
    weights: Array,
    deals: Array,
    draws: Array,
    holders: Array,
    dealt: Array,
) -> None:
    """The second pass. Counts `deals` by Antes bet, line and showdown.

    It also deals a few full tables on each board from the random `draws`, into `holders` and `dealt`.
    """
    for number in range(len(boards)):
        board = boards[number]
        ends, flop_bets = count_showdowns(tables, stakes, board), np.zeros(_HANDS, np.uint8)
        hands, counts = ends.hands, ends.counts
        for places in _FLOPS:
            flop = board[places[0]], board[places[1]], board[places[2]]
            row, renamed = strategy.flop[flops.standard[flop]], flops.hands[flops.renaming[flop]]
            for hand in range(_HANDS):
                flop_bets[hand] += row[renamed[hand]]
        for pair in range(PAIRS):
            early, line = strategy.preflop[hands[pair]], stakes.lines[ends.grades[pair]]
            first = early or stakes.flop_times
            last = early or _river_times(stakes, ends.play[pair], ends.opening[pair])
            on_flop = flop_bets[hands[pair]] * weights[number]
            waited = FLOPS_PER_BOARD * weights[number] - on_flop
            for showdown in range(6):
                deals[first, line, showdown] += on_flop * counts[showdown, pair]
                deals[last, line, showdown] += waited * counts[showdown, pair]
        for table in range(holders.shape[1]):
            at = number, table
            _deal(stakes, flops, strategy, board, ends, draws[at], holders[at], dealt[at])


@compiled
def _deal(
    stakes: Stakes,
    flops: Flops,
    strategy: Strategy,
    board: Array,
    ends: Showdowns,
    draws: Array,
    holders: Array,
    dealt: Array,
) -> None:
    """Fills `dealt` with the board, and each of `holders` with its Antes bet, line, showdown and two cards.

    The house is the first holder.
    """
    deck, five = np.arange(CARDS), board.copy()
    _shuffle(deck, draws[5:])
    _shuffle(five, draws[:5])
    low, high = min(five[0], five[1], five[2]), max(five[0], five[1], five[2])
    flop = low, five[0] + five[1] + five[2] - low - high, high
    for place in range(5):
        dealt[place] = five[place]
    house = ends.grades[pair_number(deck[0], deck[1])]
    for holder in range(len(holders)):
        one, other = deck[2 * holder], deck[2 * holder + 1]
        pair = pair_number(one, other)
        hand, grade = ends.hands[pair], ends.grades[pair]
        bets_flop = strategy.flop[flops.standard[flop], flops.hands[flops.renaming[flop], hand]]
        later = stakes.flop_times if bets_flop else _river_times(stakes, ends.play[pair], ends.opening[pair])
        holders[holder, 0] = strategy.preflop[hand] or later
        holders[holder, 1] = stakes.lines[grade]
        holders[holder, 2] = showdown_of(stakes.qualifier, grade, house)
        holders[holder, 3], holders[holder, 4] = ends.cards[one], ends.cards[other]


@compiled
def _shuffle(cards: Array, draws: Array) -> None:
    """As many places from the front as there are draws."""
    for place in range(len(draws)):
        chosen = place + int(draws[place] * (len(cards) - place))
        cards[place], cards[chosen] = cards[chosen], cards[place]


@compiled
def showdown_of(qualifier: int, grade: int, house: int) -> int:
    """The place in `SHOWDOWNS`."""
    return (grade <= house) + (grade < house) + 3 * (house < qualifier)
