"""One seat's result as the dealer pays it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from dealer_assist import api
from dealer_assist.core.money import Odds, cut_chips, cut_from, winnings
from dealer_assist.games import Result, Rules
from dealer_assist.games.layout import seat_at
from dealer_assist.games.pay_tables import line_of, listed_line, listed_prize
from dealer_assist.games.results import BetResult, SeatResult
from dealer_assist.poker import Hand
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.format.terms import Payout
from dealer_assist.table.round.dealer_bets import dealer_results
from dealer_assist.table.round.paying import large_payouts, payout_of
from dealer_assist.table.round.tax_forms import taxable
from dealer_assist.table.settings import Settings
from dealer_assist.table.state import Table
from dealer_assist.view.alerts import tampered_spots
from dealer_assist.wording.formats import money, sentence, signed_money
from dealer_assist.wording.games import game_text, label_of, prize_text
from dealer_assist.wording.hands import bet_reason, extra_reason, full_reason, seat_reason
from dealer_assist.wording.language import N_, remembered, say
from dealer_assist.wording.problems import check_text, owed_texts
from dealer_assist.wording.refusals import role_name


class _Envied(NamedTuple):
    bet: str
    seat: int
    line: str


@lru_cache(maxsize=1024)
def chip_cut(amount: int, denominations: tuple[int, ...]) -> tuple[api.ChipCut, ...]:
    return as_cut(cut_chips(amount, denominations)[0])


def as_cut(chips: Mapping[int, int]) -> tuple[api.ChipCut, ...]:
    return tuple(api.ChipCut(value=value, count=chips[value]) for value in sorted(chips, reverse=True))


def payout(seat: SeatResult, result: Result, rules: Rules, settings: Settings) -> api.Payout:
    return _payout(seat, result.house, tuple(_envied(seat, result, rules)), rules, settings)


def _envied(seat: SeatResult, result: Result, rules: Rules) -> Iterator[_Envied]:
    for bet in (each for each in seat.bets if each.extra):
        if (extra := rules.definition.bet_named[bet.bet].extra) and extra.paid_for == "another_seat":
            others = ((other, its) for other in result.seats if other.seat != seat.seat for its in other.bets)
            for other, its in others:
                hand = (its.hand or other.hand) if its.bet == bet.bet and its.because != "fold" else None
                if hand and (line := listed_line(rules.pays[extra.name], line_of(hand))):
                    yield _Envied(bet.bet, other.seat, line)


@remembered
def _payout(
    seat: SeatResult, house: Hand, envied: tuple[_Envied, ...], rules: Rules, settings: Settings
) -> api.Payout:
    lines = tuple(line for bet in seat.bets for line in _lines(bet, seat, envied, rules, settings))
    taxed = taxable(seat, settings.controls)
    return api.Payout(
        outcome=seat.outcome,
        reason=sentence(seat_reason(seat, house)),
        lines=lines,
        cap_deduction=seat.cap_deduction,
        pay=seat.paid,
        take=seat.to_take,
        net=seat.net,
        cut=chip_cut(seat.paid, settings.denominations),
        uncuttable=cut_chips(seat.paid, settings.denominations)[1],
        status="confirmed",
        notes=(say("Tax form for {amount}", amount=money(taxed)),) if taxed else (),
        jackpot=_jackpot(seat),
    )


def _lines(
    bet: BetResult, seat: SeatResult, envied: tuple[_Envied, ...], rules: Rules, settings: Settings
) -> Iterator[api.PayoutLine]:
    won = bet.paid - bet.extra
    yield api.PayoutLine(
        bet=bet.bet,
        label=label_of(rules, bet.bet),
        action=bet.action,
        stake=bet.stake,
        amount=won if bet.action == "pay" else bet.stake,
        odds=prize_text(bet.odds or bet.prize) or None,
        reason=full_reason(bet, seat, rules.definition),
        cut=chip_cut(won, settings.denominations),
        rounding=bet.rounding,
        collected=bet.collected,
    )
    if bet.extra and (extra := rules.definition.bet_named[bet.bet].extra):
        hand = (bet.hand or seat.hand) if extra.paid_for == "playing" else None
        yield api.PayoutLine(
            bet=bet.bet,
            label=game_text(extra.label),
            action="pay",
            stake=bet.stake,
            amount=bet.extra,
            odds=prize_text(listed_prize(rules.pays[extra.name], line_of(hand))) if hand else None,
            reason=extra_reason(
                extra, seat, ((each.seat, each.line) for each in envied if each.bet == bet.bet)
            ),
            cut=chip_cut(bet.extra, settings.denominations),
            is_extra=True,
        )


def _jackpot(seat: SeatResult) -> api.JackpotView | None:
    if not (bet := seat.jackpot):
        return None
    awaited = say("Amount to come from the floor") if bet.from_meter is None else ""
    return api.JackpotView(
        share=prize_text(bet.prize),
        hand=sentence(bet_reason(bet, seat)),
        amount=bet.from_meter,
        awaited=awaited,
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
        notes.insert(0, _settled_before(payout_of(table, seat)))
    if check and check.wrong and seat.seat not in round_.overridden:
        owed = -check.difference
        notes.insert(0, check_text(check, table.rules))
    if not (large := large_payouts(table, [seat])):
        notes += (_for_the_dealer(stack, net, table.rules) for stack, net in dealer_results(table, seat))
    if seat.seat in round_.overridden:
        status = "overridden"
    if status == "waiting":
        notes += _cautions(seat, result, table)
    signer = table.settings.controls.signer_of(large[0].weight) if large else None
    progress: dict[str, object] = {"status": status, "owed": owed, "signer": signer}
    if shown.jackpot and not round_.result:
        progress["jackpot"] = shown.jackpot.model_copy(update={"awaited": say("Amount after the last card")})
    if signer:
        notes.insert(0, say("A {role} signs first", role=role_name(signer)))
        progress |= _with_cuts(shown, [])
    elif table.tray and not _is_in_stock(shown, table):
        cuts = _cuts_from_the_tray(shown, table)
        if not cuts and status == "waiting":
            notes.insert(0, say("The tray lacks the chips: get a fill"))
        progress |= _with_cuts(shown, cuts)
    return shown.model_copy(update=progress | {"notes": tuple(notes)})


def _settled_before(due: Payout) -> str:
    if not due.difference:
        return say("Only the prize has changed. No chips move.")
    fields = {"extra": game_text(due.late_extra), "amount": money(abs(due.difference))}
    if due.late_extra and due.difference > 0:
        return say("{extra} came after it was settled: pay another {amount}.", **fields)
    if due.late_extra:
        return say("{extra} no longer holds: take back {amount}.", **fields)
    return " ".join((say("Settled before the correction."), *owed_texts({due.seat: due.difference})))


def _late_envy(seat: SeatResult, result: Result, table: Table) -> Iterator[str]:
    """By hand, a seat may have been paid without a tap before a later one's cards were in."""
    envied = list(_envied(seat, result, table.rules))
    last_typed = {seat_at(place): turn for turn, place in enumerate(table.round.typed)} if envied else {}
    for bet in seat.bets:
        extra = table.game.bet_named[bet.bet].extra
        late = [
            table.rules.pays[extra.name][each.line]
            for each in envied
            if extra and each.bet == bet.bet and last_typed.get(each.seat, -1) > last_typed.get(seat.seat, -1)
        ]
        chip, rounding = table.rules.payouts.smallest_chip, table.rules.payouts.rounding
        if extra and late:
            amount = sum(
                winnings(bet.stake, odds, chip, rounding)[0] for odds in late if isinstance(odds, Odds)
            )
            yield say(
                "If it was paid already, pay only the new {extra}: {amount}",
                extra=game_text(extra.label),
                amount=money(amount),
            )


