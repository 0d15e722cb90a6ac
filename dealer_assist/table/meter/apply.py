"""The transitions of the meters, and of a table's claims on them."""

from dealer_assist.core.copies import replace
from dealer_assist.table.format import events as e
from dealer_assist.table.format.meters import Meter, Win, chain_key, win_key
from dealer_assist.table.state import Table


def meters_after(table: Table, event: e.MeterEvent) -> Table:
    now = table.round
    match event:
        case e.MeterStaked() if event.round == now.number:
            return replace(table, round=replace(now, contributed=now.contributed.plus(event.change)))
        case e.MeterClaimed():
            standing = {event.id: event} if event.shares else {}
            waiting = {id: claim for id, claim in table.open_claims.items() if id != event.replaces}
            if event.round == now.number:
                now = replace(now, claim=standing.get(event.id), meter=None)
            return replace(table, round=now, open_claims=waiting | standing)
        case e.MeterAnswered():
            waiting = {id: claim for id, claim in table.open_claims.items() if id != event.claim}
            now = replace(now, meter=event.amount) if event.round == now.number else now
            return replace(table, round=now, open_claims=waiting)
        case e.MeterOpened():
            return replace(table, meters=table.meters | {event.terms.id: Meter(terms=event.terms)})
        case e.MeterMoved():
            meter = _moved(table.meters[event.meter], event)
            if source := event.source:
                chain = chain_key(event.table, source.epoch, source.fork)
                table = replace(table, booked=table.booked | {chain: source.sequence})
            return replace(table, meters=table.meters | {event.meter: meter})
    return table


def _moved(meter: Meter, event: e.MeterMoved) -> Meter:
    wins, key = dict(meter.wins), win_key(event.table, event.claim)
    if event.reason == "prize":
        wins[key] = Win(stood_at=event.stood_at, fed=meter.fed, paid=-event.amount)
    elif event.reason == "returned":
        del wins[key]
    elif key in wins:
        wins[key] = wins[key].model_copy(update={"reseeded": event.amount, "from_reserve": -event.reserve})
    sums = {"amount": meter.amount + event.amount, "reserve": meter.reserve + event.reserve}
    fed = meter.fed + event.amount * (event.reason == "stakes")
    return meter.model_copy(update={**sums, "fed": fed, "wins": wins})
