"""Weighs each choice of a deal. Needs the odds extra."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from dealer_assist.analysis.choices import SeatChoice, WeighedChoice, choice_label, choices_of
from dealer_assist.games import Deal, Rules, SeatDeal
from dealer_assist.games.pay_tables import line_of
from dealer_assist.odds.coverage import is_like_stud
from dealer_assist.odds.lone_decision import choice_values
from dealer_assist.odds.payoffs import payoff, share_of
from dealer_assist.odds.positions import Positions
from dealer_assist.odds.results import MainGame, starting_hand
from dealer_assist.poker.rankings import RANKINGS


def weigh_decisions(
    deal: Deal, rules: Rules, main_of: Callable[[Rules], MainGame], only: int | None = None
) -> list[WeighedChoice]:
    """Every seat's, or `only` one's. `main_of` is asked only for a choice before the flop."""
    game, decisions = rules.definition, []
    for seat in (each for each in deal.seats if only in (None, each.seat)):
        for choice in choices_of(seat, deal, rules):
            street = choice.street
            if before_the_flop := bool(game.layout.board and not choice.board):
                values = main_of(rules).preflop[starting_hand(*choice.own)]
            else:
                values = _values(choice, rules)
                values[0] -= _given_up(seat, choice, deal, rules)
            cost = max(values.values()) - values[choice.times]
            best = max(values, key=values.__getitem__) if cost else choice.times
            decisions.append(
                WeighedChoice(
                    seat=seat.seat,
                    street=street.label,
                    cards=choice.own,
                    board=choice.board,
                    house=choice.house,
                    others=() if before_the_flop else choice.others,
                    made=choice_label(game, street, choice.times),
                    best=choice_label(game, street, best),
                    cost=round(cost * seat.bets[game.ante]),
                    cost_antes=cost,
                    values={choice_label(game, street, times): values[times] for times in sorted(values)},
                )
            )
    return decisions


def _values(choice: SeatChoice, rules: Rules) -> dict[int, float]:
    if is_like_stud(rules.definition):
        return choice_values(rules, choice.own, choice.house, choice.others)
    position = _positions(rules).value(choice.own, choice.board, choice.others)
    return {choice.street.multiples[0]: position.bet, 0: position.wait}


@lru_cache(maxsize=1)
def _positions(rules: Rules) -> Positions:
    return Positions(rules)


def _given_up(seat: SeatDeal, choice: SeatChoice, deal: Deal, rules: Rules) -> float:
    """What a fold now would lose of side bets that have won, in Antes."""
    game = rules.definition
    lost = Fraction()
    for bet in game.side_bets if choice.street == game.streets[-1] else ():
        # One that waits for further cards has not won yet.
        is_decided = bet.board_cards <= len(choice.board) and not bet.house_cards and bet.looks_at == "seat"
        if is_decided and bet.name in seat.bets and not rules.outlasts_a_fold(bet):
            line = line_of(RANKINGS[bet.ranking].best(choice.own + choice.board[: bet.board_cards]))
            lost += (1 + payoff(rules, bet, line)) * seat.bets[bet.name]
            if bet.meter:
                lost += share_of(rules, bet, line) * (deal.meter or bet.meter.seed)
    return float(lost / seat.bets[game.ante])
