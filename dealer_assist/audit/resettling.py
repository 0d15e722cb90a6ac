"""Whether an event says what follows from the raw events before it."""

from collections.abc import Iterator

from dealer_assist.core.errors import InputError
from dealer_assist.games import Deal, Result, Rules, settle
from dealer_assist.games.settlement import settle_known
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.format.sealing import commitment_to
from dealer_assist.table.state import Table
from dealer_assist.wording.formats import money

_FOR_RATING = {"players", "revision"}


def reveal_faults(table: Table, event: e.CardsTurned) -> Iterator[str]:
    round_ = table.round
    places = {drawn: slot.place for drawn, slot in zip(round_.drawn, table.plan, strict=False)}
    dealt = round_.drawn + round_.discarded
    for reveal in event.reveals:
        commitment, place = reveal.commitment, reveal.place
        if commitment_to(reveal.card, reveal.salt) != commitment:
            fault = "is not the one that was sealed"
        elif commitment not in dealt:
            fault = "was never dealt"
        elif place is not None and place != places.get(commitment):
            fault = "was dealt to another place"
        else:
            continue
        yield f"the card at {place} {fault}" if place else f"an unused card {fault}"


def round_faults(table: Table, event: e.Event) -> Iterator[str]:
    """`table` is the state before the event."""
    match event:
        case e.SeatsSettled(result=result):
            if not table.house_is_known or settle_known(table.deal, table.rules).only(result.nets) != result:
                yield "a seat was shown a result that does not follow from the cards then known"
        case e.RoundSettled():
            yield from _result_faults(table.deal, table.rules, event.result, "the dealer was shown")
        case e.RoundEnded(record=record):
            if record.number != table.round.number:
                yield f"it ends round {record.number}, but round {table.round.number} was in play"
            if (record.game, record.rules) != (table.rules.game, table.rules.fingerprint):
                yield "the record names other rules than those in force"
            if record.deal != table.deal:
                yield "the record's cards or bets are not those that were turned and locked"
            if record.players != table.round.players:
                yield "the record names other players than those who were seated"
            if record.status != ("settled" if record.result else "void"):
                yield f"the record's result does not fit its status, {record.status}"
            if record.result and record.result != table.round.result:
                yield "the record's result is not what the dealer was shown"
                yield from _result_faults(table.deal, table.rules, record.result, "the record has")
            if record.result and record.nets != table.round.confirmed:
                yield "the record's payouts are not those that the dealer confirmed"


def correction_faults(before: EndedRound, rules: Rules, event: e.RoundCorrected) -> Iterator[str]:
    record = event.record
    if (record.revision, record.rules, record.status) != (before.revision + 1, before.rules, before.status):
        yield f"revision {record.revision} does not follow from revision {before.revision}"
    yield from _result_faults(record.deal, rules, record.result, f"revision {record.revision} has")
    if event.owed != record.differences_from(before):
        yield f"what revision {record.revision} says is owed is not the difference that it makes"
    if event.for_rating and record.model_dump(exclude=_FOR_RATING) != before.model_dump(exclude=_FOR_RATING):
        yield f"revision {record.revision} claims only to give the round to a player, and does otherwise"


def _result_faults(deal: Deal, rules: Rules, stored: Result | None, source: str) -> Iterator[str]:
    try:
        result = settle(deal, rules, meter_may_follow=True)
    except InputError as error:
        yield f"it cannot be settled: {'; '.join(error.faults)}"
        return
    if result == stored:
        return
    nets = stored.nets if stored else {}
    differences = [
        f"seat {seat} settles for {money(net)}, but {source} {money(nets.get(seat, 0))}"
        for seat, net in result.nets.items()
        if net != nets.get(seat)
    ]
    yield from differences or [f"it settles with other hands or bets than {source}"]
