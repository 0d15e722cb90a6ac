"""When a round goes wrong: stopping it, and the ways on."""

from dealer_assist.table import commands as c
from dealer_assist.table import events as e
from dealer_assist.table.dealing import has_duplicate
from dealer_assist.table.decision import Decision, require
from dealer_assist.table.paying import confirm_ticked_seats, end_round, ticked_seats
from dealer_assist.table.state import Table


def can_resume(table: Table) -> bool:
    """Whether a supervisor may find that the round was stopped for nothing."""
    mendable = ("cards_differ", "extra_card", "board_card_exposed", "bad_stub")
    return table.round.trouble in mendable and not has_duplicate(table)


def can_reopen(table: Table) -> bool:
    round_ = table.round
    if not round_.stage or round_.confirmed or table.phase in ("stopped", "closing", "doubt"):
        return False
    if any(seat.paid or seat.outcome != "fold" for seat in ticked_seats(table)):
        return False
    # Once cards are out, other seats would change whose cards they are.
    return round_.stage > 1 or not (round_.drawn or round_.cards)


def cards_differ(decision: Decision, command: c.CardsDiffer) -> None:
    require(decision.table.round.cards and not decision.table.round.trouble, "No turned card is in play.")
    decision.stop("cards_differ")


def expose_card(decision: Decision, command: c.ExposeCard) -> None:
    table = decision.table
    require(table.round.stage and not table.showdown, "No card is face down now.")
    if isinstance(command.holder, int):
        require(command.holder in table.round.seats, f"Seat {command.holder} has no cards.")
        decision.emit(e.CardExposed(holder=f"seat{command.holder}", reason=command.reason))
        decision.alert("player_card_exposed", command.holder, detail=command.reason)
    else:
        decision.emit(e.CardExposed(holder=command.holder, reason=command.reason))
        decision.stop("house_card_exposed" if command.holder == "house" else "board_card_exposed")


def resume(decision: Decision, command: c.Resume) -> None:
    require(can_resume(decision.table), "This round cannot simply go on.")
    decision.emit(e.RoundResumed(reason=command.reason))


def reopen_step(decision: Decision, command: c.ReopenStep) -> None:
    require(can_reopen(decision.table), "There is no tap to take back.")
    decision.emit(e.StepReopened(reason=command.reason))


def void_round(decision: Decision, command: c.VoidRound) -> None:
    require(decision.table.round.begun, "No round is in play.")
    confirm_ticked_seats(decision)
    end_round(decision, None, command.reason)


def call_supervisor(decision: Decision, command: c.CallSupervisor) -> None:
    decision.alert("supervisor_called", detail=command.reason)


def change_deck(decision: Decision, command: c.ChangeDeck) -> None:
    decision.require_between_rounds("The deck changes")
    decision.emit(e.DeckChanged(reason=command.reason))
