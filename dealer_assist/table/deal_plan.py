"""Where each drawn card goes, and at which stage it is drawn and turned.

Stage 0 is betting, stages from 1 are the game's streets, and the one after them is the showdown.
A place is "board.1" to "board.5" (the flop first), "house.1", "seat3.2" or "burn.1".
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dealer_assist.games.catalogue import GAMES
from dealer_assist.games.rules import Dealing, Rules
from dealer_assist.table.settings import CardSourceKind

BOARD = tuple(f"board.{number}" for number in range(1, 6))
HOUSE = ("house.1", "house.2")
NEVER = 99


class Slot(NamedTuple):
    place: str
    drawn_at: int
    turned_at: int
    seat: int | None = None


def seat_places(seat: int) -> tuple[str, str]:
    return f"seat{seat}.1", f"seat{seat}.2"


def deal_plan(rules: Rules, source: CardSourceKind, seats: tuple[int, ...]) -> tuple[Slot, ...]:
    """The slots in the order that cards leave the source."""
    return _plan(rules.game, rules.dealing, rules.seat_cards == "face_up", source == "shuffler", seats)


def packet_sizes(seats: tuple[int, ...]) -> tuple[int, ...]:
    """What a shuffler hands out: the board, each seat, the house."""
    return (len(BOARD), *(2 for _ in seats), len(HOUSE))


def dealing_faults(dealing: Dealing, source: CardSourceKind) -> Iterator[str]:
    """Settings that this source cannot deal."""
    if source == "shuffler" and dealing.board == "by_street":
        yield "dealing.board: a packet shuffler deals the board first"
    if source == "shuffler" and dealing.cards == "one_at_a_time":
        yield "dealing.cards: a packet shuffler deals in twos"
    if dealing.burn and _board_first(dealing, source == "shuffler"):
        yield "dealing.burn: nothing is burnt when the five board cards are dealt first"


def _board_first(dealing: Dealing, shuffler: bool) -> bool:
    return dealing.board == "first" or (dealing.board == "auto" and shuffler)


@lru_cache(maxsize=512)
def _plan(
    game: str, dealing: Dealing, face_up: bool, shuffler: bool, seats: tuple[int, ...]
) -> tuple[Slot, ...]:
    shown = [street.board_cards for street in GAMES[game].streets] + [len(BOARD)]
    showdown = len(shown)
    stages = [next(stage for stage, count in enumerate(shown, 1) if count > index) for index in range(5)]

    hands = [
        [Slot(place, 1, 1 if face_up else showdown, seat) for place in seat_places(seat)] for seat in seats
    ]
    hands.append([Slot(place, 1, showdown) for place in HOUSE])
    passes = hands if dealing.cards == "in_twos" else zip(*hands, strict=True)
    own = [slot for slots in passes for slot in slots]

    if _board_first(dealing, shuffler):
        packet = [Slot(place, 1, stage) for place, stage in zip(BOARD, stages, strict=True)]
        return (*(packet if dealing.flop_end == "first" else reversed(packet)), *own)
    board = [Slot(place, stage, stage) for place, stage in zip(BOARD, stages, strict=True)]
    if dealing.burn:
        board = [Slot("burn.1", stages[0], NEVER), *board[:3], Slot("burn.2", stages[3], NEVER), *board[3:]]
    return (*own, *board)
