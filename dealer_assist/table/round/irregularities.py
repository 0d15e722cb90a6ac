"""When a round goes wrong: stopping it, and the ways on."""

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.refusals import require
from dealer_assist.table.round.dealing import has_duplicate
from dealer_assist.table.round.paying import confirm_as_the_chips_lie, end_round, ticked_seats
from dealer_assist.table.state import Table


def can_resume(table: Table) -> bool:
    """Whether a supervisor may find that the round was stopped for nothing."""
    mendable = ("cards_differ", "extra_card", "board_card_exposed", "bad_stub", "called_misdeal")
    return table.round.trouble in mendable and not has_duplicate(table)


def can_reopen(table: Table) -> bool:
    round_ = table.round
    if (
        not round_.stage
        or round_.confirmed
        or round_.signed
        or table.phase in ("stopped", "closing", "doubt")
    ):
        return False
    if any(seat.paid or seat.outcome != "fold" for seat in ticked_seats(table)):
        return False
    # Once cards are out, other seats would change whose cards they are.
    return round_.stage > 1 or not (round_.drawn or round_.cards)


def cards_differ(decision: Decision, command: c.CardsDiffer) -> None:
    decision.stop("cards_differ", by_one_tap=True)


def call_misdeal(decision: Decision, command: c.CallMisdeal) -> None:
    decision.stop("called_misdeal", by_one_tap=True)


def take_back_stop(decision: Decision, command: c.TakeBackStop) -> None:
    decision.emit(e.RoundResumed(reason="", slip=True))
    decision.close_alerts("round_stopped", withdrawn=True)


def expose_card(decision: Decision, command: c.ExposeCard) -> None:
    table = decision.table
    if isinstance(command.holder, int):
        require(command.holder in table.round.seats, "seat_has_no_cards", seat=command.holder)
        decision.emit(e.CardExposed(holder=f"seat{command.holder}", reason=command.reason))
        decision.alert("player_card_exposed", command.holder, detail=command.reason)
    else:
        decision.emit(e.CardExposed(holder=command.holder, reason=command.reason))
        decision.stop("house_card_exposed" if command.holder == "house" else "board_card_exposed")


def resume(decision: Decision, command: c.Resume) -> None:
    decision.emit(e.RoundResumed(reason=command.reason))
    decision.close_alerts("round_stopped")


def reopen_step(decision: Decision, command: c.ReopenStep) -> None:
    decision.emit(e.StepReopened(reason=command.reason))


def void_round(decision: Decision, command: c.VoidRound) -> None:
    confirm_as_the_chips_lie(decision)
    decision.close_alerts("round_stopped")
    end_round(decision, None, command.reason)


def call_supervisor(decision: Decision, command: c.CallSupervisor) -> None:
    decision.alert("supervisor_called", detail=command.reason)


def change_deck(decision: Decision, command: c.ChangeDeck) -> None:
    decision.emit(e.DeckChanged(reason=command.reason))
