"""A jackpot on request: the bets that it takes, and what the player is told on the way to the cage."""

from dealer_assist.api import Prompt, TableView
from dealer_assist.practice.staff import ACCOUNTS, MANAGER
from dealer_assist.table.state import Table
from dealer_assist.wording.language import say

_MANAGER = next({"id": account.id, "pin": account.pin} for account in ACCOUNTS if account.id == MANAGER.id)


def least_bets(table: Table) -> dict[str, int]:
    """By spot: what it takes to play for the meter."""
    limits, bets = table.settings.limits, table.game.bets
    needed = (bet for bet in bets if bet.role in ("ante", "blind") or bet.meter)
    return {bet.spot: (limits.on(bet) or limits.ante).min for bet in needed}


def guidance(view: TableView, table: Table, stub: int) -> Prompt | None:
    """While a win is counted and signed for, and once its slip can be printed."""
    if table.deck_count_is_due:
        hint = say("The stub has {count} cards. Enter that on the kiosk, or press the button.", count=stub)
    elif awaits_signature(view):
        hint = say("Sign on the kiosk as {id}, PIN {pin}, or press the button.", **_MANAGER)
    elif view.phase == "betting" and table.last_record and table.last_record.prizes:
        hint = say(
            "Its slip is on the round's page in the pit console. "
            "See Accounts, and sign in as {id}, PIN {pin}.",
            **_MANAGER,
        )
        return Prompt(cue=say("The cage pays the jackpot"), details=(hint,))
    else:
        return None
    return Prompt(cue=view.prompt.cue, details=(hint,), tone="attention")


def awaits_signature(view: TableView) -> bool:
    return any(seat.payout and seat.payout.jackpot and seat.payout.signer for seat in view.felt.seats)
