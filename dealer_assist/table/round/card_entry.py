"""Cards that the dealer types, and may change for as long as no settled seat rests on them."""

from dealer_assist.games.layout import seat_at
from dealer_assist.games.settlement import cards_matter
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.refusals import require
from dealer_assist.table.round.paying import seats_with_chips_moved
from dealer_assist.table.state import Table


def changeable_places(table: Table) -> list[str]:
    """In the order of typing."""
    round_ = table.round
    if not round_.typed:
        return []
    settled = seats_with_chips_moved(table)
    fixed: set[int | None] = {seat for seat in settled if cards_matter(round_.bets(seat), table.rules)}
    fixed |= {None} if fixed else set()  # The board and the house.
    face_up = table.face_up
    return [place for place in round_.typed if place in face_up and seat_at(place) not in fixed]


def enter_card(decision: Decision, command: c.EnterCard) -> None:
    table = decision.table
    if command.place in table.round.typed and command.place in table.face_up:
        erase_card(decision, c.EraseCard(place=command.place))
    else:
        require(command.place in table.places_to_enter, "card_not_asked")
    require(command.card not in decision.table.round.cards.values(), "card_on_table")
    decision.emit(e.CardEntered(place=command.place, card=command.card))


def erase_card(decision: Decision, command: c.EraseCard) -> None:
    require(command.place in changeable_places(decision.table), "card_stands")
    decision.emit(e.CardErased(place=command.place, card=decision.table.round.cards[command.place]))
