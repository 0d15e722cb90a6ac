"""From the result on screen to the ended round."""

from collections.abc import Iterable, Mapping
from functools import lru_cache, partial

from dealer_assist.core.money import MoneyError
from dealer_assist.games.results import Result, SeatResult
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import WrongPayout
from dealer_assist.table.format.records import TIP_BOX, Debt, EndedRound, Flag
from dealer_assist.table.format.stacks import BetSpot, PayoutCheck, Stack
from dealer_assist.table.format.terms import Payout
from dealer_assist.table.meter.claims import announce_prizes, keep_claim, keep_stakes
from dealer_assist.table.readings import PayoutsSeen
from dealer_assist.table.refusals import require
from dealer_assist.table.round.dealer_bets import dealer_nets, dealer_results
from dealer_assist.table.round.dealing import reveal_the_rest
from dealer_assist.table.round.tax_forms import flag_tax_forms, taxable
from dealer_assist.table.settings import Controls
from dealer_assist.table.shift.debts import book_debts
from dealer_assist.table.state import Table

_payout = lru_cache(maxsize=64)(Payout)  # One view asks for each seat's seven times.


def payout_flags(result: Result, controls: Controls) -> set[Flag]:
    flags: set[Flag] = {"large_payout"} if any(controls.signer_of(s.paid) for s in result.seats) else set()
    if result.prizes:
        flags |= {"jackpot", "large_payout"}
    return flags | {"tax"} if any(taxable(seat, controls) for seat in result.seats) else flags


def payout_of(table: Table, seat: SeatResult) -> Payout:
    """What confirming the seat releases."""
    before, jackpot = table.round.confirmed.get(seat.seat), table.game.meter_bet and seat.jackpot
    difference = None if before is None else seat.net - before
    return _payout(
        seat=seat.seat,
        paid=seat.paid,
        for_dealer=sum([max(net, 0) for _, net in dealer_results(table, seat)]),
        difference=difference,
        from_meter=jackpot.from_meter if jackpot else 0,
        late_extra=_late_extra(table, seat, difference) if difference else "",
    )


def _late_extra(table: Table, seat: SeatResult, difference: int) -> str:
    """Short of a correction, only another seat's cards can change what a settled seat gets."""
    for bet in seat.bets:
        extra = table.game.bet_named[bet.bet].extra
        only_cause = "corrected" not in table.round.flags or difference == bet.extra
        if extra and extra.paid_for == "another_seat" and only_cause:
            return extra.label
    return ""


def large_payouts(table: Table, seats: Iterable[SeatResult]) -> tuple[Payout, ...]:
    """Those that still need a signature. One holds for the amounts that were signed for."""
    payouts = (payout_of(table, seat) for seat in seats)
    large = (payout for payout in payouts if table.settings.controls.signer_of(payout.weight))
    return tuple(payout for payout in large if table.round.signed.get(payout.seat) != payout)


def sign_payout(decision: Decision, command: c.SignPayout) -> None:
    payouts = signed_together(decision.table, command.seat)
    require(payouts, "nothing_to_sign", seat=command.seat)
    _require_verified(decision.table, command.seat)
    for payout in payouts:
        decision.emit(e.PayoutSigned(payout=payout))


def signed_together(table: Table, seat: int) -> tuple[Payout, ...]:
    """The seat's large payout, and then those that rest on the same hand and need no higher signer."""
    own, linked = large_payouts(table, unconfirmed_seats(table, seat)), envy_and_its_cause(table)
    if not own or seat not in linked:
        return own
    others = linked - {seat, *unverified_seats(table)}
    payouts = large_payouts(table, (each for each in unconfirmed_seats(table) if each.seat in others))
    signer_of = table.settings.controls.signer_of
    return own + tuple(
        each for each in payouts if signer_of(each.weight) in (signer_of(own[0].weight), "supervisor")
    )


def envy_and_its_cause(table: Table) -> set[int]:
    """The seats that are paid on another's hand, and those that win a share of the meter."""
    shown, bets = table.round.shown, table.game.bet_named
    return {
        seat.seat
        for seat in (shown.seats if shown else ())
        for bet in seat.bets
        if seat.jackpot or (bet.extra and (extra := bets[bet.bet].extra) and extra.paid_for == "another_seat")
    }


def unverified_seats(table: Table) -> tuple[int, ...]:
    """Winners that nobody can sign for until every card is in and the deck is counted."""
    return () if table.round.result and table.round.stub_counted else table.jackpot_seats


