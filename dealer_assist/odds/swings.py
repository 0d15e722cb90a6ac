"""How the results of a full table scatter, from seeded deals."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from dealer_assist.games import Rules
from dealer_assist.games.bets import Bet
from dealer_assist.games.pay_tables import ACES_AGAINST_ACES, PAIR_OF_ACES, lines_of
from dealer_assist.odds.compiled import Array
from dealer_assist.odds.endings import ending_shape
from dealer_assist.odds.grading import grader
from dealer_assist.odds.payoffs import SHOWDOWNS, extra_of, main_payoffs, payoff
from dealer_assist.odds.results import LargePayout, Swings
from dealer_assist.odds.wagers import Wager, wagers_of
from dealer_assist.poker.cards import RANKS

_LARGE = 10  # Times the stake, on one bet.
# The band takes the large payouts' variance off the whole. From this size on, the least misjudgement of how
# seats share a payout would outweigh all the rest, so these never enter the covariances.
_HUGE = 100
_STANDINGS = np.array([standing for standing, _ in SHOWDOWNS])


class Samples(NamedTuple):
    """Every array is first by table. Cards are in the order of their places."""

    chances: Array
    board: Array
    house: Array
    house_lines: Array
    seats: Sequence[Array]
    endings: Sequence[tuple[Array, Array, Array]]  # By seat: the Antes bet, its line and the showdown.


def swings_of(rules: Rules, samples: Samples) -> Swings:
    wagers, seats, chances = wagers_of(rules.definition), len(samples.seats), samples.chances
    prices = [_prices(rules, wager) for wager in wagers]
    # Seat by seat, so that only one seat's results are in memory at a time.
    table_nets = np.zeros((len(wagers), len(chances)))
    squares, large = np.zeros((len(wagers), len(wagers))), []
    winners = np.zeros((2, len(chances)), np.uint8)  # Of large payouts, and of huge ones, by table.
    for seat in range(seats):
        ending = np.ravel_multi_index(samples.endings[seat], ending_shape(rules))
        lines = {bet.name: _lines(rules, bet, samples, seat) for bet in rules.definition.side_bets}
        nets = np.empty_like(table_nets)
        for row, price, wager in zip(nets, prices, wagers, strict=True):
            row[:] = price[lines.get(wager.bet.name, ending)]
        deals = np.flatnonzero((nets >= _LARGE).any(axis=0))
        # Small gains beside the large one are left to the covariances.
        gains = nets[:, deals] * (nets[:, deals] >= _LARGE)
        huge: Array = gains.max(axis=0) >= _HUGE
        nets[:, deals] -= gains * huge
        winners[huge.astype(int), deals] += 1
        large.append((deals, huge, gains))
        table_nets += nets
        squares += np.einsum("at,bt->ab", nets * chances, nets)

    means = np.einsum("at,t->a", table_nets, chances) / seats
    same_seat = squares / seats - np.outer(means, means)
    pairs = np.einsum("at,bt->ab", table_nets * chances, table_nets) - squares
    two_seats = pairs / (seats * (seats - 1)) - np.outer(means, means)

    payouts: dict[tuple[bool, bool, tuple[float, ...]], float] = defaultdict(float)
    for deals, huge, gains in large:
        # A board of four of a kind is a bad beat for most seats, but hardly ever for all.
        by_board = np.where(huge, 2 * winners[1, deals] > seats, winners[0, deals] == seats)
        kinds = zip(by_board.tolist(), huge.tolist(), zip(*gains.tolist(), strict=True), strict=True)
        for kind, chance in zip(kinds, chances[deals].tolist(), strict=True):
            payouts[kind] += chance / seats
    return Swings(
        same_seat=same_seat.tolist(),
        two_seats=two_seats.tolist(),
        large_payouts=tuple(
            LargePayout(chance=chance, shared=shared, nets=nets, apart=apart)
            for (shared, apart, nets), chance in payouts.items()
        ),
    )


def _prices(rules: Rules, wager: Wager) -> Array:
    """A main bet's net by ending. A side bet's by line, and then on a tie: it is taken to stay in."""
    bet, lines = wager.bet, lines_of(wager.bet.ranking)
    if bet.role == "side":
        net_on: Callable[[str], Fraction] = partial(extra_of if wager.is_envy else payoff, rules, bet)
        return np.array([*map(net_on, lines), -1], float)
    nets, bet_at = np.zeros(ending_shape(rules)), rules.definition.streets
    for times in (0, *(times for street in bet_at for times in street.multiples)):
        nets[times] = [
            [main_payoffs(rules, times, line, *showdown)[bet.name] for showdown in SHOWDOWNS]
            for line in lines
        ]
    return nets.ravel()


def _lines(rules: Rules, bet: Bet, samples: Samples, seat: int) -> Array:
    """Of the hand that a side bet looks at."""
    names, (_, own, showdowns) = lines_of(bet.ranking), samples.endings[seat]
    if bet.looks_at == "loser":
        # Lines go from the best down.
        return np.where((_STANDINGS == "tie")[showdowns], len(names), np.maximum(own, samples.house_lines))
    if rules.definition.shares_the_seats_hand(bet):
        return own
    house = samples.house
    cards = np.hstack([samples.seats[seat], samples.board[:, : bet.board_cards], house[:, : bet.house_cards]])
    grade = grader(bet.ranking, cards.shape[1])
    lines: Array = grade.lines[grade(cards)]
    if ACES_AGAINST_ACES in names and house.shape[1] == 2:
        aces = np.flatnonzero(lines == names.index(PAIR_OF_ACES))
        lines[aces[(house[aces] >> 2 == RANKS.index("A")).all(axis=1)]] = names.index(ACES_AGAINST_ACES)
    return lines
