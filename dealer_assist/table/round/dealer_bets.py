"""A bet for the dealer lies beside a player's bet and shares its fate. Stake and win go to the tip box."""

from collections.abc import Iterable

from dealer_assist.core.money import winnings
from dealer_assist.games.settlement import SeatResult
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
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
    due = (bet for bet in table.game.bets if (bet.role == "play") == bool(table.round.stage))
    return [bet.name for bet in due if BetSpot(seat, bet.name) in table.open_spots]


def dealer_results(table: Table, seat: SeatResult) -> list[tuple[Stack, int]]:
    """Each with its gain. One beside no bet is a push."""
    fates, payouts, results = {bet.bet: bet for bet in seat.bets}, table.rules.payouts, []
    for stack in table.round.dealer_bets:
        if stack.seat == seat.seat:
            fate = fates.get(stack.bet)
            net = -stack.amount if fate and fate.action == "take" else 0
            if fate and fate.odds:
                net, _ = winnings(stack.amount, fate.odds, payouts.smallest_chip, payouts.rounding)
            results.append((stack, net))
    return results


def dealer_nets(table: Table, seats: Iterable[SeatResult]) -> dict[int, int]:
    results = {seat.seat: dealer_results(table, seat) for seat in seats}
    return {seat: sum(net for _, net in each) for seat, each in results.items() if each}
