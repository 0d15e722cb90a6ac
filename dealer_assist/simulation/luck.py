"""Rare hands, by the places that they are to be dealt to. `Croupier.stack` takes them."""

from collections.abc import Sequence
from random import Random

from dealer_assist.games.game import Game
from dealer_assist.poker import Card

# A seat gets the first cards, and the board the rest. Several share a flop, so that two seats can win.
ROYAL_FLUSH, STRAIGHT_FLUSH = "As Ks Qs Js Ts", "9s 8s Qs Js Ts"
_RARE_HANDS = (
    ROYAL_FLUSH,
    STRAIGHT_FLUSH,
    "Ah Kh Qh Jh Th",
    "5d 6d 7d 8d 9d",
    "7c 7d 7h 7s 2c",
    "4c 4d 4h 3c 3d",
    "2s 5s Qs Js Ts",
    "Ad Kc Qs Js Ts",
    "Qd Qc Qs Js Ts",
)
_TRIES = 3


def hand_at(game: Game, seat: int, hand: str = ROYAL_FLUSH) -> dict[str, Card]:
    """As much of it as the seat and the board have room for."""
    places = game.layout.seat_places(seat) + game.layout.board_places
    return dict(zip(places, hand.split(), strict=False))


def rare_hands(game: Game, seats: Sequence[int], random: Random) -> dict[str, Card]:
    """For one of these seats, and for others where one deck allows it."""
    cards: dict[str, Card] = {}
    for seat in random.sample(seats, min(len(seats), _TRIES)):
        hand = hand_at(game, seat, random.choice(_RARE_HANDS))
        both = cards | hand
        if cards.items() <= both.items() and len(set(both.values())) == len(both):
            cards = both
    return cards