def _cautions(seat: SeatResult, result: Result, table: Table) -> Iterator[str]:
    before = table.round.shown_before.get(seat.seat, seat.net)
    if seat.seat not in table.round.confirmed:
        if before != seat.net:
            yield say("It read {net} before: undo that first, if chips moved", net=signed_money(before))
        elif not seat.cap_deduction:
            yield from _late_envy(seat, result, table)
    tampered = tampered_spots(table)
    for bet in table.game.bets:
        if (seat.seat, bet.name) in tampered:
            locked = money(table.round.bets(seat.seat).get(bet.name, 0))
            yield say(
                "{bet} counts as locked, at {amount}", bet=label_of(table.rules, bet.name), amount=locked
            )


def _is_in_stock(shown: api.Payout, table: Table) -> bool:
    by_bet = Counter[int]()
    for chips in (chips for line in shown.lines for chips in line.cut):
        by_bet[chips.value] += chips.count
    needs = (*by_bet.items(), *((chips.value, chips.count) for chips in shown.cut))
    return shown.pay <= table.in_tray and all(count <= table.stock.get(value, 0) for value, count in needs)


def _cuts_from_the_tray(shown: api.Payout, table: Table) -> list[dict[int, int]]:
    """For the total, and for each line in turn from what those before it leave. Empty if it falls short."""
    values, left = table.settings.denominations, Counter(table.stock)
    total = cut_from(left, shown.pay, values)
    if total is None or shown.pay > max(table.in_tray, 0):
        return []
    cuts = [total]
    for line in shown.lines:
        cuts.append(cut_from(left, line.amount, values) or {} if line.action == "pay" else {})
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
    return say(message, bet=label_of(rules, stack.bet), stake=money(stack.amount), net=money(net))
