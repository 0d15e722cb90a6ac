"""What the house and the players owe each other after a void, a correction or an unsigned win."""

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import Debt
from dealer_assist.table.refusals import require


def book_debts(decision: Decision) -> None:
    if debts := decision.table.unbooked_debts:
        decision.emit(e.DebtsBooked(debts=debts))


def mark_paid(decision: Decision, command: c.MarkPaid) -> None:
    for debt in _named(decision, command):
        decision.emit(e.DebtSettled(debt=debt))


def write_off(decision: Decision, command: c.WriteOff) -> None:
    for debt in _named(decision, command):
        decision.emit(e.DebtSettled(debt=debt, written_off=True, reason=command.reason))


def _named(decision: Decision, command: c.MarkPaid | c.WriteOff) -> list[Debt]:
    of_the_round = (debt for debt in decision.table.debts if command.round in (None, debt.round))
    debts = [debt for debt in of_the_round if command.seat in (None, debt.seat)]
    require(debts, "nothing_owed")
    return debts
