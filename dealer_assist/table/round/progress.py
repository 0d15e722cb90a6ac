"""What the table does by itself after every request."""

from dealer_assist.games import settle
from dealer_assist.games.settlement import settle_known
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.meter.claims import keep_claim, keep_stakes
from dealer_assist.table.round.betting import close_step
from dealer_assist.table.round.dealing import has_duplicate, turn_due_cards
from dealer_assist.table.round.paying import confirm_ticked_seats, end_if_all_confirmed


def advance(decision: Decision) -> None:
    while True:
        before = len(decision.events)
        _step(decision)
        if len(decision.events) == before:
            return


def _step(decision: Decision) -> None:
    keep_stakes(decision)
    table, round_ = decision.table, decision.table.round
    if round_.trouble or round_.doubts:
        return
    if round_.closing:
        if table.bets_by_hand or not table.open_spots:
            close_step(decision, ())
        return

    turn_due_cards(decision)
    table = decision.table
    phase = table.phase
    if has_duplicate(table):
        decision.stop("duplicate_card")
    elif phase == "counting" and not table.stub_is_due:
        _settle(decision)
    elif phase == "entering":
        _settle_known_seats(decision)
    elif phase == "paying":
        end_if_all_confirmed(decision)
    elif phase in ("betting", "deciding") and table.cards_to_draw < 0:
        _close_by_card(decision)


def _settle(decision: Decision) -> None:
    if decision.table.game.meter_bet:
        keep_claim(decision, settle_known(decision.table.deal, decision.table.rules))
    table = decision.table
    result = settle(table.deal, table.rules, meter_may_follow=True)
    confirm_ticked_seats(decision, unless=result.nets)
    decision.emit(e.RoundSettled(result=result))


def _settle_known_seats(decision: Decision) -> None:
    table, early = decision.table, decision.table.round.early
    if table.house_is_known and not table.stub_is_due:
        known = settle_known(table.deal, table.rules)
        new = {seat.seat for seat in known.seats if seat not in (early.seats if early else ())}
        if new or not early:
            confirm_ticked_seats(decision, unless=known.nets)
            decision.emit(e.SeatsSettled(result=known.only(new)))


def _close_by_card(decision: Decision) -> None:
    table = decision.table
    if table.round.closed_by_card or len(table.round.drawn) == table.round.drawn_at_reopening:
        return
    spots = set(table.open_spots)
    cutoff = tuple(stack for stack in decision.context.felt if stack.spot in spots and stack.amount)
    decision.emit(e.StepClosing(by_card=True, cutoff=None if table.bets_by_hand else cutoff))
    # Without readers nothing says that the dealer has finished entering bets, so the tap is still needed.
    if table.bets_by_hand and spots:
        decision.emit(e.StepHeld(problems=()))
