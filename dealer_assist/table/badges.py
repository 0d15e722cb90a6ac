"""Which acts need the PIN beside a badge."""

from dealer_assist.table.commands import Command
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.terms import Terms
from dealer_assist.table.rows import row_of
from dealer_assist.table.state import Table

# What is not named here counts as money, so terms that are added later are safe from the start.
_IDLE_TERMS = {"dealt_by", "alerts", "changes"}
_IDLE_CHANGES = {"dealer", "game", "day", "ante_min", "ante_max", "side_min", "side_max", "rated"}


def moves_money(command: Command, terms: Terms) -> bool:
    """So does whatever decides a round in play or a count, and whatever only a manager signs."""
    row = row_of(command)
    return (
        row.bound_to != "nothing"
        or row.signer == "manager"
        or any(value for name, value in terms if name not in _IDLE_TERMS)
        or any(change.what not in _IDLE_CHANGES for change in terms.changes)
    )


def signature_needs_pin(table: Table, command: Command, terms: Terms) -> bool:
    return ("money" if moves_money(command, terms) else "other") in table.settings.controls.pin_with_badge


def sign_in_needs_pin(table: Table, person: Person) -> bool:
    """Any but a dealer's opens the console's work too, such as approvals and accounts."""
    return "sign_in" in table.settings.controls.pin_with_badge or person.role != "dealer"
