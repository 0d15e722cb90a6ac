"""The terms of any command, read off the events that it would make. So no command can leave them out."""

from collections.abc import Iterator, Mapping
from typing import Any

from dealer_assist.games import Result, settle
from dealer_assist.games.settlement import SeatResult
from dealer_assist.table.books import TRAY_LINES
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import FOR_THE_PIT, ChipCount, EndedRound, Paper, value_of
from dealer_assist.table.format.stacks import BetSpot
from dealer_assist.table.format.terms import BlockedChip, Change, Changed, Payout, Terms
from dealer_assist.table.round.bet_checks import open_bets
from dealer_assist.table.round.dealing import has_duplicate
from dealer_assist.table.round.paying import large_payouts, unconfirmed_seats
from dealer_assist.table.state import Table

_MOST_CHIPS = 2_000  # Of one value. No tray holds more.

_Part = dict[str, Any]  # Some fields of `Terms`.


def terms_of(before: Decision, after: Decision) -> Terms:
    """`after` is a trial that holds the command's own events. It has not advanced, so no card is turned."""
    fields: _Part = {}
    for event in after.events:
        for name, value in _part(event, before, after.table).items():
            if name == "weight":
                value = max(value, fields.get(name, 0))
            elif isinstance(value, tuple):
                value = fields.get(name, ()) + value
            fields[name] = value
    if any(isinstance(event, e.RoundEvent | e.DealerChanged) for event in after.events):
        fields["dealt_by"] = before.table.round.relieved
    return Terms(**fields)


def _part(event: e.Event, before: Decision, after: Table) -> _Part:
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
            return {"changes": (*_cards(round_.cards, event.cards), *_nets(round_.result, _result_of(after)))}
        case e.BetsCorrected(seat=seat):
            bets = _bets(seat, round_.bets(seat), after.round.bets(seat))
            return {"changes": (*bets, *_nets(round_.result, _result_of(after)))}
        case e.SeatsConfirmed(owed=False):
            payouts = large_payouts(table, (s for s in unconfirmed_seats(table) if s.seat in event.nets))
            return {"payouts": payouts, "weight": max((payout.weight for payout in payouts), default=0)}
        case e.PayoutOverridden(check=check):
            due = tuple(Payout(seat=s.seat, paid=s.paid) for s in unconfirmed_seats(table, check.seat))
            return {"overridden": check, "payouts": due, "weight": abs(check.difference)}
        case e.RoundEnded():
            nets = round_.result.nets if round_.result else {}
            return {
                "trouble": round_.trouble,
                "changes": tuple(
                    Change(what="net", seat=s, before=net, after=0) for s, net in nets.items() if net
                ),
                "returned": sum(stack.amount for stack in round_.locked),
                "weight": max(map(abs, event.owed.values()), default=0),
            }
        case e.RoundCorrected() if past := before.context.past_round(event.record.number):
            return _revision(past[0], event)
        case e.DebtsBooked():
            return {"debts": event.debts}
        case e.DebtSettled(debt=debt):
            # A difference was signed for with its void or its correction.
            unsigned = event.written_off or debt.cause == "win"
            return {
                "written_off" if event.written_off else "paid": (debt,),
                "weight": abs(debt.amount) * unsigned,
                "dealt_by": before.dealers_of(debt.round),
            }
        case e.AlertAcknowledged():
            alert = table.alerts[event.id]
            return {
                "alerts": (alert,) * (alert.kind not in FOR_THE_PIT),
                "dealt_by": before.dealers_of(alert.round),
            }
    return _of_the_tray(event, before, after) or _of_the_set_up(event, table, after)


def _of_the_tray(event: e.Event, before: Decision, after: Table) -> _Part:
    table = before.table
    match event:
        case e.TableOpened():
            last = table.last_closing.counted if table.last_closing else None
            change = Change(what="float", before=last, after=value_of(event.count))
            return {"changes": (change,), "unlikely": _too_many(event.count)}
        case e.BoughtIn() | e.ChipsMoved() | e.PaperReversed() if after.last_paper:
            return _paper(after.last_paper, table, after)
        case e.TableClosed(report=report):
            return {
                "closing": report.model_copy(update={"head": ""}),  # It moves with every entry.
                "alerts": tuple(alert for alert in table.alerts.values() if alert.kind not in FOR_THE_PIT),
                "on_felt": sum(stack.amount for stack in before.context.felt),
                "unlikely": bool(report.variance),
            }
    return {}


