"""A side bet is paid by the line of one hand, so counting hands is enough."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from math import comb

from dealer_assist.games import Rules
from dealer_assist.games.bets import Bet
from dealer_assist.games.pay_tables import ACES_AGAINST_ACES, PAIR_OF_ACES, line_of, lines_of
from dealer_assist.odds.payoffs import extra_of, payoff, share_of
from dealer_assist.odds.results import TIE, SideBet, SideReturn
from dealer_assist.odds.shapes import grades_of
from dealer_assist.poker.hands import RankingName


def count_side_bet(rules: Rules, bet: Bet) -> SideBet:
    """For one that does not look at the losing hand, which only an enumeration of the deals can count."""
    layout = rules.definition.layout
    hands = hands_by_line(layout.seat + bet.board_cards + bet.house_cards, bet.ranking)
    if ACES_AGAINST_ACES in lines_of(bet.ranking) and layout.house == 2:
        further = layout.house - bet.house_cards
        against = hands[PAIR_OF_ACES] * comb(2, further)
        hands = Counter({line: count * comb(50, further) for line, count in hands.items()})
        hands.update({ACES_AGAINST_ACES: against, PAIR_OF_ACES: -against})
    return priced(rules, bet, hands)


def priced(rules: Rules, bet: Bet, hands: Mapping[str, int]) -> SideBet:
    """As if every paying hand stays in, which matters only where a fold loses the side bet."""
    returns = [
        SideReturn(
            line=line,
            hands=hands.get(line, 0),
            net=payoff(rules, bet, line),
            share=share_of(rules, bet, line),
            envy=extra_of(rules, bet, line),
        )
        for line in lines_of(bet.ranking)
    ]
    if TIE in hands:
        returns.append(
            SideReturn(line=TIE, hands=hands[TIE], net=Fraction(-1), share=Fraction(), envy=Fraction())
        )
    return SideBet(returns=tuple(returns))


def hands_by_line(size: int, ranking: RankingName = "five_card") -> Counter[str]:
    lines: Counter[str] = Counter()
    for example, shapes in grades_of(ranking, size):
        lines[line_of(example)] += sum(shape.ways for shape in shapes)
    return lines
