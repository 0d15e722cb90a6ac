"""A hand, in any ranking."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Literal

from dealer_assist.core.model import Model, added
from dealer_assist.poker.cards import RANK_OF, Card


class HandKind(StrEnum):
    """From low to high among five cards. Order kinds by `level`: as strings they sort by the alphabet."""

    HIGH_CARD = "high_card"
    PAIR = "pair"
    TWO_PAIR = "two_pair"
    THREE_OF_A_KIND = "three_of_a_kind"
    STRAIGHT = "straight"
    FLUSH = "flush"
    FULL_HOUSE = "full_house"
    FOUR_OF_A_KIND = "four_of_a_kind"
    STRAIGHT_FLUSH = "straight_flush"
    ROYAL_FLUSH = "royal_flush"

    @property
    def level(self) -> int:
        return _LEVELS[self]


RankingName = Literal["five_card", "three_card", "two_card"]
# Each ranking's kinds, from low to high.
KINDS: Mapping[RankingName, tuple[HandKind, ...]] = {
    "five_card": tuple(HandKind),
    "three_card": tuple(
        map(HandKind, "high_card pair flush straight three_of_a_kind straight_flush".split())
    ),
    "two_card": (HandKind.HIGH_CARD, HandKind.PAIR),
}
_LEVELS = {kind: level for level, kind in enumerate(HandKind)}


class Hand(Model):
    kind: HandKind
    cards: tuple[Card, ...]  # Those that play, the most telling first.
    ranking: RankingName = added("five_card")

    @property
    def ranks(self) -> tuple[int, ...]:
        return tuple(map(RANK_OF.__getitem__, self.cards))

    @property
    def level(self) -> int:
        """Of its kind, in its own ranking."""
        return KINDS[self.ranking].index(self.kind)
