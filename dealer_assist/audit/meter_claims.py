"""Whether a table's stakes, claims and records are those that its bets, cards and answers give."""

from collections.abc import Iterator, Sequence
from typing import Any

from dealer_assist.games import Rules
from dealer_assist.games.meters import Contribution
from dealer_assist.games.settlement import settle_known, shares_won
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.meter.terms import meter_terms
from dealer_assist.table.state import Table
from dealer_assist.wording.phrases import phrase

Reported = e.MeterStaked | e.MeterClaimed | e.MeterAnswered
_BY_METER: dict[str, Any] = {"deal": {"meter": True}, "result": True, "revision": True, "flags": True}


def report_faults(table: Table, event: Reported) -> Iterator[str]:
    """`table` is the state before the event. What concerns an ended round is judged with its revision."""
    now = table.round
    if isinstance(event, e.MeterAnswered):
        claim = table.open_claims.get(event.claim)
        if not claim or claim.round != event.round:
            yield phrase("it answers a claim that was not open")
    elif event.round == now.number:
        if event.terms != table.meter_terms:
            yield phrase("it names another meter than the table played for")
        elif isinstance(event, e.MeterStaked):
            if now.contributed.plus(event.change) not in (_staked(table), Contribution()):
                yield phrase("its stakes for the meter are not those of the locked bets")
        elif (event.replaces, event.at_most) != (now.claim.id if now.claim else "", None):
            yield phrase("its claim does not take the place of the round's earlier one")
        elif event.shares and not _is_won(event, table):
            yield phrase("it claims shares of the meter that the cards do not give")


def ending_faults(table: Table, record: EndedRound) -> Iterator[str]:
    now, terms = table.round, table.meter_terms
    if now.contributed != (_staked(table) if record.result else Contribution()):
        yield phrase("the meter did not get what this round's stakes owe it")
    if (now.claim.shares if now.claim else {}) != (
        shares_won(record.result, table.rules) if record.result else {}
    ):
        yield phrase("the round's claim on the meter is not what its result gives")
    if (record.claim, record.shared_meter) != (
        now.claim.id if now.claim else "",
        bool(terms and terms.shared),
    ):
        yield phrase("the record names another claim or keeper than the round had")


def revision_faults(
    before: EndedRound, rules: Rules, event: e.RoundCorrected, reports: Sequence[Reported]
) -> Iterator[str]:
    """`reports` are those about this round since its last revision."""
    record, terms = event.record, meter_terms(rules, before.currency, before.shared_meter)
    stakes = [each for each in reports if isinstance(each, e.MeterStaked)]
    claims = [each for each in reports if isinstance(each, e.MeterClaimed)]
    answers = [each for each in reports if isinstance(each, e.MeterAnswered)]

    change = _owed(record, rules).less(_owed(before, rules))
    if [(each.terms, each.change) for each in stakes] != [(terms, change)] * any(change):
        yield phrase(
            "the meter did not get what revision {revision} changes of its stakes", revision=record.revision
        )
    old, new = (shares_won(each.result, rules) if each.result else {} for each in (before, record))
    due = [(terms, list(new.items()), before.claim, before.deal.meter)] * (new != old)
    if [(each.terms, list(each.shares.items()), each.replaces, each.at_most) for each in claims] != due:
        yield phrase("the claim on the meter is not what revision {revision} gives", revision=record.revision)

    claim, meter = before.claim, before.deal.meter
    for each in claims:
        claim, meter = (each.id, None) if each.shares else ("", meter)
    meter = next((each.amount for each in answers if each.claim == claim), meter)
    if (record.claim, record.shared_meter, record.deal.meter) != (claim, before.shared_meter, meter):
        yield phrase("revision {revision} has another meter than its keeper gave", revision=record.revision)
    if event.by_meter:
        is_same = record.model_dump(exclude=_BY_METER) == before.model_dump(exclude=_BY_METER)
        if not (answers and is_same and set(before.flags) <= set(record.flags)):
            yield phrase(
                "revision {revision} claims to bring only the meter's amount, and does otherwise",
                revision=record.revision,
            )


def _is_won(claim: e.MeterClaimed, table: Table) -> bool:
    """In their order too, since each is of what the one before has left."""
    shares = shares_won(settle_known(table.deal, table.rules), table.rules) if table.house_is_known else {}
    return list(claim.shares.items()) == list(shares.items())


def _staked(table: Table) -> Contribution:
    bet = table.game.meter_bet
    if not (bet and bet.meter):
        return Contribution()
    return bet.meter.contribution(stack.amount for stack in table.round.locked if stack.bet == bet.name)


def _owed(record: EndedRound, rules: Rules) -> Contribution:
    bet = rules.definition.meter_bet
    if not (bet and bet.meter and record.result):
        return Contribution()
    return bet.meter.contribution(seat.bets.get(bet.name, 0) for seat in record.deal.seats)
