"""From a request to its events, or to a `Refusal`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dealer_assist.table import readings as r
from dealer_assist.table.authority import require_signature, require_standing, signer_for
from dealer_assist.table.commands import Command
from dealer_assist.table.decision import Context, Decision, Request
from dealer_assist.table.format import events as e
from dealer_assist.table.refusals import Refusal, Stale, require
from dealer_assist.table.round import betting, dealing, paying
from dealer_assist.table.round.progress import advance
from dealer_assist.table.rows import parse_command, row_of
from dealer_assist.table.shift import oversight, set_up
from dealer_assist.table.state import Table

MAX_OPEN_ASKS = 10

_READINGS: dict[type[r.Reading], Callable[[Decision, Any], None]] = {
    r.ChipsCounted: betting.count_chips,
    r.CardsDrawn: dealing.draw_cards,
    r.CardMishap: dealing.card_mishap,
    r.PayoutsSeen: paying.see_payouts,
    r.Configure: set_up.configure,
    r.Restate: set_up.restate,
    r.RaiseAlert: oversight.raise_alert,
    r.Observe: oversight.observe,
}


def decide(table: Table, request: Request, context: Context) -> Decision:
    """The decision holds the events, and the table after them. With no events nothing has changed."""
    order = request.order
    decision = Decision(table, context, request.author, request.approver)
    if isinstance(order, Command):
        require_standing(table, order, request.author)
    if request.version is not None and request.version != table.version:
        raise Stale("moved_on")
    # The time zone is itself a setting, so a new config comes before the day that follows from it.
    if isinstance(order, r.Configure):
        set_up.configure(decision, order)
    set_up.turn_day(decision, request.at_ms)
    if isinstance(order, Command):
        _carry_out(decision, order, request.ask_pit)
    else:
        _READINGS[type(order)](decision, order)
    if ask := decision.granted:
        _carry_out_request(decision, ask)
    advance(decision)
    return decision


def command_in(ask: e.ApprovalAsked) -> Command | None:
    """None if this release would not take it."""
    try:
        return parse_command(ask.command)
    except ValueError:
        return None


def _carry_out(decision: Decision, command: Command, ask_pit: bool) -> None:
    table, row = decision.table, row_of(command)
    author = require_standing(table, command, decision.author)
    if why := row.obstacle(table):
        raise Refusal(why)
    role = signer_for(table, command, author, decision.context)
    if role is None:
        decision.approver = None
    else:
        # A trial first, so that nobody is called over to approve what would be refused.
        row.handler(replace(decision, events=[]), command)
        waiting = [ask for ask in table.asks.values() if command_in(ask) == command]
        if ask_pit and decision.approver is None:
            require(not waiting, "already_asked")
            require(len(table.asks) < MAX_OPEN_ASKS, "too_many_asks")
            sent, lapses = command.model_dump(mode="json"), row.bound_to != "nothing"
            decision.emit(
                e.ApprovalAsked(
                    id=table.last_id + 1, author=author, command=sent, approver=role, lapses=lapses
                )
            )
            return
        require_signature(table, role, author, decision.approver)
        # Approved at the kiosk while it waited for the pit: it must not be approved twice.
        for ask in waiting:
            decision.emit(e.ApprovalAnswered(id=ask.id, approved=True))
    row.handler(decision, command)


def _carry_out_request(decision: Decision, ask: e.ApprovalAsked) -> None:
    """In its author's name, signed by whoever answered."""
    command = command_in(ask)
    if command is None:
        raise Refusal("unknown_command")
    decision.author, decision.approver = ask.author, decision.author
    _carry_out(decision, command, ask_pit=False)
    if ask.id in decision.table.asks:
        decision.emit(e.ApprovalAnswered(id=ask.id, approved=True))
