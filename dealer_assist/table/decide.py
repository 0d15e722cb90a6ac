"""From a request to its events, or to a `Refusal`."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

from dealer_assist.table import betting, corrections, dealing, irregularities, oversight, paying, shift
from dealer_assist.table import commands as c
from dealer_assist.table import events as e
from dealer_assist.table import readings as r
from dealer_assist.table.authority import approver_for, require_approval, require_standing
from dealer_assist.table.decision import Context, Decision, Request, Stale, require
from dealer_assist.table.progress import advance
from dealer_assist.table.state import Table

MAX_OPEN_ASKS = 10

_HANDLERS: dict[type, Callable[[Decision, Any], None]] = {
    c.Tap: betting.tap,
    c.EnterBets: betting.enter_bets,
    c.RepeatBets: betting.repeat_bets,
    c.BetsByHand: betting.bets_by_hand,
    c.AcceptBet: betting.accept_bet,
    r.ChipsCounted: betting.count_chips,
    r.CardsDrawn: dealing.draw_cards,
    r.CardMishap: dealing.card_mishap,
    c.AnswerDoubt: dealing.answer_doubt,
    c.EnterCard: dealing.enter_card,
    c.CardsByHand: dealing.cards_by_hand,
    c.CountStub: dealing.count_stub,
    r.PayoutsSeen: paying.see_payouts,
    c.Confirm: paying.confirm,
    c.OverridePayout: paying.override_payout,
    c.CardsDiffer: irregularities.cards_differ,
    c.ExposeCard: irregularities.expose_card,
    c.Resume: irregularities.resume,
    c.ReopenStep: irregularities.reopen_step,
    c.VoidRound: irregularities.void_round,
    c.CallSupervisor: irregularities.call_supervisor,
    c.ChangeDeck: irregularities.change_deck,
    c.CorrectCards: corrections.correct_cards,
    c.CorrectBets: corrections.correct_bets,
    c.CorrectRound: corrections.correct_round,
    c.MarkPaid: corrections.mark_paid,
    c.TakeTable: shift.take_table,
    c.OpenTable: shift.open_table,
    c.BuyIn: shift.buy_in,
    c.Fill: shift.move_chips,
    c.Credit: shift.move_chips,
    c.CloseTable: shift.close_table,
    r.Configure: shift.configure,
    r.Restate: shift.restate,
    c.ChangeLimits: shift.change_limits,
    c.ChangeGame: shift.change_game,
    c.ApproveRules: shift.approve_rules,
    r.RaiseAlert: oversight.raise_alert,
    c.Acknowledge: oversight.acknowledge,
    c.AddNote: oversight.annotate,
    c.MarkReviewed: oversight.annotate,
    r.Observe: oversight.observe,
}


def decide(table: Table, request: Request, context: Context) -> Decision:
    """The decision holds the events, and the table after them. With no events nothing has changed."""
    order = request.order
    decision = Decision(table, context, request.author, request.approver)
    if not isinstance(order, r.Reading):
        require_standing(table, order, request.author)
    if request.version is not None and request.version != table.version:
        raise Stale("The table has moved on. Look again.")

    # The time zone is itself a setting, so a new config comes before the day that follows from it.
    if isinstance(order, r.Configure):
        shift.configure(decision, order)
    _turn_day(decision, request.at_ms)
    if isinstance(order, r.Reading):
        _HANDLERS[type(order)](decision, order)
    elif isinstance(order, c.AnswerAsk):
        _answer(decision, order)
    else:
        _carry_out(decision, order, request.ask_pit)
    advance(decision)
    return decision


def _carry_out(decision: Decision, command: c.Command, ask_pit: bool = False) -> None:
    table = decision.table
    author = require_standing(table, command, decision.author)
    handler = _HANDLERS[type(command)]
    role = approver_for(table, command, author, decision.context)
    if role is None:
        decision.approver = None
    else:
        # A trial first, so that nobody is called over to approve what would be refused.
        handler(replace(decision, events=[]), command)
        if ask_pit and decision.approver is None:
            waiting = any(ask.command == command for ask in table.asks.values())
            require(not waiting, "The same request already waits for the pit.")
            require(len(table.asks) < MAX_OPEN_ASKS, "Too many requests wait for the pit already.")
            decision.emit(
                e.ApprovalAsked(id=table.last_id + 1, author=author, command=command, approver=role)
            )
            return
        require_approval(table, role, author, decision.approver)
        # Approved at the kiosk while it waited for the pit: it must not be approved twice.
        for ask in table.asks.values():
            if ask.command == command:
                decision.emit(e.ApprovalAnswered(id=ask.id, approved=True))
    handler(decision, command)


def _answer(decision: Decision, answer: c.AnswerAsk) -> None:
    require(answer.ask in decision.table.asks, "That request is no longer open.")
    ask = decision.table.asks[answer.ask]
    if answer.approve:
        decision.author, decision.approver = ask.author, decision.author
        _carry_out(decision, ask.command)
    if ask.id in decision.table.asks:
        decision.emit(e.ApprovalAnswered(id=ask.id, approved=answer.approve))


def _turn_day(decision: Decision, at_ms: int) -> None:
    """A round stays in the day it began in, and a clock set back does not reopen yesterday.

    A step back of more than a day is a wrong date being put right, and is followed.
    """
    table = decision.table
    if not table.round.begun:
        day = table.settings.gaming_day.of(at_ms)
        if day > table.day or day + timedelta(days=1) < table.day:
            decision.emit(e.DayBegan(day=day))
