"""Side bets look at one hand alone, so counting hands is enough."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod

from dealer_assist.games import Rules
from dealer_assist.games.bets import Bet
from dealer_assist.games.pay_tables import line_of, lines_of
from dealer_assist.odds.payoffs import payoff, suited, unsuited
from dealer_assist.odds.results import SideBet, SideReturn
from dealer_assist.poker import DECK, Card, best_hand, strength
from dealer_assist.poker.hands import RankingName
from dealer_assist.poker.rankings import RANKINGS


def count_side_bet(rules: Rules, bet: Bet) -> SideBet:
    """As if every paying hand stays in, which matters only where a fold loses the side bet."""
    size = rules.definition.layout.seat + bet.board_cards + bet.house_cards
    hands = hands_by_line(size) if bet.ranking == "five_card" else _one_by_one(bet.ranking, size)
    returns = (
        SideReturn(line=line, hands=hands[line], net=payoff(rules, bet, line))
        for line in lines_of(bet.ranking)
    )
    return SideBet(returns=tuple(returns))


@cache
def _one_by_one(ranking: RankingName, size: int) -> Mapping[str, int]:
    return Counter(line_of(RANKINGS[ranking].best(cards)) for cards in combinations(DECK, size))


@cache
def hands_by_line(size: int) -> Mapping[str, int]:
    """Of all hands of five to seven cards. A flush among so few is always the best five."""
    hands: Counter[int] = Counter()
    examples: dict[int, list[Card]] = {}

    def add(cards: list[Card], ways: int) -> None:
        value = strength(cards)
        hands[value] += ways
        examples[value] = cards

    for in_suit in range(5, size + 1):
        for ranks in combinations(range(13), in_suit):
            add(suited(ranks), 4 * comb(39, size - in_suit))
    for ranks in combinations_with_replacement(range(13), size):
        if ways := _ways_without_flush(tuple(sorted(map(ranks.count, set(ranks))))):
            add(unsuited(ranks), ways)

    lines: Counter[str] = Counter()
    for value, ways in hands.items():
        lines[line_of(best_hand(examples[value]))] += ways
    return lines


@cache
def _ways_without_flush(copies: tuple[int, ...]) -> int:
    """The ways to give suits to ranks that are held so many times each."""
    flushes = sum(
        prod(comb(3, count - (place in in_suit)) for place, count in enumerate(copies))
        for size in range(5, len(copies) + 1)
        for in_suit in combinations(range(len(copies)), size)
    )
    return prod(comb(4, count) for count in copies) - 4 * flushes