def _require_verified(table: Table, seat: int) -> None:
    if seat in table.jackpot_seats:
        require(table.round.result, "enter_all_cards", seat=seat)
        require(table.round.stub_counted, "count_the_deck", seat=seat)


def only_large_wins_remain(table: Table) -> bool:
    return len(large_payouts(table, unconfirmed_seats(table))) == len(table.unconfirmed)


def unconfirmed_seats(table: Table, only: int | None = None) -> list[SeatResult]:
    shown, due = table.round.shown, table.unconfirmed
    return [seat for seat in (shown.seats if shown else ()) if only in (None, seat.seat) and seat.seat in due]


def holds_round(table: Table, seat: int) -> bool:
    check = table.round.checks.get(seat)
    wrong = check is not None and check.wrong and seat not in table.round.overridden
    return wrong and table.settings.controls.hold_wrong_payout


def see_payouts(decision: Decision, reading: PayoutsSeen) -> None:
    require(decision.table.is_paying, "wrong_step")
    for check in reading.checks:
        table = decision.table
        if (seats := unconfirmed_seats(table, check.seat)) and check != table.round.checks.get(check.seat):
            decision.emit(e.PayoutChecked(check=check))
            if (
                seats[0].paid
                and check.verdict != "unverified"
                and check.difference >= 0
                and large_payouts(table, seats)
            ):
                decision.alert("paid_unsigned", check.seat, amount=seats[0].paid)
            if check.wrong:
                decision.alert(
                    "wrong_payout",
                    check.seat,
                    amount=check.difference,
                    cause=WrongPayout(verdict=check.verdict),
                )


def seen_unpaid(table: Table, felt: Iterable[Stack], checks: Iterable[PayoutCheck]) -> tuple[int, ...]:
    """Of the seats with these fresh checks, those that a confirm would pass over or raise an alarm for."""
    round_, lying = table.round, {stack.spot: stack.amount for stack in felt}

    def is_unpaid(check: PayoutCheck, seat: SeatResult) -> bool:
        ticked = seat in ticked_seats(table) and not check.wrong
        if ticked or holds_round(table, seat.seat) or seat.seat in round_.confirmed:
            return False
        on_felt = {BetSpot(seat.seat, bet.bet): 0 if bet.collected else bet.stake for bet in seat.bets}
        untouched = on_felt.items() <= lying.items()
        let_through = check.wrong and not table.settings.controls.hold_wrong_payout
        return let_through or (untouched and bool(seat.paid or seat.to_take))

    pairs = ((check, seat) for check in checks for seat in unconfirmed_seats(table, check.seat))
    return tuple(sorted(seat.seat for check, seat in pairs if is_unpaid(check, seat)))


def confirm(decision: Decision, command: c.Confirm) -> None:
    table = decision.table
    seats = unconfirmed_seats(table, command.seat)
    require(seats, "nothing_to_confirm", seat=command.seat or 0)
    for seat in seats:
        require(not holds_round(table, seat.seat), "not_paid_right", seat=seat.seat)
        _require_verified(table, seat.seat)
    _confirm(decision, seats)


def defer_wins(decision: Decision, command: c.DeferWins) -> None:
    """The losing bets are taken and the stakes returned. It ends the round, so that no void can follow."""
    table, seats = decision.table, unconfirmed_seats(decision.table)
    payouts, number = large_payouts(table, seats), table.round.number
    debt = partial(Debt, round=number, currency=table.settings.currency)
    owed = {each.seat: each.paid if each.difference is None else each.difference for each in payouts}
    debts = [
        debt(seat=seat, amount=due, cause="win" if due > 0 else "correction")
        for seat, due in owed.items()
        if due
    ]
    if tips := sum(each.for_dealer for each in payouts):
        bets = tuple(stack for stack in table.round.dealer_bets if stack.seat in owed)
        debts.append(debt(seat=TIP_BOX, amount=tips, cause="win", bets=bets))
    for win in (each for each in debts if each.cause == "win"):
        decision.alert("win_owed", win.seat or None, amount=win.amount, detail=command.reason)
    if debts:
        decision.emit(e.DebtsBooked(debts=tuple(debts)))
    _settle_dealer_bets(decision, seats)
    decision.emit(e.SeatsConfirmed(nets={seat.seat: seat.net for seat in seats}, owed=True))


def ticked_seats(table: Table) -> list[SeatResult]:
    """Seats that the readers saw settled, and that the dealer has not confirmed yet."""
    right = {seat for seat, check in table.round.checks.items() if check.verdict == "right"}
    return [seat for seat in unconfirmed_seats(table) if seat.seat in right] if right else []


