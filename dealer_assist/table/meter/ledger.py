"""The keeper's side: every rise and fall of a meter, with its reason. For a lone table and a floor."""

from collections.abc import Callable
from functools import partial

from dealer_assist.games.meters import draw
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import InRound
from dealer_assist.table.format.meters import MeterTerms, Source, win_key
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import MeterReported
from dealer_assist.table.refusals import Refusal, require

_Move = Callable[..., e.MeterMoved]


def open_meter(decision: Decision, terms: MeterTerms) -> None:
    if terms.id not in decision.table.meters:
        tell_of_money_left(decision, terms)
        decision.emit(e.MeterOpened(terms=terms))
        decision.emit(e.MeterMoved(meter=terms.id, reason="seed", amount=terms.rules.seed))


def tell_of_money_left(decision: Decision, terms: MeterTerms) -> None:
    """Changed terms would otherwise strand the players' money without a word."""
    for other in decision.table.meters.values():
        surplus = other.liability - other.terms.rules.seed
        if surplus and other.terms.rules.name == terms.rules.name:
            decision.raise_alert(Alert(kind="meter_left", amount=surplus, detail=other.terms.id))


def book_report(decision: Decision, reported: MeterReported) -> None:
    report = reported.report
    if isinstance(report, e.MeterStaked):
        book_stakes(decision, report, reported.table, reported.source)
    else:
        book_claim(decision, report, reported.table, reported.source, reported.held)


def book_stakes(
    decision: Decision, staked: e.MeterStaked, table: str = "", source: Source | None = None
) -> None:
    terms, change = staked.terms, staked.change
    open_meter(decision, terms)
    move = partial(e.MeterMoved, meter=terms.id, table=table, source=source, round=staked.round)
    # A lone table has that in its record of the round.
    after = max(decision.table.meters[terms.id].amount + change.to_meter, terms.rules.seed) if table else 0
    decision.emit(move(reason="stakes", amount=change.to_meter, reserve=change.to_reserve, stood_at=after))
    _keep_at_seed(decision, terms, move)


def book_claim(
    decision: Decision,
    claim: e.MeterClaimed,
    table: str = "",
    source: Source | None = None,
    held: int | None = None,
) -> int | None:
    """Gives the meter that its shares are of: never more than it holds now, unless a table `held` that."""
    terms, bounds = claim.terms, [] if claim.at_most is None else [claim.at_most]
    open_meter(decision, terms)
    move = partial(e.MeterMoved, meter=terms.id, table=table, source=source, round=claim.round)
    if old := decision.table.meters[terms.id].wins.get(win_key(table, claim.replaces)):
        decision.emit(move(reason="returned", amount=old.paid, claim=claim.replaces))
        if old.reseeded:
            undone = move(
                reason="reseed", amount=-old.reseeded, reserve=old.from_reserve, claim=claim.replaces
            )
            decision.emit(undone)
        bounds.append(old.stood_at)
    if not claim.shares:
        return None
    meter = decision.table.meters[terms.id]
    stood_at = min([meter.amount, *bounds]) if held is None else held
    prizes, reseeded = draw(stood_at, terms.rules.seed, claim.shares, terms.rules.unit)
    decision.emit(move(reason="prize", amount=-sum(prizes.values()), claim=claim.id, stood_at=stood_at))
    if reseeded:
        decision.emit(
            move(reason="reseed", amount=reseeded, reserve=-min(reseeded, meter.reserve), claim=claim.id)
        )
    if stood_at > meter.amount or claim.replaces == claim.id:
        _keep_at_seed(decision, terms, move)
        cause = InRound(table=table, round=claim.round)
        decision.raise_alert(Alert(kind="meter_differs", amount=stood_at, cause=cause))
    return stood_at


def adjust_meter(decision: Decision, command: c.AdjustMeter) -> None:
    table = decision.table
    meter = table.meters.get(command.meter) if command.meter else table.own_meter
    if meter is None:
        raise Refusal("no_such_meter")
    require(command.amount or command.reserve, "meter_unchanged")
    seed = meter.terms.rules.seed
    require(meter.amount + command.amount >= seed, "below_the_seed", amount=seed)
    require(meter.reserve + command.reserve >= 0, "reserve_too_small", amount=meter.reserve)
    move = partial(e.MeterMoved, meter=meter.terms.id, reason="adjustment", note=command.reason)
    decision.emit(move(amount=command.amount, reserve=command.reserve))


def _keep_at_seed(decision: Decision, terms: MeterTerms, move: _Move) -> None:
    """A stake that is taken back may have gone out with a prize already."""
    meter = decision.table.meters[terms.id]
    short = max(terms.rules.seed - meter.amount, 0)
    if short or meter.reserve < 0:
        decision.emit(move(reason="reseed", amount=short, reserve=-min(short, meter.reserve)))
