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
from dealer_assist.wording.language import N_
from dealer_assist.wording.phrases import Phrase, phrase

_FOR_RATING = {"players", "revision"}
# By where a result stands: for a seat whose amount differs, and for any other difference.
_SHOWN = (
    N_("seat {seat} settles for {amount}, but the dealer was shown {stored}"),
    N_("it settles with other hands or bets than the dealer was shown"),
)
_RECORDED = (
    N_("seat {seat} settles for {amount}, but the record has {stored}"),
    N_("it settles with other hands or bets than the record has"),
)
_REVISED = (
    N_("seat {seat} settles for {amount}, but revision {revision} has {stored}"),
    N_("it settles with other hands or bets than revision {revision} has"),
)


def reveal_faults(table: Table, event: e.CardsTurned) -> Iterator[str]:
    round_ = table.round
    slots, dealt = dict(zip(round_.drawn, table.plan, strict=False)), round_.drawn + round_.discarded
    for reveal in event.reveals:
        commitment, place = reveal.commitment, reveal.place
        if commitment_to(reveal.card, reveal.salt) != commitment:
            yield (
                phrase("the card at {place} is not the one that was sealed", place=place)
                if place
                else phrase("an unused card is not the one that was sealed")
            )
        elif commitment not in dealt:
            yield (
                phrase("the card at {place} was never dealt", place=place)
                if place
                else phrase("an unused card was never dealt")
            )
        elif place is not None and not (commitment in slots and slots[commitment].place == place):
            yield phrase("the card at {place} was dealt to another place", place=place)


def round_faults(table: Table, event: e.Event) -> Iterator[str]:
    """`table` is the state before the event."""
    match event:
        case e.SeatsSettled(result=result):
            if not table.house_is_known or settle_known(table.deal, table.rules).only(result.nets) != result:
                yield phrase("a seat was shown a result that does not follow from the cards then known")
        case e.RoundSettled():
            yield from _result_faults(table.deal, table.rules, event.result, _SHOWN)
        case e.RoundEnded(record=record):
            if record.number != table.round.number:
                yield phrase(
                    "it ends round {number}, but round {other_number} was in play",
                    number=record.number,
                    other_number=table.round.number,
                )
            if (record.game, record.rules) != (table.rules.game, table.rules.fingerprint):
                yield phrase("the record names other rules than those in force")
            if record.deal != table.deal:
                yield phrase("the record's cards or bets are not those that were turned and locked")
            if record.status != ("settled" if record.result else "void"):
                yield phrase("the record's result does not fit its status, {status}", status=record.status)
            if record.result and record.result != table.round.result:
                yield phrase("the record's result is not what the dealer was shown")
                yield from _result_faults(table.deal, table.rules, record.result, _RECORDED)
            if record.result and record.nets != table.round.confirmed:
                yield phrase("the record's payouts are not those that the dealer confirmed")


def correction_faults(before: EndedRound, rules: Rules, event: e.RoundCorrected) -> Iterator[str]:
    record = event.record
    if (record.revision, record.rules, record.status) != (before.revision + 1, before.rules, before.status):
        yield phrase(
            "revision {revision} does not follow from revision {other_revision}",
            revision=record.revision,
            other_revision=before.revision,
        )
    yield from _result_faults(record.deal, rules, record.result, _REVISED, record.revision)
    if event.owed != record.differences_from(before):
        yield phrase(
            "what revision {revision} says is owed is not the difference that it makes",
            revision=record.revision,
        )
    if event.for_rating and record.model_dump(exclude=_FOR_RATING) != before.model_dump(exclude=_FOR_RATING):
        yield phrase(
            "revision {revision} claims only to give the round to a player, and does otherwise",
            revision=record.revision,
        )


def _result_faults(
    deal: Deal, rules: Rules, stored: Result | None, messages: tuple[str, str], revision: int = 1
) -> Iterator[str]:
    try:
        result = settle(deal, rules, meter_may_follow=True)
    except InputError as error:
        yield phrase("it cannot be settled: {faults}", faults="; ".join(error.faults))
        return
    if result == stored:
        return
    nets = stored.nets if stored else {}
    differences = [
        phrase(
            messages[0],
            seat=seat,
            amount=Phrase.of(money, net),
            stored=Phrase.of(money, nets.get(seat, 0)),
            revision=revision,
        )
        for seat, net in result.nets.items()
        if net != nets.get(seat)
    ]
    yield from differences or [phrase(messages[1], revision=revision)]
