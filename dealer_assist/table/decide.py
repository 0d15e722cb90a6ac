"""From a request to its events, or to a `Refusal`."""

from collections.abc import Callable
from typing import Any

from dealer_assist.table import readings as r
from dealer_assist.table.asks import ask_the_pit, asks_for, review_asks, standing_of
from dealer_assist.table.authority import require_standing, signature_fault
from dealer_assist.table.badges import signature_needs_pin
from dealer_assist.table.commands import AnswerAsk, Command, SittingCommand
from dealer_assist.table.decision import Context, Decision, Request
from dealer_assist.table.format import events as e
from dealer_assist.table.format.people import Approver
from dealer_assist.table.format.registries import BadgeUse
from dealer_assist.table.meter import ledger
from dealer_assist.table.proposal import Proposal, propose
from dealer_assist.table.refusals import NeedsApproval, ReadBack, Refusal, Shown, Stale
from dealer_assist.table.round import betting, corrections, dealing, paying
from dealer_assist.table.round.progress import advance
from dealer_assist.table.shift import oversight, set_up
from dealer_assist.table.shift.debts import book_debts
from dealer_assist.table.sittings import commands as sittings
from dealer_assist.table.sittings.bars import see_card
from dealer_assist.table.state import Table

_READINGS: dict[type[r.Reading], Callable[[Decision, Any], None]] = {
    r.Rewound: lambda decision, reading: decision.stop("rewound"),
    r.ChipsCounted: betting.count_chips,
    r.CardsDrawn: dealing.draw_cards,
    r.CardMishap: dealing.card_mishap,
    r.PayoutsSeen: paying.see_payouts,
    r.MeterTold: corrections.hear_the_floor,
    r.MeterReported: ledger.book_report,
    r.SeatedElsewhere: sittings.follow_player,
    r.CardShown: see_card,
    r.Configure: set_up.configure,
    r.Restate: set_up.restate,
    r.RaiseAlert: oversight.raise_alert,
    r.Observe: oversight.observe,
    r.Review: lambda decision, reading: None,  # Every decision ends with one.
}


def decide(table: Table, request: Request, context: Context) -> Decision:
    """The decision holds the events, and the table after them. With no events nothing has changed."""
    order = request.order
    decision = Decision(table, context, request.at_ms, request.author, request.approver)
    if isinstance(order, Command):
        require_standing(table, order, request.author)
    if request.version not in (None, table.version) and not isinstance(order, SittingCommand):
        raise Stale("moved_on")
    # The time zone is itself a setting, so a new config comes before the day that follows from it.
    if isinstance(order, r.Configure):
        set_up.configure(decision, order)
    set_up.turn_day(decision)
    book_debts(decision)  # Any that a journal of format 1 has left.
    sittings.close_idle_sittings(decision)
    if isinstance(order, Command):
        _carry_out(decision, propose(decision, order, request.author), request)
    else:
        _READINGS[type(order)](decision, order)
    advance(decision)
    review_asks(decision, table)
    return decision


def _carry_out(decision: Decision, proposal: Proposal, request: Request) -> None:
    terms, signer, outcome = proposal.terms, proposal.signer, proposal.outcome
    if terms.unlikely and request.read_back and request.seen != terms.digest:
        shown = Shown(terms, decision.table.rules)
        raise ReadBack("count_again", shown) if terms.closing else ReadBack("read_back", shown)
    if outcome.granted:
        _grant(decision, outcome.granted)
    elif signer is None:
        decision.table, decision.approver = outcome.table, None
        decision.events += outcome.events
    elif request.ask_pit and decision.approver is None:
        ask_the_pit(decision, proposal, signer)
    else:
        _sign(decision, proposal, signer, request.seen, request.badge)


def _grant(decision: Decision, answer: AnswerAsk) -> None:
    """In its author's name, signed by whoever answered."""
    ask = decision.table.asks[answer.ask]
    proposal = standing_of(ask, decision, decision.table)
    if not isinstance(proposal, Proposal) or not proposal.signer:
        raise Refusal("ask_not_open")
    decision.author, decision.approver = ask.author, decision.author
    _sign(decision, proposal, proposal.signer, answer.seen or (ask.terms.digest if ask.terms else ""))


def _sign(
    decision: Decision, proposal: Proposal, signer: Approver, seen: str, badge: BadgeUse | None = None
) -> None:
    table, terms = decision.table, proposal.terms
    fault = signature_fault(table, signer, proposal.author, decision.approver, terms)
    if not fault and seen not in ("", terms.digest):
        fault = NeedsApproval(signer, "terms_changed")
    if not fault and badge and badge.alone and signature_needs_pin(table, proposal.command, terms):
        fault = NeedsApproval(signer, "pin_needed")
    if fault:
        fault.shown = Shown(terms, table.rules)
        raise fault
    if badge:
        decision.emit(e.SignedByBadge(badge=badge))
    # Also where it was signed at the kiosk while it waited for the pit: it must not be approved twice.
    for ask in asks_for(table, proposal):
        decision.emit(e.ApprovalAnswered(id=ask.id, approved=True, by=decision.approver))
    for event in proposal.outcome.events:
        decision.emit(event)
