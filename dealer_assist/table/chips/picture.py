"""The tracker's chips as stacks, with their values and the game's names for the bets."""

from collections.abc import Callable, Iterable

from dealer_assist.games.game import SEATS, Game
from dealer_assist.table.chips.tracker import Place, Tracker
from dealer_assist.table.stacks import BetSpot, Chip, Stack


def value_of(chips: Iterable[Chip]) -> int:
    return sum(chip.value for chip in chips)


class Picture:
    def __init__(self, tracker: Tracker, game: Game, chip: Callable[[str], Chip]) -> None:
        self.tracker = tracker
        self.game = game
        self._chip = chip
        self.bets = {Place(seat, bet.spot): bet.name for seat in SEATS for bet in game.bets}
        self.stacks: dict[Place, Stack] = {}  # Unread spots are left out.
        self.felt: tuple[Stack, ...] = ()
        self.redraw(self.bets)

    def place_of(self, spot: BetSpot) -> Place:
        return Place(spot.seat, self.game.bet_named[spot.bet].spot)

    def places_at(self, seat: int) -> list[Place]:
        return [Place(seat, bet.spot) for bet in self.game.bets]

    def redraw(self, places: Iterable[Place]) -> None:
        spots = self.tracker.spots
        for place in places:
            state = spots.get(place)
            # A seat without antennas is not played. A seat that lacks one has a spot that nobody reads.
            read = state.read if state else all(other.seat != place.seat for other in spots)
            if read and place in self.bets:
                chips = sorted(map(self._chip, state.uids if state else ()), key=lambda c: (-c.value, c.uid))
                amount = value_of(chips)
                self.stacks[place] = Stack(
                    seat=place.seat, bet=self.bets[place], amount=amount, chips=tuple(chips)
                )
            else:
                self.stacks.pop(place, None)
        self.felt = tuple(self.stacks[place] for place in self.bets if place in self.stacks)
