"""Do a card source's deals look like those of a full, well shuffled deck?

Each suspicion is that some kind of card reaches some places too often or too seldom. From a fair deck, the
count of such cards in those places is hypergeometric.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import comb, log
from typing import Literal, NamedTuple

from dealer_assist.analysis.choices import known
from dealer_assist.games.layout import SEATS
from dealer_assist.odds.evidence import SequentialTest
from dealer_assist.poker import DECK, Card
from dealer_assist.poker.cards import RANKS, SUITS
from dealer_assist.table.format.causes import DealEvidence
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.settings import CardSourceKind

_Holder = Literal["any", "house", "board"] | int
_REPEATS, _HIGH = "repeats", "high"
_HOLDERS: tuple[_Holder, ...] = ("any", "house", "board", *SEATS)
_KINDS = {
    **{card: {card} for card in DECK},
    **{sign: {card for card in DECK if sign in card} for sign in RANKS + SUITS},
    _HIGH: {card for card in DECK if card[0] in "TJQKA"},
}


class _Suspicion(NamedTuple):
    kind: str
    holder: _Holder
    tilt: float  # The factor by which each such card is suspected to be likelier there.


class _Count(NamedTuple):
    found: int
    dealt: int
    in_deck: int


# A single card is suspected of being missing or steered, and larger kinds of leaning a little.
_SUSPICIONS = [
    _Suspicion(kind, holder, tilt)
    for kind in (*_KINDS, _REPEATS)
    for holder in (_HOLDERS if kind == _HIGH else _HOLDERS[:1])
    for tilt in ((0.05, 2.5) if len(_KINDS.get(kind, ())) == 1 else (0.65, 1.5))
]
DEAL_TEST = SequentialTest(window=2000, stride=50, suspicions=len(_SUSPICIONS), false_alerts=0.003)


def deal_evidence(rounds: Sequence[EndedRound], source: CardSourceKind) -> DealEvidence | None:
    """If there is enough for an alert. The rounds are settled ones, in order."""
    counts = list(_counts(rounds, by_hand=source == "hand"))
    ratios = [{each: _log_ratio(count[each], each.tilt) for each in count} for count in counts]
    run = DEAL_TEST.strongest([record.number for record in rounds], ratios)
    if run is None:
        return None
    rounds, (kind, holder, _) = rounds[run.rounds], run.suspicion
    seen = [count[run.suspicion] for count in counts[run.rounds]]
    dealt, found = sum(count.dealt for count in seen), sum(count.found for count in seen)
    fair = sum(count.dealt * count.in_deck for count in seen) / len(DECK)
    return DealEvidence(
        first_round=rounds[0].number,
        last_round=rounds[-1].number,
        power_of_ten=run.power_of_ten,
        source=source,
        cards=kind,
        holder=holder,
        dealt=dealt,
        found=found,
        by_chance=round(fair),
    )


def _counts(rounds: Sequence[EndedRound], by_hand: bool) -> Iterator[dict[_Suspicion, _Count]]:
    before: set[Card] = set()
    for record in rounds:
        deal = record.deal
        held: dict[_Holder, set[Card]] = {"house": set(known(deal.house)), "board": set(known(deal.board))}
        # By hand, a seat's cards are entered only if it stays in, which would look like a bias to good cards.
        if not (by_hand or "by_hand" in record.flags or any(None in seat.cards for seat in deal.seats)):
            held |= {seat.seat: set(known(seat.cards)) for seat in deal.seats}
        held["any"] = set().union(*held.values())
        count = {}
        for each in _SUSPICIONS:
            cards, kind = held.get(each.holder, set()), _KINDS.get(each.kind, before)
            count[each] = _Count(len(cards & kind), len(cards), len(kind))
        yield count
        before = held["any"]


@cache
def _log_ratio(count: _Count, tilt: float) -> float:
    found, dealt, in_deck = count
    ways = (comb(in_deck, n) * comb(len(DECK) - in_deck, dealt - n) * tilt**n for n in range(dealt + 1))
    return found * log(tilt) - log(sum(ways) / comb(len(DECK), dealt))
