"""A misread card or bet, put right by a new event, before or after confirmation."""

from collections import Counter
from collections.abc import Mapping

from dealer_assist.games import Deal, Result, Rules, SeatDeal, settle
from dealer_assist.games.deal_plan import deal_plan
from dealer_assist.games.settlement import cards_matter, wrong_sizes
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import TAMPERING, EndedRound
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.meter.claims import announce_prizes, revise
from dealer_assist.table.readings import MeterTold
from dealer_assist.table.refusals import Refusal, require
from dealer_assist.table.round.dealer_bets import tip_box_adjustments
from dealer_assist.table.round.dealing import check_deal, has_duplicate
from dealer_assist.table.round.paying import confirm_ticked_seats, payout_flags, seats_with_chips_moved
from dealer_assist.table.round.tax_forms import revise_tax_forms
from dealer_assist.table.shift.debts import book_debts
from dealer_assist.table.state import Table

_MENDED_BY_CARDS = ("cards_differ", "duplicate_card")


def can_correct_cards(table: Table) -> bool:
    round_ = table.round
    return bool(table.face_up) and not round_.closing and round_.trouble in (None, *_MENDED_BY_CARDS)


def can_correct_bets(table: Table) -> bool:
    return bool(table.round.stage) and table.phase not in ("closing", "stopped")


def can_add_or_remove(table: Table, seat: int) -> bool:
    """A device's cards go to the seats by their order, so none that is out may change hands."""
    round_ = table.round
    if table.cards_by_hand:
        return True
    if round_.revealed:
        return False
    plan = deal_plan(table.rules, table.settings.in_packets, tuple(sorted({*round_.seats} ^ {seat})))
    out = len(round_.drawn)
    # The deal is complete without this seat, so the dealer passed it over.
    passed_over = seat in round_.seats and out == sum(slot.drawn_at <= round_.stage for slot in plan)
    return passed_over or plan[:out] == table.plan[:out]


def correct_cards(decision: Decision, command: c.CorrectCards) -> None:
    round_ = decision.table.round
    require(command.cards.keys() <= decision.table.face_up.keys(), "card_not_turned")
    changed = {place: card for place, card in command.cards.items() if card != round_.cards[place]}
    require(changed, "no_card_changed")
    confirm_ticked_seats(decision)
    decision.emit(e.CardsCorrected(cards=changed, reason=command.reason))
    require(not has_duplicate(decision.table), "card_twice")
    if round_.trouble:
        decision.emit(e.RoundResumed(reason=command.reason))
        decision.close_alerts("round_stopped")


def correct_bets(decision: Decision, command: c.CorrectBets) -> None:
    table, seat = decision.table, command.seat
    before = table.round.bets(seat)
    bets, accepted = _corrected_bets(before, command.amounts, table.rules)
    require(bets != before, "no_bet_changed")
    require(bets or table.round.seats != (seat,), "last_seat")
    require((bets and before) or can_add_or_remove(table, seat), "seats_are_fixed")
    old = {stack.bet: stack for stack in table.round.locked if stack.seat == seat}
    stacks = []
    for bet in dict.fromkeys((*bets, *accepted)):
        stack = old.get(bet) or Stack(seat=seat, bet=bet, amount=0)
        if stack.amount != bets.get(bet, 0):
            stack = stack.model_copy(update={"amount": bets.get(bet, 0), "by_hand": True})
        stacks.append(stack.model_copy(update={"accepted": stack.accepted or bet in accepted}))
    confirm_ticked_seats(decision)
    require(bets or seat not in seats_with_chips_moved(decision.table), "seat_is_settled", seat=seat)
    decision.emit(e.BetsCorrected(seat=seat, stacks=tuple(stacks), reason=command.reason))
    for bet in {**before, **bets}:
        if before.get(bet) != bets.get(bet):
            decision.close_alerts(*TAMPERING, seat=seat, bet=bet)
    if not (bets and before):
        check_deal(decision)


