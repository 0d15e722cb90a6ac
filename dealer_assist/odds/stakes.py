"""A game's rules as the arrays that the kernels read."""

from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

import numpy as np

from dealer_assist.games import Rules
from dealer_assist.games.pay_tables import line_of
from dealer_assist.odds.compiled import Array
from dealer_assist.odds.coverage import LINES
from dealer_assist.odds.payoffs import SHOWDOWNS, main_payoffs
from dealer_assist.odds.ranking import grade_tables


class Stakes(NamedTuple):
    """Gains are whole numbers of a fraction of the Ante, so that sums of them compare without rounding."""

    lines: Array  # By grade: the place in `LINES`.
    qualifier: int  # The house's lowest qualifying grade.
    per_ante: float
    play: Array  # By line and showdown: the gain on a Play or Call bet of one Ante.
    opening: Array  # The same for the other main bets, together.
    fold: float
    flop_times: int
    river_times: int  # 0 where the flop is the last decision.


def stakes_of(rules: Rules) -> Stakes:
    game = rules.definition
    nets = [main_payoffs(rules, 1, line, *showdown) for line in LINES for showdown in SHOWDOWNS]
    per_ante = lcm(*(net.denominator for each in nets for net in each.values()))

    def table(gains: list[Fraction]) -> Array:
        return np.array([float(gain * per_ante) for gain in gains]).reshape(len(LINES), len(SHOWDOWNS))

    (flop_times,), (river_times,) = multiples_at(rules, 3), multiples_at(rules, 5) or (0,)
    return Stakes(
        *_lines_and_qualifier(rules),
        per_ante=float(per_ante),
        play=table([each[game.play] for each in nets]),
        opening=table([sum(each.values()) - each[game.play] for each in nets]),
        fold=float(sum(main_payoffs(rules, 0, LINES[0], "fold", True).values()) * per_ante),
        flop_times=flop_times,
        river_times=river_times,
    )


def multiples_at(rules: Rules, board_cards: int) -> tuple[int, ...]:
    return next((each.multiples for each in rules.definition.streets if each.board_cards == board_cards), ())


@lru_cache(maxsize=16)
def _lines_and_qualifier(rules: Rules) -> tuple[Array, int]:
    _, hands = grade_tables()
    qualifies = [rules.definition.qualifies(hand) for hand in hands]
    return np.array([LINES.index(line_of(hand)) for hand in hands], np.uint8), qualifies.count(False)
