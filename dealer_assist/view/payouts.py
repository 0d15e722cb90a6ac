"""One seat's result as the dealer pays it."""

from dealer_assist import api
from dealer_assist.core.money import cut_chips
from dealer_assist.games import Result, Rules
from dealer_assist.games.settlement import SeatResult
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.round.dealer_bets import dealer_results
from dealer_assist.table.round.paying import taxable
from dealer_assist.table.settings import Settings
from dealer_assist.table.state import Table
from dealer_assist.wording.formats import money, sentence
from dealer_assist.wording.hands import bet_reason, seat_reason
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.problems import check_text, owed_texts
from dealer_assist.wording.refusals import role_name


def chip_cut(amount: int, settings: Settings) -> tuple[api.ChipCut, ...]:
    chips, _ = cut_chips(amount, settings.denominations)
    return tuple(api.ChipCut(value=value, count=count) for value, count in chips.items())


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
    notes = []
    if role := settings.controls.signer_of(seat.paid):
        notes.append(say("Large payout: a {role} signs", role=role_name(role)))
    if amount := taxable(seat, settings.controls):
        notes.append(say("Tax form for {amount}", amount=money(amount)))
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
        notes=tuple(notes),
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
        notes.insert(0, check_text(check))
    notes += (_for_the_dealer(stack, net, table.rules) for stack, net in dealer_results(table, seat))
    if seat.seat in round_.overridden:
        status = "overridden"
    return shown.model_copy(update={"status": status, "owed": owed, "notes": tuple(notes)})


def _for_the_dealer(stack: Stack, net: int, rules: Rules) -> str:
    if net > 0:
        message = N_("Dealer's {bet} {stake}: pay {net}, all to the tip box")
    else:
        message = (
            N_("Dealer's {bet} {stake}: take it") if net else N_("Dealer's {bet} {stake}: to the tip box")
        )
    return say(message, bet=rules.label(stack.bet), stake=money(stack.amount), net=money(net))
