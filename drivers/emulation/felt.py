"""The physical truth beneath the emulated devices: a deck, and tagged chips on spots."""

import random
import threading
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

DECK = tuple(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")


class Spot(NamedTuple):
    seat: int
    name: str  # ante, blind, play, or the spot of a side bet.


USUAL_SPOTS = ("ante", "blind", "side", "play")


class Felt:
    """Hands move things on it from one thread while emulators read it from others."""

    def __init__(self, seed: int | None = None, spot_names: Sequence[str] = USUAL_SPOTS) -> None:
        self.spot_names = tuple(spot_names)
        self.spots = tuple(Spot(seat, name) for seat in range(1, 8) for name in spot_names)
        self._random = random.Random(seed)
        self._lock = threading.Lock()
        self._stacked: deque[tuple[str, ...]] = deque()
        self._deck: deque[str] = deque()
        self._drawn: list[str] = []
        self._chips: dict[Spot, tuple[str, ...]] = {}

    def stack_deck(self, top: Iterable[str]) -> None:
        """The next shuffle that is not stacked yet puts these cards on top, in drawing order."""
        self._stacked.append(tuple(top))

    def shuffle(self) -> None:
        with self._lock:
            top = self._stacked.popleft() if self._stacked else ()
            rest = [card for card in DECK if card not in top]
            self._random.shuffle(rest)
            self._deck, self._drawn = deque((*top, *rest)), []

    def draw(self, count: int = 1) -> tuple[str, ...]:
        with self._lock:
            cards = tuple(self._deck.popleft() for _ in range(min(count, len(self._deck))))
            self._drawn += cards
            return cards

    @property
    def drawn(self) -> tuple[str, ...]:
        """Since the last shuffle."""
        return tuple(self._drawn)

    @property
    def stub_size(self) -> int:
        return len(self._deck)

    def chips_on(self, spot: Spot) -> tuple[str, ...]:
        """UIDs, from the bottom of the stack up."""
        return self._chips.get(spot, ())

    def put(self, spot: Spot, uids: Iterable[str]) -> None:
        with self._lock:
            self._chips[spot] = (*self.chips_on(spot), *uids)

    def take(self, spot: Spot, uids: Iterable[str] | None = None) -> tuple[str, ...]:
        """Lift these chips, or all, off a spot."""
        with self._lock:
            stack = self.chips_on(spot)
            wanted = set(stack if uids is None else uids)
            self._chips[spot] = tuple(uid for uid in stack if uid not in wanted)
            return tuple(uid for uid in stack if uid in wanted)
