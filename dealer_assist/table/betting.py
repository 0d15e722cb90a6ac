"""Closing a step, and the bets that the readers cannot give."""

from collections.abc import Sequence

from dealer_assist.table import commands as c
from dealer_assist.table import events as e
from dealer_assist.table.bet_checks import open_bets
from dealer_assist.table.dealing import check_deal
from dealer_assist.table.decision import Decision, require
from dealer_assist.table.readings import ChipsCounted
from dealer_assist.table.stacks import BetSpot, Problem, Stack
from dealer_assist.table.state import Phase, Table

# Players bet as soon as they see their cards, also while others are still dealt or entered.
BETS_OPEN: tuple[Phase, ...] = ("betting", "dealing", "entering", "deciding")

BLOCKERS = {
    "rules": "These rules may give the player an edge. A manager must approve them.",
    "deck": "This deck has left play. Change the deck.",
    "card_device": "The card device is not ready.",
}


def blocker(table: Table) -> str | None:
    """What keeps a round from starting, as a key of `BLOCKERS`."""
    if table.round.stage:
        return None
    if table.favours_player and table.rules.fingerprint not in table.approved_rules:
        return "rules"
    if table.deck_is_bad:
        return "deck"
    if not table.cards_by_hand and any(fault.reads == "cards" for fault in table.faults.values()):
        return "card_device"
    return None


def tap(decision: Decision, command: c.Tap) -> None:
    decision.require_phase("betting", "deciding")
    blocked = blocker(decision.table)
    require(not blocked, BLOCKERS.get(blocked or "", ""))
    decision.emit(e.StepClosing(folds=command.folds))


def count_chips(decision: Decision, reading: ChipsCounted) -> None:
    decision.require_phase("closing")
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
        check_deal(decision)


def enter_bets(decision: Decision, command: c.EnterBets) -> None:
    require(command.amounts, "Enter at least one bet.")
    for bet in command.amounts:
        _require_open(decision, command.seat, bet)
    amounts = command.amounts
    stacks = tuple(Stack(seat=command.seat, bet=bet, amount=amounts[bet], by_hand=True) for bet in amounts)
    decision.emit(e.BetsEntered(stacks=stacks))


def repeat_bets(decision: Decision, command: c.RepeatBets) -> None:
    decision.require_phase("betting")
    require(decision.table.bets_by_hand, "The readers count the bets at this table.")
    require(decision.table.last_bets, "There are no earlier bets to repeat.")
    decision.emit(e.BetsEntered(stacks=decision.table.last_bets, replace_all=True))


def bets_by_hand(decision: Decision, command: c.BetsByHand) -> None:
    table = decision.table
    decision.require_phase(*BETS_OPEN, "closing")
    require(not table.bets_by_hand, "Bets are entered by hand already.")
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
    is_blind = decision.table.game.bet_named[command.bet].spot == "blind"
    require(command.amount or is_blind, "There is no bet to accept.")
    stack = Stack(seat=command.seat, bet=command.bet, amount=command.amount, accepted=True)
    decision.emit(e.BetAccepted(stack=stack, reason=command.reason))


def _require_open(decision: Decision, seat: int, bet: str) -> None:
    decision.require_phase(*BETS_OPEN)
    require(BetSpot(seat, bet) in decision.table.open_spots, f"Seat {seat} has no such bet open.")
