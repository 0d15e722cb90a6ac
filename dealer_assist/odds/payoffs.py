"""What each class of outcome pays, as the games' own settlement judges it. No rounding, and no cap."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product

from dealer_assist.games import Rules
from dealer_assist.games.game import Bet, Game, Outcome
from dealer_assist.games.pay_tables import LINES, PAIR_OF_ACES
from dealer_assist.games.settlement import judge
from dealer_assist.poker import Card, Hand, HandKind, best_hand, parse_cards
from dealer_assist.poker.cards import ACE, RANKS, SUITS

_STANDINGS: tuple[Outcome, ...] = ("higher", "tie", "lower")
# How a seat that stayed in can end: its standing, and whether the house qualifies.
SHOWDOWNS = tuple((standing, qualifies) for qualifies, standing in product((True, False), _STANDINGS))


def line_of(hand: Hand) -> str:
    return PAIR_OF_ACES if hand.kind == HandKind.PAIR and hand.ranks[0] == ACE else hand.kind.value


_EXAMPLES = {
    line_of(hand := best_hand(parse_cards(cards))): hand
    for cards in (
        "As Ks Qs Js Ts",
        "9s 8s 7s 6s 5s",
        "9s 9h 9d 9c 5s",
        "9s 9h 9d 5c 5s",
        "Ks 9s 7s 6s 5s",
        "9s 8h 7s 6s 5s",
        "9s 9h 9d 6s 5s",
        "9s 9h 6d 6s 5s",
        "As Ah 7d 6s 5s",
        "9s 9h 7d 6s 5s",
        "Ks 9h 7d 6s 5s",
    )
}


def payoff(
    rules: Rules, bet: Bet, line: str, outcome: Outcome = "higher", qualifies: bool = True
) -> Fraction:
    """The player's gain on a stake of one."""
    verdict = judge(bet, outcome, qualifies, _EXAMPLES[line], rules)
    return Fraction(*verdict.odds) if verdict.odds else Fraction(-(verdict.action == "take"))


def main_bets(game: Game) -> tuple[Bet, ...]:
    return tuple(bet for bet in game.bets if bet.spot != "side")


def main_payoffs(
    rules: Rules, times: int, line: str, outcome: Outcome, qualifies: bool
) -> dict[str, Fraction]:
    """In Antes, for a seat that bet `times` the Ante. With 0 it folded."""
    return {
        bet.name: (times if bet.spot == "play" else 1)
        * payoff(rules, bet, line, outcome if times else "fold", qualifies)
        for bet in main_bets(rules.definition)
    }


def ever_pays_more(rules: Rules, other: Rules, bet: Bet) -> bool:
    return any(
        payoff(rules, bet, line, *showdown) > payoff(other, bet, line, *showdown)
        for line, showdown in product(LINES, SHOWDOWNS)
    )


def unsuited(ranks: Iterable[int]) -> list[Card]:
    """Cards of these ranks, 0 to 12 and sorted, that make no flush."""
    return [RANKS[rank] + SUITS[place % 4] for place, rank in enumerate(ranks)]


def suited(ranks: Iterable[int]) -> list[Card]:
    return [RANKS[rank] + SUITS[0] for rank in ranks]
