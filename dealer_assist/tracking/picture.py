"""The tracker's chips as stacks, with their values and the game's names for the bets."""

from collections.abc import Callable, Iterable

from dealer_assist.games.game import Game
from dealer_assist.games.layout import SEATS
from dealer_assist.table.format.stacks import BetSpot, Chip, Stack
from dealer_assist.tracking.tracker import Spot, Tracker


def value_of(chips: Iterable[Chip]) -> int:
    return sum(chip.value for chip in chips)


class Picture:
    def __init__(
        self, tracker: Tracker, game: Game, chip: Callable[[str], Chip], due: Iterable[Spot] = ()
    ) -> None:
        """The spots that are `due` for their first scan show as empty until it is made or has failed."""
        self.due = set(due)
        self.tracker = tracker
        self.game = game
        self.chip = chip
        self.bets = {Spot(seat, bet.spot): bet.name for seat in SEATS for bet in game.bets}
        self.stacks: dict[Spot, Stack] = {}  # Unread spots are left out.
        self.felt: tuple[Stack, ...] = ()
        self.redraw(self.bets)

    def spot_of(self, bet: BetSpot) -> Spot:
        return Spot(bet.seat, self.game.bet_named[bet.bet].spot)

    def spots_at(self, seat: int) -> list[Spot]:
        return [Spot(seat, bet.spot) for bet in self.game.bets]

    def is_collected(self, bet: str) -> bool:
        """Its chips go into the tray once it is locked, and may come back from there to any spot."""
        return self.game.bet_named[bet].meter is not None

    def redraw(self, spots: Iterable[Spot]) -> None:
        states = self.tracker.states
        for spot in spots:
            state = states.get(spot)
            # A seat without antennas is not played. A seat that lacks one has a spot that nobody reads.
            read = (
                (state.read or spot in self.due)
                if state
                else all(other.seat != spot.seat for other in states)
            )
            if read and spot in self.bets:
                chips = sorted(map(self.chip, state.uids if state else ()), key=lambda c: (-c.value, c.uid))
                amount = value_of(chips)
                self.stacks[spot] = Stack(
                    seat=spot.seat, bet=self.bets[spot], amount=amount, chips=tuple(chips)
                )
            else:
                self.stacks.pop(spot, None)
        self.felt = tuple(self.stacks[spot] for spot in self.bets if spot in self.stacks)
