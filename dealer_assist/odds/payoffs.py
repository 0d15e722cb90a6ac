"""What each class of outcome pays, as the games' own settlement judges it. No rounding, and no cap."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product

from dealer_assist.core.money import Odds
from dealer_assist.games import Rules
from dealer_assist.games.bets import Bet, Outcome
from dealer_assist.games.game import Game
from dealer_assist.games.pay_tables import lines_of
from dealer_assist.games.settlement import judge
from dealer_assist.poker import Card
from dealer_assist.poker.cards import RANKS, SUITS

_STANDINGS: tuple[Outcome, ...] = ("higher", "tie", "lower")
# How a seat that stayed in can end: its standing, and whether the house qualifies.
SHOWDOWNS = tuple((standing, qualifies) for qualifies, standing in product((True, False), _STANDINGS))


def payoff(
    rules: Rules, bet: Bet, line: str, outcome: Outcome = "higher", qualifies: bool = True
) -> Fraction:
    """The player's gain on a stake of one."""
    verdict = judge(bet, outcome, qualifies, line, rules)
    return (
        Fraction(*verdict.odds) if isinstance(verdict.odds, Odds) else Fraction(-(verdict.action == "take"))
    )


def main_bets(game: Game) -> tuple[Bet, ...]:
    return tuple(bet for bet in game.bets if bet.role != "side")


def main_payoffs(
    rules: Rules, times: int, line: str, outcome: Outcome, qualifies: bool
) -> dict[str, Fraction]:
    """In Antes, for a seat that bet `times` the Ante. With 0 it folded."""
    return {
        bet.name: (times if bet.role == "play" else 1)
        * payoff(rules, bet, line, outcome if times else "fold", qualifies)
        for bet in main_bets(rules.definition)
    }


def ever_pays_more(rules: Rules, other: Rules, bet: Bet) -> bool:
    return any(
        payoff(rules, bet, line, *showdown)
        > payoff(other, other.definition.bet_named[bet.name], line, *showdown)
        for line, showdown in product(lines_of(bet.ranking), SHOWDOWNS)
    )


def unsuited(ranks: Iterable[int]) -> list[Card]:
    """Cards of these ranks, 0 to 12 and sorted, that make no flush."""
    return [RANKS[rank] + SUITS[place % 4] for place, rank in enumerate(ranks)]


def suited(ranks: Iterable[int]) -> list[Card]:
    return [RANKS[rank] + SUITS[0] for rank in ranks]
