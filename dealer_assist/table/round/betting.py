"""Closing a step, and the bets that the readers cannot give."""

from collections.abc import Sequence

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.stacks import BetSpot, Problem, Stack
from dealer_assist.table.readings import ChipsCounted
from dealer_assist.table.refusals import Why, require
from dealer_assist.table.round.bet_checks import open_bets
from dealer_assist.table.round.chip_questions import answer_to, unasked
from dealer_assist.table.round.dealing import check_deal
from dealer_assist.table.sittings.commands import resume_those_who_bet
from dealer_assist.table.state import Table


def blocker(table: Table) -> Why | None:
    """What keeps a round from starting."""
    if table.round.stage:
        return None
    if table.favours_player and table.rules.fingerprint not in table.approved_rules:
        return "rules_not_approved"
    if table.deck_is_bad:
        return "deck_left_play"
    if not table.cards_by_hand and any(fault.reads == "cards" for fault in table.faults.values()):
        return "card_device_down"
    return None


def tap(decision: Decision, command: c.Tap) -> None:
    answer = answer_to(decision.table, decision.context.felt, command.answer)
    decision.emit(e.StepClosing(folds=command.folds, answer=answer))


def count_chips(decision: Decision, reading: ChipsCounted) -> None:
    require(decision.table.phase == "closing", "wrong_step")
    # It comes first, since a chip in doubt can be the cause of any other problem.
    if doubts := unasked(decision.table, reading.doubts):
        decision.emit(e.StepHeld(problems=doubts))
    else:
        close_step(decision, reading.stacks)


def close_step(decision: Decision, felt: Sequence[Stack]) -> None:
    table = decision.table
    stacks, problems, folds = open_bets(table, felt)
    # Nobody is folded unless the dealer saw it on the screen first.
    problems = problems or tuple(
        Problem(kind="unseen_fold", seat=seat, bet=table.game.play)
        for seat in folds
        if seat not in table.round.folds_shown
    )
    if problems or blocker(table):
        decision.emit(e.StepHeld(problems=problems))
        return
    decision.emit(e.BetsLocked(stacks=stacks, folds=folds))
    seen = {stack.spot for stack in felt if stack.amount}
    for entered in () if table.bets_by_hand else table.round.entered:
        if entered.amount or entered.spot in seen:
            decision.alert("bets_by_hand", entered.seat, entered.bet, entered.amount)
    if not table.round.stage:
        resume_those_who_bet(decision)
        check_deal(decision)


def enter_bets(decision: Decision, command: c.EnterBets) -> None:
    require(command.amounts, "no_bet_entered")
    for bet in command.amounts:
        _require_open(decision, command.seat, bet)
    amounts = command.amounts
    stacks = tuple(Stack(seat=command.seat, bet=bet, amount=amounts[bet], by_hand=True) for bet in amounts)
    decision.emit(e.BetsEntered(stacks=stacks))


def bets_to_repeat(table: Table) -> tuple[Stack, ...]:
    """A seat that the dealer has just cleared stays clear."""
    entered = {stack.seat for stack in table.round.entered}
    return tuple(stack for stack in table.last_bets if stack.seat not in entered)


def repeat_bets(decision: Decision, command: c.RepeatBets) -> None:
    decision.emit(e.BetsEntered(stacks=bets_to_repeat(decision.table)))


def bets_by_hand(decision: Decision, command: c.BetsByHand) -> None:
    table = decision.table
    if table.round.closing:
        decision.emit(e.StepHeld(problems=()))
    # What the working readers see is kept, so the dealer enters only the rest.
    kept = open_bets(table, decision.context.felt).stacks
    decision.emit(e.WentByHand(what="bets"))
    if kept:
        decision.emit(
            e.BetsEntered(stacks=tuple(stack.model_copy(update={"by_hand": True}) for stack in kept))
        )
    decision.alert("bets_by_hand")


def accept_bet(decision: Decision, command: c.AcceptBet) -> None:
    _require_open(decision, command.seat, command.bet)
    is_blind = decision.table.game.bet_named[command.bet].role == "blind"
    require(command.amount or is_blind, "no_bet_to_accept")
    stack = Stack(seat=command.seat, bet=command.bet, amount=command.amount, accepted=True)
    decision.emit(e.BetAccepted(stack=stack, reason=command.reason))
    decision.close_alerts("blocked_chip", "unknown_chip", seat=command.seat, bet=command.bet)


def _require_open(decision: Decision, seat: int, bet: str) -> None:
    require(BetSpot(seat, bet) in decision.table.open_spots, "bet_not_open", seat=seat)
