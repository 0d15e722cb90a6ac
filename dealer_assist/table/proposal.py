"""A command tried out: what it would do, and who must sign that."""

from dataclasses import replace
from typing import NamedTuple

from dealer_assist.table.authority import require_standing, signer_for
from dealer_assist.table.commands import Command
from dealer_assist.table.decision import Decision
from dealer_assist.table.format.people import Approver, Person
from dealer_assist.table.format.terms import Terms
from dealer_assist.table.payable import require_payable
from dealer_assist.table.refusals import Refusal
from dealer_assist.table.rows import row_of
from dealer_assist.table.terms import terms_of


class Proposal(NamedTuple):
    command: Command
    author: Person
    outcome: Decision
    terms: Terms
    signer: Approver | None


def propose(decision: Decision, command: Command, by: Person | None) -> Proposal:
    """Changes nothing. Raises `Refusal`, so that nobody is called over to approve what would be refused."""
    table, row = decision.table, row_of(command)
    author = require_standing(table, command, by)
    if why := row.obstacle(table):
        raise Refusal(why)
    require_payable(decision, command)
    trial = replace(decision, author=author, events=[], granted=None)
    row.handler(trial, command)
    terms = terms_of(decision, trial)
    return Proposal(command, author, trial, terms, signer_for(table, command, author, terms))
