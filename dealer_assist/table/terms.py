"""The terms of any command, read off the events that it would make. So no command can leave them out."""

from collections.abc import Container, Iterable, Iterator

from dealer_assist.core.money import MAX_AMOUNT
from dealer_assist.games import Result
from dealer_assist.games.layout import seat_at
from dealer_assist.games.settlement import settle_known, shares_won
from dealer_assist.table.changes import (
    bet_changes,
    card_changes,
    net_changes,
    player_changes,
    revision_changes,
)
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import OnPaper
from dealer_assist.table.format.records import FOR_THE_PIT, TIP_BOX, EndedRound
from dealer_assist.table.format.stacks import BetSpot
from dealer_assist.table.format.terms import BlockedChip, Change, Payout, Showdown, Terms
from dealer_assist.table.round.bet_checks import open_bets
from dealer_assist.table.round.dealing import has_duplicate
from dealer_assist.table.round.paying import envy_and_its_cause, large_payouts, unconfirmed_seats
from dealer_assist.table.shift.terms import Part, of_the_set_up, of_the_tray
from dealer_assist.table.state import Table


def terms_of(before: Decision, after: Decision) -> Terms:
    """`after` is a trial that holds the command's own events. It has not advanced, so no card is turned."""
    fields: Part = {}
    for event in after.events:
        for name, value in _part(event, before, after.table).items():
            if name == "weight":
                value = max(value, fields.get(name, 0))
            elif name == "showdown":  # One signature can take several seats.
                value = _showdown(fields["payouts"], before.table)
            elif isinstance(value, tuple):
                value = fields.get(name, ()) + value
            fields[name] = value
    if any(isinstance(event, e.RoundEvent | e.DealerChanged) for event in after.events):
        fields["dealt_by"] = before.table.round.relieved
    if fields.get("changes"):  # The cards as they were would only confuse.
        fields.pop("showdown", None)
    return Terms(**fields)


def _part(event: e.Event, before: Decision, after: Table) -> Part:
    table, round_ = before.table, before.table.round
    match event:
        case e.BetAccepted(stack=stack):
            problems = open_bets(table, before.context.felt).problems
            return {
                "problems": tuple(each for each in problems if (each.seat, each.bet) == stack.spot),
                "blocked": tuple(_blocked_chips(before, stack.spot)),
            }
        case e.WentByHand(what="bets"):
            return {"blocked": tuple(_blocked_chips(before))}
        case e.WentByHand() | e.RoundResumed():
            return {"trouble": round_.trouble}
        case e.CardsCorrected():
            return _in_mid_round(tuple(card_changes(round_.cards, event.cards)), table, after)
        case e.BetsCorrected(seat=seat):
            return _in_mid_round(
                tuple(bet_changes(seat, round_.bets(seat), after.round.bets(seat))), table, after
            )
        case e.SeatsConfirmed(owed=True):
            return {
                "signed_before": _signed_before(table, event.nets),
                "seen_paid": tuple(
                    s for s in event.nets if s in round_.checks and round_.checks[s].verdict != "unverified"
                ),
            }
        case e.SeatsConfirmed(owed=False):
            seats = (s for s in unconfirmed_seats(table) if s.net == event.nets.get(s.seat))
            return _released(large_payouts(table, seats), table)
        case e.StubCounted() if event.cards != event.expected:
            return {"unlikely": True, "changes": (Change(what="stub", before=None, after=str(event.cards)),)}
        case e.PayoutSigned():
            return _released((event.payout,), table)
        case e.PayoutOverridden(check=check):
            due = tuple(Payout(seat=s.seat, paid=s.paid) for s in unconfirmed_seats(table, check.seat))
            return {"overridden": check, "payouts": due, "weight": abs(check.difference)}
        case e.RoundEnded():
            nets, prizes = (round_.shown.nets, round_.shown.prizes) if round_.shown else ({}, {})
            # What the readers saw move is in `owed`, unless the seat's collected stake makes up for it.
            seen = {seat for seat, check in round_.checks.items() if check.verdict != "unverified"}
            return {
                "trouble": round_.trouble,
                "signed_before": _signed_before(table, set(round_.seats) - event.owed.keys() - seen),
                "changes": (
                    *(Change(what="prize", seat=s, before=prize, after=0) for s, prize in prizes.items()),
                    *(Change(what="net", seat=s, before=net, after=0) for s, net in nets.items() if net),
                ),
                "returned": sum(stack.amount for stack in round_.locked if stack.seat not in event.owed),
                "weight": max(
                    [*map(abs, event.owed.values()), *(p.weight for p in round_.signed.values())], default=0
                ),
            }
        case e.RoundCorrected(for_rating=True) if past := before.context.past_round(event.record.number):
            return {"changes": tuple(player_changes(past[0], event.record)), "dealt_by": past[0].dealers}
        case e.RoundCorrected() if past := before.context.past_round(event.record.number):
            return _revision(past[0], event) | _in_currency(event.record.currency, table)
        case e.MeterClaimed():
            return {"weight": MAX_AMOUNT}
        case e.StepReopened() if round_.claim:
            return {"weight": MAX_AMOUNT}
        case e.MeterMoved(reason="adjustment"):
            old, new = (each.meters[event.meter] for each in (table, after))
            changes = (
                Change(what="meter", before=old.amount, after=new.amount),
                Change(what="reserve", before=old.reserve, after=new.reserve),
            )
            return {"changes": tuple(change for change in changes if change.before != change.after)}
        case e.DebtsBooked():
            return _debts(event, table, after)
        case e.DebtSettled(debt=debt):
            # A difference was signed for with its void or its correction.
            unsigned = event.written_off or debt.cause == "win"
            return {
                "written_off" if event.written_off else "paid": (debt,),
                "weight": abs(debt.amount) * unsigned,
                "dealt_by": before.dealers_of(debt.round),
            } | (_in_currency(debt.currency, table) if unsigned else {})
        case e.AlertAcknowledged():
            alert = table.alerts[event.id]
            return {
                "alerts": (alert,) * (alert.kind not in FOR_THE_PIT),
                "dealt_by": (alert.cause.dealer,)
                if isinstance(alert.cause, OnPaper)
                else before.dealers_of(alert.round),
            }
    return of_the_tray(event, before, after) or of_the_set_up(event, table, after)


