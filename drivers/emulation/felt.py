"""The physical truth beneath the emulated devices: a deck, and tagged chips on spots."""

import random
import threading
import zlib
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

DECK = tuple(rank + suit for rank in "23456789TJQKA" for suit in "cdhs")


class Spot(NamedTuple):
    seat: int
    name: str  # ante, blind, play, or the spot of a side bet.


USUAL_SPOTS = ("ante", "blind", "side", "play")


class Faint(NamedTuple):
    """A weak chip that is missed in this share of the scans."""

    missed: float = 0.5

    def is_silent(self, uid: str, now_s: float, chance: random.Random) -> bool:
        return chance.random() < self.missed


class Fading(NamedTuple):
    """A weak chip that drops out once in each period, at no regular time."""

    silent_s: float = 1.5
    period_s: float = 8.0

    def is_silent(self, uid: str, now_s: float, chance: random.Random) -> bool:
        period, into_s = divmod(now_s, self.period_s)
        latest_s = 0.8 * (self.period_s - self.silent_s)  # So that two dropouts never join.
        begins_s = latest_s * (zlib.crc32(f"{period}/{uid}".encode()) % 101) / 100
        return 0 <= into_s - begins_s < self.silent_s


Weakness = Faint | Fading


class Bleed(NamedTuple):
    """A stack lies so near the edge of its spot that the next antenna sees it in this share of the scans."""

    source: Spot
    seen: float


class Felt:
    """Hands move things on it from one thread while emulators read it from others."""

    def __init__(self, seed: int | None = None, spot_names: Sequence[str] = USUAL_SPOTS) -> None:
        self.spot_names = tuple(spot_names)
        self.spots = tuple(Spot(seat, name) for seat in range(1, 8) for name in spot_names)
        self._random = random.Random(seed)
        self._lock = threading.Lock()
        self._stacked: deque[tuple[str | None, ...]] = deque()
        self._deck: deque[str] = deque()
        self._drawn: list[str] = []
        self._chips: dict[Spot, tuple[str, ...]] = {}
        self.weak: dict[str, Weakness] = {}  # By UID.
        self.bleeds: dict[Spot, Bleed] = {}  # By the spot whose antenna sees too far.
        self.covered: dict[Spot, tuple[float, float]] = {}  # From and until: a hand silences its chips.

    def stack_deck(self, top: Iterable[str | None]) -> None:
        """The next shuffle that is not stacked yet puts these on top, in drawing order. None is any card."""
        self._stacked.append(tuple(top))

    def shuffle(self) -> None:
        with self._lock:
            top = self._stacked.popleft() if self._stacked else ()
            rest = [card for card in DECK if card not in top]
            self._random.shuffle(rest)
            dealt_first = [card or rest.pop() for card in top]
            self._deck, self._drawn = deque((*dealt_first, *rest)), []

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

    def answering(self, spot: Spot, now_s: float, chance: random.Random) -> Sequence[str]:
        """The chips on a spot that a scan can wake just now."""
        if (hand := self.covered.get(spot)) and hand[0] <= now_s < hand[1]:
            return ()
        uids, weak = self.chips_on(spot), self.weak
        if not weak:
            return uids
        return [uid for uid in uids if not ((flaw := weak.get(uid)) and flaw.is_silent(uid, now_s, chance))]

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
