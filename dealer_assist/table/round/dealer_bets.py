"""A bet for the dealer lies beside a player's bet and shares its fate. Stake and win go to the tip box."""

from collections.abc import Iterable, Iterator

from dealer_assist.core.money import Odds, winnings
from dealer_assist.games import Result, Rules
from dealer_assist.games.pay_tables import line_of, listed_prize
from dealer_assist.games.results import SeatResult
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import TIP_BOX, Debt
from dealer_assist.table.format.stacks import BetSpot, Stack
from dealer_assist.table.refusals import require
from dealer_assist.table.state import Table


def bet_for_dealer(decision: Decision, command: c.BetForDealer) -> None:
    table, seat = decision.table, command.seat
    most = table.settings.controls.dealer_bet_max
    lying = {stack.bet: stack.amount for stack in table.round.dealer_bets if stack.seat == seat}
    changed = {bet: amount for bet, amount in command.amounts.items() if amount != lying.get(bet, 0)}
    require(changed, "no_bet_changed")
    for bet, amount in changed.items():
        require(bet in open_beside(table, seat), "bet_not_open", seat=seat)
        require(amount <= most, "dealer_bet_too_large", amount=most)
        decision.emit(e.DealerBetPlaced(stack=Stack(seat=seat, bet=bet, amount=amount, by_hand=True)))


def open_beside(table: Table, seat: int) -> list[str]:
    """The bets that the player can place now."""
    due = (
        bet for bet in table.game.bets if (bet.role == "play") == bool(table.round.stage) and not bet.meter
    )
    return [bet.name for bet in due if BetSpot(seat, bet.name) in table.open_spots]


def dealer_results(table: Table, seat: SeatResult) -> list[tuple[Stack, int]]:
    """Each with its gain."""
    return [
        (each, _net(each, seat, table.rules)) for each in table.round.dealer_bets if each.seat == seat.seat
    ]


def tip_box_adjustments(table: Table, number: int, result: Result, rules: Rules) -> Iterator[Debt]:
    """What has not reached the box yet follows a correction."""
    seats = {seat.seat: seat for seat in result.seats}
    for debt in table.debts:
        if (debt.round, debt.seat) == (number, TIP_BOX):
            stacks = (stack for stack in debt.bets if stack.seat in seats)
            due = sum(max(_net(stack, seats[stack.seat], rules), 0) for stack in stacks)
            if due != debt.amount:
                yield debt.model_copy(update={"amount": due - debt.amount})


def _net(stack: Stack, seat: SeatResult, rules: Rules) -> int:
    """One that lies beside no bet is a push."""
    fate = next((bet for bet in seat.bets if bet.bet == stack.bet), None)
    if fate is None:
        return 0
    extra, bonus = rules.definition.bet_named[fate.bet].extra, None
    if extra and seat.hand and seat.outcome != "fold":
        bonus = listed_prize(rules.pays[extra.name], line_of(seat.hand))
    odds = (each for each in (fate.odds, bonus) if isinstance(each, Odds))
    won = (
        winnings(stack.amount, each, rules.payouts.smallest_chip, rules.payouts.rounding)[0] for each in odds
    )
    return sum(won) - stack.amount * (fate.action == "take")


def dealer_nets(table: Table, seats: Iterable[SeatResult]) -> dict[int, int]:
    results = {seat.seat: dealer_results(table, seat) for seat in seats}
    return {seat: sum(net for _, net in each) for seat, each in results.items() if each}
