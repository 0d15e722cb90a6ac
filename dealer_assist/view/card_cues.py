"""What the dealer is told to do with the cards, by the deal plan."""

from collections.abc import Sequence

from dealer_assist.table.state import Table
from dealer_assist.wording.formats import listing, sentence
from dealer_assist.wording.language import say, say_counted


def board_cards(table: Table, stage: int) -> str:
    """The community cards that a stage adds: "flop", "turn and river" or none."""
    board = table.game.layout.board
    shown = [0, *(street.board_cards for street in table.game.streets), len(board)]
    names = dict.fromkeys(board[shown[stage - 1] : shown[stage]])
    return listing(names) if names else ""


def card_moves(table: Table) -> str:
    """As this stage opens, unless a device has seen it done."""
    round_, stage, by_hand, layout = table.round, table.round.stage, table.cards_by_hand, table.game.layout

    def due(places: Sequence[str]) -> bool:
        """By hand, a reopened or corrected stage must not be dealt a second time."""
        turned = [slot.place for slot in table.plan if slot.place in places and slot.turned_at == stage]
        return any(
            not by_hand or place not in round_.cards or place in round_.just_entered for place in turned
        )

    moves = [say("deal the hands")] if stage == 1 and by_hand and round_.drawn_at_reopening is None else []
    if due(layout.board_places):
        cards = board_cards(table, stage)
        if table.plan[0].place in layout.board_places:
            # "Turn the turn" is not said.
            clumsy = cards.startswith("turn")
            moves.append(
                say("show the {cards}", cards=cards) if clumsy else say("turn the {cards}", cards=cards)
            )
        elif by_hand:
            moves.append(say("the {cards}", cards=cards) if moves else say("deal the {cards}", cards=cards))
    if due(layout.house_places):
        if table.showdown:
            moves.append(say("the house") if moves else say("turn the house's cards"))
        else:
            count = layout.house_open
            moves.append(say_counted("turn the house's open card", "turn the house's open cards", count))
    return sentence(say(", then ").join(moves))
