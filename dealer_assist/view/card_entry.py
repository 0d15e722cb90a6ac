"""The cards that the dealer is asked for, and the ways to change one."""

from dealer_assist import api
from dealer_assist.games.layout import CardLayout, seat_at
from dealer_assist.table import commands as c
from dealer_assist.table.round.card_entry import changeable_places
from dealer_assist.table.rows import is_open
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action
from dealer_assist.wording.cards import card_name, place_name
from dealer_assist.wording.language import remembered, say


def card_requests(table: Table) -> list[api.CardRequest]:
    """The next card, and then that of each other seat."""
    if table.phase != "entering":
        return []
    places, taken = table.places_to_enter, tuple(sorted(table.round.cards.values()))
    next_of: dict[int | None, str] = {}
    for place in places:
        next_of.setdefault(seat_at(place), place)
    return [
        api.CardRequest(
            place=place,
            label=place_name(place, table.game.layout),
            remaining=len(places),
            taken=taken,
            command={"type": "enter_card", "place": place},
        )
        for place in next_of.values()
    ]


def take_back_last(table: Table) -> tuple[api.Action, ...]:
    """Of this step. Tapped again, it takes the one before."""
    places = [place for place in changeable_places(table) if place in table.round.just_entered]
    if not (places and is_open(c.EraseCard, table)):
        return ()
    label = say("Undo card: {card}", card=card_name(table.round.cards[places[-1]]))
    return (action(c.EraseCard, key="last", label=label, place=places[-1]),)


def change_a_card(table: Table) -> api.Action:
    cards, layout = table.round.cards, table.game.layout
    choices = tuple(_choice(place, cards[place], layout) for place in sorted(changeable_places(table)))
    return action(c.EraseCard, api.Input(kind="choice", label=say("Card"), path=("place",), choices=choices))


@remembered
def _choice(place: str, card: str, layout: CardLayout) -> api.Choice:
    return api.Choice(label=place_name(place, layout), value=place, card=card)


def seat_in_hand(table: Table) -> int | None:
    shown = table.round.shown.nets if table.round.shown else {}
    return next((seat for seat in map(seat_at, reversed(table.round.typed)) if seat in shown), None)
