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
from dealer_assist.wording.language import remembered, say, say_in

_STALL_S = 6.0


@remembered
def _labels() -> dict[str, str]:
    return {
        "take_table": say_in("practice", "Take the table"),
        "open_table": say_in("practice", "Open the table"),
        "change_deck": say_in("practice", "Change the deck"),
        "approve_rules": say_in("practice", "Approve the rules"),
        "answer_doubt": say_in("practice", "Count the cards"),
        "enter_card": say_in("practice", "Enter the cards"),
        "count_stub": say_in("practice", "Count the stub"),
        "cards_differ": say_in("practice", "Say that cards differ"),
        "correct_cards": say_in("practice", "Correct the cards"),
        "cards_by_hand": say_in("practice", "Go on by hand"),
        "bets_by_hand": say_in("practice", "Enter bets by hand"),
        "override_payout": say_in("practice", "Override"),
        "void_round": say_in("practice", "Void the round"),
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
        return WayOn(say_in("practice", "Mend the payout"), mends="payouts")
    if table.round.held_for and faults.stand_in("bets"):
        return WayOn(say_in("practice", "Mend the bet"), mends="bets")
    for seat in view.felt.seats:
        typed = any(bet.by_hand and bet.state == "open" for bet in seat.bets)
        if typed and seat.problems and seat in seats_unlike_the_felt(view, croupier.hands):
            return WayOn(
                say("Enter seat {seat} again", seat=seat.seat), entered_bets(view, seat, croupier.hands)
            )
    if table.jackpot_seats and (step := _verification(view, table, croupier)):
        return step
    stalled = still_s > _STALL_S
    command = next_command(view, croupier)
    if command is None or command["type"] not in _labels():
        # The readers need a moment to see that a payout was mended, or to read another game's spots.
        blind = stalled or not all(device.ok for device in view.devices)
        remedies = ("cards_by_hand", blind and "bets_by_hand", stalled and "override_payout")
        command = next((answered(each) for each in view.secondary if each.command["type"] in remedies), None)
    if command is None and stalled and view.phase == "closing":
        command = offered(view, "bets_by_hand")
    waits_for_cards = view.phase == "dealing" or croupier.owes_cards(view)
    if command is None and (refused or (stalled and (waits_for_cards or table.round.held_for))):
        command = offered(view, "void_round", reason="The round could not go on")
    return WayOn(_labels()[command["type"]], command) if command else None


def _verification(view: TableView, table: Table, croupier: Croupier) -> WayOn | None:
    if table.deck_count_is_due:
        return WayOn(
            say_in("practice", "Count the deck"), CountStub(cards=croupier.count_stub()).model_dump()
        )
    for seat in table.jackpot_seats if table.round.result else ():
        if (payout := view.felt.seats[seat - 1].payout) and payout.signer:
            return WayOn(say_in("practice", "Have it signed"), SignPayout(seat=seat).model_dump())
    return None
