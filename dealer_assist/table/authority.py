"""Who may give each command, and whose second signature it needs."""

from dealer_assist.table import commands as c
from dealer_assist.table.bet_checks import open_bets
from dealer_assist.table.corrections import changed_seats, correction_of
from dealer_assist.table.decision import Context, Forbidden, NeedsApproval
from dealer_assist.table.paying import seats_to_confirm, signature_for, ticked_seats
from dealer_assist.table.people import Approver, Person
from dealer_assist.table.state import Table

_PIT_ONLY = (c.AddNote, c.MarkReviewed, c.AnswerAsk)
# The pit does these alone, and a dealer with the pit's approval.
_PIT_SUFFICES = (c.Acknowledge, c.ChangeLimits, c.ChangeGame, c.ApproveRules)
# These take two people, whoever begins them.
_TWO_SIGNATURES = (
    c.AcceptBet,
    c.CorrectCards,
    c.CorrectBets,
    c.CorrectRound,
    c.Resume,
    c.ReopenStep,
    c.OverridePayout,
    c.VoidRound,
    c.CardsByHand,
)
# The dealer answers for the tray, so one of the two is theirs.
_TRAY = (c.OpenTable, c.Fill, c.Credit, c.CloseTable)


def require_standing(table: Table, command: c.Command, author: Person | None) -> Person:
    if author is None or not author.at_least("dealer"):
        raise Forbidden("Auditors can only read.")
    if isinstance(command, _PIT_ONLY):
        if not author.at_least("supervisor"):
            raise Forbidden("Only a supervisor can do that.")
        return author
    pit_business = isinstance(command, _PIT_SUFFICES + _TWO_SIGNATURES) and author.at_least("supervisor")
    if not (_deals(table, author) or pit_business or isinstance(command, c.TakeTable | c.CallSupervisor)):
        raise Forbidden("Only the dealer at this table can do that.")
    return author


def approver_for(table: Table, command: c.Command, author: Person, context: Context) -> Approver | None:
    controls = table.settings.controls
    if isinstance(command, c.Confirm):
        return signature_for(seats_to_confirm(table, command), controls)
    if isinstance(command, c.CorrectRound):
        return (
            signature_for(changed_seats(correction_of(command, context, controls)), controls) or "supervisor"
        )
    if isinstance(command, c.CorrectCards | c.CorrectBets):
        # These confirm the seats that are ticked.
        return signature_for(ticked_seats(table), controls) or "supervisor"
    if isinstance(command, c.BetsByHand):
        # By hand, nothing would stop a blocked chip any more.
        problems = open_bets(table, context.felt).problems
        return "supervisor" if any(problem.kind == "blocked_chip" for problem in problems) else None
    if isinstance(command, _PIT_SUFFICES):
        role: Approver = "manager" if isinstance(command, c.ApproveRules) else "supervisor"
        # A supervisor who deals is a dealer, and does not oversee their own table.
        return None if author.at_least(role) and not _deals(table, author) else role
    return "supervisor" if isinstance(command, _TWO_SIGNATURES + _TRAY) else None


def require_approval(table: Table, role: Approver, author: Person, approver: Person | None) -> None:
    if approver is None:
        raise NeedsApproval(role, f"A {role} must approve this.")
    if approver.id == author.id:
        raise NeedsApproval(role, "Nobody approves their own act.")
    if not approver.at_least(role):
        raise NeedsApproval(role, f"{approver.name} is not a {role}.")
    if _deals(table, approver):
        raise NeedsApproval(role, "Whoever deals cannot approve at this table.")


def _deals(table: Table, person: Person) -> bool:
    return table.dealer is not None and table.dealer.id == person.id
