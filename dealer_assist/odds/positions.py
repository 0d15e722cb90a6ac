"""What each choice is worth on the flop or the river, exactly."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dealer_assist.games import Rules
from dealer_assist.odds.boards import showdown_of
from dealer_assist.odds.compiled import Array, compiled
from dealer_assist.odds.ranking import Grades, grade_hands, grade_tables
from dealer_assist.odds.stakes import Stakes, stakes_of
from dealer_assist.poker import DECK, Card


class Position(NamedTuple):
    """Expected Antes on the main bets. To wait is to check and play on best, or else to fold."""

    bet: float
    wait: float
    # By unseen card: what betting gains over waiting, for one who saw that card at the house.
    peeks: dict[Card, float]


class Positions:
    def __init__(self, rules: Rules) -> None:
        self._tables, self._stakes = grade_tables()[0], stakes_of(rules)

    def value(self, own: Sequence[Card], board: Sequence[Card], others: Iterable[Card] = ()) -> Position:
        """`board` has three or five cards. `others` are further cards that the player can see."""
        seen = {*own, *board, *others}
        unseen = [card for card in DECK if card not in seen]
        hand, turned, rest = (np.array([*map(DECK.index, each)], np.int64) for each in (own, board, unseen))
        value = _on_the_flop if len(board) == 3 else _on_the_river
        # The last column is for a player who knows no house card.
        bets, waits, deals = value(self._tables, self._stakes, hand, turned, rest)
        bets, waits = (sums / (deals * self._stakes.per_ante) for sums in (bets, waits))
        peeks = dict(zip(unseen, (bets - waits)[:-1].tolist(), strict=True))
        return Position(float(bets[-1]), float(waits[-1]), peeks)


@compiled
def _against_the_house(tables: Grades, stakes: Stakes, own: Array, board: Array, cards: Array) -> Array:
    """Sums of Play gains, opening gains and deals, by a card that the house holds, and then over all."""
    count = len(cards)
    grades, sums = np.empty(count * (count - 1) // 2, np.uint16), np.zeros((3, count + 1))
    grade_hands(tables, board, own, grades)
    grade = grades[0]
    play, opening = stakes.play[stakes.lines[grade]], stakes.opening[stakes.lines[grade]]
    grade_hands(tables, board, cards, grades)
    pair = 0
    for high in range(count):
        on_play = on_opening = 0.0
        for low in range(high):
            showdown = showdown_of(stakes.qualifier, grade, grades[pair])
            on_play += play[showdown]
            on_opening += opening[showdown]
            sums[0, low] += play[showdown]
            sums[1, low] += opening[showdown]
            pair += 1
        sums[0, high], sums[1, high], sums[2, high] = on_play, on_opening, count - 1
        sums[0, count] += on_play
        sums[1, count] += on_opening
    sums[2, count] = pair
    return sums


def _on_the_river(tables: Grades, stakes: Stakes, own: Array, board: Array, unseen: Array) -> Array:
    play, opening, deals = _against_the_house(tables, stakes, own, board, unseen)
    return np.array([stakes.river_times * play + opening, stakes.fold * deals, deals])


@compiled
def _on_the_flop(tables: Grades, stakes: Stakes, own: Array, flop: Array, unseen: Array) -> Array:
    count = len(unseen)
    totals, board = np.zeros((3, count + 1)), np.empty(5, np.int64)
    columns, cards = np.empty(count - 1, np.int64), np.empty(count - 2, np.int64)
    board[0], board[1], board[2], columns[-1] = flop[0], flop[1], flop[2], count
    for turn in range(count):
        for river in range(turn):
            board[3], board[4] = unseen[turn], unseen[river]
            for place in range(count - 2):
                columns[place] = place + (place >= river) + (place >= turn - 1)
                cards[place] = unseen[columns[place]]
            sums = _against_the_house(tables, stakes, own, board, cards)
            for place, column in enumerate(columns):
                play, opening, deals = sums[0, place], sums[1, place], sums[2, place]
                waiting = stakes.fold * deals
                if stakes.river_times:
                    waiting = max(waiting, stakes.river_times * play + opening)
                totals[0, column] += stakes.flop_times * play + opening
                totals[1, column] += waiting
                totals[2, column] += deals
    return totals
