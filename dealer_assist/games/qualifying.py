"""What `house_needs` comes to in real hands."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, cycle

from dealer_assist.games.game import Game
from dealer_assist.poker.cards import RANKS, SUITS
from dealer_assist.poker.hands import Hand
from dealer_assist.poker.rankings import RANKINGS


def hands_named(game: Game) -> Iterator[Hand]:
    """Those of the needed kind that begin with the needed ranks. Suits apart, that is all of them."""
    needs, ranking = game.house_needs, RANKINGS[game.ranking]
    size = ranking.sizes[0]
    if len(needs.ranks) > size or set(needs.ranks) - set(RANKS):
        return
    for others in combinations_with_replacement(RANKS, size - len(needs.ranks)):
        ranks = sorted((*needs.ranks, *others))
        for suits in (SUITS, SUITS[0]):  # Mixed, and all of one.
            cards = [rank + suit for rank, suit in zip(ranks, cycle(suits))]
            if len(set(cards)) == size:
                hand = ranking.best(cards)
                if hand.kind == needs.hand and "".join(card[0] for card in hand.cards).startswith(
                    needs.ranks
                ):
                    yield hand
