"""Turned cards, with the five that play and the one that decides."""

from collections.abc import Iterable, Mapping
from typing import Literal

from dealer_assist import api
from dealer_assist.games import Result
from dealer_assist.games.settlement import SeatResult
from dealer_assist.poker import Card, Hand
from dealer_assist.table.deal_plan import HOUSE
from dealer_assist.table.state import Table
from dealer_assist.wording import hand_name, sentence

# By place: the card, or why there is none to show. A place that is left out is empty.
Layout = Mapping[str, Card | Literal["face_down", "unknown"] | None]


def layout_of(table: Table) -> Layout:
    round_, asked = table.round, table.places_to_enter
    layout = {}
    for position, slot in enumerate(table.plan):
        if slot.drawn_at <= round_.stage if table.cards_by_hand else position < len(round_.drawn):
            # A reopened step turns its cards back.
            card = round_.cards.get(slot.place) if slot.turned_at <= round_.stage else None
            unknown = slot.place in asked and table.phase == "entering"
            layout[slot.place] = card or ("unknown" if unknown else "face_down")
    return layout


def card_views(
    places: Iterable[str], layout: Layout, hand: Hand | None = None, deciding: Card | None = None
) -> tuple[api.CardView, ...]:
    views = []
    for place in places:
        match layout.get(place):
            case None:
                views.append(api.CardView(place=place, state="absent"))
            case "face_down":
                views.append(api.CardView(place=place, state="face_down"))
            case "unknown":
                views.append(api.CardView(place=place, state="unknown"))
            case card:
                plays = hand is not None and card in hand.cards
                views.append(
                    api.CardView(
                        place=place, state="face_up", card=card, plays=plays, decides=card == deciding
                    )
                )
    return tuple(views)


def hand_view(hand: Hand | None) -> api.HandView | None:
    return api.HandView(name=sentence(hand_name(hand)), cards=hand.cards) if hand else None


def house_view(layout: Layout, result: Result | None) -> api.HouseView:
    hand = result.house if result else None
    qualifies = result.qualifies if result else None
    return api.HouseView(cards=card_views(HOUSE, layout, hand), hand=hand_view(hand), qualifies=qualifies)


def deciding_card(seat: SeatResult) -> Card | None:
    position = seat.comparison.position if seat.comparison else None
    return seat.hand.cards[position] if seat.hand and position is not None else None
