"""Who may give a command, and whose second signature it needs, by its row."""

from dealer_assist.table.commands import Command
from dealer_assist.table.format.people import Approver, Person
from dealer_assist.table.format.terms import Terms
from dealer_assist.table.refusals import Forbidden, NeedsApproval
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


def signer_for(table: Table, command: Command, author: Person, terms: Terms) -> Approver | None:
    row = row_of(command)
    for_the_money = table.settings.controls.signer_of(terms.weight)
    asked = (row.signer, for_the_money, "supervisor" if row.signed_if(table, terms) else None)
    role: Approver | None = "manager" if "manager" in asked else "supervisor" if any(asked) else None
    # A supervisor who deals is a dealer, and does not oversee their own table.
    oversees = not table.is_dealt_by(author) and author.id not in terms.dealt_by
    return None if role and row.by == "pit_or_signed" and author.at_least(role) and oversees else role


def signature_fault(
    table: Table, role: Approver, author: Person, approver: Person | None, terms: Terms
) -> NeedsApproval | None:
    if approver is None:
        return NeedsApproval(role, "needs_signature", role=role)
    if approver.id == author.id:
        return NeedsApproval(role, "own_act")
    if not approver.at_least(role):
        return NeedsApproval(role, "signer_too_low", name=approver.name, role=role)
    if table.is_dealt_by(approver):
        return NeedsApproval(role, "signer_deals")
    if approver.id in terms.dealt_by:
        return NeedsApproval(role, "dealt_the_round", name=approver.name)
    return None
