"""What the dealer is told to do with the cards, by the deal plan."""

from collections.abc import Sequence
from typing import Literal

from dealer_assist.table.state import Table
from dealer_assist.wording.games import cards_named
from dealer_assist.wording.language import N_, say

_BoardMove = Literal["deal", "turn", "show"]
_HouseMove = Literal["open_card", "open_cards", "all"]
# By whether the hands are to be dealt, and what is done with the board and with the house's cards.
_MOVES: dict[tuple[bool, _BoardMove | None, _HouseMove | None], str] = {
    (False, None, "open_card"): N_("Turn the house's open card"),
    (False, None, "open_cards"): N_("Turn the house's open cards"),
    (False, None, "all"): N_("Turn the house's cards"),
    (False, "deal", None): N_("Deal the {cards}"),
    (False, "deal", "open_card"): N_("Deal the {cards}, then turn the house's open card"),
    (False, "deal", "open_cards"): N_("Deal the {cards}, then turn the house's open cards"),
    (False, "deal", "all"): N_("Deal the {cards}, then the house"),
    (False, "turn", None): N_("Turn the {cards}"),
    (False, "turn", "open_card"): N_("Turn the {cards}, then turn the house's open card"),
    (False, "turn", "open_cards"): N_("Turn the {cards}, then turn the house's open cards"),
    (False, "turn", "all"): N_("Turn the {cards}, then the house"),
    (False, "show", None): N_("Show the {cards}"),
    (False, "show", "open_card"): N_("Show the {cards}, then turn the house's open card"),
    (False, "show", "open_cards"): N_("Show the {cards}, then turn the house's open cards"),
    (False, "show", "all"): N_("Show the {cards}, then the house"),
    (True, None, None): N_("Deal the hands"),
    (True, None, "open_card"): N_("Deal the hands, then turn the house's open card"),
    (True, None, "open_cards"): N_("Deal the hands, then turn the house's open cards"),
    (True, "deal", None): N_("Deal the hands, then the {cards}"),
    (True, "deal", "open_card"): N_("Deal the hands, then the {cards}, then turn the house's open card"),
    (True, "deal", "open_cards"): N_("Deal the hands, then the {cards}, then turn the house's open cards"),
    (True, "turn", None): N_("Deal the hands, then turn the {cards}"),
    (True, "turn", "open_card"): N_("Deal the hands, then turn the {cards}, then turn the house's open card"),
    (True, "turn", "open_cards"): N_(
        "Deal the hands, then turn the {cards}, then turn the house's open cards"
    ),
    (True, "show", None): N_("Deal the hands, then show the {cards}"),
    (True, "show", "open_card"): N_("Deal the hands, then show the {cards}, then turn the house's open card"),
    (True, "show", "open_cards"): N_(
        "Deal the hands, then show the {cards}, then turn the house's open cards"
    ),
}


def board_cards(table: Table, stage: int) -> str:
    """The community cards that a stage adds: "flop", "turn and river" or none."""
    names = dict.fromkeys(_added(table, stage))
    return cards_named(names) if names else ""


def card_moves(table: Table) -> str:
    """As this stage opens, unless a device has seen it done."""
    round_, stage, by_hand, layout = table.round, table.round.stage, table.cards_by_hand, table.game.layout

    def due(places: Sequence[str]) -> bool:
        """By hand, a reopened or corrected stage must not be dealt a second time."""
        turned = [slot.place for slot in table.plan if slot.place in places and slot.turned_at == stage]
        return any(
            not by_hand or place not in round_.cards or place in round_.just_entered for place in turned
        )

    hands = stage == 1 and by_hand and round_.drawn_at_reopening is None
    board = _board_move(table) if due(layout.board_places) else None
    house = _house_move(table) if due(layout.house_places) else None
    if not (hands or board or house):
        return ""
    return say(_MOVES[hands, board, house], cards=board_cards(table, stage))


def _board_move(table: Table) -> _BoardMove | None:
    if table.plan[0].place not in table.game.layout.board_places:
        return "deal" if table.cards_by_hand else None
    # "Turn the turn" is not said. This is the definition's name for the card, which is never translated.
    return "show" if _added(table, table.round.stage)[0].startswith("turn") else "turn"


def _house_move(table: Table) -> _HouseMove:
    if table.showdown:
        return "all"
    return "open_card" if table.game.layout.house_open == 1 else "open_cards"


def _added(table: Table, stage: int) -> tuple[str, ...]:
    board = table.game.layout.board
    shown = [0, *(street.board_cards for street in table.game.streets), len(board)]
    return board[shown[stage - 1] : shown[stage]]
