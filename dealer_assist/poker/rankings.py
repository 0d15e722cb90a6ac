"""The rankings that a game can name."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from dealer_assist.poker.cards import Card
from dealer_assist.poker.five_card import best_hand
from dealer_assist.poker.hands import Hand, RankingName
from dealer_assist.poker.three_card import three_card_hand
from dealer_assist.poker.two_card import two_card_hand


class Ranking(NamedTuple):
    best: Callable[[Sequence[Card]], Hand]
    sizes: range  # How many cards it can choose from.


RANKINGS: Mapping[RankingName, Ranking] = {
    "five_card": Ranking(best_hand, range(5, 8)),
    "three_card": Ranking(three_card_hand, range(3, 4)),
    "two_card": Ranking(two_card_hand, range(2, 3)),
}
