"""What the staff would do next when the table waits for more than a player's decision."""

from typing import NamedTuple

from dealer_assist.api import TableView
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.taps import Command, answered, next_command, offered

_REMEDIES = ("cards_by_hand", "bets_by_hand", "override_payout")
_LABELS = {
    "take_table": "Take the table",
    "open_table": "Open the table",
    "change_deck": "Change the deck",
    "approve_rules": "Approve the rules",
    "answer_doubt": "Count the cards",
    "enter_card": "Enter the cards",
    "count_stub": "Count the stub",
    "cards_differ": "Say that cards differ",
    "correct_cards": "Correct the cards",
    "cards_by_hand": "Go on by hand",
    "bets_by_hand": "Enter bets by hand",
    "override_payout": "Override",
    "void_round": "Void the round",
}


class WayOn(NamedTuple):
    label: str
    command: Command | None  # None for a payout that is mended on the felt.


def way_on(view: TableView, croupier: Croupier, stalled: bool) -> WayOn | None:
    """`stalled` says that the table has stood still for a while, with nothing that the player can do."""
    command = next_command(view, croupier)
    if command is None or command["type"] not in _LABELS:
        remedies = (action for action in view.secondary if action.command["type"] in _REMEDIES)
        command = next(map(answered, remedies), None)
    if command is None and stalled:
        command = offered(view, "void_round")
    return WayOn(_LABELS[command["type"]], command) if command else None
