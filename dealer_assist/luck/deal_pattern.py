"""Do a card source's deals look like those of a full, well shuffled deck?

Each suspicion is that some kind of card reaches some places too often or too seldom. From a fair deck, the
count of such cards in those places is hypergeometric.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import comb, log
from typing import NamedTuple

from dealer_assist.games.game import SEATS
from dealer_assist.luck.choices import known
from dealer_assist.odds.evidence import SequentialTest
from dealer_assist.poker import DECK, Card
from dealer_assist.poker.cards import RANKS, SUITS
from dealer_assist.table.records import EndedRound
from dealer_assist.wording import counted

_ANYWHERE, _REPEATS, _HIGH = "on the table", "cards of the round before", "tens to aces"
_PLACES = (_ANYWHERE, "in the house's hand", "on the board", *(f"at seat {seat}" for seat in SEATS))
_SUIT_NAMES = dict(zip(SUITS, ("clubs", "diamonds", "hearts", "spades"), strict=True))
_KINDS = {
    **{f"the card {card}": {card} for card in DECK},
    **{f"cards of rank {rank}": {card for card in DECK if card[0] == rank} for rank in RANKS},
    **{name: {card for card in DECK if card[1] == suit} for suit, name in _SUIT_NAMES.items()},
    _HIGH: {card for card in DECK if card[0] in "TJQKA"},
}


class _Suspicion(NamedTuple):
    kind: str
    place: str
    tilt: float  # The factor by which each such card is suspected to be likelier there.


class _Count(NamedTuple):
    found: int
    dealt: int
    in_deck: int


# A single card is suspected of being missing or steered, and larger kinds of leaning a little.
_SUSPICIONS = [
    _Suspicion(kind, place, tilt)
    for kind in (*_KINDS, _REPEATS)
    for place in (_PLACES if kind == _HIGH else (_ANYWHERE,))
    for tilt in ((0.05, 2.5) if len(_KINDS.get(kind, ())) == 1 else (0.65, 1.5))
]
DEAL_TEST = SequentialTest(window=2000, stride=50, suspicions=len(_SUSPICIONS), false_alerts=0.003)


def deal_evidence(rounds: Sequence[EndedRound], source: str) -> str | None:
    """In words, if there is enough for an alert. The rounds are settled ones, in order."""
    counts = list(_counts(rounds, by_hand=source == "hand"))
    ratios = [{each: _log_ratio(count[each], each.tilt) for each in count} for count in counts]
    run = DEAL_TEST.strongest([record.number for record in rounds], ratios)
    if run is None:
        return None
    rounds, (kind, place, _) = rounds[run.rounds], run.suspicion
    seen = [count[run.suspicion] for count in counts[run.rounds]]
    dealt, found = sum(count.dealt for count in seen), sum(count.found for count in seen)
    fair = sum(count.dealt * count.in_deck for count in seen) / len(DECK)
    origin = "dealt by hand" if source == "hand" else f"from the {source}"
    return (
        f"In rounds {rounds[0].number} to {rounds[-1].number}, among {counted(dealt, 'card')} {place} "
        f"{origin}, {kind} came {counted(found, 'time')}, where chance would give about {fair:,.0f}. "
        f"The deals fit such a bias {run.strength} times better than chance. "
        "This is a pattern, not proof against anyone: check the deck, the shuffle and the reading of cards."
    )


def _counts(rounds: Sequence[EndedRound], by_hand: bool) -> Iterator[dict[_Suspicion, _Count]]:
    before: set[Card] = set()
    for record in rounds:
        deal = record.deal
        places = {_PLACES[1]: set(known(deal.house)), _PLACES[2]: set(known(deal.board))}
        # By hand, a seat's cards are entered only if it stays in, which would look like a bias to good cards.
        if not (by_hand or "by_hand" in record.flags or any(None in seat.cards for seat in deal.seats)):
            places |= {f"at seat {seat.seat}": set(known(seat.cards)) for seat in deal.seats}
        places[_ANYWHERE] = set().union(*places.values())
        count = {}
        for each in _SUSPICIONS:
            cards, kind = places.get(each.place, set()), _KINDS.get(each.kind, before)
            count[each] = _Count(len(cards & kind), len(cards), len(kind))
        yield count
        before = places[_ANYWHERE]


@cache
def _log_ratio(count: _Count, tilt: float) -> float:
    found, dealt, in_deck = count
    ways = (comb(in_deck, n) * comb(len(DECK) - in_deck, dealt - n) * tilt**n for n in range(dealt + 1))
    return found * log(tilt) - log(sum(ways) / comb(len(DECK), dealt))
