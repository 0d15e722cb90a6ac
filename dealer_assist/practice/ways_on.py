"""What the staff would do next when the table waits for more than a player's decision."""

from typing import NamedTuple

from dealer_assist.api import TableView
from dealer_assist.practice.switchboard import Switchboard
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.faults import Group
from dealer_assist.simulation.taps import (
    CommandBody,
    answered,
    entered_bets,
    next_command,
    offered,
    seats_unlike_the_felt,
)
from dealer_assist.table.commands import CountStub, SignPayout
from dealer_assist.table.state import Table

_STALL_S = 6.0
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
    """A command, or the faults to put right on the felt."""

    label: str
    command: CommandBody | None = None
    mends: Group | None = None


def way_on(
    view: TableView, table: Table, croupier: Croupier, faults: Switchboard, still_s: float, refused: bool
) -> WayOn | None:
    """`still_s` is how long the table has stood as it is, and `refused` that it took no usual command."""
    if view.phase == "paying" and view.primary is None and faults.stand_in("payouts"):
        return WayOn("Mend the payout", mends="payouts")
    if table.round.held_for and faults.stand_in("bets"):
        return WayOn("Mend the bet", mends="bets")
    for seat in view.felt.seats:
        typed = any(bet.by_hand and bet.state == "open" for bet in seat.bets)
        if typed and seat.problems and seat in seats_unlike_the_felt(view, croupier.hands):
            return WayOn(f"Enter seat {seat.seat} again", entered_bets(view, seat, croupier.hands))
    if table.jackpot_seats and (step := _verification(view, table, croupier)):
        return step
    stalled = still_s > _STALL_S
    command = next_command(view, croupier)
    if command is None or command["type"] not in _LABELS:
        # The readers need a moment to see that a payout was mended, or to read another game's spots.
        blind = stalled or not all(device.ok for device in view.devices)
        remedies = ("cards_by_hand", blind and "bets_by_hand", stalled and "override_payout")
        command = next((answered(each) for each in view.secondary if each.command["type"] in remedies), None)
    if command is None and stalled and view.phase == "closing":
        command = offered(view, "bets_by_hand")
    waits_for_cards = view.phase == "dealing" or croupier.owes_cards(view)
    if command is None and (refused or (stalled and (waits_for_cards or table.round.held_for))):
        command = offered(view, "void_round", reason="The round could not go on")
    return WayOn(_LABELS[command["type"]], command) if command else None


def _verification(view: TableView, table: Table, croupier: Croupier) -> WayOn | None:
    if table.deck_count_is_due:
        return WayOn("Count the deck", CountStub(cards=croupier.count_stub()).model_dump())
    for seat in table.jackpot_seats if table.round.result else ():
        if (payout := view.felt.seats[seat - 1].payout) and payout.signer:
            return WayOn("Have it signed", SignPayout(seat=seat).model_dump())
    return None
