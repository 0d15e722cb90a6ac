"""What each class of outcome pays, as the games' own settlement judges it. No rounding, and no cap."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product

from dealer_assist.core.money import Odds
from dealer_assist.games import Rules
from dealer_assist.games.bets import Bet, Outcome
from dealer_assist.games.game import Game
from dealer_assist.games.pay_tables import lines_of, listed_prize
from dealer_assist.games.prizes import ForOne, Share
from dealer_assist.games.settlement import judge
from dealer_assist.poker import DECK, Card

_STANDINGS: tuple[Outcome, ...] = ("higher", "tie", "lower")
# How a seat that stayed in can end: its standing, and whether the house qualifies.
SHOWDOWNS = tuple((standing, qualifies) for qualifies, standing in product((True, False), _STANDINGS))


def payoff(
    rules: Rules, bet: Bet, line: str, outcome: Outcome = "higher", qualifies: bool = True
) -> Fraction:
    """The player's gain from the tray on a stake of one, with an extra for playing."""
    played = bet.extra and bet.extra.paid_for == "playing" and outcome != "fold"
    return _bare_payoff(rules, bet, line, outcome, qualifies) + (extra_of(rules, bet, line) if played else 0)


def _bare_payoff(rules: Rules, bet: Bet, line: str, outcome: Outcome, qualifies: bool) -> Fraction:
    action, _, prize = judge(bet, outcome, qualifies, line, rules)
    if isinstance(prize, Odds):
        return Fraction(*prize)
    return Fraction(prize.times - 1 if isinstance(prize, ForOne) else -(action != "push"))


def extra_of(rules: Rules, bet: Bet, line: str) -> Fraction:
    odds = bet.extra and listed_prize(rules.pays[bet.extra.name], line)
    return Fraction(*odds) if isinstance(odds, Odds) else Fraction()


def share_of(rules: Rules, bet: Bet, line: str) -> Fraction:
    """Of the meter."""
    prize = listed_prize(rules.pays[bet.name], line)
    return prize.fraction if isinstance(prize, Share) else Fraction()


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


def richer_parts(rules: Rules, bet: Bet, other: Rules, same: Bet) -> Iterator[str]:
    """The names of the bet and of its extra, each if the tray ever pays more on it than on `same`."""
    lines = lines_of(bet.ranking)
    if any(
        _bare_payoff(rules, bet, line, *showdown) > _bare_payoff(other, same, line, *showdown)
        for line, showdown in product(lines, SHOWDOWNS)
    ):
        yield bet.name
    if bet.extra and any(extra_of(rules, bet, line) > extra_of(other, same, line) for line in lines):
        yield bet.extra.name


def unsuited(ranks: Iterable[int]) -> list[Card]:
    """Cards of these ranks, 0 to 12 and sorted, that make no flush."""
    return [DECK[4 * rank + place % 4] for place, rank in enumerate(ranks)]


def suited(ranks: Iterable[int]) -> list[Card]:
    return [DECK[4 * rank] for rank in ranks]
