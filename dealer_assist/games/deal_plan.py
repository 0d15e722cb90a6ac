"""Where each drawn card goes, and at which stage it is drawn and turned.

Stage 0 is betting, stages from 1 are the game's streets, and the one after them is the showdown.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, zip_longest
from typing import NamedTuple

from dealer_assist.games.rules import Dealing, Rules

NEVER = 99


class Slot(NamedTuple):
    place: str
    drawn_at: int
    turned_at: int
    seat: int | None = None

    @property
    def holder(self) -> str:
        return self.place.partition(".")[0]


@lru_cache(maxsize=512)
def deal_plan(rules: Rules, in_packets: bool, seats: tuple[int, ...]) -> tuple[Slot, ...]:
    """The slots in the order that cards leave the source."""
    game, dealing, layout = rules.definition, rules.dealing, rules.definition.layout
    shown = [street.board_cards for street in game.streets] + [len(layout.board)]
    showdown = len(shown)
    seats_turn = 1 if rules.seat_cards == "face_up" else showdown
    hands = [[Slot(place, 1, seats_turn, seat) for place in layout.seat_places(seat)] for seat in seats]
    house = enumerate(layout.house_places)
    hands.append([Slot(place, 1, 1 if index < layout.house_open else showdown) for index, place in house])
    passes = hands if dealing.cards == "in_twos" else zip_longest(*hands)
    plan = [slot for slots in passes for slot in slots if slot]
    turns = {
        place: next(stage for stage, count in enumerate(shown, 1) if count > index)
        for index, place in enumerate(layout.board_places)
    }
    if _board_first(dealing, in_packets):
        packet = [Slot(place, 1, stage) for place, stage in turns.items()]
        return (*(packet if dealing.flop_end == "first" else reversed(packet)), *plan)
    for number, (stage, places) in enumerate(groupby(turns, turns.__getitem__), 1):
        if dealing.burn:
            plan.append(Slot(f"burn.{number}", stage, NEVER))
        plan += (Slot(place, stage, stage) for place in places)
    return tuple(plan)


def draws_of(plan: tuple[Slot, ...], in_packets: bool) -> list[tuple[Slot, ...]]:
    """What leaves the source together: each holder's packet, or one card."""
    if not in_packets:
        return [(slot,) for slot in plan]
    return [tuple(slots) for _, slots in groupby(plan, lambda slot: slot.holder)]


def dealing_faults(rules: Rules, in_packets: bool) -> Iterator[str]:
    """Settings that this source cannot deal."""
    dealing = rules.dealing
    if in_packets and dealing.board == "by_street":
        yield "dealing.board: a packet shuffler deals the board first"
    if in_packets and dealing.cards == "one_at_a_time":
        yield "dealing.cards: a packet shuffler deals whole hands"
    if in_packets and rules.definition.layout.seat != rules.definition.layout.house:
        yield "game.layout: a packet shuffler gives the house as many cards as a seat"
    if dealing.burn and _board_first(dealing, in_packets):
        yield "dealing.burn: nothing is burnt when the board is dealt first"


def _board_first(dealing: Dealing, in_packets: bool) -> bool:
    return dealing.board == "first" or (dealing.board == "auto" and in_packets)
