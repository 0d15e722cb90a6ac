"""A currency without decimals refuses every amount that it cannot pay."""

from collections.abc import Iterable

from dealer_assist.core.money import smallest_unit
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.refusals import require


def require_payable(decision: Decision, command: c.Command) -> None:
    table = decision.table
    currency = table.settings.currency
    amounts: Iterable[int] = ()
    stakes: Iterable[int] = ()
    match command:
        case c.EnterBets() | c.CorrectBets() | c.BetForDealer():
            amounts, stakes = command.amounts.values(), (stack.amount for stack in table.round.locked)
        case c.AcceptBet():
            amounts = (command.amount,)
        case c.CorrectRound() if command.amounts and (past := decision.context.past_round(command.round)):
            amounts, currency = command.amounts.values(), past[0].currency
            stakes = (stake for seat in past[0].deal.seats for stake in seat.bets.values())
        case c.BuyIn():
            amounts = (command.amount,)
        case c.CloseTable():
            amounts = (command.tips or 0,)
        case c.CountDrop() if closing := decision.context.past_closing(command.shift):
            amounts, currency = (command.amount,), closing.currency
        case c.ChangeLimits():
            amounts = (command.ante_min, command.ante_max, command.side_min, command.side_max)
        case c.AdjustMeter() if meter := table.meters.get(command.meter):
            amounts, currency = (command.amount, command.reserve), meter.terms.currency
        case c.AdjustMeter():
            amounts = (command.amount, command.reserve)
    unit = smallest_unit(currency)
    # An earlier release took such stakes, and their Play must still match them.
    if unit > 1 and not any(stake % unit for stake in stakes):
        for amount in amounts:
            require(not amount % unit, "unpayable", amount=abs(amount), name=currency)