def _of_the_set_up(event: e.Event, table: Table, after: Table) -> _Part:
    match event:
        case e.DealerChanged():
            old = table.dealer.name if table.dealer else None
            return {"changes": (Change(what="dealer", before=old, after=event.dealer.name),)}
        case e.DayBegan():
            return {"changes": (Change(what="day", before=str(table.day), after=str(event.day)),)}
        case e.RulesApproved():
            return {"favours_player": table.favours_player}
        case e.TableConfigured():
            pairs = zip(_set_up(table).items(), _set_up(after).values(), strict=True)
            changes = (Change(what=what, before=old, after=new) for (what, old), new in pairs if old != new)
            return {"changes": tuple(changes)}
    return {}


def _set_up(table: Table) -> dict[Changed, int | str]:
    ante, side = table.settings.limits.ante, table.settings.limits.side
    return {
        "game": table.game.title,
        "ante_min": ante.min,
        "ante_max": ante.max,
        "side_min": side.min,
        "side_max": side.max,
    }


def _paper(paper: Paper, table: Table, after: Table) -> _Part:
    assert table.tray  # As the rows require.
    line, controls = TRAY_LINES[paper.kind], table.settings.controls
    change = Change(what=paper.kind, before=getattr(table.tray, line), after=getattr(after.tray, line))
    if paper.kind == "buy_in" and not paper.reversed:
        # Chips for cash of the same worth: the dealer does that alone, short of a manager's amount.
        weight = paper.amount if paper.amount >= controls.manager_payout else 0
        unlikely = paper.amount >= controls.large_cash or paper.amount > table.tray.expected
    else:
        weight = paper.amount
        unlikely = not paper.reversed and (paper.amount > table.tray.opening or _too_many(paper.count))
    return {"paper": paper, "changes": (change,), "weight": weight, "unlikely": unlikely}


def _too_many(count: ChipCount) -> bool:
    return any(chips > _MOST_CHIPS for chips in count.values())


def _revision(old: EndedRound, event: e.RoundCorrected) -> _Part:
    new = event.record
    changes = [*_cards(old.deal.by_place, new.deal.by_place)]
    for was, now in zip(old.deal.seats, new.deal.seats, strict=True):
        changes += _bets(now.seat, was.bets, now.bets)
    # Both results count in full, so that a large amount cannot be reached, or undone, in small steps.
    seats = [seat for record in (old, new) for seat in _seats(record.result) if seat.seat in event.owed]
    moved = (*map(abs, event.owed.values()), *(max(seat.paid, seat.taken) for seat in seats))
    return {
        "changes": (*changes, *_nets(old.result, new.result)),
        "weight": max(moved, default=0),
        "dealt_by": old.dealers,
    }


def _seats(result: Result | None) -> tuple[SeatResult, ...]:
    return result.seats if result else ()


def _result_of(table: Table) -> Result | None:
    """Only from cards that lie face up."""
    known = table.showdown and not table.places_to_enter and not has_duplicate(table)
    return settle(table.deal, table.rules) if known else None


def _cards(old: Mapping[str, str | None], new: Mapping[str, str | None]) -> Iterator[Change]:
    for place, card in new.items():
        if card and card != old.get(place):
            yield Change(what="card", name=place, before=old.get(place), after=card)


def _bets(seat: int, old: Mapping[str, int], new: Mapping[str, int]) -> Iterator[Change]:
    for bet in {**old, **new}:
        if old.get(bet) != new.get(bet):
            yield Change(what="bet", seat=seat, name=bet, before=old.get(bet, 0), after=new.get(bet, 0))


def _nets(old: Result | None, new: Result | None) -> Iterator[Change]:
    for seat, net in new.nets.items() if old and new else ():
        if old and net != old.nets[seat]:
            yield Change(what="net", seat=seat, before=old.nets[seat], after=net)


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
