"""Debts, and buy-ins, fills and credits."""

from dealer_assist.table.format.records import TIP_BOX, ChipCount, ClosingReport, Debt, Paper, PaperKind
from dealer_assist.wording.formats import money, money_with_currency, percent
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.problems import owed_texts

PAPERS: dict[PaperKind, str] = {"buy_in": N_("Buy-in"), "fill": N_("Fill"), "credit": N_("Credit")}


def debt_order(debt: Debt) -> str:
    """What the dealer is to do."""
    fields = {"seat": debt.seat, "amount": money(debt.amount)}
    if debt.seat == TIP_BOX:
        return say("Put {amount} into the tip box, once it is signed for.", **fields)
    if debt.cause == "win" and debt.amount > 0:
        return say("Pay seat {seat} its win of {amount}, once it is signed for.", **fields)
    return owed_texts({debt.seat: debt.amount}, after_a_void=debt.cause == "void")[0]


def debt_text(debt: Debt) -> str:
    if debt.seat == TIP_BOX:
        message = N_("Round {round}: the tip box is owed {amount}")
    elif debt.amount > 0:
        message = N_("Round {round}: seat {seat} is owed {amount}")
    else:
        message = N_("Round {round}: seat {seat} owes {amount}")
    amount = money_with_currency(abs(debt.amount), debt.currency)
    return say(message, round=debt.round, seat=debt.seat, amount=amount)


def chips_text(count: ChipCount) -> str:
    return ", ".join(f"{chips} × {money(chip)}" for chip, chips in count.items() if chips)


def paper_title(paper: Paper) -> str:
    return say("{paper} of {amount}", paper=say(PAPERS[paper.kind]), amount=money(paper.amount))


def paper_details(paper: Paper) -> str:
    parts = (
        say("entry {number}", number=paper.number),
        paper.seat and say("seat {seat}", seat=paper.seat),
        paper.serial and say("slip {serial}", serial=paper.serial),
        paper.cashier and say("cashier {name}", name=paper.cashier),
        paper.runner and say("runner {name}", name=paper.runner),
    )
    return ", ".join(part for part in parts if part)


def paper_news(paper: Paper) -> str:
    message = N_("{paper} is reversed ({details})") if paper.reversed else N_("{paper} is booked ({details})")
    return say(message, paper=paper_title(paper), details=paper_details(paper))


def variance_text(variance: int) -> str:
    if not variance:
        return say("The tray balances.")
    message = N_("The tray is {amount} over.") if variance > 0 else N_("The tray is {amount} short.")
    return say(message, amount=money(abs(variance)))


def earlier_count_text(variance: int) -> str:
    message = (
        N_("An earlier count was {amount} over.")
        if variance > 0
        else N_("An earlier count was {amount} short.")
    )
    return say(message, amount=money(abs(variance)))


def closing_lines(report: ClosingReport) -> list[tuple[str, str]]:
    tray, hold = report.tray, report.hold_basis_points
    amounts = {
        say("Opening"): tray.opening,
        say("Fills"): tray.fills,
        say("Credits"): tray.credits,
        say("Drop"): tray.drop,
        say("Dealer's bets"): tray.dealer_bets or None,
        say("Expected chips"): tray.expected,
        say("Counted chips"): report.counted,
        say("Variance"): report.variance,
        say("Win"): report.win,
    }
    lines = [(name, money(amount)) for name, amount in amounts.items() if amount is not None]
    lines.append((say("Hold"), say("no drop") if hold is None else percent(hold)))
    if report.tips is not None:
        lines.append((say("Tips"), money(report.tips)))
    if report.debts:
        lines.append((say("Open debts"), str(len(report.debts))))
    return lines


def proof_lines(report: ClosingReport) -> list[tuple[str, str]]:
    """What `verify` takes."""
    lines = (say("Table key"), report.key), (say("Journal head"), report.head)
    return [(name, value) for name, value in lines if value]
