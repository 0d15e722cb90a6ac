"""Who may give a command, and whose second signature it needs, by its row."""

from dealer_assist.table.commands import Command
from dealer_assist.table.decision import Context
from dealer_assist.table.format.people import Approver, Person
from dealer_assist.table.refusals import Forbidden, NeedsApproval
from dealer_assist.table.round.paying import signature_for
from dealer_assist.table.rows import row_of
from dealer_assist.table.state import Table


def require_standing(table: Table, command: Command, author: Person | None) -> Person:
    by = row_of(command).by
    if author is None or not author.at_least("dealer"):
        raise Forbidden("auditor")
    of_the_pit = author.at_least("supervisor")
    if by == "pit" and not of_the_pit:
        raise Forbidden("role_only", role="supervisor")
    if not (by == "anyone" or table.is_dealt_by(author) or (of_the_pit and by != "dealer")):
        raise Forbidden("not_the_dealer")
    return author


def signer_for(table: Table, command: Command, author: Person, context: Context) -> Approver | None:
    row = row_of(command)
    for_the_money = signature_for(row.pays(table, command, context), table.settings.controls)
    asked = (row.signer, for_the_money, "supervisor" if row.signed_if(table, context) else None)
    role: Approver | None = "manager" if "manager" in asked else "supervisor" if any(asked) else None
    # A supervisor who deals is a dealer, and does not oversee their own table.
    if role and row.by == "pit_or_signed" and author.at_least(role) and not table.is_dealt_by(author):
        return None
    return role


def require_signature(table: Table, role: Approver, author: Person, approver: Person | None) -> None:
    if approver is None:
        raise NeedsApproval(role, "needs_signature", role=role)
    if approver.id == author.id:
        raise NeedsApproval(role, "own_act")
    if not approver.at_least(role):
        raise NeedsApproval(role, "signer_too_low", name=approver.name, role=role)
    if table.is_dealt_by(approver):
        raise NeedsApproval(role, "signer_deals")
