"""How the results of a full table scatter, from seeded deals on every board."""

from collections import defaultdict

import numpy as np

from dealer_assist.games import Rules
from dealer_assist.odds.compiled import Array
from dealer_assist.odds.coverage import LINES
from dealer_assist.odds.payoffs import SHOWDOWNS, main_payoffs, payoff
from dealer_assist.odds.results import LargePayout, Swings

_LARGE = 10  # Times the stake, on one bet.


def swings_of(rules: Rules, samples: Array, weights: Array) -> Swings:
    """`samples` is by board, table and seat, as `boards.tally` writes it."""
    _, tables, seats, _ = samples.shape
    chances = np.repeat(weights / weights.sum() / tables, tables)
    shape = (int(samples[..., 0].max()) + 1, len(LINES), len(SHOWDOWNS), len(LINES))
    # Column by column, so that only one seat's results are in memory at a time.
    endings: list[Array] = [
        np.asarray(np.ravel_multi_index(tuple(samples[:, :, seat].reshape(-1, 4).T), shape))
        for seat in range(seats)
    ]
    nets = _nets(rules, shape)
    seat_chances = sum(np.bincount(column, chances, len(nets)) for column in endings) / seats
    table_nets = sum(nets[column] for column in endings)

    same_seat = np.cov(nets.T, aweights=seat_chances, bias=True)
    whole_table = np.cov(np.transpose(table_nets), aweights=chances, bias=True)
    two_seats = (whole_table - seats * same_seat) / (seats * (seats - 1))

    large = nets.max(axis=1) >= _LARGE
    shared = np.all([large[column] for column in endings], axis=0)
    payouts: dict[tuple[bool, tuple[float, ...]], float] = defaultdict(float)
    for column in endings:
        for deal in np.flatnonzero(large[column]):
            # Small gains beside the large one are left to the covariances.
            gains = tuple(net * (net >= _LARGE) for net in nets[column[deal]].tolist())
            payouts[bool(shared[deal]), gains] += chances[deal] / seats
    return Swings(
        same_seat=same_seat.tolist(),
        two_seats=two_seats.tolist(),
        large_payouts=tuple(
            LargePayout(chance=chance, shared=by_board, nets=gains)
            for (by_board, gains), chance in payouts.items()
        ),
    )


def _nets(rules: Rules, shape: tuple[int, int, int, int]) -> Array:
    """By ending and bet. As for the edge, a paying side bet is taken to stay in."""
    game = rules.definition
    on_side = {bet.name: [payoff(rules, bet, line) for line in LINES] for bet in game.side_bets}
    rows = []
    for times, line, showdown in np.ndindex(shape[:3]):
        main = main_payoffs(rules, times, LINES[line], *SHOWDOWNS[showdown])
        for flop_line in range(len(LINES)):
            nets = main | {
                bet.name: on_side[bet.name][flop_line if bet.board_cards == 3 else line]
                for bet in game.side_bets
            }
            rows.append([float(nets[bet.name]) for bet in game.bets])
    return np.array(rows)