def correct_round(decision: Decision, command: c.CorrectRound) -> None:
    past = decision.context.past_round(command.round)
    if past is None or past[0].result is None:
        raise Refusal("never_settled", round=command.round)
    record, rules = past
    deal = _corrected_deal(record, command, rules)
    require(deal != record.deal, "nothing_changed")
    revised, result = revise(decision, record, deal, rules)
    players = {seat: rated for seat, rated in record.players.items() if seat in result.nets}
    flags = {*record.flags, "corrected", *payout_flags(result, decision.table.settings.controls)}
    revised = revised.model_copy(
        update={"flags": tuple(sorted(flags)), "reason": command.reason, "players": players}
    )
    owed = revised.differences_from(record)
    decision.emit(e.RoundCorrected(record=revised, owed=owed))
    book_debts(decision, *tip_box_adjustments(decision.table, record.number, result, rules))
    _tell_the_pit(decision, record, result)


def hear_the_floor(decision: Decision, told: MeterTold) -> None:
    """An answer to a claim that has been answered or replaced changes nothing."""
    if not (claim := decision.table.open_claims.get(told.claim)):
        return
    decision.emit(e.MeterAnswered(round=claim.round, **told.model_dump()))
    table = decision.table
    if claim.round == table.round.number:
        if table.round.result:
            decision.emit(e.RoundSettled(result=settle(table.deal, table.rules)))
    elif past := decision.context.past_round(claim.round):
        record, rules = past
        revised, result = revise(
            decision, record, record.deal.model_copy(update={"meter": told.amount}), rules
        )
        flags = tuple(sorted({*record.flags, *payout_flags(result, table.settings.controls)}))
        decision.emit(
            e.RoundCorrected(record=revised.model_copy(update={"flags": flags}), owed={}, by_meter=True)
        )
        _tell_the_pit(decision, record, result)


def _tell_the_pit(decision: Decision, old: EndedRound, new: Result) -> None:
    """Of the slips and tax forms that a revision changes."""
    announce_prizes(decision, old.number, old.prizes, new.prizes)
    revise_tax_forms(decision, old.result.seats if old.result else (), new.seats, old.number)


def _corrected_deal(record: EndedRound, command: c.CorrectRound, rules: Rules) -> Deal:
    cards, layout = record.deal.by_place, rules.definition.layout
    dealt = {seat.seat: seat for seat in record.deal.seats}
    if command.seat and command.seat not in dealt:
        dealt[command.seat] = SeatDeal(seat=command.seat, cards=(), bets={})
        cards |= dict.fromkeys(layout.seat_places(command.seat))
    require(command.cards.keys() <= cards.keys(), "no_such_card")
    require(command.seat or not command.amounts, "which_seat")
    cards |= command.cards
    for known, times in Counter(filter(None, cards.values())).items():
        require(times == 1, "duplicate_card", card=known)
    card = cards.get
    seats = []
    for _, seat in sorted(dealt.items()):
        bets, accepted = seat.bets, seat.accepted
        if seat.seat == command.seat:
            bets, wrong = _corrected_bets(bets, command.amounts, rules)
            accepted = tuple(dict.fromkeys(accepted + wrong))
        own = tuple(map(card, layout.seat_places(seat.seat)))
        require(all(own) or not cards_matter(bets, rules), "cards_unknown", seat=seat.seat)
        if bets:
            seats.append(SeatDeal(seat=seat.seat, cards=own, bets=bets, accepted=accepted))
    require(seats, "last_seat")
    return Deal(
        board=tuple(map(card, layout.board_places)),
        house=tuple(map(card, layout.house_places)),
        seats=tuple(seats),
        meter=record.deal.meter,
    )


def _corrected_bets(
    bets: Mapping[str, int], amounts: Mapping[str, int], rules: Rules
) -> tuple[dict[str, int], tuple[str, ...]]:
    """The new bets, and those of them that stand only because a supervisor says so."""
    game = rules.definition
    require(amounts.keys() <= game.bet_named.keys(), "no_such_bet", name=game.title)
    corrected = {bet: amount for bet, amount in {**bets, **amounts}.items() if amount}
    require(game.ante in corrected or not corrected, "ante_needed")
    return corrected, tuple(wrong_sizes(corrected, game))
