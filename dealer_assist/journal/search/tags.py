"""What a round is found by."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from dealer_assist.games.results import SeatResult
from dealer_assist.poker import Hand
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import EndedRound, Flag
from dealer_assist.table.format.stacks import Stack

# Beside the flags of a record, those that only the entries around it can tell.
SearchFlag = Literal[Flag, "void", "wrong_payout", "device_fault", "noted", "reviewed"]
Tagged = tuple[str, int]  # A tag, and the seat that it is true of, or 0 for the round.

EVERY_ROUND = ""
_SMALLEST_MAGNITUDE = 12  # Payouts below 2**11 hundredths are too common to need a tag.


def tag(name: str, value: object) -> str:
    return f"{name}:{value}"


@lru_cache(maxsize=20_000)
def chip_tag(uid: str) -> str:
    return tag("chip", re.sub(r"^\s*UID|0X|[\s:.,-]", "", uid.upper()))


def payout_tags(amount: int) -> list[str]:
    """One for each power of two that a payout reaches. Every larger payout has the last of them too."""
    return [tag("payout", bits) for bits in range(_SMALLEST_MAGNITUDE, amount.bit_length() + 1)]


def hands_of(seat: SeatResult) -> list[Hand]:
    """Its own, and one that won a bet with a meter. No other bet's: older journals lack such tags."""
    won = (bet.hand for bet in seat.bets if bet.prize)
    return [hand for hand in (seat.hand, *won) if hand]


def record_tags(record: EndedRound, table_id: str) -> Iterator[Tagged]:
    yield EVERY_ROUND, 0
    named = {"table": table_id, "round": record.number, "game": record.game, "shift": record.shift}
    yield from ((tag(name, value), 0) for name, value in named.items())
    if record.dealer is not None:
        yield tag("dealer", record.dealer), 0
    yield from player_tags(record)
    for dealt in record.deal.seats:
        yield tag("seat", dealt.seat), dealt.seat
        yield from ((tag("amount", stake), dealt.seat) for stake in dealt.bets.values())
    for seat in record.result.seats if record.result else ():
        yield from ((tag("hand", hand.kind), seat.seat) for hand in hands_of(seat))
        amounts = {seat.paid, whole := seat.whole_payout}
        for bet in seat.bets:
            amounts |= {bet.net, paid := bet.paid, paid - bet.extra, bet.extra, bet.from_meter or 0}
        yield from ((tag("amount", amount), seat.seat) for amount in amounts if amount > 0)
        yield from ((each, seat.seat) for each in payout_tags(whole))


def player_tags(record: EndedRound) -> Iterator[Tagged]:
    for dealt in record.deal.seats:
        if rated := record.players.get(dealt.seat):
            yield from ((tag(name, value), dealt.seat) for name, value in rated)


def chip_tags(event: e.Event) -> Iterator[Tagged]:
    """The chips that were bet, and those that an alert names."""
    match event:
        case e.BetsLocked() | e.BetsCorrected():
            yield from _chips_in(event.stacks)
        case e.ChipsChanged():
            yield from _chips_in([event.stack])
        case e.AlertRaised(alert=alert):
            yield from ((chip_tag(uid), alert.seat or 0) for uid in alert.chips)


def flags_from(event: e.Event) -> Iterator[SearchFlag]:
    match event:
        case e.RoundEnded(record=record) | e.RoundCorrected(record=record):
            yield from record.flags
            if record.status == "void":
                yield "void"
        case e.AlertRaised(alert=alert):
            yield "alert"
            if alert.kind == "wrong_payout":
                yield "wrong_payout"
        case e.DeviceChanged() if event.fault:
            yield "device_fault"
        case e.NoteAdded():
            yield "noted"
        case e.RoundReviewed():
            yield "reviewed"


TAGGED_KINDS = frozenset(
    event.KIND for event in (e.BetsLocked, e.BetsCorrected, e.ChipsChanged, e.AlertRaised, e.DeviceChanged)
)


def _chips_in(stacks: Iterable[Stack]) -> Iterator[Tagged]:
    return ((chip_tag(chip.uid), stack.seat) for stack in stacks for chip in stack.chips)
