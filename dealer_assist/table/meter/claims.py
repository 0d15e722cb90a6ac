"""A table's side: what each round owes the meter and claims from it, through voids and corrections."""

from collections.abc import Iterable

from dealer_assist.games import Deal, Result, Rules, settle
from dealer_assist.games.meters import Contribution
from dealer_assist.games.settlement import shares_won
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.meters import MeterTerms
from dealer_assist.table.format.records import Alert, EndedRound
from dealer_assist.table.meter.ledger import book_claim, book_stakes, open_meter
from dealer_assist.table.meter.terms import meter_terms


def keep_stakes(decision: Decision, void: bool = False) -> None:
    """Of the round in hand."""
    table, now = decision.table, decision.table.round
    if not ((terms := table.meter_terms) and (bet := table.game.meter_bet)):
        return
    if not terms.shared:
        open_meter(decision, terms)
    stakes = () if void else (stack.amount for stack in now.locked if stack.bet == bet.name)
    _stake(decision, terms, now.number, terms.rules.contribution(stakes).less(now.contributed))


def keep_claim(decision: Decision, result: Result | None) -> None:
    """Of the round in hand, once all its cards are known. Without a result it is void."""
    table, now = decision.table, decision.table.round
    if not (terms := table.meter_terms):
        return
    shares = shares_won(result, table.rules) if result else {}
    if shares != (now.claim.shares if now.claim else {}):
        replaces = now.claim.id if now.claim else ""
        _claim(
            decision,
            e.MeterClaimed(
                terms=terms, round=now.number, id=_new_id(decision), shares=shares, replaces=replaces
            ),
        )


def revise(decision: Decision, record: EndedRound, deal: Deal, rules: Rules) -> tuple[EndedRound, Result]:
    """An ended round on a corrected deal, with the meter put right."""
    result, claim = settle(deal, rules, meter_may_follow=True), record.claim
    if (terms := meter_terms(rules, record.currency, record.shared_meter)) and record.result:
        now, before = (terms.rules.contribution(_stakes(each, rules)) for each in (deal, record.deal))
        _stake(decision, terms, record.number, now.less(before))
        if (shares := shares_won(result, rules)) != shares_won(record.result, rules):
            new = e.MeterClaimed(
                terms=terms,
                round=record.number,
                id=_new_id(decision),
                shares=shares,
                replaces=claim,
                at_most=deal.meter,
            )
            amount, claim = _claim(decision, new), new.id if shares else ""
            deal = deal.model_copy(update={"meter": amount}) if shares else deal
            result = settle(deal, rules, meter_may_follow=True)
    changes = {"deal": deal, "result": result, "claim": claim, "revision": record.revision + 1}
    return record.model_copy(update=changes), result


def announce_prizes(
    decision: Decision, number: int, old: dict[int, int | None], new: dict[int, int | None]
) -> None:
    """The cage pays from a slip, so the pit hears of each prize, and of each that no longer holds."""
    for seat in (seat for seat in old | new if old.get(seat, 0) != new.get(seat, 0)):
        for id, alert in decision.table.alerts.items() if seat in old else ():
            if (alert.kind, alert.round, alert.seat) == ("jackpot_won", number, seat):
                decision.emit(e.AlertAcknowledged(id=id, withdrawn=True))
        if amount := old.get(seat):
            decision.raise_alert(Alert(kind="jackpot_withdrawn", round=number, seat=seat, amount=amount))
        if seat in new:
            decision.raise_alert(Alert(kind="jackpot_won", round=number, seat=seat, amount=new[seat] or 0))


def _stakes(deal: Deal, rules: Rules) -> Iterable[int]:
    bet = rules.definition.meter_bet
    return (seat.bets[bet.name] for seat in deal.seats if bet and bet.name in seat.bets)


def _stake(decision: Decision, terms: MeterTerms, number: int, change: Contribution) -> None:
    if any(change):
        decision.emit(staked := e.MeterStaked(terms=terms, round=number, change=change))
        if not terms.shared:
            book_stakes(decision, staked)


def _claim(decision: Decision, claim: e.MeterClaimed) -> int | None:
    decision.emit(claim)
    amount = None if claim.terms.shared else book_claim(decision, claim)
    if amount is not None:
        decision.emit(e.MeterAnswered(round=claim.round, claim=claim.id, amount=amount))
    return amount


def _new_id(decision: Decision) -> str:
    """A restore uses round numbers again, and an old copy of the file even its epoch."""
    context = decision.context
    return f"{context.epoch}.{decision.table.version}.{context.head[-6:]}"
