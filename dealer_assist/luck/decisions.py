"""Weighs each choice of a deal. Needs the odds extra."""

from dealer_assist.games import Deal, Rules, SeatDeal
from dealer_assist.games.game import Game, Street
from dealer_assist.luck.choices import Choice, choices_of
from dealer_assist.luck.review import Decision
from dealer_assist.odds.payoffs import line_of, payoff
from dealer_assist.odds.positions import Positions
from dealer_assist.odds.results import MainGame, starting_hand
from dealer_assist.poker import best_hand
from dealer_assist.wording import sentence


def weigh_decisions(deal: Deal, rules: Rules, main: MainGame) -> list[Decision]:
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
                Decision(
                    seat=seat.seat,
                    street=sentence(street.name.replace("preflop", "pre-flop")),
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


def _given_up(seat: SeatDeal, choice: Choice, rules: Rules) -> float:
    """What a fold now would lose of a side bet that has won, in Antes."""
    game = rules.definition
    side = game.bet_on["side"]
    if choice.street != game.streets[-1]:
        return 0
    line = line_of(best_hand(choice.own + choice.board[: side.board_cards]))
    lost = payoff(rules, side, line) - payoff(rules, side, line, "fold")
    return float(lost * seat.bets.get(side.name, 0) / seat.bets[game.ante])


def _label(game: Game, street: Street, times: int) -> str:
    if times:
        return f"{game.bet_on['play'].label} {times}×"
    return "Fold" if street == game.streets[-1] else "Check"
