"""One seat's result as the dealer pays it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from dealer_assist import api
from dealer_assist.core.money import cut_chips, cut_from
from dealer_assist.games import Result, Rules
from dealer_assist.games.results import BetResult, SeatResult
from dealer_assist.poker import Hand
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.round.dealer_bets import dealer_results
from dealer_assist.table.round.paying import large_payouts, taxable
from dealer_assist.table.settings import Settings
from dealer_assist.table.state import Table
from dealer_assist.view.alerts import tampered_spots
from dealer_assist.wording.formats import money, sentence, signed_money
from dealer_assist.wording.hands import bet_reason, extra_reason, seat_reason
from dealer_assist.wording.language import N_, remembered, say
from dealer_assist.wording.problems import check_text, owed_texts
from dealer_assist.wording.refusals import role_name


@lru_cache(maxsize=1024)
def chip_cut(amount: int, denominations: tuple[int, ...]) -> tuple[api.ChipCut, ...]:
    return as_cut(cut_chips(amount, denominations)[0])


def as_cut(chips: Mapping[int, int]) -> tuple[api.ChipCut, ...]:
    return tuple(api.ChipCut(value=value, count=chips[value]) for value in sorted(chips, reverse=True))


@remembered
def payout(seat: SeatResult, house: Hand, rules: Rules, settings: Settings) -> api.Payout:
    lines = tuple(line for bet in seat.bets for line in _lines(bet, seat, rules, settings))
    taxed = taxable(seat, settings.controls)
    return api.Payout(
        outcome=seat.outcome,
        reason=sentence(seat_reason(seat, house)),
        lines=lines,
        cap_deduction=seat.cap_deduction,
        pay=seat.paid,
        take=seat.taken,
        net=seat.net,
        cut=chip_cut(seat.paid, settings.denominations),
        uncuttable=cut_chips(seat.paid, settings.denominations)[1],
        status="confirmed",
        notes=(say("Tax form for {amount}", amount=money(taxed)),) if taxed else (),
        jackpot=_jackpot(seat),
    )


def _lines(bet: BetResult, seat: SeatResult, rules: Rules, settings: Settings) -> Iterator[api.PayoutLine]:
    won = bet.paid - bet.extra
    yield api.PayoutLine(
        bet=bet.bet,
        label=rules.label(bet.bet),
        action=bet.action,
        stake=bet.stake,
        amount=won if bet.action == "pay" else bet.stake,
        odds=str(bet.odds or bet.prize or "") or None,
        reason=bet_reason(bet, seat),
        cut=chip_cut(won, settings.denominations),
        rounding=bet.rounding,
        collected=bet.collected,
    )
    if bet.extra and (extra := rules.definition.bet_named[bet.bet].extra):
        yield api.PayoutLine(
            bet=bet.bet,
            label=extra.label,
            action="pay",
            stake=bet.stake,
            amount=bet.extra,
            reason=extra_reason(extra, seat),
            cut=chip_cut(bet.extra, settings.denominations),
            is_extra=True,
        )


def _jackpot(seat: SeatResult) -> api.JackpotView | None:
    if not (bet := seat.jackpot):
        return None
    return api.JackpotView(share=str(bet.prize), hand=sentence(bet_reason(bet, seat)), amount=bet.from_meter)


def live_payout(seat: SeatResult, result: Result, table: Table) -> api.Payout:
    """With how far its settlement has come."""
    round_, shown = table.round, payout(seat, result.house, table.rules, table.settings)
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
    if not (large := large_payouts(table, [seat])):
        notes += (_for_the_dealer(stack, net, table.rules) for stack, net in dealer_results(table, seat))
    if seat.seat in round_.overridden:
        status = "overridden"
    if status == "waiting":
        notes += _cautions(seat, table)
    signer = table.settings.controls.signer_of(large[0].weight) if large else None
    progress: dict[str, object] = {"status": status, "owed": owed, "signer": signer}
    if signer:
        notes.insert(0, say("A {role} signs first", role=role_name(signer)))
        progress |= _with_cuts(shown, [])
    elif table.tray and not _is_in_stock(shown, table):
        cuts = _cuts_from_the_tray(seat, table)
        if not cuts and status == "waiting":
            notes.insert(0, say("The tray lacks the chips: get a fill"))
        progress |= _with_cuts(shown, cuts)
    return shown.model_copy(update=progress | {"notes": tuple(notes)})


def _cautions(seat: SeatResult, table: Table) -> Iterator[str]:
    before = table.round.shown_before.get(seat.seat, seat.net)
    if before != seat.net and seat.seat not in table.round.confirmed:
        yield say("It read {net} before: undo that first, if chips moved", net=signed_money(before))
    tampered = tampered_spots(table)
    for bet in table.game.bets:
        if (seat.seat, bet.name) in tampered:
            locked = money(table.round.bets(seat.seat).get(bet.name, 0))
            yield say("{bet} counts as locked, at {amount}", bet=table.rules.label(bet.name), amount=locked)


def _is_in_stock(shown: api.Payout, table: Table) -> bool:
    by_bet = Counter[int]()
    for chips in (chips for line in shown.lines for chips in line.cut):
        by_bet[chips.value] += chips.count
    needs = (*by_bet.items(), *((chips.value, chips.count) for chips in shown.cut))
    return shown.pay <= table.in_tray and all(count <= table.stock.get(value, 0) for value, count in needs)


def _cuts_from_the_tray(seat: SeatResult, table: Table) -> list[dict[int, int]]:
    """For the total, and for each bet in turn from what the bets before it leave. Empty if it falls short."""
    values, left = table.settings.denominations, Counter(table.stock)
    total = cut_from(left, seat.paid, values)
    if total is None or seat.paid > max(table.in_tray, 0):
        return []
    cuts = [total]
    for bet in seat.bets:
        cuts.append(cut_from(left, bet.net, values) or {} if bet.net > 0 else {})
        left.subtract(cuts[-1])
    return cuts


def _with_cuts(shown: api.Payout, cuts: list[dict[int, int]]) -> dict[str, object]:
    total, *by_bet = map(as_cut, cuts or [{}] * (len(shown.lines) + 1))
    lines = (line.model_copy(update={"cut": cut}) for line, cut in zip(shown.lines, by_bet, strict=True))
    return {"cut": total, "lines": tuple(lines)}


def _for_the_dealer(stack: Stack, net: int, rules: Rules) -> str:
    if net > 0:
        message = N_("Dealer's {bet} {stake}: pay {net}, all to the tip box")
    else:
        message = (
            N_("Dealer's {bet} {stake}: take it") if net else N_("Dealer's {bet} {stake}: to the tip box")
        )
    return say(message, bet=rules.label(stack.bet), stake=money(stack.amount), net=money(net))
