"""What each choice is worth in a game without a board, exactly."""

from collections.abc import Iterable, Sequence

import numpy as np

from dealer_assist.games import Rules
from dealer_assist.games.pay_tables import line_of
from dealer_assist.odds.endings import showdowns_of
from dealer_assist.odds.grading import every_hand, grader
from dealer_assist.odds.payoffs import SHOWDOWNS, main_payoffs
from dealer_assist.poker import DECK, Card


def choice_values(
    rules: Rules, own: Sequence[Card], shown: Sequence[Card], others: Iterable[Card] = ()
) -> dict[int, float]:
    """Expected Antes on the main bets, by the Antes bet. `shown` are the house's open cards."""
    game, seen = rules.definition, {*own, *shown, *others}
    grade = grader(game.ranking, game.layout.seat)
    unseen = np.array([place for place, card in enumerate(DECK) if card not in seen], np.uint8)
    hidden = unseen[every_hand(game.layout.house - len(shown), len(unseen))]
    houses = np.hstack([hidden, np.tile(np.array([*map(DECK.index, shown)], np.uint8), (len(hidden), 1))])
    mine = int(grade(np.array([[*map(DECK.index, own)]]))[0])
    showdowns = showdowns_of(grade.qualifier(game), mine, grade(houses))
    counts, line = np.bincount(showdowns, minlength=len(SHOWDOWNS)).tolist(), line_of(grade.examples[mine])

    def value(times: int) -> float:
        nets = (sum(main_payoffs(rules, times, line, *showdown).values()) for showdown in SHOWDOWNS)
        return float(sum(count * net for count, net in zip(counts, nets, strict=True)) / len(houses))

    return {times: value(times) for times in (0, *game.streets[0].multiples)}
