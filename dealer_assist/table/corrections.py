"""A misread card or bet, put right by a new event, before or after confirmation."""

from collections.abc import Mapping

from dealer_assist.games import Deal, Rules, SeatDeal, settle
from dealer_assist.games.settlement import SeatResult, wrong_sizes
from dealer_assist.model import InputError
from dealer_assist.poker import Card
from dealer_assist.table import commands as c
from dealer_assist.table import events as e
from dealer_assist.table.deal_plan import BOARD, HOUSE, seat_places
from dealer_assist.table.dealing import has_duplicate
from dealer_assist.table.decision import Context, Decision, Refusal, require
from dealer_assist.table.paying import confirm_ticked_seats, flag_tax_forms, payout_flags
from dealer_assist.table.records import EndedRound
from dealer_assist.table.settings import Controls
from dealer_assist.table.stacks import Stack
from dealer_assist.table.state import Table

_MENDED_BY_CARDS = ("cards_differ", "duplicate_card")


def can_correct_cards(table: Table) -> bool:
    round_ = table.round
    return bool(table.face_up) and not round_.closing and round_.trouble in (None, *_MENDED_BY_CARDS)


def can_correct_bets(table: Table) -> bool:
    return bool(table.round.stage) and table.phase not in ("closing", "stopped")


def cards_by_place(deal: Deal) -> dict[str, Card | None]:
    places = [*BOARD, *HOUSE, *(place for seat in deal.seats for place in seat_places(seat.seat))]
    cards = [*deal.board, *deal.house, *(card for seat in deal.seats for card in seat.cards)]
    return dict(zip(places, cards, strict=True))


def correct_cards(decision: Decision, command: c.CorrectCards) -> None:
    round_ = decision.table.round
    require(can_correct_cards(decision.table), "No card can be corrected now.")
    require(command.cards.keys() <= decision.table.face_up.keys(), "Only turned cards can be corrected.")
    changed = {place: card for place, card in command.cards.items() if card != round_.cards[place]}
    require(changed, "No card was changed.")
    confirm_ticked_seats(decision)
    decision.emit(e.CardsCorrected(cards=changed, reason=command.reason))
    require(not has_duplicate(decision.table), "One card would be on the table twice.")
    if round_.trouble:
        decision.emit(e.RoundResumed(reason=command.reason))


def correct_bets(decision: Decision, command: c.CorrectBets) -> None:
    table, seat = decision.table, command.seat
    require(can_correct_bets(table), "No bet can be corrected now.")
    require(seat in table.round.seats, f"Seat {seat} is not in this round.")
    before = table.round.bets(seat)
    bets, accepted = _corrected_bets(before, command.amounts, table.rules)
    require(bets != before, "No bet was changed.")
    old = {stack.bet: stack for stack in table.round.locked if stack.seat == seat}
    stacks = []
    for bet in dict.fromkeys((*bets, *accepted)):
        stack = old.get(bet) or Stack(seat=seat, bet=bet, amount=0)
        if stack.amount != bets.get(bet, 0):
            stack = stack.model_copy(update={"amount": bets.get(bet, 0), "by_hand": True})
        stacks.append(stack.model_copy(update={"accepted": stack.accepted or bet in accepted}))
    confirm_ticked_seats(decision)
    decision.emit(e.BetsCorrected(seat=seat, stacks=tuple(stacks), reason=command.reason))


def correct_round(decision: Decision, command: c.CorrectRound) -> None:
    decision.require_between_rounds("A confirmed round is corrected")
    table = decision.table
    # The difference is paid from the tray, so it must fall into a shift.
    require(table.tray or not table.settings.controls.count_tray, "Open the table first.")
    correction = correction_of(command, decision.context, table.settings.controls)
    decision.emit(correction)
    flag_tax_forms(decision, changed_seats(correction), command.round)


def mark_paid(decision: Decision, command: c.MarkPaid) -> None:
    require(decision.table.owed, "Nothing is owed.")
    decision.emit(e.DifferencesPaid(owed=decision.table.owed))


def changed_seats(correction: e.RoundCorrected) -> list[SeatResult]:
    seats = correction.record.result.seats if correction.record.result else ()
    return [seat for seat in seats if seat.seat in correction.owed]


def correction_of(command: c.CorrectRound, context: Context, controls: Controls) -> e.RoundCorrected:
    past = context.past_round(command.round)
    if past is None or past[0].result is None:
        raise Refusal(f"Round {command.round} was never settled.")
    record, rules = past
    deal = _corrected_deal(record, command, rules)
    require(deal != record.deal, "Nothing was changed.")
    try:
        result = settle(deal, rules)
    except InputError as error:
        raise Refusal(f"That round is not possible: {'; '.join(error.faults)}.") from None
    flags = tuple(sorted({*record.flags, "corrected", *payout_flags(result, controls)}))
    changes = {"deal": deal, "result": result, "flags": flags, "reason": command.reason}
    owed = {seat: net - record.nets[seat] for seat, net in result.nets.items() if net != record.nets[seat]}
    return e.RoundCorrected(
        record=record.model_copy(update=changes | {"revision": record.revision + 1}), owed=owed
    )


def _corrected_deal(record: EndedRound, command: c.CorrectRound, rules: Rules) -> Deal:
    cards = cards_by_place(record.deal)
    require(command.cards.keys() <= cards.keys(), "That round had no such card.")
    require(not command.amounts or command.seat in record.nets, "That seat was not in the round.")
    card = (cards | command.cards).get
    seats = []
    for seat in record.deal.seats:
        bets, accepted = seat.bets, seat.accepted
        if seat.seat == command.seat:
            bets, wrong = _corrected_bets(bets, command.amounts, rules)
            accepted = tuple(dict.fromkeys(accepted + wrong))
        own = tuple(map(card, seat_places(seat.seat)))
        seats.append(SeatDeal(seat=seat.seat, cards=own, bets=bets, accepted=accepted))
    return Deal(board=tuple(map(card, BOARD)), house=tuple(map(card, HOUSE)), seats=tuple(seats))


def _corrected_bets(
    bets: Mapping[str, int], amounts: Mapping[str, int], rules: Rules
) -> tuple[dict[str, int], tuple[str, ...]]:
    """The new bets, and those of them that stand only because a supervisor says so."""
    game = rules.definition
    require(amounts.keys() <= game.bet_named.keys(), f"{game.title} has no such bet.")
    corrected = {bet: amount for bet, amount in {**bets, **amounts}.items() if amount}
    require(game.ante in corrected, "A seat with cards needs an Ante.")
    return corrected, tuple(wrong_sizes(corrected, game))