def seats_with_chips_moved(table: Table) -> set[int]:
    """Or cleared to move by a signature."""
    round_ = table.round
    # The readers tick a push at once, since nothing is to move.
    ticked = (seat.seat for seat in ticked_seats(table) if seat.paid or seat.to_take)
    seen = (*ticked, *(seat for seat, check in round_.checks.items() if check.wrong))
    return {*round_.confirmed, *round_.signed, *round_.overridden, *seen}


def confirm_ticked_seats(decision: Decision, unless: Mapping[int, int] | None = None) -> None:
    """Before a result is dropped: their chips have moved, so only a difference may move again.

    `unless` are the nets that are about to be shown. A seat whose net stays is left alone.
    """
    if seats := [seat for seat in ticked_seats(decision.table) if seat.net != (unless or {}).get(seat.seat)]:
        _confirm(decision, seats)


def confirm_as_the_chips_lie(decision: Decision) -> None:
    """Before a void: a wrong payout has moved chips too, and they must go back."""
    confirm_ticked_seats(decision)
    table = decision.table
    checks = {seat: check for seat, check in table.round.checks.items() if check.wrong}
    nets = {
        seat.seat: seat.net + checks[seat.seat].difference * (seat.seat not in table.round.overridden)
        for seat in unconfirmed_seats(table)
        if seat.seat in checks
    }
    if nets:
        decision.emit(e.SeatsConfirmed(nets=nets))


def _confirm(decision: Decision, seats: list[SeatResult]) -> None:
    table = decision.table
    _settle_dealer_bets(decision, seats)
    seen = {seat for seat, check in table.round.checks.items() if check.verdict != "unverified"}
    unverified = () if table.bets_by_hand else tuple(seat.seat for seat in seats if seat.seat not in seen)
    decision.emit(e.SeatsConfirmed(nets={seat.seat: seat.net for seat in seats}, unverified=unverified))


def _settle_dealer_bets(decision: Decision, seats: list[SeatResult]) -> None:
    if nets := dealer_nets(decision.table, seats):
        decision.emit(e.DealerBetsSettled(nets=nets))


def override_payout(decision: Decision, command: c.OverridePayout) -> None:
    require(holds_round(decision.table, command.seat), "nothing_held", seat=command.seat)
    decision.emit(e.PayoutOverridden(check=decision.table.round.checks[command.seat], reason=command.reason))
    decision.close_alerts("wrong_payout", seat=command.seat)


def end_if_all_confirmed(decision: Decision) -> None:
    round_ = decision.table.round
    if round_.result and not decision.table.unconfirmed:
        settled = {(seat.seat, bet.bet): bet.stake for seat in round_.result.seats for bet in seat.bets}
        if settled != {stack.spot: stack.amount for stack in round_.locked if stack.amount}:
            raise MoneyError("the settled bets are not the locked bets")
        flag_tax_forms(decision, round_.result.seats, round_.number)
        end_round(decision, round_.result)


def end_round(decision: Decision, result: Result | None, reason: str = "") -> None:
    """Without a result the round is void."""
    if result:
        announce_prizes(decision, decision.table.round.number, {}, result.prizes)
    else:
        keep_claim(decision, None)
        keep_stakes(decision, void=True)
    reveal_the_rest(decision)
    table, round_ = decision.table, decision.table.round
    flags = round_.flags | (payout_flags(result, table.settings.controls) if result else set())
    record = EndedRound(
        number=round_.number,
        status="settled" if result else "void",
        game=table.rules.game,
        rules=table.rules.fingerprint,
        currency=table.settings.currency,
        day=table.day,
        shift=table.shift,
        dealer=table.dealer.id if table.dealer else None,
        deal=table.deal,
        result=result,
        flags=tuple(sorted(flags)),
        reason=reason,
        relieved=round_.relieved,
        players=round_.players,
        claim=round_.claim.id if round_.claim else "",
        shared_meter=bool(table.meter_terms and table.meter_terms.shared),
        to_return={} if result else _collected_stakes(table),
    )
    owed = {} if result else {seat: -net for seat, net in round_.confirmed.items() if net}
    decision.emit(
        e.RoundEnded(record=record, owed=owed, screen=e.SCREEN, at_ms=decision.at_ms * bool(round_.players))
    )
    book_debts(decision)


def _collected_stakes(table: Table) -> dict[int, int]:
    """A settled seat's stake is in its net already."""
    bet, round_ = table.game.meter_bet, table.round
    stacks = (stack for stack in round_.locked if bet and stack.bet == bet.name and stack.amount)
    return {stack.seat: stack.amount for stack in stacks if stack.seat not in round_.confirmed}
