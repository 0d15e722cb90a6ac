"""One seat's result as the dealer pays it."""

from collections import Counter
from collections.abc import Iterator, Mapping

from dealer_assist import api
from dealer_assist.core.money import cut_chips, cut_from
from dealer_assist.games import Result, Rules
from dealer_assist.games.settlement import SeatResult
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.round.dealer_bets import dealer_results
from dealer_assist.table.round.paying import large_payouts, taxable
from dealer_assist.table.settings import Settings
from dealer_assist.table.state import Table
from dealer_assist.view.alerts import tampered_spots
from dealer_assist.wording.formats import money, sentence, signed_money
from dealer_assist.wording.hands import bet_reason, seat_reason
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.problems import check_text, owed_texts
from dealer_assist.wording.refusals import role_name


def chip_cut(amount: int, settings: Settings) -> tuple[api.ChipCut, ...]:
    return _shown(cut_chips(amount, settings.denominations)[0])


def _shown(chips: Mapping[int, int]) -> tuple[api.ChipCut, ...]:
    return tuple(api.ChipCut(value=value, count=chips[value]) for value in sorted(chips, reverse=True))


def payout(seat: SeatResult, result: Result, rules: Rules, settings: Settings) -> api.Payout:
    lines = tuple(
        api.PayoutLine(
            bet=bet.bet,
            label=rules.label(bet.bet),
            action=bet.action,
            stake=bet.stake,
            amount=bet.net if bet.action == "pay" else bet.stake,
            odds=str(bet.odds) if bet.odds else None,
            reason=bet_reason(bet, seat),
            cut=chip_cut(max(bet.net, 0), settings),
            rounding=bet.rounding,
        )
        for bet in seat.bets
    )
    taxed = taxable(seat, settings.controls)
    return api.Payout(
        outcome=seat.outcome,
        reason=sentence(seat_reason(seat, result.house)),
        lines=lines,
        cap_deduction=seat.cap_deduction,
        pay=seat.paid,
        take=seat.taken,
        net=seat.net,
        cut=chip_cut(seat.paid, settings),
        uncuttable=cut_chips(seat.paid, settings.denominations)[1],
        status="confirmed",
        notes=(say("Tax form for {amount}", amount=money(taxed)),) if taxed else (),
    )


def live_payout(seat: SeatResult, result: Result, table: Table) -> api.Payout:
    """With how far its settlement has come."""
    round_, shown = table.round, payout(seat, result, table.rules, table.settings)
    if seat.seat not in table.unconfirmed:
        return shown
    check, notes, owed = round_.checks.get(seat.seat), list(shown.notes), None
    status: str = "waiting" if check is None else "wrong" if check.wrong else check.verdict
    if seat.seat in round_.confirmed:
        owed = seat.net - round_.confirmed[seat.seat]
        notes.insert(0, " ".join((say("Settled before the correction."), *owed_texts({seat.seat: owed}))))
    if check and check.wrong and seat.seat not in round_.overridden:
        owed = -check.difference
        notes.insert(0, check_text(check, table.rules))
    notes += (_for_the_dealer(stack, net, table.rules) for stack, net in dealer_results(table, seat))
    if seat.seat in round_.overridden:
        status = "overridden"
    if status == "waiting":
        notes += _cautions(seat, table)
    large = large_payouts(table, [seat])
    signer = table.settings.controls.signer_of(large[0].weight) if large else None
    cuts = None if signer else _cuts_from_the_tray(seat, table)
    if signer:
        notes.insert(0, say("A {role} signs first", role=role_name(signer)))
    elif cuts is None and status == "waiting":
        notes.insert(0, say("The tray lacks the chips: get a fill"))
    total, *by_bet = cuts or [()] * (len(shown.lines) + 1)
    lines = tuple(line.model_copy(update={"cut": cut}) for line, cut in zip(shown.lines, by_bet, strict=True))
    progress = {"status": status, "owed": owed, "notes": tuple(notes), "signer": signer}
    return shown.model_copy(update=progress | {"cut": total, "lines": lines})


def _cautions(seat: SeatResult, table: Table) -> Iterator[str]:
    before = table.round.shown_before.get(seat.seat, seat.net)
    if before != seat.net and seat.seat not in table.round.confirmed:
        yield say("It read {net} before: undo that first, if chips moved", net=signed_money(before))
    tampered = tampered_spots(table)
    for bet in table.game.bets:
        if (seat.seat, bet.name) in tampered:
            locked = money(table.round.bets(seat.seat).get(bet.name, 0))
            yield say("{bet} counts as locked, at {amount}", bet=table.rules.label(bet.name), amount=locked)


def _cuts_from_the_tray(seat: SeatResult, table: Table) -> list[tuple[api.ChipCut, ...]] | None:
    """For the total, and for each bet in turn from what the bets before it leave."""
    values, left = table.settings.denominations, Counter(table.stock)
    if table.tray is None:
        return [
            chip_cut(amount, table.settings) for amount in (seat.paid, *(max(b.net, 0) for b in seat.bets))
        ]
    total = cut_from(left, seat.paid, values)
    if total is None or seat.paid > table.in_tray:
        return None
    cuts = [total]
    for bet in seat.bets:
        cuts.append(cut_from(left, max(bet.net, 0), values) or {})
        left.subtract(cuts[-1])
    return list(map(_shown, cuts))


def _for_the_dealer(stack: Stack, net: int, rules: Rules) -> str:
    if net > 0:
        message = N_("Dealer's {bet} {stake}: pay {net}, all to the tip box")
    else:
        message = (
            N_("Dealer's {bet} {stake}: take it") if net else N_("Dealer's {bet} {stake}: to the tip box")
        )
    return say(message, bet=rules.label(stack.bet), stake=money(stack.amount), net=money(net))
