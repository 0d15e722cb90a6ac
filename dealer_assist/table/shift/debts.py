"""What the house and the players owe each other after a void, a correction or an unsigned win."""

from itertools import product

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import TIP_BOX, Debt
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
        _settle(decision, e.DebtSettled(debt=debt))


def write_off(decision: Decision, command: c.WriteOff) -> None:
    for debt in _named(decision, command):
        _settle(decision, e.DebtSettled(debt=debt, written_off=True, reason=command.reason))


def _settle(decision: Decision, settled: e.DebtSettled) -> None:
    debt = settled.debt
    decision.emit(settled)
    for number, alert in decision.table.alerts.items():
        if (alert.kind, alert.round, alert.seat or TIP_BOX) == ("win_owed", debt.round, debt.seat):
            decision.emit(e.AlertAcknowledged(id=number))


def _named(decision: Decision, command: c.MarkPaid | c.WriteOff) -> list[Debt]:
    last = decision.table.last_record
    of_the_round = (
        debt for debt in decision.table.debts if debt.round == (command.round or (last and last.number))
    )
    debts = [debt for debt in of_the_round if command.seat in (None, debt.seat)]
    require(debts, "nothing_owed")
    return debts
