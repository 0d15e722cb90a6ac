"""Weighs each choice of a deal. Needs the odds extra."""

from fractions import Fraction

from dealer_assist.analysis.choices import SeatChoice, WeighedChoice, choices_of
from dealer_assist.games import Deal, Rules, SeatDeal
from dealer_assist.games.game import Game, Street
from dealer_assist.games.pay_tables import line_of
from dealer_assist.odds.payoffs import payoff
from dealer_assist.odds.positions import Positions
from dealer_assist.odds.results import MainGame, starting_hand
from dealer_assist.poker.rankings import RANKINGS


def weigh_decisions(deal: Deal, rules: Rules, main: MainGame) -> list[WeighedChoice]:
    game, positions, decisions = rules.definition, Positions(rules), []
    for seat in deal.seats:
        for choice in choices_of(seat, deal, rules):
            street = choice.street
            if choice.board:
                position = positions.value(choice.own, choice.board, choice.others)
                values = {
                    street.multiples[0]: position.bet,
                    0: position.wait - _given_up(seat, choice, rules),
                }
            else:
                values = main.preflop[starting_hand(*choice.own)]
            cost = max(values.values()) - values[choice.times]
            best = max(values, key=values.__getitem__) if cost else choice.times
            decisions.append(
                WeighedChoice(
                    seat=seat.seat,
                    street=street.label,
                    cards=choice.own,
                    board=choice.board,
                    others=choice.others if choice.board else (),
                    made=_label(game, street, choice.times),
                    best=_label(game, street, best),
                    cost=round(cost * seat.bets[game.ante]),
                    cost_antes=cost,
                    values={_label(game, street, times): values[times] for times in sorted(values)},
                )
            )
    return decisions


def _given_up(seat: SeatDeal, choice: SeatChoice, rules: Rules) -> float:
    """What a fold now would lose of side bets that have won, in Antes."""
    game = rules.definition
    lost = Fraction()
    for bet in game.side_bets if choice.street == game.streets[-1] else ():
        # One that waits for further cards has not won yet.
        if bet.board_cards <= len(choice.board) and not bet.house_cards:
            line = line_of(RANKINGS[bet.ranking].best(choice.own + choice.board[: bet.board_cards]))
            lost += (payoff(rules, bet, line) - payoff(rules, bet, line, "fold")) * seat.bets.get(bet.name, 0)
    return float(lost / seat.bets[game.ante])


def _label(game: Game, street: Street, times: int) -> str:
    if times:
        return f"{game.bet_on['play'].label} {times}×"
    return "Fold" if street == game.streets[-1] else "Check"
