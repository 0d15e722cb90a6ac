"""From deals, counted by the Antes bet, the seat's line and the showdown, to results."""

import numpy as np

from dealer_assist.games import Rules
from dealer_assist.games.pay_tables import lines_of
from dealer_assist.odds.compiled import Array
from dealer_assist.odds.payoffs import SHOWDOWNS, main_payoffs
from dealer_assist.odds.results import TIE, MainReturn


def ending_shape(rules: Rules) -> tuple[int, int, int]:
    game = rules.definition
    most = max(max(street.multiples) for street in game.streets)
    return most + 1, len(lines_of(game.ranking)), len(SHOWDOWNS)


def returns_of(rules: Rules, deals: Array) -> tuple[MainReturn, ...]:
    rows, lines = [], lines_of(rules.definition.ranking)
    for times, line, showdown in np.argwhere(deals).tolist():
        outcome, qualifies = SHOWDOWNS[showdown]
        rows.append(
            MainReturn(
                times=times,
                outcome=outcome if times else "fold",
                qualifies=qualifies,
                line=lines[line],
                deals=int(deals[times, line, showdown]),
                nets=main_payoffs(rules, times, lines[line], outcome, qualifies),
            )
        )
    return tuple(rows)


def losers_of(rules: Rules, deals: Array, repeats: int) -> dict[str, int]:
    """`deals` has the same cards `repeats` times. The house loses with a line as often as the seat does."""
    standings = np.array([standing for standing, _ in SHOWDOWNS])
    by_line = deals.sum(axis=0) // repeats
    lost = 2 * by_line[:, standings == "lower"].sum(axis=1)
    losers = dict(zip(lines_of(rules.definition.ranking), lost.tolist(), strict=True))
    return losers | {TIE: int(by_line[:, standings == "tie"].sum())}


def showdowns_of(qualifier: int, grades: Array | int, house: Array) -> Array:
    """Their places in `SHOWDOWNS`."""
    places: Array = 3 * (house < qualifier).astype(np.uint8) + (grades <= house) + (grades < house)
    return places
