"""Do a seat's decisions fit the house's face-down cards better than they fit the other unseen cards?

Whatever a player makes of the cards in sight, well or carelessly, each unseen card is then as likely as any
other to be the house's. So the test needs no idea of how honest people play.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from math import exp, log
from statistics import fmean
from typing import TYPE_CHECKING, Literal, NamedTuple

from dealer_assist.analysis.choices import choices_of, known
from dealer_assist.games import Deal, Rules, SeatDeal
from dealer_assist.games.layout import SEATS
from dealer_assist.odds.evidence import SequentialTest
from dealer_assist.poker import DECK, Card
from dealer_assist.table.format.causes import PlayEvidence

if TYPE_CHECKING:
    from dealer_assist.odds.positions import Position, Positions

# Which of the house's two cards might be seen.
_Glimpse = Literal["first", "second", "either"]
_GLIMPSES: dict[_Glimpse, tuple[int, ...]] = {"first": (0,), "second": (1,), "either": (0, 1)}
_SHARES = (1, 0.5)  # Of the rounds in which it is seen.
_SUSPICIONS = tuple(product(_GLIMPSES, _SHARES))
PLAY_TEST = SequentialTest(
    window=240, stride=20, suspicions=len(_SUSPICIONS) * len(SEATS), false_alerts=0.006
)

# How someone who sees a card is taken to play: now and then against it, and loosely where little is at stake.
# A poor fit to a real cheat would cost detections, and never cause a false alert.
_SLIPS, _LOOSENESS_ANTES = 0.1, 0.12


class Played(NamedTuple):
    """One seat's round."""

    number: int
    decisions: Sequence[tuple["Position", bool]]  # On the flop and the river, each with whether it bet.
    house: Sequence[Card]
    unseen: Sequence[Card]  # The house's cards among all that nobody else held.


def played_by(seat: SeatDeal, number: int, deal: Deal, rules: Rules, positions: "Positions") -> Played:
    dealt = {*deal.board, *(card for each in deal.seats for card in each.cards)}
    decisions = [
        (positions.value(choice.own, choice.board, choice.others), choice.times > 0)
        for choice in choices_of(seat, deal, rules)
        if choice.board
    ]
    return Played(number, decisions, known(deal.house), [card for card in DECK if card not in dealt])


def play_evidence(rounds: Sequence[Played]) -> PlayEvidence | None:
    """If there is enough for an alert."""
    rounds = [played for played in rounds if played.decisions]
    run = PLAY_TEST.strongest([played.number for played in rounds], list(map(_log_ratios, rounds)))
    if run is None:
        return None
    rounds, (glimpse, _) = rounds[run.rounds], run.suspicion
    decisions = departures = agreed = 0
    by_chance = 0.0
    for played in rounds:
        for position, bet in played.decisions:
            decisions += 1
            if bet != (position.bet > position.wait):
                right = {card for card in played.unseen if (position.peeks[card] > 0) == bet}
                places, unseen = _GLIMPSES[glimpse], len(played.unseen)
                wrong = unseen - len(right)
                departures += 1
                agreed += any(played.house[place] in right for place in places)
                by_chance += 1 - wrong / unseen * ((wrong - 1) / (unseen - 1)) ** (len(places) - 1)
    return PlayEvidence(
        first_round=rounds[0].number,
        last_round=rounds[-1].number,
        power_of_ten=run.power_of_ten,
        house_card=glimpse,
        decisions=decisions,
        departures=departures,
        agreed=agreed,
        tenths_by_chance=round(10 * by_chance),
    )


def _log_ratios(played: Played) -> Mapping[tuple[_Glimpse, float], float]:
    fits = dict.fromkeys(played.unseen, 1.0)
    for position, bet in played.decisions:
        for card in fits:
            bets = 1 / (1 + exp(min(-position.peeks[card] / _LOOSENESS_ANTES, 50)))
            fits[card] *= _SLIPS + (1 - 2 * _SLIPS) * (bets if bet else 1 - bets)
    usual = fmean(fits.values())
    seen = {
        glimpse: fmean([fits[played.house[place]] for place in places]) / usual
        for glimpse, places in _GLIMPSES.items()
    }
    return {(glimpse, share): log(share * seen[glimpse] + 1 - share) for glimpse, share in _SUSPICIONS}
