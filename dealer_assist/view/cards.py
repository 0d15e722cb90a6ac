"""Turned cards, with those that play and the one that decides."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal

from dealer_assist import api
from dealer_assist.games import Result
from dealer_assist.games.game import Game
from dealer_assist.games.layout import CardLayout
from dealer_assist.games.results import SeatResult
from dealer_assist.poker import Card, Hand, HandKind
from dealer_assist.poker.rankings import RANKINGS
from dealer_assist.table.state import Table
from dealer_assist.wording.formats import sentence
from dealer_assist.wording.hands import hand_name, top_two
from dealer_assist.wording.language import remembered, say

# By place: the card, or why there is none to show. A place that is left out is empty.
Lying = Mapping[str, Card | Literal["face_down", "unknown"] | None]


def lying_on(table: Table) -> Lying:
    round_, asked = table.round, table.places_to_enter
    lying = {}
    for position, slot in enumerate(table.plan):
        if slot.drawn_at <= round_.stage if table.cards_by_hand else position < len(round_.drawn):
            # A reopened step turns its cards back.
            card = round_.cards.get(slot.place) if slot.turned_at <= round_.stage else None
            unknown = slot.place in asked and table.phase == "entering"
            lying[slot.place] = card or ("unknown" if unknown else "face_down")
    return lying


def card_views(
    places: Iterable[str], lying: Lying, hand: Hand | None = None, deciding: Card | None = None
) -> tuple[api.CardView, ...]:
    playing = hand.cards if hand else ()
    return tuple(
        [_card_view(each, card := lying.get(each), card in playing, card == deciding) for each in places]
    )


@lru_cache(maxsize=4096)
def _card_view(place: str, lying: str | None, plays: bool, decides: bool) -> api.CardView:
    match lying:
        case None:
            return api.CardView(place=place, state="absent")
        case "face_down" | "unknown":
            return api.CardView(place=place, state=lying)
    return api.CardView(place=place, state="face_up", card=lying, plays=plays, decides=decides)


def hand_so_far(game: Game, places: Sequence[str], lying: Lying) -> Hand | None:
    """Of a seat whose cards all lie face up, once they make a hand with the board's."""
    own, board = (
        [card for place in each if (card := lying.get(place)) and card not in ("face_down", "unknown")]
        for each in (places, game.layout.board_places)
    )
    ranking, cards = RANKINGS[game.ranking], board + own
    possible = len(own) == len(places) and len(set(cards)) == len(cards) and len(cards) in ranking.sizes
    return ranking.best(cards) if possible else None


@remembered
def hand_view(hand: Hand | None) -> api.HandView | None:
    return api.HandView(name=sentence(hand_name(hand)), cards=hand.cards) if hand else None


def house_view(layout: CardLayout, lying: Lying, result: Result | None, needs: str = "") -> api.HouseView:
    """`needs` are the ranks that qualify a high card. With "AK", "ace high" would not say whether it does."""
    hand = result.house if result else None
    qualifies = result.qualifies if result else None
    view = hand_view(hand)
    if hand and hand.kind == HandKind.HIGH_CARD and needs[1:]:
        view = api.HandView(name=sentence(say("{top} high", top=top_two(hand))), cards=hand.cards)
    return api.HouseView(cards=card_views(layout.house_places, lying, hand), hand=view, qualifies=qualifies)


def deciding_card(seat: SeatResult) -> Card | None:
    position = seat.comparison.position if seat.comparison else None
    return seat.hand.cards[position] if seat.hand and position is not None else None
