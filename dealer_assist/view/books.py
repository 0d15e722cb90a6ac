"""Debts, the shift's buy-ins, fills and credits, and the closing report."""

from collections.abc import Iterator

from dealer_assist import api
from dealer_assist.table import commands as c
from dealer_assist.table.format.records import TIP_BOX, ClosingReport, Debt, Paper
from dealer_assist.table.rows import is_open
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action
from dealer_assist.wording.books import (
    closing_lines,
    debt_order,
    debt_text,
    paper_details,
    paper_title,
    proof_lines,
)
from dealer_assist.wording.formats import sentence
from dealer_assist.wording.language import say


def debt_items(table: Table) -> Iterator[api.Item]:
    """Newest first."""
    for debt in reversed(table.debts + table.unbooked_debts):
        key, own = f"{debt.round}:{debt.seat}", {"round": debt.round, "seat": debt.seat}
        in_tray = debt.currency == table.settings.currency
        note = debt_order(debt) if in_tray else say("The cage settles it, not the tray.")
        if not is_open(c.MarkPaid, table):
            note = say("It can be paid once the table is open.")
        actions = [action(c.WriteOff, key=key, round=debt.round, seat=debt.seat)]
        if is_open(c.MarkPaid, table):
            actions.append(_mark_paid(table, [debt], key, say("Mark paid"), own))
        yield api.Item(
            id=f"debt:{key}",
            text=debt_text(debt),
            note=note,
            round=debt.round,
            seat=debt.seat,
            actions=tuple(actions),
        )


def debts_of_last_round(table: Table) -> list[Debt]:
    """Of the round that has just ended or been corrected. Its players are likely still there."""
    number = table.last_record.number if table.last_record else None
    return [debt for debt in table.debts + table.unbooked_debts if debt.round == number]


def with_debts(felt: api.Felt, number: int, table: Table) -> api.Felt:
    """An ended round's felt must not call paid what is still owed."""
    seats = list(felt.seats)
    for debt in (each for each in table.debts if each.round == number and each.seat != TIP_BOX):
        if payout := seats[debt.seat - 1].payout:
            unpaid = {
                "status": "waiting",
                "owed": debt.amount,
                "notes": (say("Still owed."), debt_order(debt)),
            }
            seats[debt.seat - 1] = seats[debt.seat - 1].model_copy(
                update={"payout": payout.model_copy(update=unpaid)}
            )
    return felt.model_copy(update={"seats": tuple(seats)})


def differences_paid(table: Table) -> tuple[api.Action, ...]:
    debts = debts_of_last_round(table)
    # One tap settles all of these, so it is offered only for what the tray pays unsigned.
    plain = all(debt.cause != "win" and debt.currency == table.settings.currency for debt in debts)
    if not (debts and plain and is_open(c.MarkPaid, table)):
        return ()
    return (_mark_paid(table, debts, None, "", {"round": debts[0].round}),)


def _mark_paid(
    table: Table, debts: list[Debt], key: str | None, label: str, named: dict[str, int]
) -> api.Action:
    unsigned = max((abs(debt.amount) for debt in debts if debt.cause == "win"), default=0)
    earlier = any(debt.currency != table.settings.currency for debt in debts)
    role = "manager" if unsigned and earlier else table.settings.controls.signer_of(unsigned)
    paid = action(c.MarkPaid, key=key, label=label, approver=role)
    return paid.model_copy(update={"command": paid.command | named})


def paper_items(table: Table, with_actions: bool) -> Iterator[api.Item]:
    """Newest first."""
    for paper in reversed(table.papers):
        yield api.Item(
            id=f"paper:{paper.number}",
            text=say("{paper}: reversed", paper=paper_title(paper)) if paper.reversed else paper_title(paper),
            note=say("{details}, round {round}", details=sentence(paper_details(paper)), round=paper.round),
            actions=(_reverse(paper),) if with_actions and not paper.reversed else (),
        )


def _reverse(paper: Paper) -> api.Action:
    explanation = say("{paper} stays on the record, and no longer counts.", paper=paper_title(paper))
    return action(c.ReversePaper, key=paper.number, explanation=explanation, paper=paper.number)


def closing_report(report: ClosingReport) -> api.Report:
    urgent = {say("Variance"): report.variance, say("Open debts"): report.debts}
    return api.Report(
        title=say("Shift {shift} closed", shift=report.shift),
        lines=(*closing_lines(report), *proof_lines(report)),
        urgent=tuple(name for name, holds in urgent.items() if holds),
    )
