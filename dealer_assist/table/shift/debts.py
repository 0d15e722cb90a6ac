"""What the house and the players owe each other after a void, a correction or an unsigned win."""

from itertools import product

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import Debt
from dealer_assist.table.refusals import require


def book_debts(decision: Decision, *adjustments: Debt) -> None:
    debts = decision.table.unbooked_debts
    for new, old in product(debts, decision.table.written_off):
        if (new.round, new.seat) == (old.round, old.seat) and new.amount * old.amount < 0:
            undone = old.amount if abs(old.amount) < abs(new.amount) else -new.amount
            adjustments += (old.model_copy(update={"amount": undone}),)
    if debts or adjustments:
        decision.emit(e.DebtsBooked(debts=debts, adjustments=adjustments))


def mark_paid(decision: Decision, command: c.MarkPaid) -> None:
    for debt in _named(decision, command):
        decision.emit(e.DebtSettled(debt=debt))


def write_off(decision: Decision, command: c.WriteOff) -> None:
    for debt in _named(decision, command):
        decision.emit(e.DebtSettled(debt=debt, written_off=True, reason=command.reason))


def _named(decision: Decision, command: c.MarkPaid | c.WriteOff) -> list[Debt]:
    last = decision.table.last_record
    of_the_round = (
        debt for debt in decision.table.debts if debt.round == (command.round or (last and last.number))
    )
    debts = [debt for debt in of_the_round if command.seat in (None, debt.seat)]
    require(debts, "nothing_owed")
    return debts
