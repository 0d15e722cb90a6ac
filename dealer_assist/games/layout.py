"""How many cards each holder gets, and what their places are called.

A place is a holder and a number from 1: "board.4", "house.1", "seat3.2" or "burn.1".
"""

from functools import cache

from dealer_assist.core.model import Model

SEATS = range(1, 8)


class CardLayout(Model):
    seat: int
    house: int
    house_open: int = 0  # The house's first so many cards lie face up from the deal on.
    board: tuple[str, ...] = ()  # What the dealer calls each community card.

    @property
    def board_places(self) -> tuple[str, ...]:
        return places_of("board", len(self.board))

    @property
    def house_places(self) -> tuple[str, ...]:
        return places_of("house", self.house)

    def seat_places(self, seat: int) -> tuple[str, ...]:
        return places_of(f"seat{seat}", self.seat)


def seat_at(place: str) -> int | None:
    holder = place.partition(".")[0]
    return int(holder.removeprefix("seat")) if holder.startswith("seat") else None


@cache
def places_of(holder: str, cards: int) -> tuple[str, ...]:
    return tuple(f"{holder}.{number}" for number in range(1, cards + 1))
