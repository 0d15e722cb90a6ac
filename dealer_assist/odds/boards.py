"""The two passes over the boards. On each, the 1,081 hands are ranked once and compared by counting."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from dealer_assist.odds.compiled import Array, compiled
from dealer_assist.odds.ranking import Grades, grade_five, grade_hands, pair_number
from dealer_assist.odds.stakes import Stakes
from dealer_assist.odds.symmetry import Flops

OPPONENTS = 990  # The house's hands, beside a board and a seat.
_CARDS, _PAIRS = 47, 1081
_FLOPS = np.array(list(combinations(range(5), 3)))
FLOPS_PER_BOARD = len(_FLOPS)


class Strategy(NamedTuple):
    preflop: Array  # By hand: the Antes to bet, or 0.
    flop: Array  # By standard flop and hand: whether to bet.


class _Board(NamedTuple):
    """Room to work in. All but `cards` and `below` are by pair of `cards`."""

    cards: Array  # Those that are not on the board.
    hands: Array  # The pair's number among all 52 cards.
    grades: Array
    showdowns: Array  # How many of the house's hands end in each of `SHOWDOWNS`.
    play: Array  # Gains summed over the house's hands, as in `Stakes`.
    opening: Array
    below: Array  # By level and card: the pairs with that card below that level. The last column counts all.


@compiled
def _room() -> _Board:
    return _Board(
        np.empty(_CARDS, np.uint8),
        np.empty(_PAIRS, np.uint16),
        np.empty(_PAIRS, np.uint16),
        np.empty((_PAIRS, 6), np.int32),
        np.empty(_PAIRS),
        np.empty(_PAIRS),
        np.empty((_PAIRS + 1, _CARDS + 1), np.int16),
    )


@compiled
def _count(tables: Grades, stakes: Stakes, board: Array, room: _Board) -> None:
    cards, hands, grades, showdowns, play, opening, below = room
    on_board = 0
    for card in range(52):
        if on_board < 5 and board[on_board] == card:
            on_board += 1
        else:
            cards[card - on_board] = card
    grade_hands(tables, board, cards, grades)

    # A level is a grade's place among the few that occur on this board.
    level_of = np.zeros(len(stakes.lines), np.uint16)
    for grade in grades:
        level_of[grade] = 1
    levels = qualifying = 0
    for grade in range(grades.min(), grades.max() + 1):
        if level_of[grade]:
            level_of[grade] = levels
            levels += 1
            qualifying += grade < stakes.qualifier

    below[: levels + 1] = 0
    pair = 0
    for high in range(_CARDS):
        for low in range(high):
            above = level_of[grades[pair]] + 1
            below[above, high] += 1
            below[above, low] += 1
            below[above, _CARDS] += 1
            pair += 1
    for level in range(levels):
        for column in range(_CARDS + 1):
            below[level + 1, column] += below[level, column]

    pair = 0
    for high in range(_CARDS):
        for low in range(high):
            level, line = level_of[grades[pair]], stakes.lines[grades[pair]]
            # The house cannot hold either card. The seat's own pair is taken off twice, so once it goes back.
            beaten = below[level, _CARDS] - below[level, high] - below[level, low]
            matched = below[level + 1, _CARDS] - below[level + 1, high] - below[level + 1, low] + 1
            short = below[qualifying, _CARDS] - below[qualifying, high] - below[qualifying, low]
            short += level < qualifying
            short_beaten, short_matched = min(beaten, short), min(matched, short)
            counts = (
                beaten - short_beaten,
                matched - beaten - (short_matched - short_beaten),
                OPPONENTS - matched - (short - short_matched),
                short_beaten,
                short_matched - short_beaten,
                short - short_matched,
            )
            on_play = on_opening = 0.0
            for showdown in range(6):
                showdowns[pair, showdown] = counts[showdown]
                on_play += counts[showdown] * stakes.play[line, showdown]
                on_opening += counts[showdown] * stakes.opening[line, showdown]
            play[pair], opening[pair] = on_play, on_opening
            hands[pair] = pair_number(int(cards[high]), int(cards[low]))
            pair += 1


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
    room, gain = _room(), np.empty(_PAIRS)
    hands = room.hands
    for board, weight in zip(boards, weights):  # noqa: B905 (Numba knows no `strict`.)
        _count(tables, stakes, board, room)
        for pair in range(_PAIRS):
            play, opening = room.play[pair], room.opening[pair]
            times = _river_times(stakes, play, opening)
            waiting = times * play + opening if times else OPPONENTS * stakes.fold
            gain[pair] = weight * (stakes.flop_times * play + opening - waiting)
            totals[hands[pair], 0] += weight * play
            totals[hands[pair], 1] += weight * opening
            totals[hands[pair], 2] += weight * waiting
        for places in _FLOPS:
            flop = board[places[0]], board[places[1]], board[places[2]]
            row, renamed = gains[flops.standard[flop]], flops.hands[flops.renaming[flop]]
            for pair in range(_PAIRS):
                row[renamed[hands[pair]]] += gain[pair]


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
    samples: Array,
) -> None:
    """The second pass. Counts `deals` by Antes bet, line and showdown.

    It also deals a few full tables on each board from the random `draws`, and writes them to `samples`.
    """
    room, flop_bets = _room(), np.empty(_PAIRS, np.uint8)
    hands, showdowns = room.hands, room.showdowns
    for number in range(len(boards)):
        board = boards[number]
        _count(tables, stakes, board, room)
        flop_bets[:] = 0
        for places in _FLOPS:
            flop = board[places[0]], board[places[1]], board[places[2]]
            row, renamed = strategy.flop[flops.standard[flop]], flops.hands[flops.renaming[flop]]
            for pair in range(_PAIRS):
                flop_bets[pair] += row[renamed[hands[pair]]]
        for pair in range(_PAIRS):
            early, line = strategy.preflop[hands[pair]], stakes.lines[room.grades[pair]]
            first = early or stakes.flop_times
            last = early or _river_times(stakes, room.play[pair], room.opening[pair])
            on_flop = flop_bets[pair] * weights[number]
            waited = FLOPS_PER_BOARD * weights[number] - on_flop
            for showdown in range(6):
                deals[first, line, showdown] += on_flop * showdowns[pair, showdown]
                deals[last, line, showdown] += waited * showdowns[pair, showdown]
        for table in range(samples.shape[1]):
            _deal(tables, stakes, flops, strategy, board, room, draws[number, table], samples[number, table])


@compiled
def _deal(
    tables: Grades,
    stakes: Stakes,
    flops: Flops,
    strategy: Strategy,
    board: Array,
    room: _Board,
    draws: Array,
    seats: Array,
) -> None:
    """Gives each seat its Antes bet, line, showdown, and line on the flop."""
    deck = np.arange(_CARDS)
    for place in range(2 * len(seats) + 2):
        chosen = place + int(draws[place] * (_CARDS - place))
        deck[place], deck[chosen] = deck[chosen], deck[place]
    five, places = board.copy(), _FLOPS[int(draws[-1] * FLOPS_PER_BOARD)]
    flop = board[places[0]], board[places[1]], board[places[2]]
    five[0], five[1], five[2] = flop
    house = room.grades[pair_number(deck[0], deck[1])]
    for seat in range(len(seats)):
        one, other = deck[2 * seat + 2], deck[2 * seat + 3]
        pair = pair_number(one, other)
        hand, grade = room.hands[pair], room.grades[pair]
        bets_flop = strategy.flop[flops.standard[flop], flops.hands[flops.renaming[flop], hand]]
        later = stakes.flop_times if bets_flop else _river_times(stakes, room.play[pair], room.opening[pair])
        five[3], five[4] = room.cards[one], room.cards[other]
        seats[seat, 0] = strategy.preflop[hand] or later
        seats[seat, 1] = stakes.lines[grade]
        seats[seat, 2] = showdown_of(stakes.qualifier, grade, house)
        seats[seat, 3] = stakes.lines[grade_five(tables, five)]


@compiled
def showdown_of(qualifier: int, grade: int, house: int) -> int:
    """The place in `SHOWDOWNS`."""
    return (grade <= house) + (grade < house) + 3 * (house < qualifier)
