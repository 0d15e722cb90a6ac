"""How a simulated player decides. These are rules of thumb, as real players use, not best play."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from dealer_assist.games.game import Game, Street
from dealer_assist.poker import Card, HandKind, best_hand
from dealer_assist.poker.cards import ACE, RANK_OF
from dealer_assist.poker.rankings import RANKINGS

_KING, _QUEEN, _JACK, _TEN = 13, 12, 11, 10
# The lowest second card, unsuited, that is worth the largest bet beside this high card.
_KICKER_TO_RAISE = {ACE: 2, _KING: 5, _QUEEN: 8, _JACK: _TEN}
# By the size of a hand that is dealt whole: the least high cards that are worth the bet.
_LEAST_TO_PLAY = {3: (_QUEEN, 6, 4), 5: (ACE, _KING, _JACK, 8, 3)}
_CARELESS_SHARE = 0.2


class Sight(NamedTuple):
    game: Game
    street: Street
    cards: tuple[Card, ...]
    board: tuple[Card, ...]  # As far as it is turned.
    house: tuple[Card, ...] = ()  # Only a cheat looks beyond those that lie open.


Strategy = Callable[[Sight, Random], int]  # How many times the Ante to bet; 0 checks or folds.


def sensible(sight: Sight, random: Random) -> int:
    return max(sight.street.multiples) if _worth_a_bet(sight) else 0


def timid(sight: Sight, random: Random) -> int:
    return min(sight.street.multiples) if _worth_a_bet(sight) else 0


def careless(sight: Sight, random: Random) -> int:
    if random.random() < _CARELESS_SHARE:
        return random.choice((0, *sight.street.multiples))
    return sensible(sight, random)


def _worth_a_bet(sight: Sight) -> bool:
    game, known = sight.game, sight.board + sight.cards
    if (game.ranking, len(sight.cards)) == ("five_card", 2) and len(sight.board) in (0, 3, 4, 5):
        return _worth_a_bet_on_two_cards(sight)
    ranking = RANKINGS[game.ranking]
    if len(known) not in ranking.sizes:
        return sight.street == game.streets[-1]
    # A player stays in with a hand that the house would qualify with, unless it barely would.
    hand = ranking.best(known)
    if not game.qualifies(hand):
        return False
    blocked = {card[0] for card in sight.house[: game.layout.house_open]} & {card[0] for card in sight.cards}
    return (
        hand.kind != HandKind.HIGH_CARD or bool(blocked) or hand.ranks >= _LEAST_TO_PLAY.get(len(known), ())
    )


def _worth_a_bet_on_two_cards(sight: Sight) -> bool:
    low, high = sorted(RANK_OF[card] for card in sight.cards)
    if not sight.board:
        suited = sight.cards[0][1] == sight.cards[1][1]
        return high > 2 if low == high else low + 2 * suited >= _KICKER_TO_RAISE.get(high, 99)
    board = [RANK_OF[card] for card in sight.board]
    if low == high or low in board or high in board:
        return True
    if best_hand(sight.board + sight.cards).kind.level >= HandKind.STRAIGHT.level:
        return True
    if sight.street != sight.game.streets[-1]:
        return False
    if len(board) == 5:
        return high >= _KING or (high >= _JACK and len(set(board)) < 5)
    # With cards to come, and a fold the only other choice, most hands are worth the call.
    suits = [card[1] for card in sight.board + sight.cards]
    return high >= _TEN or low > min(board) or max(map(suits.count, suits)) >= 4