def _released(payouts: tuple[Payout, ...], table: Table) -> Part:
    if not (payouts and table.round.shown):
        return {}
    seats = {payout.seat for payout in payouts}
    weight, earlier = max(payout.weight for payout in payouts), _signed_before(table, seats)
    return {
        "payouts": payouts,
        "showdown": _showdown(payouts, table),
        "weight": weight,
        "signed_before": earlier,
    }


def _showdown(payouts: tuple[Payout, ...], table: Table) -> Showdown:
    """Whoever signs for envy sees the hand that brings it."""
    shown = table.round.shown
    assert shown
    seats = {payout.seat for payout in payouts}
    if seats & envy_and_its_cause(table):
        seats |= shown.prizes.keys()
    cards = {place: card for place, card in table.face_up.items() if seat_at(place) in (None, *seats)}
    return Showdown(cards=cards, result=shown.only(seats))


def _signed_before(table: Table, seats: Container[int]) -> tuple[Payout, ...]:
    round_ = table.round
    return tuple(
        each for seat, each in round_.signed.items() if seat in seats and seat not in round_.confirmed
    )


def _in_mid_round(changes: tuple[Change, ...], table: Table, after: Table) -> Part:
    """A seat that is still to be confirmed is signed for then. A stake and a settled seat count now."""
    results = table.round.shown, _result_of(after)
    # A seat that now lacks its cards has no result to compare.
    unknown = set(map(seat_at, after.places_to_enter))
    nets = tuple(net for net in net_changes(*results) if net.seat not in unknown)
    stakes = (amount for each in changes for amount in (each.before, each.after) if isinstance(amount, int))
    settled = {net.seat for net in nets} & {*after.round.confirmed, *after.round.signed}
    weight = max([*stakes, *_in_full(results, settled)], default=0)
    return {"changes": changes + nets, "weight": MAX_AMOUNT if _loses_a_prize(table, *results) else weight}


def _loses_a_prize(table: Table, old: Result | None, new: Result | None) -> bool:
    """Its claim is withdrawn only as the table advances, and so is not among a trial's events."""
    was, now = (shares_won(each, table.rules) if each else {} for each in (old, new))
    return bool(table.round.claim and was.items() - now.items())


def _in_full(results: Iterable[Result | None], seats: Container[int]) -> Iterator[int]:
    """Both results count in full, so that a large amount cannot be reached, or undone, in small steps."""
    for result in filter(None, results):
        yield from (max(seat.paid, seat.taken) for seat in result.seats if seat.seat in seats)


def _in_currency(currency: str, table: Table) -> Part:
    """The thresholds say nothing about an earlier currency, so a manager signs."""
    earlier = currency != table.settings.currency
    return {"currency": currency, "weight": table.settings.controls.manager_payout} if earlier else {}


def _debts(event: e.DebtsBooked, table: Table, after: Table) -> Part:
    touched = {(debt.round, debt.seat) for debt in event.debts + event.adjustments}
    now = {debt.seat: debt for debt in after.debts if (debt.round, debt.seat) in touched}
    changes = (
        Change(
            what="owed",
            seat=old.seat,
            before=old.amount,
            after=now[old.seat].amount if old.seat in now else 0,
        )
        for old in table.debts
        if (old.round, old.seat) in touched
    )
    undone = tuple(debt for debt in event.adjustments if debt.seat != TIP_BOX)
    return {"debts": tuple(now.values()), "changes": tuple(changes), "offset": undone}


def _revision(old: EndedRound, event: e.RoundCorrected) -> Part:
    new = event.record
    moved = (*map(abs, event.owed.values()), *_in_full((old.result, new.result), event.owed))
    return {
        "changes": tuple(revision_changes(old, new)),
        "weight": max(moved, default=0),
        "dealt_by": old.dealers,
    }


def _result_of(table: Table) -> Result | None:
    """Only from cards that lie face up."""
    return (
        settle_known(table.deal, table.rules) if table.house_is_known and not has_duplicate(table) else None
    )


def _blocked_chips(decision: Decision, only: BetSpot | None = None) -> Iterator[BlockedChip]:
    table, context = decision.table, decision.context
    held = {(p.seat, p.bet) for p in open_bets(table, context.felt).problems if p.kind == "blocked_chip"}
    for stack in context.felt:
        for chip in stack.chips if stack.spot == only or (not only and stack.spot in held) else ():
            if chip.status == "blocked":
                reason = context.block_reason(chip.uid)
                yield BlockedChip(
                    seat=stack.seat, bet=stack.bet, uid=chip.uid, value=chip.value, reason=reason
                )
