"""Everything that can be made to go wrong at an emulated table, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from dealer_assist.api import SeatView
from dealer_assist.games.bets import Bet
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.hands import Hands
from drivers.emulation.felt import Spot

Group = Literal["cards", "readers", "bets", "cheats", "payouts"]
# Bets are down; a card is about to be drawn; players decide; the result shows; a seat is about to be paid.
Moment = Literal["betting", "dealing", "deciding", "showdown", "paying"]
Undo = Callable[[], object]


class Scene(NamedTuple):
    table: EmulatedTable
    croupier: Croupier
    seat: SeatView  # Whose chips, or whose reader.
    random: Random

    @property
    def hands(self) -> Hands:
        return self.table.hands

    @property
    def side_bets(self) -> tuple[Bet, ...]:
        return self.croupier.rules.definition.side_bets

    def side_bet(self) -> Bet:
        """Any one of them."""
        return self.random.choice(self.side_bets) if self.side_bets[1:] else self.side_bets[0]

    def spot(self, name: str) -> Spot:
        return Spot(self.seat.seat, name)


@dataclass(frozen=True)
class Fault:
    """`inject` gives what puts it right again, or None if it cannot befall this seat now."""

    name: str
    title: str
    group: Group
    moments: tuple[Moment, ...]
    inject: Callable[[Scene], Undo | None]


def passes() -> None:
    """The `Undo` of a fault that leaves nothing to put right."""
